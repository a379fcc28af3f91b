"""Controls for a whole part: the picker of its kind, and its parameters."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any, get_args

from dash import html
from dash.development.base_component import Component

from components.context import Context
from components.controls.pictures import picture_of, picture_style
from components.controls.widgets import control, marks, option
from components.views.panel import Edits
from models.analysis.knobs import anchored_range, size_path
from models.errors import Refusal
from models.part import Part
from models.recipe import Recipe, obstacles
from models.rows import Rows
from models.searches.selection import Selecting
from models.suggestions import rough_lam_range, with_part

SLOTS = ("basis", "search", "loss", "penalty")


def training_rows(context: Context) -> Rows:
    """The controls must work even when the data do not, since they are the way out."""
    try:
        return context.train
    except Refusal:
        return Rows.of([], [])


def parameters(context: Context, path: str, without: Collection[str] = ()) -> tuple[list[Component], list[Component]]:
    """The controls of the part at `path` that apply now: those in plain view, and those to fold away."""
    part: Part = context.scene.value_at(path)
    shown: list[Component] = []
    folded: list[Component] = []
    for name in type(part).model_fields:
        hints = part.hints(name)
        if not hints or name in without or name in part.idle():
            continue
        is_subset = isinstance(part, Selecting) and name == part.size_name
        widget = control(part, path, name, _subset_sizes(context) if is_subset else _span(context, hints["anchor"]))
        if f"{path}.{name}" == f"recipe.{size_path(context.recipe)}":
            widget = html.Div(widget, id="size-control")
        (folded if hints["folded"] else shown).append(widget)
    return shown, folded


def kind_options(context: Context, slot: str, style: str = "btn btn-sm btn-option") -> list[Component]:
    """A button for each kind of basis, loss, penalty or search. One with an obstacle is disabled, and says why."""
    recipe, rows = context.recipe, training_rows(context)
    buttons = []
    for kind in get_args(Recipe.model_fields[slot].annotation):
        current = isinstance(recipe.value_at(slot), kind)
        changed = with_part(recipe, slot, kind, rows)
        reasons = obstacles(changed, rows) if len(rows) and not current else []
        changes = tuple((name, part) for name in SLOTS if (part := getattr(changed, name)) is not getattr(recipe, name))
        buttons.append(_kind_button(slot, kind, () if reasons else changes, reasons[0] if reasons else "", style))
    return buttons


@lru_cache(512)
def _kind_button(
    slot: str, kind: type[Part], changes: tuple[tuple[str, Part], ...], obstacle: str, style: str
) -> Component:
    extra: dict[str, Any] = {"className": style} | ({"aria-disabled": "true"} if obstacle else {})
    if picture := picture_of(kind()):
        extra |= {"className": f"{style} pictured", "style": picture_style(picture)}
    edits: Edits = [(f"recipe.{name}", part.model_dump()) for name, part in changes]
    return option(kind.title, obstacle or kind.about, f"recipe.{slot}.kind", kind().value_at("kind"), edits, **extra)


def gallery(name: str, title: str, about: str, picture: str, tiles: list[Component]) -> Component:
    """The current choice; a click opens pictures of all of them."""
    extra: dict[str, Any] = {"className": "pictured", "style": picture_style(picture)} if picture else {}
    summary = html.Summary(title, id=f"{name}-picker", **marks(help=about), **extra)
    return html.Details([summary, html.Div(tiles, className="popup tiles")], className="gallery", **marks(field=name))


def _subset_sizes(context: Context) -> tuple[float, float] | None:
    """There is no keeping more terms than the basis has."""
    recipe, rows = context.recipe, training_rows(context)
    if recipe.basis.is_adaptive or obstacles(recipe, rows):
        return None
    try:
        return 0, min(max(len(recipe.basis.place(rows)), 1), recipe.search.hints("size")["high"])
    except Refusal:
        return None


def _span(context: Context, anchor: Any) -> tuple[float, float] | None:
    if not anchor:
        return None
    rows = training_rows(context)
    return rough_lam_range(context.recipe, rows) if anchor == "lam" else anchored_range(anchor, rows)
