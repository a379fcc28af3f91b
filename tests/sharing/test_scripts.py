"""Exported scripts are run, and must print the numbers that the page shows."""

import ast
import base64
import io
import re
import runpy
import subprocess
import sys
import zipfile
from itertools import product
from typing import get_args

import numpy as np
import pytest

from components.context import Context
from components.request import Request
from components.scene import Scene
from models.bases import AnyBasis
from models.losses import AnyLoss
from models.penalties import AnyPenalty
from models.searches import AnySearch
from tests.sharing.asking import AWKWARD_NAMES, act, awkward_scene, on_screen, table_scene, uploaded

BASES, LOSSES, PENALTIES, SEARCHES = (
    [part.model_fields["kind"].default for part in get_args(union)]
    for union in (AnyBasis, AnyLoss, AnyPenalty, AnySearch)
)
SAMPLE = {"source": {"kind": "sample", "count": 24, "spacing": "random"}, "split": {"validation_share": 0.2}}


def scene_of(data=SAMPLE, display=None, scaling="standardised", **parts):
    recipe = {name: {"kind": part} if isinstance(part, str) else part for name, part in parts.items()}
    return Scene(data=data, recipe=recipe | {"scaling": scaling}, display=display or {})


def printed_errors(output):
    lines = re.findall(r"^(\w+): RMSE (\S+), MAE (\S+), R2 (\S+)$", output, re.MULTILINE)
    names = ("RMSE", "MAE", "R²")
    return {f"{role} {name}": float(text) for role, *texts in lines for name, text in zip(names, texts, strict=True)}


def assert_as_on_screen(output, scene):
    """The screen rounds to three digits, and shows round-off as 0."""
    assert printed_errors(output) == pytest.approx(on_screen(scene), rel=5.1e-3, abs=1e-7, nan_ok=True)


@pytest.fixture
def run(tmp_path, capsys):
    """Runs a scene's script and checks it. Gives its variables, and whether it refits."""

    def run_script(scene):
        reply = act("write_script", scene)
        (tmp_path / "fit.py").write_text(reply["text"], encoding="utf-8")
        variables = runpy.run_path(str(tmp_path / "fit.py"))
        assert_as_on_screen(capsys.readouterr().out, scene)
        model = Context(Request(want="fit", scene=scene)).shown
        assert variables["predict"](model.rows.x) == pytest.approx(model.fitted, abs=1e-4 * model.rows.y.std() + 1e-9)
        refits = "Z" in variables
        assert ("does not refit" in " ".join(variables["__doc__"].split())) == (not refits)
        return variables, refits

    return run_script


@pytest.mark.parametrize(("basis", "penalty"), list(product(BASES, ["none", "ridge", "lasso"])))
def test_every_basis_is_refitted(run, basis, penalty):
    _, refits = run(scene_of(basis=basis, penalty=penalty))
    nearly_collinear = penalty == "none" and basis in ("radial", "smoothing_spline")
    assert refits or nearly_collinear


@pytest.mark.parametrize(("loss", "penalty"), list(product(LOSSES, PENALTIES)))
@pytest.mark.parametrize("scaling", ["standardised", "none", "whitened"])
def test_every_loss_penalty_and_scaling(run, loss, penalty, scaling):
    _, refits = run(scene_of(loss=loss, penalty=penalty, scaling=scaling))
    assert refits == (loss in ("squared", "huber") or penalty in ("none", "lasso"))


@pytest.mark.parametrize("search", SEARCHES)
def test_a_search_is_written_out_and_its_weights_refitted(run, search):
    variables, refits = run(scene_of(basis="gaussians", search=search))
    assert refits
    assert ("search" in variables["__doc__"]) == (search != "all")


CASES = {
    "smoothing spline by GCV": scene_of(basis="smoothing_spline", penalty={"kind": "curvature", "set_by": "gcv"}),
    "shrunk toward a target": scene_of(penalty={"kind": "ridge", "lam": 3, "toward": [1, -2]}),
    "interpolation": Scene(recipe={"basis": {"kind": "polynomial", "degree": 9}}),
    "more weights than points": Scene(recipe={"basis": {"kind": "polynomial", "degree": 14}}),
    "a step of a search": scene_of(basis="mars", display={"stage": 1}),
    "a constant norm": scene_of(basis={"kind": "dictionary", "text": "x, norm(3, 4)"}),
    "typed terms": scene_of(basis={"kind": "dictionary", "text": "2, [0.2<x<0.6], abs(x-e), logistic(-x^2), ‖x‖^1.5"}),
    "categories": scene_of({"source": {"kind": "bundled", "name": "penguins"}}, basis="linear"),
    "one point": scene_of({"source": {"kind": "sample", "count": 1}}),
}


