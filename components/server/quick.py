"""Answering on the server's own threads. Whatever takes longer than a moment is sent away to be a long job."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from pydantic import ValidationError

from components.answer import instalments, line
from components.context import Context
from components.request import Request, explained
from components.server.jobs import BUSY
from components.server.rates import is_allowed
from components.server.turns import Turns
from components.server.warming import warm_up
from components.views.look import Json
from models.data.dataset import terms_of
from models.data.tables import TableMissing, Upload
from models.errors import Refusal
from models.progress import Stopped, watched

MAX_REQUEST_BYTES = 4_000_000
BUDGET_SECONDS = 0.25  # of processor time, so that a busy server does not mistake small work for large
SLICE_SECONDS = 0.004
MOST_IN_SIDE_LINE = 24  # any more are told to come back, which leaves threads free for fits
# Checkpoints cannot interrupt one large factorisation, so large data go to a long job unseen.
MOST_CELLS = {"fit": 1_500_000, "controls": 1_500_000, "panels": 50_000, "action": 1_500_000}

_turns = Turns()
_side_turns = threading.Semaphore(2)  # side panels and controls queue once more, so that few are ever ahead of a fit
_in_side_line: set[int] = set()


def parsed(body: str | bytes) -> Request:
    if len(body) > MAX_REQUEST_BYTES:
        raise Refusal(f"The request is over the limit of {MAX_REQUEST_BYTES // 10**6} MB.")
    try:
        return Request.model_validate_json(body)
    except ValidationError as error:
        raise Refusal(explained(error)) from None


def quick_lines(body: str | bytes, address: str = "") -> Iterator[bytes]:
    """Nothing is held while a line is being sent, so a slow reader keeps nobody waiting."""
    try:
        request = parsed(body)
    except Refusal as refusal:
        yield line({"invalid": str(refusal)})
        return
    is_side = request.want in ("panels", "controls")
    if not is_allowed(request.visitor, address) or (is_side and len(_in_side_line) >= MOST_IN_SIDE_LINE):
        yield line(BUSY)
        return
    if request.want == "controls":
        warm_up()  # by now the first visitor has a plot to look at
    context = Context(request)
    works = instalments(context)
    try:
        for work in works:
            with _side_turn() if is_side else nullcontext():
                reply = _in_turn(context, work)
            yield line(reply, more=work is not works[-1])
    except Stopped:
        yield line({"long": True})
    except TableMissing:
        yield line({"missing": True})


@contextmanager
def _side_turn() -> Iterator[None]:
    _in_side_line.add(threading.get_ident())
    try:
        with _side_turns:
            yield
    finally:
        _in_side_line.remove(threading.get_ident())


def _in_turn(context: Context, work: Callable[[], Json]) -> Json:
    start = slice_start = time.thread_time()

    def stop_if_late(share: float, doing: str) -> None:
        nonlocal slice_start
        now = time.thread_time()
        if now > start + BUDGET_SECONDS:
            raise Stopped
        if now > slice_start + SLICE_SECONDS:
            slice_start = now
            _turns.let_others_in()

    with _turns, watched(stop_if_late):
        if _cells(context) > MOST_CELLS[context.request.want]:
            raise Stopped
        return work()


def _cells(context: Context) -> int:
    data = context.scene.data
    if isinstance(data.source, Upload):
        try:
            table = data.source.supply().table
        except TableMissing:
            return 0  # reported by whatever needs the table
        # An action may choose other columns than the scene's.
        used = [
            each for each in table.columns if context.request.action or each.name in (data.inputs or table.names[:1])
        ]
        return len(table) * (sum(map(terms_of, used)) + 1)
    return getattr(data.source, "count", 0) * (getattr(data.source, "useless", 0) + 2)
