import numpy as np
import pytest

from components.lessons.challenge import MYSTERIES, score_challenge, slides
from components.scene import Scene
from models.analysis.challenge import AUTOMATIC, result_of
from models.data.mystery import Mystery
from models.errors import Refusal
from tests.lessons.claims import context_of, rmse, varied


@pytest.fixture
def unscored():
    return context_of(slides()[1].asked.scene)


def test_no_setting_shows_the_truth_before_scoring(unscored):
    prying = varied(varied(unscored, "display.truth", True), "display.test_points", True)
    assert prying.dataset.truth is None and not prying.dataset.supply.truths
    assert len(prying.dataset.supply.table) == len(prying.train) == Mystery().count
    assert prying.scene.data.source.family not in slides()[1].asked.text


def test_scoring_opens_the_test_points_and_keeps_the_fit(unscored):
    face = score_challenge(unscored)["face"]
    scored = context_of(face.scene)
    assert np.array_equal(scored.best.weights, unscored.best.weights) and scored.display.truth
    hidden = scored.data.test
    best = np.sqrt(np.mean((hidden.y - scored.dataset.truth.curve(hidden.x)) ** 2))
    assert all(text in face.text for text in (f"{rmse(scored):.3g}", f"{best:.3g}", f"{best / rmse(scored):.0%}"))


@pytest.mark.parametrize("index", range(MYSTERIES))
def test_a_good_fit_scores_well_and_a_line_does_not(index):
    line = context_of(slides()[index].asked.scene)
    mystery = line.scene.data.source
    good = result_of(varied(line, "recipe", AUTOMATIC).best, mystery)
    assert result_of(line.best, mystery).share < 0.75 < good.share < 1
    assert good.yours == good.automatic and good.best == pytest.approx(mystery.noise, rel=0.15)


def test_added_test_points_do_not_count(unscored):
    padded = varied(unscored, "data.edits", [{"id": -1, "role": "test", "cells": {"x": 0.5, "y": 99}}])
    assert score_challenge(padded)["face"].text == score_challenge(unscored)["face"].text


def test_a_fit_that_is_undefined_at_a_test_point_scores_nothing(unscored):
    edge = unscored.train.x.min() * 0.999
    partial = varied(unscored, "recipe.basis", {"kind": "dictionary", "text": f"log(x - {edge})"})
    assert "scored 0%" in score_challenge(partial)["face"].text


def test_other_data_cannot_be_scored():
    with pytest.raises(Refusal, match="no longer the mystery"):
        score_challenge(context_of(Scene()))
