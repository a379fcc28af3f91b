"""The small pictures that data, bases and losses are picked by. Each is drawn from the real thing."""

from collections.abc import Iterable
from functools import cache
from urllib.parse import quote

import numpy as np

from components.views.look import padded
from models.arrays import Floats
from models.bases.base import Basis
from models.data.dataset import AnySource, Data, dataset_of
from models.losses import Loss
from models.part import Part
from models.rows import Rows

WIDTH, HEIGHT = 48, 26
GRID = np.linspace(0, 1, 49)
MOST_CURVES, MOST_DOTS = 5, 36


@cache
def basis_picture(kind: type[Basis]) -> str:
    x = np.linspace(0, 1, 9)
    basis = kind()
    values = basis.place(Rows.of(x, np.sin(6 * x)))(GRID[:, None]).T
    values = values[np.unique(np.linspace(0, len(values) - 1, min(len(values), MOST_CURVES)).astype(int))]
    curves = (
        values / np.abs(values).max(axis=1, keepdims=True).clip(min=1e-9) if len(values) else np.ones((1, len(GRID)))
    )
    return _svg(_path(GRID, curve, padded(curves), "L") for curve in curves)


def loss_picture(loss: Loss) -> str:
    """A loss with a scale of its own is drawn out to three times that."""
    heights = loss((2 * GRID - 1) * 3 * getattr(loss, "delta", 1))
    return _svg([_path(GRID, heights, padded(heights), "L")])


def source_picture(source: AnySource) -> str:
    return _source_picture(source.model_dump_json())


def picture_style(picture: str) -> dict[str, str]:
    return {"--picture": picture}


def picture_of(part: Part) -> str:
    return (
        basis_picture(type(part)) if isinstance(part, Basis) else loss_picture(part) if isinstance(part, Loss) else ""
    )


@cache
def _source_picture(described: str) -> str:
    dataset = dataset_of(Data.model_validate_json(f'{{"source": {described}}}'))
    if dataset.truth and dataset.is_curve and len(dataset.targets) == 1:
        heights = dataset.truth.curve(GRID[:, None])
        return _svg([_path(GRID, heights, padded(heights), "L")])
    rows = dataset.rows[:: 1 + len(dataset.rows) // MOST_DOTS]
    x, y = (rows.x[:, 0], rows.y) if len(rows) else (np.array([0, 0.4, 1]), np.array([0, 0.7, 1]))
    return _svg([_path(np.interp(x, padded(x), [0, 1]), y, padded(y), "h0M") + "h0"], width=3)


def _path(x: Floats, y: Floats, span: tuple[float, float], joint: str) -> str:
    across, down = 1 + x * (WIDTH - 2), np.interp(y, span, [HEIGHT, 0])
    return "M" + joint.join(f"{a:.0f} {d:.1f}" for a, d in zip(across, down, strict=True))


def _svg(paths: Iterable[str], width: float = 1.3) -> str:
    stroke = f"fill='none' stroke='black' stroke-width='{width}' stroke-linecap='round' stroke-linejoin='round'"
    path = f"<path {stroke} d='{''.join(paths)}'/>"
    svg = f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {HEIGHT}'>{path}</svg>"
    return f'url("data:image/svg+xml,{quote(svg, safe=" =/:.")}")'
