"""Answering on the server's own threads. Whatever takes longer than a moment is sent away to be a long job."""

import threading
import time

from pydantic import ValidationError

from components.answer import answer, encoded
from components.context import Context
from components.request import Request, explained
from models.data.tables import TableMissing, Upload
from models.errors import Refusal
from models.progress import watched

MAX_REQUEST_BYTES = 4_000_000
BUDGET_SECONDS = 0.25  # of processor time, so that a busy server does not mistake small work for large
# Checkpoints cannot interrupt one large factorisation, so large data go to a long job unseen.
MOST_CELLS = {"fit": 1_500_000, "controls": 1_500_000, "panels": 50_000, "action": 1_500_000}

# NumPy hands the interpreter from thread to thread so often that taking turns is quicker than sharing it.
# The side panels queue once more, so that at most one of them is ever ahead of a fit.
_turn, _side_turn = threading.Lock(), threading.Lock()


class TooLong(BaseException):
    """Not an Exception, so that no view mistakes it for a fault of its own."""


def parsed(body: str | bytes) -> Request:
    if len(body) > MAX_REQUEST_BYTES:
        raise Refusal(f"The request is over the limit of {MAX_REQUEST_BYTES // 10**6} MB.")
    try:
        return Request.model_validate_json(body)
    except ValidationError as error:
        raise Refusal(explained(error)) from None


def quick_reply(body: str | bytes) -> bytes:
    try:
        request = parsed(body)
    except Refusal as refusal:
        return encoded({"invalid": str(refusal)})
    if request.want != "panels":
        return _in_turn(Context(request))
    with _side_turn:
        return _in_turn(Context(request))


def _in_turn(context: Context) -> bytes:
    def stop_if_late(share: float, doing: str) -> None:
        if time.thread_time() > deadline:
            raise TooLong

    with _turn, watched(stop_if_late):
        deadline = time.thread_time() + BUDGET_SECONDS
        try:
            if _cells(context) > MOST_CELLS[context.request.want]:
                raise TooLong
            return encoded(answer(context))
        except TooLong:
            return encoded({"long": True})
        except TableMissing:
            return encoded({"missing": True})


def _cells(context: Context) -> int:
    data = context.scene.data
    if isinstance(data.source, Upload):
        try:
            return len(data.source.supply().table) * (len(data.inputs or "x") + 1)
        except TableMissing:
            return 0  # reported by whatever needs the table
    return getattr(data.source, "count", 0) * (getattr(data.source, "useless", 0) + 2)
