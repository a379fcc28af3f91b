"""Files to upload, and the server's answers without a browser."""

import numpy as np
import orjson

from components.answer import answer, encoded
from components.context import Context
from components.request import Request
from components.scene import Scene

SALT = "0123456789abcdef" * 2


def table_of(rows, inputs, seed=0):
    """A CSV of inputs x1, x2, ... and a target y, and its numbers."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, inputs))
    values = np.column_stack([x, x.sum(axis=1) + random.normal(size=rows)]).round(4)
    lines = [",".join([*(f"x{i + 1}" for i in range(inputs)), "y"]), *(",".join(map(str, v)) for v in values.tolist())]
    return "\n".join(lines).encode(), values


def act(scene, action, attachment=None, **arguments):
    reply = answer(Context(Request(want="action", scene=scene, action=action, arguments=arguments), attachment))
    reply.pop("table", None)
    return orjson.loads(encoded(reply))


def read(content, scene=None, **options):
    content = content.encode() if isinstance(content, str) else content
    return act(scene or Scene(), "read_file", content, name="trial.csv", salt=SALT, options=options)


def scene_after(reply):
    edits = dict(reply["edits"])
    return Scene(data=edits["data"], recipe=edits["recipe"])


def uploaded(content, scene=None, **options):
    return scene_after(read(content, scene, **options))
