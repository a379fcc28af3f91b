"""Each weight against λ, above the held-out error on the same axis."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import mapping_note, sentences, shortened, shown_fit
from components.views.error import pick_button
from components.views.error_axis import ErrorAxis, held_out_traces, knob_axis, knob_handle
from components.views.look import Json, Look, faded, figure_text, padded
from components.views.panel import Panel, View
from models.analysis.choosing import best_index, judged
from models.analysis.knobs import as_swept
from models.analysis.scores import zero_level
from models.analysis.sweep import Path
from models.arrays import Floats
from models.errors import Refusal
from models.penalties import Curvature

MOST_COLOURED, MOST_DRAWN = 26, 80
SPLIT = 0.3  # the share of the height that the error takes
WILD = 30  # weights this many times the spread of y get an axis that is logarithmic away from zero
SCALED = {"none": "unscaled", "standardised": "standardised", "whitened": "whitened"}


def draw(context: Context, size: Size) -> Panel:
    shown_fit(context)
    look, recipe = context.look, as_swept(context.recipe, "lam")
    if not len(context.best.features):
        raise Refusal("This model has only its intercept, which is never penalised. Pick a basis with more terms.")
    sweep = context.sweep(recipe, "lam")
    assert sweep.path is not None
    knob, path, previewing = sweep.knob, sweep.path, recipe != context.recipe
    heights, weight_axis = _on_axis(look, path.weights, float(np.ptp(context.train.y)) / 2, recipe.scaling != "none")
    by_size = np.argsort(-np.abs(heights).max(axis=0), kind="stable")
    traces = _weight_lines(look, path, heights, by_size)
    method, held = judged(sweep, context.scene.choosing.method)
    axis = ErrorAxis.over([held], zero_level(context.train.y), reach=10)
    best = best_index(sweep, context.scene.choosing)
    at_best = slice(0) if best is None else slice(best, best + 1)
    star = look.dots("best", knob.values[at_best], axis.placed(held[at_best]), look.cv, 12, symbol="star")
    traces += [each | {"yaxis": "y2"} for each in (*held_out_traces(look, sweep, method, held, axis), star)]
    room = (size[1] - look.px(50)) * (1 - SPLIT) / look.px(14)
    layout = look.layout(
        top=8,
        showlegend=False,
        xaxis=knob_axis(look, knob, anchor="y2"),
        yaxis=weight_axis | {"domain": [SPLIT + 0.04, 1], "zeroline": True, "zerolinecolor": look.spare},
        yaxis2=axis.axis(look, {"cv": "CV", "loo": "LOO", "validation": "valid."}[method], 2, domain=[0, SPLIT - 0.02]),
        shapes=[] if previewing else [look.rule(float(knob.current), look.accent)],
        annotations=_names(look, path, heights[path.lams.argmin()], by_size, weight_axis["range"], int(room)),
    )
    zeros = int((context.best.coefficients[1:] == 0).sum()) if recipe.value_at("penalty.absolute_share") else 0
    state = f"{zeros} of {len(path.labels)} are exactly 0." if zeros else ""
    moved = ", less their targets" if any(recipe.value_at("penalty.toward")) else ""
    what = sentences(f"Weights on {SCALED[recipe.scaling]} terms{moved}.", mapping_note(context.best.features))
    if isinstance(recipe.penalty, Curvature):
        what = "Weights on the curve’s modes, smoothest first." + " The dotted error is GCV." * (sweep.gcv is not None)
    return Panel(
        traces,
        layout,
        f"{len(path.labels)} weights shrink as λ grows to {figure_text(knob.values[-1])}. {state}",
        caption=f"Ridge preview: click to turn it on. {what}" if previewing else f"{what} {state}".strip(),
        buttons=[] if best is None else [pick_button(context, "lam", method)],
        handle=knob_handle(knob, context.recipe, recipe),
    )


def _on_axis(look: Look, weights: Floats, unit: float, scaled: bool) -> tuple[Floats, Json]:
    largest = float(np.abs(weights).max(initial=0))
    if not (scaled and 0 < WILD * unit < largest):
        return weights, look.axis("weight", *padded(np.append(weights, 0)))
    first, last = int(np.ceil(np.log10(unit))), int(np.log10(largest))
    powers = 10.0 ** np.arange(last, first - 1, -1 - (last - first) // 2)
    ticks, heights = np.concatenate([-powers, [0], powers]), np.arcsinh(weights / unit)
    marks = {"tickvals": np.arcsinh(ticks / unit).tolist(), "ticktext": [figure_text(tick) for tick in ticks]}
    return heights, look.axis("weight (log)", *padded(np.append(heights, 0)), **marks)


def _weight_lines(look: Look, path: Path, heights: Floats, by_size: np.ndarray) -> list[Json]:
    def lines(uid: str, members: np.ndarray, colour: str, width: float) -> Json:
        """Those of one colour share a trace, since Plotly's time grows with their number."""
        broken = np.vstack([heights[:, members], np.full(len(members), np.nan)]).T.ravel()[:-1]
        return look.line(uid, np.tile(np.append(path.lams, np.nan), len(members))[:-1], broken, colour, width)

    coloured = np.sort(by_size[:MOST_COLOURED])
    hues = coloured % len(look.terms)
    traces = [lines("lesser", by_size[MOST_COLOURED:MOST_DRAWN], look.spare, 1)]
    traces += [lines(f"w{hue}", coloured[hues == hue], look.term(hue), 1.8) for hue in np.unique(hues)]
    # A ring marks each place where a weight becomes, or stops being, exactly zero.
    zero = path.weights[:, coloured] == 0
    turning = zero & ~(np.vstack([zero[:1], zero[:-1]]) & np.vstack([zero[1:], zero[-1:]]))
    rows, columns = np.nonzero(turning)
    rings = look.dots("zeros", path.lams[rows], np.zeros(len(rows)), look.ink, 7, symbol="circle-open")
    rings["marker"]["color"] = [look.term(j) for j in coloured[columns]]
    return [*traces, rings]


def _names(look: Look, path: Path, ends: Floats, by_size: np.ndarray, span: list[float], room: int) -> list[Json]:
    """The largest weights' names at the left ends of their lines, pushed apart so that none overlaps."""
    named = sorted(by_size[: min(room, MOST_COLOURED)], key=lambda j: ends[j])
    gap = (span[1] - span[0]) / max(room, 1)
    steps = gap * np.arange(len(named))
    lowest, highest = span[0] + gap / 2, span[1] + gap / 2 - gap * len(named)
    wanted = ends[named] - steps
    levelled = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    style: Json = {"xref": "paper", "xanchor": "left", "bgcolor": faded(look.paper, 0.8), "borderpad": 0}
    return [
        look.label(shortened(path.labels[j], 24), 0.01, height, look.term(j), 12, **style)
        for j, height in zip(named, levelled.clip(lowest, highest) + steps, strict=True)
    ]


VIEW = View("path", "Coefficient paths", "How do weights shrink?", draw)
