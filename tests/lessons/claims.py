"""A lesson's step as its tests see it. Each number that it quotes must be matched with a computed one."""

import re

from components.context import Context
from components.lessons.steps import lesson
from components.request import Request
from components.scene import Scene
from models.analysis.choosing import best_index
from models.analysis.scores import scores_of

DECIMAL = r"-?\d+\.\d+"


def context_of(scene):
    return Context(Request(want="fit", scene=Scene.model_validate(scene)))


def varied(context, path, value):
    return context_of(context.scene.edited(path, value))


def rmse(context, role="test"):
    return scores_of(context.best, getattr(context.data, role)).rmse


def slope(context):
    return context.best.weights[1]


def picked(context, knob):
    """What "Pick the best" gives."""
    sweep = context.sweep(context.recipe, knob)
    return sweep.knob.values[best_index(sweep, context.scene.choosing)]


class Claims:
    def __init__(self, deck, name):
        self.step = next(each for each in lesson(deck).steps if each.name == name)
        slide = self.step.slide(lesson(deck).start.applied(Scene()))
        self.asked, self.revealed = context_of(slide.asked.scene), context_of(slide.revealed.scene)
        text = f"{self.step.question} {self.step.answer}".replace("−", "-")
        self.quoted = set(re.findall(DECIMAL, text))
        self.unchecked = set(self.quoted)

    def quotes(self, *values, digits=2):
        for text in (f"{value:.{digits}f}" for value in values):
            assert text in self.quoted, f"{text} is not among {self.quoted}"
            self.unchecked.discard(text)

    def answers(self, words):
        assert words in self.step.options[self.step.correct]

    def tried(self, label):
        change = next(each for each in (*self.step.ask.tries, *self.step.reveal.tries) if each.label == label)
        return context_of(change.applied(self.asked.scene))
