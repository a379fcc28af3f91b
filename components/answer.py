"""The one function that answers the browser, whether it asks through a callback, a frame or a long job."""

import contextlib
import logging
import time
from collections.abc import Callable
from dataclasses import replace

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
from models.progress import Stopped, portion, watched

VERDICT_SECONDS = 0.03  # from the start of the panels; after that it is left for a request of its own

log = logging.getLogger(__name__)


def answer(context: Context) -> Json:
    replies = {"fit": _fit, "panels": _panels, "verdict": _verdict, "controls": changed_sections, "action": _action}
    return _guarded(lambda: replies[context.request.want](context))


def encoded(reply: Json) -> bytes:
    return orjson.dumps(reply, default=lambda component: component.to_plotly_json(), option=orjson.OPT_SERIALIZE_NUMPY)


def _fit(context: Context) -> Json:
    reply = {"plot": plot.draw(context, context.request.fit_size), "readout": readout(context)}
    if not context.no_fit and (len(context.stages) > 1 or context.stages[0].note):
        reply["search"] = {"at": context.stage, "of": len(context.stages), "note": context.stages[context.stage].note}
    return reply


def _panels(context: Context) -> Json:
    """A view that fails spoils only its own panel. The verdict comes along, unless it would hold them up."""
    deadline = time.thread_time() + VERDICT_SECONDS
    panels: list[Json | None] = []
    for index, (name, size) in enumerate(zip(context.display.panels, context.request.panel_sizes, strict=True)):
        with portion(index, 2):
            panels.append(_panel(context, name, size) if size else None)

    def stop_if_late(share: float, doing: str) -> None:
        if time.thread_time() > deadline:
            raise Stopped

    with contextlib.suppress(Stopped), watched(stop_if_late):
        return {"panels": panels} | _guarded(lambda: _verdict(context))
    return {"panels": panels}


def _panel(context: Context, name: str, size: Size) -> Json:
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
