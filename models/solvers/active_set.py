"""One lasso or elastic-net problem by an active set on a QR factorisation: the slow and sure method."""

import numpy as np
from scipy.linalg import lapack, qr_delete

from models.arrays import EPSILON, Floats
from models.progress import checkpoint
from models.solvers.batches import COLUMN_NOISE, lengths


class _ActiveColumns:
    """Q and R of the chosen columns, kept up to date as columns come and go."""

    def __init__(self, columns: Floats, chosen: list[int]) -> None:
        self.columns, self.chosen = columns, chosen
        rows, count = columns.shape
        self.q, self.r = np.zeros((rows, count), order="F"), np.zeros((count, count), order="F")
        if size := len(chosen):
            self.q[:, :size], self.r[:size, :size] = np.linalg.qr(columns[:, chosen])

    def split(self, vector: Floats) -> tuple[Floats, Floats]:
        """Coordinates in Q, and the part outside its span. The second pass removes the first one's rounding."""
        q = self.q[:, : len(self.chosen)]
        inside = vector @ q
        rest = vector - q @ inside
        again = rest @ q
        return inside + again, rest - q @ again

    def add(self, column: int) -> None:
        size = len(self.chosen)
        self.r[:size, size], rest = self.split(self.columns[:, column])
        self.r[size, size] = length = np.sqrt(rest @ rest)
        self.q[:, size] = rest / length
        self.chosen.append(column)

    def drop(self, place: int) -> None:
        size = len(self.chosen)
        if place < size - 1:
            self.q[:, : size - 1], self.r[: size - 1, : size - 1] = qr_delete(
                self.q[:, :size], self.r[:size, :size], place, which="col", check_finite=False
            )
        del self.chosen[place]

    def minimum(self, y: Floats, pull: Floats) -> tuple[Floats, Floats]:
        """The weights that minimise |y - Zw|²/2 + pull·w, and their residual, formed without cancelling weights."""
        size = len(self.chosen)
        if not size:
            return np.zeros(0), y
        r = self.r[:, :size]
        inside, rest = self.split(y)
        held_back = lapack.dtrtrs(r, pull, trans=1)[0]
        return lapack.dtrtrs(r, inside - held_back)[0], rest + self.q[:, :size] @ held_back


def active_set_weights(z: Floats, y: Floats, l1: float, l2: float, start: Floats, share: float = 0.0) -> Floats:
    """Add the column that most breaks optimality; on the way to the new minimum, drop any weight that meets zero."""
    count = z.shape[1]
    scale = np.hypot(lengths(z, 0), np.sqrt(l2))
    # The ridge rows also make dependent columns solvable: the step runs along the null direction to the first zero.
    columns = np.vstack([z / scale, np.diag(np.hypot(np.sqrt(l2) / scale, COLUMN_NOISE))])
    y = np.concatenate([y, np.zeros(count)])
    threshold = l1 / 2 / scale
    bar = threshold * (1 + 1e-11) + EPSILON * np.sqrt(y @ y)
    weights = start * scale
    signs = np.sign(weights)
    active = _ActiveColumns(columns, np.flatnonzero(weights).tolist())
    refused = np.zeros(count, bool)
    for _ in range(200 + 50 * count):
        checkpoint(share)
        chosen = np.array(active.chosen, int)
        now, sign = weights[chosen], signs[chosen]
        goal, residual = active.minimum(y, threshold[chosen] * sign)
        crossing = (goal * sign < 0).nonzero()[0]
        if len(crossing):
            steps = now[crossing] / (now[crossing] - goal[crossing])
            first = crossing[steps.argmin()]
            # Only rounding can send a new column straight back.
            refused[chosen[first]] = now[first] == 0
            weights[chosen] = sign * np.maximum(sign * (now + steps.min() * (goal - now)), 0)
            weights[chosen[first]] = 0
            active.drop(first)
            continue
        weights[chosen] = goal
        slope = residual @ columns
        excess = np.abs(slope) - bar
        excess[chosen] = excess[refused] = 0
        entering = int(excess.argmax())
        if excess[entering] <= 0:
            break
        signs[entering] = np.sign(slope[entering])
        active.add(entering)
    return weights / scale + 0.0
