"""Centres that cover a cloud of points: k-means from a start that does not depend on the rows' order."""

import numpy as np
import scipy

from models.arrays import Floats

SAMPLE = 2000
ROUNDS = 5


def cluster_centres(x: Floats, count: int) -> Floats:
    """At most `count` centres, and no more than there are distinct rows."""
    order = np.argsort(x @ np.sqrt(np.arange(2, x.shape[1] + 2)))
    points = x[order[:: 1 + len(x) // SAMPLE]]
    chosen = [len(points) // 2]
    distance = scipy.spatial.distance.cdist(points, points[chosen])[:, 0]
    while len(chosen) < count and distance.max() > 0:
        chosen.append(int(distance.argmax()))
        distance = np.minimum(distance, scipy.spatial.distance.cdist(points, points[chosen[-1:]])[:, 0])
    centres = points[chosen]
    for _ in range(ROUNDS):
        members = scipy.spatial.distance.cdist(points, centres).argmin(axis=1) == np.arange(len(centres))[:, None]
        sizes = members.sum(axis=1, keepdims=True)
        centres = np.where(sizes > 0, members @ points / np.maximum(sizes, 1), centres)
    return centres
