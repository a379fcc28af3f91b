"""The lessons that come with the playground: one TOML file each, in this folder."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import Field

from components.actions.editing import pin
from components.context import Context
from components.lessons.slides import Face, Slide
from components.request import Request
from components.scene import Scene
from components.views.look import Json
from components.views.panel import Edits
from models.part import Part

LESSONS = ("overfitting", "regularization")
SECTIONS = ("data", "recipe", "choosing", "display")


class Change(Part):
    """Settings to lay over a scene. A table with a `kind` replaces the part, and an empty one clears the setting."""

    data: Json = Field({})
    recipe: Json = Field({})
    choosing: Json = Field({})
    display: Json = Field({})
    points: tuple[tuple[float, float], ...] = ()  # placed by hand, on an empty plot
    panels: tuple[str, ...] = ()

    def settings(self) -> Json:
        settings = {section: dict(getattr(self, section)) for section in SECTIONS}
        if self.points:
            rows = [{"id": n - len(self.points), "cells": {"x": x, "y": y}} for n, (x, y) in enumerate(self.points)]
            settings["data"] |= {"source": {"kind": "blank"}, "edits": rows}
        if self.panels:
            enlarged = 0 if len(self.panels) == 1 else None
            settings["display"] |= {"panels": (*self.panels, "path")[:2], "enlarged": enlarged}
        return {section: values for section, values in settings.items() if values}

    def applied(self, scene: Scene) -> Scene:
        return Scene.model_validate(_merged(scene.model_dump(), self.settings()))

    def edits(self, scene: Scene) -> Edits:
        """Whole parts, so that they still make a valid scene after the user has picked another basis or source."""
        after = self.applied(scene).model_dump()
        return [(f"{top}.{name}", after[top][name]) for top, values in self.settings().items() for name in values]


class Try(Change):
    label: str


class Phase(Change):
    """The controls, panels and tries of the question stay for the answer."""

    controls: tuple[str, ...] = ()
    tries: tuple[Try, ...] = ()

    def buttons(self, scene: Scene) -> list[tuple[str, Edits]]:
        return [(each.label, each.edits(scene)) for each in self.tries]


class Ask(Phase):
    pins: tuple[Change, ...] = ()  # other fits to draw beside this one


class Reveal(Phase):
    pin: bool = False  # keep the fit that was on show, to compare with


class Step(Part):
    name: str
    heading: str
    question: str
    answer: str
    options: tuple[str, ...] = ()
    correct: int | None = None  # counted from 0
    ask: Ask = Ask()
    reveal: Reveal = Reveal()

    def slide(self, start: Scene) -> Slide:
        ask, reveal = self.ask, self.reveal
        before = ask.applied(start)
        for other in ask.pins:
            before = _with_pin(before, other.applied(before))
        after = reveal.applied(_with_pin(before, before) if reveal.pin else before)
        question = _typeset(self.question)
        asked = Face(before.model_dump(), question, ask.controls, bool(ask.panels), tries=ask.buttons(before))
        revealed = Face(
            after.model_dump(),
            _typeset(self.answer),
            ask.controls + reveal.controls,
            bool(ask.panels or reveal.panels),
            tries=asked.tries + reveal.buttons(before),
            edits=reveal.edits(before),
            pin=reveal.pin,
        )
        return Slide(self.heading, asked, revealed, options=self.options, correct=self.correct)


class Lesson(Part):
    name: str
    summary: str
    start: Change  # what every step begins from
    steps: tuple[Step, ...]

    def slides(self) -> list[Slide]:
        return [step.slide(self.start.applied(Scene())) for step in self.steps]


@cache
def lesson(name: str) -> Lesson:
    return Lesson.model_validate(tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8")))


def _typeset(text: str) -> str:
    """A formula takes in the stop after it, which could wrap alone. One is centred only if each `$$` has a line."""
    text = re.sub(r"(?<!\$)\$([^$\n]+)\$(?!\$)([.,:;?]?)", r"$\1\\text{\2}$", text).replace(r"\text{}", "")
    return re.sub(r"^\$\$(.+)\$\$$", r"\n$$\n\1\n$$\n", text, flags=re.MULTILINE)


def _merged(old: Any, new: Any) -> Any:
    if not isinstance(new, dict) or not isinstance(old, dict) or "kind" in new:
        return None if new == {} else new
    return old | {name: _merged(old.get(name), value) for name, value in new.items()}


def _with_pin(scene: Scene, fitted: Scene) -> Scene:
    [(path, pins)] = pin(Context(Request(want="action", scene=fitted)))["edits"]
    return scene.edited(path, pins)
