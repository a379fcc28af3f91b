import numpy as np
import pytest

from models.solvers.batches import definite_solver


def systems(count, size):
    rng = np.random.default_rng(size)
    roots = rng.normal(size=(count, size, size + 3))
    matrices, sides = roots @ roots.mT, rng.normal(size=(count, size))
    return matrices, sides, np.linalg.solve(matrices, sides[..., None])[..., 0]


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("size", [1, 2, 13, 60])
def test_each_system_is_solved(count, size):
    matrices, sides, expected = systems(count, size)
    np.testing.assert_allclose(definite_solver(matrices)(sides), expected, atol=1e-9)


@pytest.mark.parametrize(("entry", "side"), [(-1.0, 1.0), (np.nan, 1.0), (99.0, np.inf)])
def test_a_broken_system_leaves_the_others_alone(entry, side):
    matrices, sides, expected = systems(3, 4)
    matrices[1, 2, 2], sides[1, 0] = entry, side
    np.testing.assert_allclose(definite_solver(matrices)(sides)[::2], expected[::2], atol=1e-9)
