import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_linnerud

from models.data.bundled import BUNDLED

ROWS = {"diabetes": 442, "linnerud": 20, "stackloss": 21, "engel": 235, "co2": 2225, "penguins": 344}


def matrix(key, names):
    return np.column_stack([BUNDLED[key].table()[name].values for name in names])


def least_squares(key):
    x, y = matrix(key, BUNDLED[key].inputs), matrix(key, BUNDLED[key].targets)
    return np.linalg.lstsq(np.column_stack([np.ones(len(x)), x]), y[:, 0])[0]


@pytest.mark.parametrize("key", BUNDLED)
def test_each_set_has_its_rows_and_default_columns(key):
    bundled = BUNDLED[key]
    assert len(bundled.table()) == ROWS.get(key, 11)
    assert all(bundled.table()[name].kind != "text" for name in bundled.inputs)
    assert all(bundled.table()[name].kind == "number" for name in bundled.targets)
    assert bundled.table() is bundled.table()


@pytest.mark.parametrize(("key", "source"), [("diabetes", load_diabetes(scaled=False)), ("linnerud", load_linnerud())])
def test_sets_equal_their_source(key, source):
    np.testing.assert_array_equal(matrix(key, BUNDLED[key].inputs), source.data)
    np.testing.assert_array_equal(matrix(key, BUNDLED[key].targets).squeeze(), source.target)


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_quartet_shares_one_line(number):
    np.testing.assert_allclose(least_squares(f"anscombe{number}"), [3, 0.5], atol=0.003)


def test_dates_and_categories():
    assert BUNDLED["co2"].table()["date"].values[0] == np.datetime64("1958-03-29").astype(float)
    assert BUNDLED["penguins"].table()["species"].levels == ("Adelie", "Chinstrap", "Gentoo")
