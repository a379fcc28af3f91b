"""Seeded damage to links and scene files. Each must open as a sound scene or be refused, and nothing else."""

import json
import random

import pytest

from components.answer import encoded
from components.request import Request
from components.scene import Scene
from components.sharing.formats import stored_form
from components.sharing.links import fragment_of, scene_in_link
from components.sharing.scene_files import head_of, scene_in_file
from models.errors import Refusal
from tests.sharing.asking import awkward_scene, file_holding, link_holding, uploaded, worked_scene

ROUNDS = 600
ODD_VALUES = [None, True, -1, 0, 2**63, 10**30, 1e308, 0.5, "", "upload", "\0", "x" * 2000, [], [[]], {}, {"kind": []}]


def damaged(content, rng):
    start = rng.randrange(len(content))
    end = start + rng.choice([0, 1, 1, 8, len(content)])
    inserted = rng.choice([b"", rng.randbytes(1), b"A", b"\0", b"%", content[:start][-9:]])
    return content[:start] + inserted + content[end:]


def with_an_odd_value(stored, rng):
    node = stored = json.loads(json.dumps(stored))
    while True:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (isinstance(node[key], dict | list) and node[key] and rng.random() < 0.85):
            break
        node = node[key]
    if rng.random() < 0.15:
        del node[key]
    else:
        node[key] = rng.choice(ODD_VALUES)
    return stored


def opened(parse, content):
    """None if it is refused. A scene that opens must also survive the trip to the browser and back."""
    try:
        scene = parse(content)
    except Refusal as refusal:
        assert 20 < len(str(refusal)) < 700
        return None
    assert Request.model_validate_json(encoded({"want": "fit", "scene": scene.model_dump()})).scene == scene
    return scene


def in_file(content):
    return scene_in_file(content)[0]


def test_a_damaged_link_never_opens_as_another_scene():
    rng, scene = random.Random(1), worked_scene().edited("display.pins", ())
    fragment = fragment_of(scene).encode()
    for _ in range(ROUNDS):
        assert opened(scene_in_link, damaged(fragment, rng).decode("latin-1")) in (None, scene)


def test_damaged_files():
    rng, (scene, data) = random.Random(2), uploaded(20)
    for content in (head_of(awkward_scene(), None), head_of(scene, data) + data):
        assert None in [opened(in_file, damaged(content, rng)) for _ in range(ROUNDS)]


@pytest.mark.parametrize("build", [Scene, worked_scene, awkward_scene, lambda: uploaded(20)[0]])
def test_odd_values_anywhere(build):
    rng, stored = random.Random(3), stored_form(build())
    digest = json.loads(head_of(*uploaded(20))[:-1])["data_sha256"]
    data = b"\0" + uploaded(20)[1]
    outcomes = set()
    for _ in range(ROUNDS):
        odd = with_an_odd_value(stored, rng)
        opened(scene_in_link, link_holding(json.dumps(odd).encode()))
        outcomes.add(opened(in_file, file_holding(odd, data_sha256=digest) + data) is None)
    assert outcomes == {True, False}