@pytest.mark.parametrize("name", CASES)
def test_awkward_models_are_refitted(run, name):
    assert run(CASES[name])[1]


@pytest.mark.parametrize("mapped", [True, False])
@pytest.mark.parametrize("basis", [{"kind": "polynomial", "degree": 10}, {"kind": "polynomial", "degree": 2}])
def test_years_as_x(run, basis, mapped):
    years = np.arange(1990.0, 2025)
    columns = [{"name": "year", "values": years.tolist()}, {"name": "y", "values": (1e4 * np.sin(years)).tolist()}]
    assert run(table_scene(columns, recipe={"basis": basis | {"mapped": mapped}}))[1]


def test_weights_set_by_hand_are_stated(run):
    variables, refits = run(Scene(display={"by_hand": [0.5, -1, 0, 2]}))
    assert not refits and "by hand" in variables["__doc__"]
    assert variables["intercept"] == 0.5


def xy_scene(x, y, **recipe):
    columns = [{"name": name, "values": list(values)} for name, values in (("x", x), ("y", y))]
    return table_scene(columns, recipe=recipe).edited("data.split.test_share", 0)


def test_curvature_over_no_range_keeps_lapack_quiet(capfd):
    """Long jobs use their standard output for messages."""
    assert "text" in act("write_script", xy_scene([1, 1, 1], [1, 2, 4], penalty={"kind": "curvature"}))
    assert capfd.readouterr().out == ""


def test_a_script_that_cannot_match_says_so():
    x = [*np.linspace(0, 1, 12), 1e4]
    scene = xy_scene(x, np.sin(np.arange(13) ** 2), basis={"kind": "polynomial", "degree": 12})
    assert "its errors differ" in act("write_script", scene)["note"]


def test_a_refit_follows_a_change_to_the_data(tmp_path):
    """The weights are found, not stated: doubling y doubles them."""
    code = act("write_script")["text"]
    (tmp_path / "a.py").write_text(code, encoding="utf-8")
    (tmp_path / "b.py").write_text(code.replace("\nH, y =", "\ntrain[:, -1] *= 2\nH, y ="), encoding="utf-8")
    first, second = (runpy.run_path(str(tmp_path / name))["weights"] for name in ("a.py", "b.py"))
    assert second == pytest.approx(2 * first)


def test_hidden_test_points_stay_out(run):
    assert "test" not in run(Scene(display={"test_points": False}))[0]


def test_names_are_only_ever_text(run):
    scene = awkward_scene(recipe={"basis": {"kind": "linear"}})
    variables, _ = run(scene)
    assert [variables["columns"][name] for name in ("x1", "x2", "y")] == [*AWKWARD_NAMES[:2], AWKWARD_NAMES[3]]
    assert variables["columns"]["x3"] == f"[{AWKWARD_NAMES[2]} = </text>]"
    tree = ast.parse(act("write_script", scene)["text"])
    assert [ast.unparse(each) for each in ast.walk(tree) if isinstance(each, ast.Import)] == ["import numpy as np"]


def test_large_data_come_as_a_csv_and_the_script_stands_alone(tmp_path):
    scene = uploaded()[0].edited("recipe.penalty", {"kind": "lasso"})
    zipfile.ZipFile(io.BytesIO(base64.b64decode(act("write_script", scene)["zip"]))).extractall(tmp_path / "out")
    assert (tmp_path / "out/data.csv").read_text().startswith("role,x1,y\n")
    assert len((tmp_path / "out/fit.py").read_text(encoding="utf-8").splitlines()) < 80
    done = subprocess.run([sys.executable, "-I", "out/fit.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr == ""
    assert_as_on_screen(done.stdout, scene)


def test_no_fit_means_no_script():
    assert "no training points" in act("write_script", Scene(data={"source": {"kind": "blank"}}))["refusal"]
