"""A class on one laptop: simulated students against the real server, over loopback, for a bounded time.

Each student sends what the page sends: the fit first, then the side panels and the controls.
"""

import argparse
import http.client
import random
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import orjson
import psutil

from components.scene import Scene
from tests.browser.driver import serving

FRAME_SECONDS = 1 / 60
PANEL_GAP_SECONDS = 0.22
TEXT_GAP_SECONDS, TEXT_GAP_FRAMES = 0.12, 2
HELD_AXES = (-0.05, 1.05, -2, 2)
SEARCH = {
    "data": {"source": {"kind": "many_inputs", "count": 200, "useful": 10, "useless": 30, "correlation": 0.7}},
    "recipe": {"basis": {"kind": "linear"}, "search": {"kind": "best_subset"}},
}


@dataclass
class Tally:
    until: float
    fits: list[float] = field(default_factory=list)
    panels: list[float] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    long_jobs: int = 0

    @property
    def running(self) -> bool:
        return time.monotonic() < self.until


class Line:
    """One of a page's connections."""

    def __init__(self, port: int, visitor: str, tally: Tally) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.visitor, self.tally = visitor, tally

    def post(self, path: str, body: bytes, **headers: str) -> bytes:
        try:
            self.connection.request("POST", path, body, {"Content-Type": "application/json", **headers})
            response = self.connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.connection.close()
            self.tally.failed.append(repr(error))
            return b"{}"
        if response.status != 200:
            self.tally.failed.append(f"status {response.status}")
        return content

    def ask(self, want: str, scene: dict, direct: bool, **more: Any) -> bytes:
        body = orjson.dumps({"want": want, "scene": scene, "visitor": self.visitor, **more})
        if direct:
            return self.post("/frame", body)
        asked = {"id": f"{want}-request", "property": "value", "value": f"1 {body.decode()}"}
        reply = {"id": f"{want}-reply", "property": "value"}
        call = {"output": f"{want}-reply.value", "outputs": reply, "inputs": [asked], "changedPropIds": []}
        return self.post("/_dash-update-component", orjson.dumps(call))

    def job(self, request: dict, file: bytes = b"") -> None:
        body = orjson.dumps(request | {"visitor": self.visitor})
        headers = {"Request-Length": str(len(body))} | ({"Has-File": "yes"} if file else {})
        last = self.post("/job", body + file, **headers).splitlines()[-1]
        self.tally.long_jobs += 1
        if last.startswith((b'{"refusal', b'{"invalid')):
            self.tally.failed.append(last[:200].decode())


class Student:
    def __init__(self, port: int, number: int, tally: Tally) -> None:
        self.main, self.side = (Line(port, str(number), tally) for _ in range(2))
        self.tally, self.chance = tally, random.Random()
        self.scene = Scene().edited("data.source.seed", self.chance.randrange(10**6)).model_dump(mode="json")
        self.changed = threading.Event()
        self.dragging, self.frames_since_text, self.text_due = False, 0, 0.0

    def fit(self, direct: bool) -> None:
        start = time.perf_counter()
        wordless = self.dragging and (self.frames_since_text < TEXT_GAP_FRAMES or start < self.text_due)
        reply = self.main.ask("fit", self.scene, direct, hold=HELD_AXES if self.dragging else None, wordless=wordless)
        self.frames_since_text = self.frames_since_text + 1 if wordless else 0
        if not wordless:
            self.text_due = time.perf_counter() + TEXT_GAP_SECONDS
        if b"traces" not in reply:
            self.tally.failed.append("no fit")
        self.tally.fits.append(time.perf_counter() - start)
        self.changed.set()

    def follow(self) -> None:
        """The side panels and the controls: the latest state wins, and a slow or busy server is asked less often."""
        mounted: dict[str, str] = {}
        while self.tally.running:
            if not self.changed.wait(0.2):
                continue
            self.changed.clear()
            start = time.perf_counter()
            while b"verdict" not in self.side.ask("panels", self.scene, direct=True):
                if not self.tally.running:
                    return
                time.sleep(self.chance.uniform(0.3, 0.9))
            self.tally.panels.append(waited := time.perf_counter() - start)
            if self.dragging:
                time.sleep(max(0, min(max(PANEL_GAP_SECONDS, 8 * waited), self.tally.until - time.monotonic())))
                continue
            reply = orjson.loads(self.side.ask("controls", self.scene, False, mounted=mounted))
            sections = orjson.loads(reply["response"]["controls-reply"]["value"][2:]).get("sections", {})
            mounted |= {name: section["digest"] for name, section in sections.items()}

    def place(self, row: int) -> None:
        others = [edit for edit in self.scene["data"]["edits"] if edit["id"] != row]
        cells = {"x": round(self.chance.random(), 4), "y": round(self.chance.uniform(-1.5, 1.5), 4)}
        self.scene["data"]["edits"] = [*others, {"id": row, "cells": cells}]

    def act(self) -> None:
        """Once a second: a new point, another degree, or another penalty."""
        due = time.monotonic() + self.chance.random()
        while due < self.tally.until:
            time.sleep(max(0, due - time.monotonic()))
            kind = self.chance.choice(["point", "point", "degree", "penalty"])
            if kind == "point":
                self.place(-self.chance.randint(1, 20))
            elif kind == "degree":
                self.scene["recipe"]["basis"]["degree"] = self.chance.randint(1, 9)
            else:
                self.scene["recipe"]["penalty"] = {"kind": self.chance.choice(["none", "ridge", "lasso"])}
            self.fit(direct=kind != "penalty")
            due += 1

    def drag(self) -> None:
        self.dragging = True
        while self.tally.running:
            due = time.monotonic() + FRAME_SECONDS
            self.place(4)
            self.fit(direct=True)
            time.sleep(max(0, due - time.monotonic()))


