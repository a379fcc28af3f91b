"""Actions that bring in other data or a whole other scene."""

from typing import Any

from components.context import Context
from components.scene import Scene
from components.sharing.formats import scene_from
from components.views.catalogue import VIEWS
from components.views.look import Json
from components.views.panel import Edits
from models.bases.linear import Linear
from models.data.dataset import AnySource, Data, dataset_of
from models.data.generators import Sample
from models.errors import Refusal
from models.recipe import Recipe, obstacles
from models.rows import Rows
from models.suggestions import suited, with_part


def load_source(context: Context, source: AnySource) -> Json:
    before = context.scene.data.source
    if isinstance(source, Sample) and isinstance(before, Sample):
        source = before.edited("curve", source.curve)
    return {"edits": edits_for_data(context, Data(source=source))}


def edits_for_data(context: Context, data: Data) -> Edits:
    """New data, less whatever belonged to the old: the zoom, hand-placed knots, a model that no longer suits."""
    rows = dataset_of(data).partition.train
    cleared: Edits = [(f"display.{name}", None) for name in ("window", "probe", "by_hand", "along")]
    return [("data", data.model_dump()), ("recipe", _carried_over(context, rows).model_dump()), *cleared]


def open_scene(context: Context, scene: Any) -> Json:
    """A stored scene, checked and with every default filled in."""
    return {"scene": scene_from(scene).model_dump()}


def open_view(context: Context, name: str) -> Json:
    if name not in VIEWS:
        raise Refusal(f"There is no view called “{name[:40]}”. There are: {', '.join(VIEWS)}.")
    scene = Scene.model_validate(VIEWS[name].scene)
    if name not in scene.display.panels:
        scene = scene.edited("display.panels", (name, "error")).edited("display.enlarged", 0)
    return {"scene": scene.model_dump()}


def _carried_over(context: Context, rows: Rows) -> Recipe:
    recipe = context.recipe
    try:
        same_columns = rows.names == context.train.names
    except Refusal:
        same_columns = False
    if getattr(recipe.basis, "positions", None) is not None:
        recipe = recipe.edited("basis.positions", None)
    if same_columns:
        return recipe
    basis = Linear if rows.inputs > 1 else type(recipe.basis)
    if basis is not type(recipe.basis) or obstacles(recipe, rows) or suited(basis(), rows) != basis():
        recipe = with_part(recipe, "basis", basis, rows)
    if len(rows) and obstacles(recipe, rows):
        recipe = with_part(recipe, "basis", Linear, rows)
    return with_part(recipe.edited("loss", suited(recipe.loss, rows)), "penalty", type(recipe.penalty), rows)
