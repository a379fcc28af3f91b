"""What holds for every step of every lesson."""

import importlib
import re

import orjson
import pytest

from components.answer import answer, encoded
from components.context import Context
from components.controls.sections import changed_sections
from components.lessons.steps import LESSONS, Change, lesson
from components.request import Request
from components.scene import Scene
from tests.lessons.claims import context_of

SLIDES = {
    f"{name}-{step.name}": slide
    for name in LESSONS
    for step, slide in zip(lesson(name).steps, lesson(name).slides(), strict=True)
}
every_slide = pytest.mark.parametrize("slide", SLIDES.values(), ids=SLIDES)


def edited(scene, edits):
    scene = Scene.model_validate(scene)
    for path, value in edits:
        scene = scene.edited(path, value)
    return scene


@pytest.mark.parametrize("name", LESSONS)
def test_every_step_has_a_test_of_its_claims(name):
    tests = vars(importlib.import_module(f"tests.lessons.test_{name}"))
    assert [step.name for step in lesson(name).steps if f"test_{step.name}" not in tests] == []


@every_slide
def test_a_step_asks_and_then_answers(slide):
    assert "?" in slide.asked.text and slide.revealed.text
    assert len(slide.options) > 1 and slide.correct in range(len(slide.options))
    assert slide.asked.scene != slide.revealed.scene or slide.asked.side != slide.revealed.side


@every_slide
def test_the_controls_that_a_step_names_exist(slide):
    sections = [encoded(changed_sections(context_of(face.scene))).decode() for face in (slide.asked, slide.revealed)]
    asked, revealed = (set(re.findall(r'"data-field":"([^"]+)"', each)) for each in sections)
    assert set(slide.asked.controls) <= asked and set(slide.revealed.controls) <= asked | revealed


@every_slide
def test_the_reveal_edits_lead_to_the_revealed_scene(slide):
    reached = edited(slide.asked.scene, slide.revealed.edits)
    assert reached == Scene.model_validate(slide.revealed.scene).edited("display.pins", reached.display.pins)


@every_slide
def test_every_try_can_be_drawn(slide):
    for _, edits in slide.revealed.tries:
        scene = edited(slide.revealed.scene, edits)
        fit, side = (answer(Context(Request(want=want, scene=scene))) for want in ("fit", "panels"))
        assert fit["readout"]["equation"] and "refusal" not in side["panel0"]


def test_a_reveal_suits_a_scene_with_another_basis():
    slide = SLIDES["overfitting-u_curve"]
    other = edited(slide.asked.scene, [("recipe.basis", {"kind": "gaussians"})])
    assert edited(other, slide.revealed.edits).recipe == Scene.model_validate(slide.revealed.scene).recipe


def test_a_change_merges_replaces_and_clears():
    scene = Scene().edited("display.probe", 0.5).edited("recipe.basis.mapped", False)
    merged = Change(recipe={"basis": {"degree": 7}}, display={"probe": {}}).applied(scene)
    assert (merged.recipe.basis.degree, merged.recipe.basis.mapped, merged.display.probe) == (7, False, None)
    assert Change(recipe={"basis": {"kind": "polynomial"}}).applied(scene).recipe == Scene().recipe


def test_an_unknown_lesson_is_refused_with_the_known_ones():
    request = Request(want="action", action="open_lesson", arguments={"name": "../scene"})
    reply = orjson.loads(encoded(answer(Context(request))))
    assert all(name in reply["refusal"] for name in LESSONS)