def search(line: Line) -> None:
    while line.tally.running:
        scene = Scene.model_validate(SEARCH).edited("data.source.seed", random.randrange(10**6))
        line.job({"want": "fit", "scene": scene.model_dump(mode="json")})


def upload(line: Line) -> None:
    rows = b"".join(b"%.5f,%.5f\n" % (random.random(), random.random()) for _ in range(1000))
    while line.tally.running:
        arguments = {"name": "large.csv", "salt": random.randbytes(16).hex(), "options": {}}
        line.job({"want": "action", "action": "read_file", "arguments": arguments}, b"x,y\n" + rows * 1000)


SCENARIOS: dict[str, tuple[int, Callable[[Student], None], tuple[Callable[[Line], None], ...]]] = {
    "100 students, one action a second": (100, Student.act, ()),
    "30 students dragging": (30, Student.drag, ()),
    "100 students, beside a 40-input search and a million-row upload": (100, Student.act, (search, upload)),
}


def run(port: int, scenario: str, seconds: float) -> Tally:
    count, habit, heavy = SCENARIOS[scenario]
    tally = Tally(time.monotonic() + seconds)
    students = [Student(port, number, tally) for number in range(count)]
    with ThreadPoolExecutor(2 * count + len(heavy)) as pool:
        work = [pool.submit(task, student) for student in students for task in (habit, Student.follow)]
        work += [pool.submit(task, Line(port, task.__name__, tally)) for task in heavy]
    for each in work:
        each.result()
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15, help="for each scenario")
    parser.add_argument("--workers", nargs="*", default=["1", "2"])
    parser.add_argument("--only", default="", help="run only the scenarios whose name contains this")
    parser.add_argument("--rounds", type=int, default=1, help="repeat the scenarios, to see whether memory stays flat")
    options = parser.parse_args()
    print("| class | workers | fits a second | fit, median | fit, 95% | side panels, median | failed | memory |")
    print("|---|---|---|---|---|---|---|---|")
    for workers in options.workers:
        with serving("--workers", workers, stdout=subprocess.DEVNULL) as (url, server):
            port = urlsplit(url).port or 80
            run(port, next(iter(SCENARIOS)), 4)  # the class arrives
            for scenario in [name for name in SCENARIOS if options.only in name] * options.rounds:
                tally = run(port, scenario, options.seconds)
                middle, slow = np.percentile(tally.fits, [50, 95]) * 1000
                memory = sum(each.memory_info().rss for each in psutil.Process(server.pid).children(recursive=True))
                cells = [scenario, workers, f"{len(tally.fits) / options.seconds:.0f}", f"{middle:.0f} ms"]
                cells += [f"{slow:.0f} ms", f"{np.median(tally.panels) * 1000:.0f} ms"]
                cells += [" ".join([str(len(tally.failed)), *set(tally.failed)]), f"{memory / 1e6:.0f} MB"]
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
