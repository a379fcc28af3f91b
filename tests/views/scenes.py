"""Scenes to draw the views on, and a check of what comes back."""

import re

import numpy as np
import orjson

from components.answer import encoded
from components.context import Context
from components.request import Request
from components.views.catalogue import VIEWS

SMALL, LARGE = (385, 240), (570, 590)
NAMES = [name for name in VIEWS if name not in ("error", "path")]


def context_of(data=None, recipe=None, **display):
    scene = {"recipe": recipe or {}, "display": display} | ({"data": data} if data else {})
    return Context(Request(want="panels", scene=scene))


def points(x, y, kind="number"):
    columns = [{"name": "x", "kind": kind, "values": list(x)}, {"name": "y", "values": list(y)}]
    source = {"kind": "inline", "name": "points", "columns": columns}
    return {"source": source, "inputs": ["x"], "targets": ["y"], "split": {"test_share": 0}}


def sample(**settings):
    return {"source": {"kind": "sample", **settings}}


def drawn(name, context, size=LARGE):
    """The panel, once it is known to be fit to send."""
    panel = VIEWS[name].draw(context, size)
    sent = encoded({"panel": panel})
    assert not re.search(rb"\b(nan|inf)\b", sent, re.IGNORECASE), name
    uids = [trace["uid"] for trace in panel.traces]
    assert len(uids) == len(set(uids)), name
    layout = orjson.loads(sent)["panel"]["layout"]
    for key, axis in (layout | layout.get("scene", {})).items():
        if re.fullmatch(r"[xyz]axis\d*", key):
            assert None not in axis["range"] and axis["range"][0] != axis["range"][1], (name, key)
    assert any(np.isfinite(trace["y"]).any() for trace in panel.traces), name
    for choice in panel.choices:
        assert choice.value in dict(choice.options), name
    return panel


def trace(panel, uid):
    return next(each for each in panel.traces if each["uid"] == uid)


def words(panel):
    return [text for each in panel.traces for text in each.get("text", [])]
