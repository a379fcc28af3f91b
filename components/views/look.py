"""One meaning, one look: the colours and marks that every panel shares. They are safe for colour-blind readers."""

import html
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

Json = dict[str, Any]

FONT = "Inter, 'Segoe UI', 'Helvetica Neue', Arial, sans-serif"
BASE_TYPE_SIZE = 13
SYMBOLS = {"train": "circle", "test": "diamond-open", "validation": "square-open", "spare": "circle"}

COLOURS: dict[str, Json] = {
    "light": {
        "ink": "#1c2430",
        "muted": "#5b6675",
        "grid": "#e8ebf0",
        "paper": "#ffffff",
        "train": "#0072b2",
        "test": "#d96c00",
        "validation": "#a8478b",
        "cv": "#00875f",
        "truth": "#8a93a0",
        "spare": "#c4cad3",
        "accent": "#5b3fd1",
        "terms": ("#4477aa", "#d1495b", "#228833", "#a88a00", "#aa3377", "#1596b8", "#7a5230", "#332288", "#6b7d1e"),
    },
    "dark": {
        "ink": "#eef1f6",
        "muted": "#a3adbb",
        "grid": "#2b3340",
        "paper": "#1a202a",
        "train": "#56b4e9",
        "test": "#f5a133",
        "validation": "#e08fc4",
        "cv": "#35c79a",
        "truth": "#8f99a8",
        "spare": "#4a5565",
        "accent": "#b3a1ff",
        "terms": ("#77aadd", "#ff8fa0", "#5cc46e", "#eedd88", "#dd88cc", "#99ddff", "#d9a679", "#a99bff", "#bbcc33"),
    },
}


@dataclass(frozen=True)
class Look:
    type_size: float
    ink: str
    muted: str
    grid: str
    paper: str
    train: str
    test: str
    validation: str
    cv: str
    truth: str
    spare: str
    accent: str  # the current setting, and whatever the user steers
    terms: tuple[str, ...]

    @classmethod
    def of(cls, theme: str, type_size: float) -> Self:
        return cls(type_size, **COLOURS[theme])

    def px(self, size: float) -> float:
        """Lines, marks and margins grow with the type, for projectors and slides."""
        return round(size * self.type_size / BASE_TYPE_SIZE, 1)

    def term(self, index: int) -> str:
        """A basis function's colour, the same in every view."""
        return self.terms[index % len(self.terms)]

    def layout(self, left: float = 56, right: float = 14, top: float = 24, bottom: float = 38, **more: Any) -> Json:
        legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False}
        return {
            "font": {"family": FONT, "size": self.type_size, "color": self.ink},
            "paper_bgcolor": self.paper,
            "plot_bgcolor": self.paper,
            "margin": {"l": self.px(left), "r": self.px(right), "t": self.px(top), "b": self.px(bottom)},
            "legend": legend | {"font": {"size": self.px(12)}, "bgcolor": "rgba(0,0,0,0)", "traceorder": "normal"},
            "showlegend": True,
            "dragmode": False,
            "hovermode": False,
        } | more

    def axis(self, title: str, low: float, high: float, log: bool = False, **more: Any) -> Json:
        """`title` is plain text. Ranges are always explicit, since the pointer and quick redraws rely on them."""
        return {
            "title": {
                "text": plain(title, 60),
                "standoff": self.px(6),
                "font": {"color": self.muted, "size": self.type_size},
            },
            "type": "log" if log else "linear",
            "range": [float(each) for each in (np.log10([low, high]) if log else (low, high))],
            "fixedrange": True,
            "gridcolor": self.grid,
            "zeroline": False,
            "showline": True,
            "linecolor": self.spare,
            "tickfont": {"size": self.px(12), "color": self.muted},
            "exponentformat": "power",
            "minexponent": 4,
        } | more

    def line(
        self, uid: str, x: ArrayLike, y: ArrayLike, colour: str, width: float = 2, name: str = "", dash: str = "solid"
    ) -> Json:
        """NaN breaks the line. With a `name`, which is plain text, it is in the legend."""
        style = {"color": colour, "width": self.px(width), "dash": dash, "simplify": False}
        return _trace(uid, x, y, name) | {"mode": "lines", "line": style}

    def dots(
        self, uid: str, x: ArrayLike, y: ArrayLike, colour: str, size: float = 7, name: str = "", symbol: str = "circle"
    ) -> Json:
        edge = {"width": self.px(min(1.8, size / 5))} if "open" in symbol else {"width": 0}
        marker = {"color": colour, "size": self.px(size), "symbol": symbol, "line": edge}
        return _trace(uid, x, y, name) | {"mode": "markers", "marker": marker}

    def points(self, role: str, x: ArrayLike, y: ArrayLike, size: float = 11, named: bool = True) -> Json:
        """Data points in their role's look, smaller as they crowd."""
        count = np.size(x)
        size *= (1 if role == "train" else 0.75) * (1 if count <= 60 else 0.7 if count <= 300 else 0.42)
        name = {"spare": "unused"}.get(role, role) if named and count else ""
        return self.dots(role, x, y, getattr(self, role), size, name, SYMBOLS[role])

    def band(self, uid: str, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, name: str = "") -> Json:
        """The area between two curves, with a hole wherever either is NaN."""
        table = np.array([x, low, high], float)
        known = np.isfinite(table).all(axis=0)
        runs = [run for run in np.split(table, np.flatnonzero(np.diff(known)) + 1, axis=1) if np.isfinite(run).all()]
        outline = np.hstack([np.empty((2, 0)), *(_outline(*run) for run in runs)])
        style = {"mode": "lines", "line": {"width": 0}, "fill": "toself", "fillcolor": colour}
        return _trace(uid, outline[0], outline[1], name) | style

    def label(self, text: str, x: float, y: float, colour: str = "", size: float = 12, **more: Any) -> Json:
        """An annotation in plain text."""
        font = {"color": colour or self.muted, "size": self.px(size)}
        return {"text": plain(text), "x": float(x), "y": float(y), "showarrow": False, "font": font} | more

    def rule(self, x: float, colour: str, dash: str = "solid", width: float = 2) -> Json:
        """A vertical line across the whole plot."""
        style = {"color": colour, "width": self.px(width), "dash": dash}
        return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": style}


