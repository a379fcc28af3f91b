"""The language of typed terms."""

import random

import numpy as np
import pytest

from models.bases.dictionary import Dictionary
from models.equation import Equation
from models.errors import Refusal
from models.features import Digits
from models.formula.evaluate import evaluate, input_variables
from models.formula.parse import parse_printed
from models.rows import Rows

X = np.random.default_rng(0).uniform(0.1, 2, (20, 3))
ROWS = Rows.of(X, X[:, 0], ("age", "body mass", "x1"))
AGE, MASS, THIRD = X.T


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("age*x2*x3", AGE * MASS * THIRD),
        ("x1", THIRD),  # a column's own name comes first
        ('log("body mass")', np.log(MASS)),
        ("sin(3age)", np.sin(3 * AGE)),
        ("exp(-age^2/2)", np.exp(-(AGE**2) / 2)),
        ("2(age + 1)(x2 − 1)", 2 * (AGE + 1) * (MASS - 1)),
        ("age²", AGE**2),
        ("2^3^age", 2**3**AGE),
        ("||x||^2", (X**2).sum(axis=1)),
        ("[0.5<=age<=1.5][x2>1]", ((AGE >= 0.5) & (AGE <= 1.5) & (MASS > 1)) * 1.0),
        ("[age<1] - [x2<1]", (AGE < 1) * 1.0 - (MASS < 1)),
        ("max(0, age - 1)", np.maximum(0, AGE - 1)),
        ("cos(2π age)", np.cos(2 * np.pi * AGE)),
    ],
)
def test_a_term_means_what_it_says(text, wanted):
    np.testing.assert_allclose(Dictionary(text=text).place(ROWS)(X)[:, 0], wanted)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("age, sin(3z)", "sin(3▸z◂): there is no input z"),
        ("sine(age)", "▸sine◂(age): there is no function"),
        ("sin age", "needs brackets"),
        ("(age + 1", "▸(◂age + 1: this bracket is never closed"),
        ("age * / 2", "▸/◂"),
        ("max(age)", "takes 2 values"),
        ("age 2", "operator is missing"),
        ("log(age - 1)", "log(age - 1) is undefined or too large at age = 0."),
        ("9^9^9^9", "too large"),
        ("age.real", "▸.◂"),
        ("__import__('os')", "no function"),
        ("(" * 150 + "age" + ")" * 150, "200 symbols"),
    ],
)
def test_a_mistake_is_pointed_at(text, words):
    with pytest.raises(Refusal) as refusal:
        Dictionary(text=text).place(ROWS)
    assert words in str(refusal.value)


def test_random_text_is_refused_or_prints_back_to_the_same_values():
    pieces = [
        *"()[]+-*/^<=,;² .'`\\#\0",
        "**",
        "age",
        "x2",
        "x9",
        "2",
        "1e3",
        ".5",
        "sin(",
        "max(",
        "norm(",
        "pi",
        "e",
        "||x||",
    ]
    chance, accepted = random.Random(0), 0
    for _ in range(20_000):
        text = "".join(chance.choices(pieces + ["age", "(", ")"] * 4, k=chance.randint(1, 7)))
        try:
            features = Dictionary(text=text).place(ROWS)
        except Refusal:
            continue
        for values, term in zip(features(X).T, features.terms(Digits()), strict=True):
            accepted += 1
            np.testing.assert_allclose(evaluate(parse_printed(f"1*{term.formula}"), input_variables(X), len(X)), values)
    assert accepted > 500


@pytest.mark.parametrize(
    ("most", "wanted"), [(1, "y = 1 + 2 more terms"), (2, "y = 1 − 2·x + 1 more term"), (3, "y = 1 − 2·x + 3·x²")]
)
def test_a_shortened_equation_counts_what_it_leaves_out(most, wanted):
    equation = Equation([("1", ""), ("-2", "x1"), ("3", "x1^2")], {}, exact=True)
    assert equation.text("y", ["x"], most) == wanted
