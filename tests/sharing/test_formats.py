"""Links and scene files: round trips, the frozen samples, and what is refused."""

import json
from pathlib import Path

import numpy as np
import pytest

from components.context import Context
from components.request import Request
from components.scene import Scene
from components.sharing.formats import MAX_SCENE_BYTES, scene_from, stored_form
from components.sharing.links import MAX_LINK_CHARACTERS, fragment_of, scene_in_link
from components.sharing.scene_files import head_of, scene_in_file
from models.analysis.scores import scores_of
from models.errors import Refusal
from tests.sharing.asking import (
    act,
    awkward_scene,
    file_holding,
    link_holding,
    on_screen,
    reply_to,
    table_scene,
    uploaded,
    worked_scene,
)

SAMPLES = Path(__file__).parent / "samples"
FROZEN = json.loads((SAMPLES / "numbers.json").read_text(encoding="utf-8"))
PAGE = "http://lecture.test:8050/"


def without_secrets(scene):
    return scene_from(stored_form(scene))


@pytest.mark.parametrize("build", [Scene, worked_scene, awkward_scene])
def test_round_trips_give_the_same_scene_and_the_same_plot(build):
    scene = build()
    for opened in (scene_in_link(fragment_of(scene)), scene_in_file(head_of(scene, None))[0]):
        assert opened == without_secrets(scene)
        assert reply_to(opened, "fit") == reply_to(scene, "fit")


def test_every_value_is_spelt_out():
    assert json.loads(head_of(Scene(), None))["scene"] == Scene().model_dump(mode="json")


def test_no_secret_is_stored():
    for scene, data in ((awkward_scene(), None), uploaded()):
        assert not {"salt", "key"} & json.loads(head_of(scene, data).rstrip(b"\0"))["scene"]["data"]["source"].keys()
    assert scene_in_link(fragment_of(awkward_scene())).data.source.key is None


def test_an_upload_travels_in_a_file_under_new_secrets():
    scene, data = uploaded()
    assert "file" in act("make_link", scene, page=PAGE)["refusal"]
    reply = act("open_scene_file", attachment=act("make_scene_file", scene, data)["head"].encode() + data)
    opened = Scene(**reply["scene"])
    assert reply["data_bytes"] == len(data)
    assert opened.data.source.key != scene.data.source.key
    assert on_screen(opened) == on_screen(scene)


def test_an_upload_is_never_saved_or_opened_with_other_data():
    scene, data = uploaded()
    assert "no longer in this browser" in act("make_scene_file", scene)["refusal"]
    for damaged in (data[:-30], data.replace(b"0.5", b"0.6"), b""):
        assert "damaged or cut short" in act("open_scene_file", attachment=head_of(scene, data) + damaged)["refusal"]


@pytest.mark.parametrize("name", FROZEN)
def test_frozen_samples_give_their_numbers(name):
    content = (SAMPLES / name).read_bytes()
    if name.endswith(".link"):
        reply = act("open_link", fragment=content.decode().partition("#")[2])
    else:
        reply = act("open_scene_file", attachment=content)
    context = Context(Request(want="fit", scene=reply["scene"]))
    assert len(context.train) == FROZEN[name]["points"]
    assert context.best.weights == pytest.approx(FROZEN[name]["weights"], rel=1e-7, abs=1e-9)
    assert scores_of(context.best, context.data.test).rmse == pytest.approx(FROZEN[name]["test RMSE"], rel=1e-7)


def test_a_link_survives_mail():
    fragment = fragment_of(worked_scene())
    assert scene_in_link(f"{fragment[:70]}%0A {fragment[70:]}).") == worked_scene()


def test_a_file_survives_an_editor():
    edited = b"\xef\xbb\xbf" + json.dumps(json.loads(head_of(Scene(), None)), indent=2).replace("\n", "\r\n").encode()
    assert scene_in_file(edited)[0] == Scene()


BAD_SCENES = {
    "newer": ({"version": 2, "novelty": 1}, "newer"),
    "odd version": ({"version": True}, "version"),
    "out of range": ({"recipe": {"basis": {"kind": "polynomial", "degree": 99}}}, "basis › polynomial › degree"),
    "unknown field": ({"display": {"sparkle": 1}}, "display › sparkle"),
    "not an object": ([1], "not a scene"),
    "not a number": ({"display": {"probe": float("nan")}}, "damaged"),
    "half a character": ({"display": {"along": "\ud800"}}, "damaged"),
    "too large": ({"padding": " " * MAX_SCENE_BYTES}, "limit"),
}


@pytest.mark.parametrize("name", BAD_SCENES)
def test_bad_scenes_are_refused_by_name(name):
    stored, message = BAD_SCENES[name]
    link = act("open_link", fragment=link_holding(json.dumps(stored).encode()))
    for reply in (link, act("open_scene_file", attachment=file_holding(stored))):
        assert list(reply) == ["refusal"] and message in reply["refusal"]


@pytest.mark.parametrize(
    ("fragment", "message"),
    [
        (fragment_of(Scene())[:-4], "cut short"),
        ("scene=", "cut short"),
        ("scene=1.é", "cut short"),
        ("scene=2.anything", "newer"),
        ("scene=1." + "A" * MAX_LINK_CHARACTERS, "limit"),
        (link_holding(b"[" * 100_000), "damaged"),
        (link_holding(b" " * 5 * MAX_SCENE_BYTES), "limit"),
        (link_holding(uploaded(5)[0].model_dump_json().encode()), "does not hold"),
    ],
    ids=lambda text: text[:12],
)
def test_bad_links_are_refused(fragment, message):
    with pytest.raises(Refusal, match=message):
        scene_in_link(fragment)


@pytest.mark.parametrize("content", [b"", b"x,y\n1,2\n", b"PK\3\4\0\0", b'{"format": "other"}', b"[]"])
def test_other_files_are_told_apart(content):
    assert "not a scene file" in act("open_scene_file", attachment=content)["refusal"]


@pytest.mark.parametrize("host", ["127.0.0.1:8050", "localhost", "[::1]:80", "0.0.0.0:1", "class.localhost"])
def test_on_loopback_the_host_option_is_explained(host):
    reply = act("make_link", page=f"http://{host}/")
    assert "qr" not in reply and "--host" in reply["no_qr"]


def test_longer_scenes_lose_first_the_qr_code_and_then_the_link():
    def reply_for(rows):
        values = np.random.default_rng(0).normal(size=(2, rows)).tolist()
        scene = table_scene([{"name": name, "values": each} for name, each in zip("xy", values, strict=True)])
        return act("make_link", scene, page=PAGE)

    assert reply_for(10)["qr"].startswith("data:image/svg+xml") and reply_for(10)["link"].startswith(f"{PAGE}#scene=")
    assert "too long for a QR code" in reply_for(80)["no_qr"]
    assert "too long for a QR code" in reply_for(400)["no_qr"]
    assert "Save it as a file" in reply_for(2400)["refusal"]
