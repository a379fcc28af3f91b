"""The sections of controls that apply to a scene. One is sent only when it differs from that on the page."""

import hashlib
from collections.abc import Callable
from weakref import WeakKeyDictionary

import orjson
from dash import html
from dash.development.base_component import Component

from components.context import Context
from components.controls.data_section import data_section
from components.controls.parts import gallery, kind_options, parameters, training_rows
from components.controls.pictures import picture_of
from components.controls.plot_tools import hand_section, plot_tools
from components.controls.widgets import button, control, fold, marks, segments
from components.views.look import Json
from models.penalties import Curvature, Shrinkage

_written: WeakKeyDictionary[Component, orjson.Fragment] = WeakKeyDictionary()


def basis_section(context: Context) -> list[Component]:
    basis = context.recipe.basis
    idle = {"interactions"} if training_rows(context).inputs == 1 else set()
    shown, folded = parameters(context, "recipe.basis", without=idle)
    if getattr(basis, "positions", None) is not None:
        edits = [("recipe.basis.positions", None)]
        shown.append(button("Respace", "Forget the places that you set.", "distribute-horizontal", edits=edits))
    picker = gallery("basis", basis.title, basis.about, picture_of(basis), kind_options(context, "basis", "tile"))
    return [picker, *shown, *fold("More", folded, "basis")]


def loss_section(context: Context) -> list[Component]:
    return [_kinds(context, "loss", "Error function"), *parameters(context, "recipe.loss")[0]]


def penalty_section(context: Context) -> list[Component]:
    shown, folded = parameters(context, "recipe.penalty")
    if isinstance(context.recipe.penalty, Shrinkage) and "toward" not in context.recipe.penalty.idle():
        for index, pin in enumerate(context.display.pins):
            about, which = f"Use the weights of {pin.label}.", {"index": index}
            folded.append(button(f"Toward pin {index + 1}", about, "pin-angle", action="toward_pin", arguments=which))
    # With no penalty, the scaling still decides the ridge preview and which fit has the least norm.
    if not isinstance(context.recipe.penalty, Curvature):
        folded.append(control(context.recipe, "recipe", "scaling"))
    return [_kinds(context, "penalty", "Penalty"), *shown, *fold("More", folded, "penalty")]


def search_section(context: Context) -> list[Component]:
    search = context.recipe.search
    shown, folded = parameters(context, "recipe.search")
    unused = set() if context.scene.choosing.method == "cv" else {"folds", "one_standard_error"}
    folded += parameters(context, "choosing", without=unused)[1]
    picker = gallery("search", search.title, search.about, "", kind_options(context, "search", "tile"))
    return [picker, *shown, *fold("How to judge", folded, "search")]


SECTIONS: dict[str, Callable[[Context], list[Component]]] = {
    "hand": hand_section,
    "data": data_section,
    "basis": basis_section,
    "loss": loss_section,
    "penalty": penalty_section,
    "search": search_section,
    "tools": plot_tools,
}


def changed_sections(context: Context) -> Json:
    changed = {}
    for name, section in SECTIONS.items():
        tree = orjson.dumps(section(context), default=_serialised)
        digest = hashlib.sha256(tree).hexdigest()[:16]
        if digest != context.request.mounted.get(name):
            changed[name] = {"digest": digest, "children": orjson.Fragment(tree)}
    return {"sections": changed}


def _kinds(context: Context, slot: str, label: str) -> Component:
    return html.Div(segments(label, kind_options(context, slot)), className="control", **marks(field=slot))


def _serialised(component: Component) -> orjson.Fragment:
    """Most widgets are built once and shared, so each is also written out only once."""
    if component not in _written:
        _written[component] = orjson.Fragment(orjson.dumps(component.to_plotly_json(), default=_serialised))
    return _written[component]
