import re

import pytest

from components.scene import Scene
from models.equation import Equation
from models.latex import latex_of, symbol
from tests.sharing.asking import act, awkward_scene, reply_to


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("x1^10", r"\,x^{10}"),
        ("(x1 - 1)^2", r"\,\left(x - 1\right)^{2}"),
        ("(x1^2)^3", r"\,\left(x^{2}\right)^{3}"),
        ("(1 - (x1 - 2))", r"\,\left(1 - \left(x - 2\right)\right)"),
        ("3*x1", r" \cdot 3\,x"),
        ("x1/2", r" \cdot \frac{x}{2}"),
        ("[0 <= x1 < 1e-7]", r"\,\left[0 \le x < 1 \times 10^{-7}\right]"),
        ("sqrt(abs(x1))", r"\,\sqrt{ \left| x\right|}"),
        ("exp(-x1^2/2)", r"\,\exp\left(-\tfrac{1}{2}\,x^{2}\right)"),
        ("log(pi*x1)", r"\,\ln\left(\pi\,x\right)"),
        ("logistic(-x1)", r"\,\operatorname{logistic}\left(-x\right)"),
    ],
)
def test_terms_keep_their_meaning(formula, latex):
    assert latex_of(Equation([("-2", formula)], {}, True), "y", ["x"]) == rf"\hat{{y}} = - 2{latex}"


def test_it_has_the_numbers_of_the_equation_on_screen():
    shown = reply_to(Scene(), "fit")["readout"]["equation"]
    assert re.findall(r"\d+\.\d+", act("write_latex")["text"]) == re.findall(r"\d+\.\d+", shown)


def test_a_long_equation_is_broken_into_lines_with_its_definitions():
    lines = act("write_latex", Scene(recipe={"basis": {"kind": "spline", "count": 6}}))["text"].splitlines()
    assert (lines[0], lines[-1]) == (r"\begin{aligned}", r"\end{aligned}")
    assert len(lines) > 5 and lines[-2] == r"u &= \frac{x - 0.5}{0.5}"


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("x12", "x_{12}"),
        ("bill length", r"\text{bill length}"),
        ("<b>$x$</b>", r"{<}\text{b}{>}\$\text{x}\${<}\text{/b}{>}"),
        ("=1+1", r"\text{=1+1}"),
        ("\\input{a}%\n\nb", r"{\backslash}\text{input}\{\text{a}\}\%\text{  b}"),
    ],
)
def test_names_are_escaped(name, latex):
    assert symbol(name) == latex


def test_a_name_that_looks_like_arithmetic_is_bracketed():
    assert latex_of(Equation([("2", "x1^2")], {}, True), "y", ["a-b"]).endswith(r"2\,(\text{a-b})^{2}")


def test_awkward_names_leave_no_markup():
    text = act("write_latex", awkward_scene(recipe={"basis": {"kind": "polynomial", "degree": 2}}))["text"]
    bare = re.sub(r"\\[^a-z]", "", text)
    assert bare.count("{") == bare.count("}")
    assert not set(bare) & set("$%#~\0") and text.isascii()
