"""The one function that answers the browser, whether it asks through a callback, a frame or a long job."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import orjson
from pydantic import ValidationError

from components.actions.catalogue import ACTIONS
from components.context import Context
from components.controls.sections import changed_sections
from components.readout import readout
from components.request import Size, explained
from components.views.catalogue import VIEWS
from components.views.look import Json
from components.views.main import plot
from components.views.panel import Panel
from models.analysis.verdict import verdict_on
from models.data.tables import TableMissing
from models.errors import Refusal

MORE = b',"more":true}\n'  # the browser reads on after a line that ends so

log = logging.getLogger(__name__)


def instalments(context: Context) -> list[Callable[[], Json]]:
    """The work of a reply, in pieces that can each be sent when done. One that fails spoils only itself."""
    works: dict[str, list[Callable[[Context], Json]]] = {
        "fit": [_fit],
        "panels": [*(partial(_panel, index) for index in _quickest_first(context)), _verdict],
        "controls": [changed_sections],
        "action": [_action],
    }
    return [partial(_guarded, partial(work, context)) for work in works[context.request.want]]


def answer(context: Context) -> Json:
    """The whole reply at once."""
    return {key: value for work in instalments(context) for key, value in work().items()}


def encoded(reply: Json) -> bytes:
    return orjson.dumps(reply, default=lambda component: component.to_plotly_json(), option=orjson.OPT_SERIALIZE_NUMPY)


def line(reply: Json, more: bool = False) -> bytes:
    return encoded(reply)[:-1] + MORE if more else encoded(reply) + b"\n"


def _fit(context: Context) -> Json:
    reply: Json = {"plot": plot.draw(context, context.request.fit_size)}
    if not context.request.wordless:
        reply["readout"] = readout(context)
    if not context.no_fit and (len(context.stages) > 1 or context.stages[0].note):
        reply["search"] = {"at": context.stage, "of": len(context.stages), "note": context.stages[context.stage].note}
    return reply


def _quickest_first(context: Context) -> list[int]:
    """So that one panel is drawn while the other is computed."""
    slow = ["path", "subsets", "cross-validation", "error", "bias-variance"]
    if context.recipe.search.follows_penalty:  # every λ of the path is then a search of its own
        slow.append(slow.pop(0))
    names = context.display.panels
    return sorted((0, 1), key=lambda index: slow.index(names[index]) if names[index] in slow else -1)


def _panel(index: int, context: Context) -> Json:
    name, size = context.display.panels[index], context.request.panel_sizes[index]
    return {f"panel{index}": _view(context, name, size) if size else None}


def _view(context: Context, name: str, size: Size) -> Json:
    if not (view := VIEWS.get(name)):
        return {"name": name, "question": "", "refusal": f"There is no view called “{name}”. Pick another."}

    def drawn() -> Json:
        panel: Panel = view.draw(context, size)
        return {"plot": replace(panel, title=panel.title or view.question)}

    return {"name": name, "question": view.question} | _guarded(drawn)


def _verdict(context: Context) -> Json:
    if context.no_fit or context.shown is not context.best or context.stage < len(context.stages) - 1:
        return {"verdict": {}}
    return {"verdict": vars(verdict_on(context.recipe, context.data, context.scene.choosing, context.sweep))}


def _action(context: Context) -> Json:
    if not (action := ACTIONS.get(context.request.action)):
        raise Refusal("This server does not know that action. Reload the page.")
    return action(context, context.request.arguments)


def _guarded(work: Callable[[], Json]) -> Json:
    try:
        return work()
    except Refusal as refusal:
        return {"refusal": str(refusal)}
    except ValidationError as error:
        return {"refusal": explained(error)}
    except TableMissing:
        raise
    except Exception:
        log.exception("Could not answer")
        return {"refusal": "This could not be computed, through a fault of the playground. Your scene is unharmed."}
