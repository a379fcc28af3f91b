"""What the server accepts, refuses and survives."""

import ast
import json
import subprocess
import sys
import threading
from concurrent.futures import Future
from pathlib import Path

import pytest
from werkzeug.test import Client

import app
from components.server import front, quick
from components.server.libraries import address
from components.server.rates import Rate
from components.server.turns import Turns
from components.views.catalogue import VIEWS
from components.views.panel import View
from models.cache import Cache

ROOT = Path(__file__).parents[2]


@pytest.fixture
def ask():
    client = app.server.test_client()

    def last_line(want="fit", **request):
        return json.loads(client.post("/frame", json={"want": want, **request}).data.splitlines()[-1])

    return last_line


def test_models_know_nothing_of_the_page():
    nodes = [node for path in (ROOT / "models").rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert not {name.split(".")[0] for name in imported} & {"dash", "plotly", "flask", "components"}


def test_the_page_starts_to_arrive_before_the_app_is_built(monkeypatch):
    monkeypatch.setattr(front, "_app", building := Future())
    client = Client(front.server)
    page = client.get("/", headers={"Accept-Encoding": "gzip"}).iter_encoded()
    start = next(page).decode()
    assert address("plotly.min.js") in start
    assert b"plotly.js v" in client.get("/" + address("plotly.min.js")).data[:100]
    building.set_result(app.server)
    whole = start + b"".join(page).decode()
    assert [whole.count(part) for part in ("<html", "<head>", "plotly.min.js", "assets/main.js", "</html>")] == [1] * 5


def test_the_first_fit_does_not_wait_for_the_large_libraries():
    first_fit = "import app, sys; app.server.test_client().post('/frame', json={'want': 'fit'}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", first_fit], cwd=ROOT, text=True).split()
    assert "models.fitting" in loaded
    assert not {"scipy.optimize", "scipy.interpolate", "scipy.spatial", "scipy.stats", "duckdb"} & set(loaded)


@pytest.mark.parametrize(
    ("scene", "named"),
    [
        ({"recipe": {"basis": {"kind": "polynomial", "degree": 26}}}, "degree"),
        ({"recipe": {"penalty": {"kind": "ridge", "lam": -1}}}, "lam"),
        ({"recipe": {"basis": {"kind": "dictionary", "text": "x" * 2001}}}, "text"),
        ({"data": {"source": {"kind": "sample", "count": 10**9}}}, "count"),
        ({"data": {"edits": [{"id": -1, "cells": {"x": 1e200}}]}}, "cells"),
        ({"data": {"source": {"kind": "bundled", "name": "../x"}}}, "name"),
        ({"display": {"window": [0, 0, 0, 1]}}, "window"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_a_request_is_held_to_the_controls_limits(ask, scene, named):
    assert named in ask(scene=scene)["invalid"]


def test_oversize_and_deeply_nested_requests_are_refused():
    client = app.server.test_client()
    assert client.post("/frame", data=b" " * (quick.MAX_REQUEST_BYTES + 1)).status_code == 413
    assert "invalid" in json.loads(client.post("/frame", data=b"[" * 100_000).data)
    assert "invalid" in json.loads(client.post("/job", data=b"{}", headers={"Request-Length": "-5"}).data)


def test_large_or_slow_work_is_sent_to_be_a_long_job(ask, monkeypatch):
    large = {"data": {"source": {"kind": "many_inputs", "count": 100_000, "useless": 200}}}
    assert ask(scene=large) == {"long": True}
    monkeypatch.setattr(quick, "BUDGET_SECONDS", -1)
    assert ask() == {"long": True}


def test_a_failing_view_spoils_only_its_own_panel(monkeypatch):
    monkeypatch.setitem(VIEWS, "path", View("path", "", "", lambda context, size: 1 / 0))
    path, error, last = map(json.loads, quick.quick_lines('{"want": "panels"}'))
    assert error["panel0"]["plot"]["traces"] and last["verdict"]["sentence"]
    assert "fault of the playground" in path["panel1"]["refusal"]


@pytest.mark.parametrize(
    ("scene", "first"),
    [
        ({}, "panel1"),
        ({"display": {"panels": ["weights", "error"]}}, "panel0"),
        ({"recipe": {"basis": {"kind": "gaussians"}, "search": {"kind": "descent", "steps": 2}}}, "panel0"),
    ],
)
def test_the_quicker_panel_is_sent_first(monkeypatch, scene, first):
    monkeypatch.setattr(quick, "BUDGET_SECONDS", 1000)
    assert first in json.loads(next(quick.quick_lines(json.dumps({"want": "panels", "scene": scene}))))


def test_a_visitor_who_stops_reading_holds_nobody_up(ask):
    stalled = [quick.quick_lines('{"want": "panels"}') for _ in range(quick.MOST_IN_SIDE_LINE + 1)]
    assert all(json.loads(next(lines))["more"] for lines in stalled)
    assert "verdict" in ask("panels")


def test_a_runaway_visitor_is_slowed_but_the_class_behind_its_address_is_not(ask):
    rate = Rate(10)
    assert sum(rate.allows("one", now=0) for _ in range(50)) == 20
    assert rate.allows("another", now=0)
    assert sum(rate.allows("one", now=0.5) for _ in range(50)) == 5
    assert all("plot" in ask(visitor=f"student {number}") for number in range(100))


def test_turns_go_in_order_of_arrival():
    turns, order = Turns(), []

    def take(name):
        with turns:
            order.append(name)

    threads = [threading.Thread(target=take, args=(name,)) for name in "abc"]
    with turns:
        for count, thread in enumerate(threads, 2):
            thread.start()
            while len(turns._line) < count:
                pass
        turns.let_others_in()
        assert order == list("abc")


def test_a_cache_drops_what_was_used_longest_ago():
    cache = Cache(25_000)
    for key in "ab":
        cache.put(key, key, 10_000)
    cache.get("a")
    cache.put("c", "c", 10_000)
    assert [cache.get(key) for key in "abc"] == ["a", None, "c"]


def test_requests_that_pause_at_every_checkpoint_all_finish(monkeypatch):
    monkeypatch.setattr(quick, "SLICE_SECONDS", -1)
    scenes = [{"data": {"source": {"kind": "sample", "seed": seed}}} for seed in range(9000, 9006)]
    bodies = [json.dumps({"want": want, "scene": scene}) for scene in scenes for want in ("fit", "panels")]
    replies = []
    threads = [
        threading.Thread(target=lambda b=b: replies.append([*quick.quick_lines(b)]), daemon=True) for b in bodies
    ]
    with quick._turns:  # so that they all start together
        for thread in threads:
            thread.start()
    for thread in threads:
        thread.join(5)
    assert len(replies) == len(bodies)
