"""Single controls. They carry no values: the browser fills them from the scene, by the path in `data-field`."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, get_args

import dash_bootstrap_components as dbc
import numpy as np
import orjson
from dash import html
from dash.development.base_component import Component

from components.views.panel import Edits
from models.part import Part

ROUND_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
SEGMENT_ROOM = 28  # characters that fit across the sidebar


def marks(**values: Any) -> dict[str, Any]:
    """`data-` attributes, which are how the scripts find out what an element does. Non-text becomes JSON."""
    return {
        f"data-{name.replace('_', '-')}": value if isinstance(value, str) else orjson.dumps(value).decode()
        for name, value in values.items()
        if value is not None
    }


def button(label: Any, about: str, icon: str = "", style: str = "", name: str = "", **does: Any) -> Component:
    """`does` is one of: edits, action (with arguments), or command, the name of a function in the browser."""
    unspoken: dict[str, Any] = {"aria-hidden": "true"}
    content = [html.I(className=f"bi bi-{icon}", **unspoken), label] if icon and label else label
    classes = f"btn btn-sm {style or 'btn-quiet'}" + (f" bi bi-{icon}" if icon and not label else "")
    extra: dict[str, Any] = {"id": name or None, "aria-label": None if label else about}
    return html.Button(content, className=classes, **marks(help=about, **does), **{k: v for k, v in extra.items() if v})


def option(label: str, about: str, field: str, value: Any, edits: Edits, **extra: Any) -> Component:
    """One of several buttons; it shows as pressed while the scene's `field` equals `value`."""
    does = marks(help=about or None, pressed=[field, value], edits=edits)
    return html.Button(label, className=extra.pop("className", "btn btn-sm btn-option"), **does, **extra)


def control(part: Part, path: str, name: str, span: tuple[float, float] | None = None) -> Component:
    """The control for one parameter of `part`, which lies at `path` in the scene. `span` is an anchored range."""
    return _control(type(part), path, name, span)


@lru_cache(512)
def _control(part: type[Part], path: str, name: str, span: tuple[float, float] | None) -> Component:
    declared, hints, field = part.model_fields[name], part.hints(name), f"{path}.{name}"
    label, about, value = declared.title or name, declared.description or "", declared.default
    resets: Edits = [(f"{path}.{other}", default) for other, default in part.resets(name).items()]
    if name == "seed":
        return button(label, about, "dice-5", command="reseed", field=field)
    if hints["options"]:
        return choice(field, label, about, hints["options"], resets)
    if isinstance(value, bool):
        switch = dbc.Switch(id=id_of(field), label=label)
        return html.Div(switch, className="control", **marks(field=field, help=about))
    if isinstance(value, str | tuple) or type(None) in get_args(declared.annotation):
        return text_box(field, label, about, wide=isinstance(value, str | tuple), lines=isinstance(value, str))
    low, high = span or (hints["low"], hints["high"])
    return slider(field, label, about, stops(low, high, hints["log"], declared.annotation is int), resets)


def slider(field: str, label: str, about: str, values: Sequence[float], resets: Edits, typed: bool = True) -> Component:
    track = dbc.Input(id=id_of(field), type="range", min=0, max=len(values) - 1, step=1, class_name="form-range")
    number = _box(field, "-typed") if typed else html.Output()
    does = marks(field=field, help=about, stops=list(values), resets=resets or None)
    return html.Div([dbc.Label(label, html_for=id_of(field)), number, track], className="control slider", **does)


def choice(field: str, label: str, about: str, options: dict[Any, str], resets: Edits) -> Component:
    caption = dbc.Label(label, html_for=id_of(field))
    if sum(map(len, options.values())) > SEGMENT_ROOM or len(options) > 4:
        menu = dbc.Select([{"label": text, "value": v} for v, text in options.items()], id=id_of(field), size="sm")
        return html.Div([caption, menu], className="control pair", **marks(field=field, help=about, resets=resets))
    buttons = [option(text, "", field, value, [(field, value), *resets]) for value, text in options.items()]
    return html.Div([html.Span(label), segments(label, buttons)], className="control", **marks(field=field, help=about))


def segments(label: str, buttons: list[Component]) -> Component:
    return html.Div(buttons, className="btn-group segments", role="group", **{"aria-label": label})  # type: ignore[arg-type]


def text_box(field: str, label: str, about: str, wide: bool = False, lines: bool = False) -> Component:
    box = dbc.Textarea(id=id_of(field), size="sm", rows=3, spellcheck=False) if lines else _box(field, "")
    classes = "control" if wide else "control pair"
    return html.Div([dbc.Label(label, html_for=id_of(field)), box], className=classes, **marks(field=field, help=about))


def fold(label: str, children: list[Component], name: str, style: str = "more") -> list[Component]:
    """Folded away until asked for. The browser remembers by `name` which are open."""
    return [html.Details([html.Summary(label), html.Div(children)], className=style, **marks(fold=name))] * bool(
        children
    )


def id_of(field: str) -> str:
    return field.replace(".", "-")


def stops(low: float, high: float, log: bool, whole: bool) -> list[float]:
    """The round values that a slider rests on."""
    if not log:
        step = 1 if whole else 10.0 ** math.floor(math.log10((high - low) / 40))
        return [round(each, 12) if not whole else int(each) for each in np.arange(low, high + step / 2, step).tolist()]
    decades = range(math.floor(math.log10(max(low, 1) if whole else low)), math.ceil(math.log10(high)) + 1)
    values = {low, high, *(float(f"{step}e{power}") for power in decades for step in ROUND_STEPS)}
    if whole:
        values = {*map(int, values), *range(21)}
    return sorted(each for each in values if low <= each <= high)


def _box(field: str, suffix: str) -> Component:
    return dbc.Input(id=id_of(field) + suffix, type="text", size="sm", autocomplete="off")