def plain(text: str, longest: int = 200) -> str:
    """Text that Plotly shows as it is, with no markup and no mathematics."""
    shortened = text if len(text) <= longest else text[: longest - 1] + "…"
    return html.escape(shortened, quote=False).replace("$", "&#36;")


def faded(colour: str, opacity: float) -> str:
    return f"rgba({int(colour[1:3], 16)},{int(colour[3:5], 16)},{int(colour[5:], 16)},{opacity})"


def numbers(values: ArrayLike) -> np.ndarray:
    """An array that can be sent as JSON, where NaN and infinity become null."""
    return np.ascontiguousarray(values, dtype=float)


def padded(values: ArrayLike, share: float = 0.08) -> tuple[float, float]:
    """An axis range around the finite values."""
    finite = np.asarray(values, float).ravel()
    finite = finite[np.isfinite(finite)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    margin = max(share * (high - low), 1e-13 * abs(high)) if high > low else max(1.0, 1e-6 * abs(low))
    return low - margin, high + margin


def figure_text(value: float, digits: int = 3) -> str:
    """A number for people to read; a dash where there is none."""
    if not np.isfinite(value):
        return "–"
    rounded = float(f"{value:.{digits}g}") + 0.0
    text = f"{rounded:,.0f}" if 10 ** (digits - 1) <= abs(rounded) < 1e7 else f"{rounded:.{digits}g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def _trace(uid: str, x: ArrayLike, y: ArrayLike, name: str) -> Json:
    names = {"name": plain(name, 60), "showlegend": bool(name)}
    return {"type": "scatter", "uid": uid, "x": numbers(x), "y": numbers(y), **names}


def _outline(x: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return np.array([[*x, *x[::-1], np.nan], [*low, *high[::-1], np.nan]])
