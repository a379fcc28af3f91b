"""The actions that the browser may ask for, by name."""

from collections.abc import Callable
from inspect import signature

from pydantic import create_model

from components.actions import editing, opening
from components.context import Context
from components.features import FEATURES
from components.views.look import Json


def _checked(action: Callable[..., Json]) -> Callable[[Context, Json], Json]:
    """An action's annotations are the schema of its arguments."""
    fields: Json = {
        each.name: (each.annotation, ... if each.default is each.empty else each.default)
        for each in list(signature(action).parameters.values())[1:]
    }
    schema = create_model(action.__name__, **fields)
    return lambda context, arguments: action(context, **dict(schema.model_validate(arguments)))


_ALL: list[Callable[..., Json]] = [
    editing.typed,
    editing.pick_best,
    editing.pin,
    editing.toward_pin,
    editing.fit_by_hand,
    editing.place_probe,
    opening.load_source,
    opening.open_scene,
    opening.open_view,
    *(action for feature in FEATURES for action in feature.actions),
]
ACTIONS = {action.__name__: _checked(action) for action in _ALL}
