import numpy as np

from models.progress import watched
from models.solvers.ridge import thin_svd


def test_a_large_svd_keeps_its_weak_directions_and_can_be_stopped():
    z, reports = np.vander(np.linspace(-1, 1, 70_001), 30), []
    with watched(lambda share, doing: reports.append(share)):
        left, strengths, right = thin_svd(z)
    assert len(reports) > 100
    np.testing.assert_allclose(left.T @ left, np.eye(30), atol=1e-13)
    np.testing.assert_allclose(left * strengths @ right, z, atol=1e-12)
    np.testing.assert_allclose(strengths, np.linalg.svd(z, compute_uv=False), atol=1e-14 * strengths[0])
