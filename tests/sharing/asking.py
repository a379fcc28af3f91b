"""Asks the server's answering function as the browser does, and builds the scenes that the tests share."""

import base64
import json
import zlib

import numpy as np

from components.answer import answer, encoded
from components.context import Context
from components.request import Request
from components.scene import Scene
from components.sharing.link_words import WORDS
from models.data.reader import read_table
from models.data.tables import Upload, file_key

AWKWARD_NAMES = ["<b>$x$</b>", "=1+1", 'say """hi""" \'there\'\nimport os\\', "50%_of #1 & {co} ~^ σ²\x00\u2028"]


def reply_to(scene, want="action", attachment=None, **request):
    reply = answer(Context(Request(want=want, scene=scene, **request), attachment))
    if read := reply.pop("table", None):
        read[0].hold(read[1])
    return json.loads(encoded(reply))


def act(action, scene=None, attachment=None, **arguments):
    return reply_to(scene or Scene(), attachment=attachment, action=action, arguments=arguments)


def on_screen(scene):
    """The errors under the plot, such as {"train RMSE": 0.32}."""
    groups = [each for each in reply_to(scene, "fit")["readout"]["groups"] if each["role"] != "objective"]
    return {
        f"{group['role']} {name}": float(text.replace("−", "-").replace(",", "").replace("–", "nan"))
        for group in groups
        for name, text, _ in group["items"]
    }


def table_scene(columns, **parts):
    """The last column is the target."""
    source = {"kind": "inline", "name": "table.csv", "salt": "5a" * 16, "key": "4e" * 32, "columns": columns}
    names = [column["name"] for column in columns]
    return Scene(data={"source": source, "inputs": names[:-1], "targets": names[-1:]}, **parts)


def awkward_scene(inputs=3, **parts):
    rng = np.random.default_rng(1)
    columns = [{"name": name, "values": rng.normal(size=24).round(3).tolist()} for name in AWKWARD_NAMES]
    columns[2] |= {"kind": "category", "values": [0, 1, 2] * 8, "levels": ["a", "</text>", "'\"\n"]}
    return table_scene([*columns[:inputs], columns[-1]], **parts)


def uploaded(rows=3000):
    """A scene whose table is too large to ride in it, and the file that it came from."""
    content = ("x,y\n" + "".join(f"{i / rows},{np.sin(i * i) + 2 * i / rows:.4f}\n" for i in range(rows))).encode()
    source = Upload(name="big.csv", salt="5a" * 16, key=file_key("5a" * 16, content))
    source.hold(read_table(source.name, content).table)
    return Scene(data={"source": source}), content


def link_holding(text):
    packer = zlib.compressobj(zdict=WORDS)
    return f"scene=1.{base64.urlsafe_b64encode(packer.compress(text) + packer.flush()).decode().rstrip('=')}z"


def file_holding(scene, **more):
    return json.dumps({"format": "regression-playground/scene", "scene": scene} | more).encode()


def worked_scene():
    edits = [{"id": -1, "cells": {"x": 0.1 + 0.2, "y": -1 / 3}, "role": "test"}, {"id": 2, "removed": True}]
    recipe = {"basis": {"kind": "hidden_layer", "seed": 7}, "penalty": {"kind": "lasso", "lam": 0.03}}
    scene = Scene(data={"source": {"kind": "sample", "seed": 5}, "edits": edits}, recipe=recipe)
    return scene.edited(*act("pin", scene)["edits"][0])
