import json
import random
from pathlib import Path

import pytest

from components.lessons.deck_file import MAX_BYTES, MAX_CAPTION, MAX_SCENES, deck_from
from models.errors import Refusal
from tests.lessons.claims import context_of, rmse

FROZEN = Path(__file__).with_name("version1.deck.json").read_text("utf-8")
UPLOAD = {"kind": "upload", "name": "big.csv", "salt": "a" * 32, "key": "b" * 64}
ODD_VALUES = [None, True, -1, 0, 2, 1e308, 10**30, "", "x" * 2000, [], [[]], {}, {"kind": "upload"}]


def with_fields(**fields):
    return json.dumps(json.loads(FROZEN) | fields)


def test_the_frozen_deck_gives_the_same_numbers():
    deck = deck_from(FROZEN)
    sample, own = (context_of(slide.asked.scene) for slide in deck.slides())
    assert (deck.name, deck.slides()[0].caption) == ("Week 3", "Degree 9 hits every point. <b>Is that good?</b> $5")
    assert rmse(sample) == pytest.approx(1.016, abs=1e-3)
    assert own.best.weights == pytest.approx([-1, 2])


def test_a_saved_deck_opens_unchanged():
    deck = deck_from(FROZEN)
    assert deck_from(json.dumps(deck.model_dump())) == deck


def test_a_caption_never_becomes_markdown():
    assert [slide.asked.text for slide in deck_from(FROZEN).slides()] == ["", ""]


def test_a_small_table_travels_without_its_key():
    columns = [{"name": name, "values": [0, 1, 3]} for name in "xy"]
    scene = {
        "data": {"source": UPLOAD | {"kind": "inline", "columns": columns}},
        "recipe": {"basis": {"kind": "linear"}},
    }
    [entry] = deck_from(with_fields(scenes=[{"scene": scene}])).scenes
    assert context_of(entry.scene).best.weights == pytest.approx([0, 1]) and UPLOAD["key"] not in json.dumps(
        entry.scene
    )


REFUSED = {
    "empty": ("", "not a deck"),
    "cut short": (FROZEN[:-20], "cut short"),
    "a list": ("[]", "not a deck"),
    "deep": ("[" * 100_000, "not a deck"),
    "a scene file": (with_fields(format="regression-playground/scene"), "opens from Share"),
    "newer": (with_fields(version=2, slides=[]), "newer"),
    "no version": (with_fields(version=True), "version"),
    "oversize": (FROZEN + " " * MAX_BYTES, "2 MB"),
    "too many": (with_fields(scenes=[{"scene": {}}] * (MAX_SCENES + 1)), f"at most {MAX_SCENES}"),
    "long caption": (with_fields(scenes=[{"scene": {}, "caption": "x" * (MAX_CAPTION + 1)}]), "caption"),
    "newer scene": (with_fields(scenes=[{"scene": {"version": 99}}]), "Scene 1 .* newer"),
    "bad scene": (with_fields(scenes=[{"scene": {}}, {"scene": {"display": {"level": 7}}}]), "Scene 2 .* level"),
    "large upload": (with_fields(scenes=[{"scene": {"data": {"source": UPLOAD}}}]), "scene 1 uses a larger upload"),
}


@pytest.mark.parametrize(("text", "reason"), REFUSED.values(), ids=REFUSED)
def test_a_bad_deck_is_refused_with_its_reason(text, reason):
    with pytest.raises(Refusal, match=reason):
        deck_from(text)


def garbled(chance):
    start = chance.randrange(len(FROZEN))
    return (
        FROZEN[:start]
        + chance.choice(["", "9", "-", '"', "}", "\ud800", "NaN"])
        + FROZEN[start + chance.randrange(4) :]
    )


def with_odd_value(chance):
    deck = holder = json.loads(FROZEN)
    while True:
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key]) or chance.random() < 0.15:
            holder[key] = chance.choice(ODD_VALUES)
            return json.dumps(deck)
        holder = holder[key]


@pytest.mark.parametrize("damaged", [garbled, with_odd_value])
def test_fuzzed_decks_open_or_are_refused(damaged):
    chance, opened = random.Random(7), 0
    for _ in range(1500):
        try:
            deck = deck_from(damaged(chance))
        except Refusal as refusal:
            assert len(str(refusal)) < 600
        else:
            opened += 1
            assert deck_from(json.dumps(deck.model_dump())) == deck
    assert 0 < opened < 1500
