"""The lasso's piecewise-linear path, followed from knot to knot for many problems at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats, Ints
from models.progress import checkpoint
from models.solvers.batches import TINY, lengths

# A column whose correlation with the least-squares residual is below this is taken to be in the active span.
_NO_CORRELATION = 1e-13


@dataclass(frozen=True)
class Piece:
    """One straight piece of each path. It ends, as l1 falls, at `end`, where a column enters or leaves."""

    end: Floats
    members: Ints  # the column in each slot; one past the last column for an empty slot
    line: Floats  # (problems, 2, slots): the weights are (line[0] + l1 * line[1]) / scale
    scale: Floats  # of each column


def pieces(z: Floats, y: Floats, lowest: float) -> Iterator[Piece]:
    """The pieces from the empty model down to l1 = `lowest`.

    Each active column holds a slot, and the pseudo-inverse of those columns changes by rank one at each knot.
    Empty slots divide zero by zero, so the caller silences NumPy's warnings.
    """
    count, rows, width = z.shape
    slots = min(rows, width) + 1
    every = np.arange(count)
    scale = np.ones((count, width + 1))
    scale[:, :width] = lengths(z, 1)
    unit = np.zeros((count, rows, width + 1))
    unit[..., :width] = z / scale[:, None, :width]
    bound = 0.5 / scale
    least_room, row_starts = 1e-16 * bound, every[:, None] * (width + 1)
    noise = _NO_CORRELATION * lengths(y, 1)[:, None]
    targets = np.stack([y, np.zeros_like(y)], axis=1)
    members = np.full((count, slots), width)
    active, inverse = np.zeros((2, count, slots, rows))
    pulls = np.zeros((count, 2, slots))
    level = np.full(count, np.inf)
    stalled = np.zeros(count, int)
    used, overlapping = 1, False
    limit = 100 + 40 * slots
    for step in range(limit):
        checkpoint(step / limit)
        held, dual, pull, member = active[:, :used], inverse[:, :used], pulls[..., :used], members[:, :used]
        line = (targets - pull @ dual) @ dual.mT
        residual = targets - line @ held
        if overlapping:  # one refinement keeps the rounding of past updates out of the answer
            correction = (residual @ held.mT - pull) @ dual
            line += correction @ dual.mT
            residual -= correction
        correlation = residual @ unit

        at_zero = correlation[:, 0]
        size, side = np.abs(at_zero), np.sign(at_zero)
        room = bound - side * correlation[:, 1]
        enters = (size > noise) * size / np.maximum(room, least_room)
        enters.ravel()[row_starts + member] = 0
        leaves = np.where(line[:, 0] * pull[:, 1] < 0, -line[:, 0] / line[:, 1], 0)
        newcomer, leaver = enters.argmax(axis=1), leaves.argmax(axis=1)
        enter_at, leave_at = enters[every, newcomer], leaves[every, leaver]
        vacant = member.argmax(axis=1)
        enter_at[vacant == slots - 1] = 0
        entered = enter_at > leave_at
        following = np.maximum(enter_at, leave_at)
        # A knot above the last one, or a tie that never ends, means that rounding has taken over: the path stops.
        stalled = (stalled + 1) * (following >= level)
        if np.count_nonzero(stalled):
            lost = (following > 1.001 * level) | (stalled > 2 * slots)
            following = np.where(lost, 0.0, np.minimum(level, following))
        level = following
        yield Piece(level, member.copy(), line, scale)
        going = level > lowest
        if not np.count_nonzero(going):
            return

        slot = np.where(going > entered, leaver, vacant)
        entered = entered & going
        newcomer = np.where(entered, newcomer, width)  # one past the last column is all zeros
        arriving = unit[every, :, newcomer]
        rest = arriving - np.vecmat(np.matvec(dual, arriving), held)
        overlapping = overlapping or bool(np.count_nonzero((np.vecdot(rest, rest) < 0.01) & entered))
        if overlapping:
            rest -= np.vecmat(np.matvec(held, rest), dual)
        departing = dual[every, slot]  # zero for a vacant slot
        rest += departing
        scaled = rest / (np.vecdot(rest, rest)[:, None] + TINY)
        dual -= np.matvec(dual, arriving + departing)[..., None] * scaled[:, None]
        dual[every, slot] = scaled * entered[:, None]
        held[every, slot] = arriving
        member[every, slot] = newcomer
        pull[every, 1, slot] = (side * bound)[every, newcomer]
        used = max(used, max(slot[entered].tolist(), default=0) + 2)


def read_off(found: list[Piece], l1: Floats, width: int) -> Floats:
    """Weights of shape (problems, strengths, columns)."""
    count = len(found[0].end)
    members = np.full((len(found), *found[-1].members.shape), width)
    lines = np.zeros((2, *members.shape))
    for index, piece in enumerate(found):
        used = piece.members.shape[1]
        members[index, :, :used], lines[:, index, :, :used] = piece.members, piece.line.swapaxes(0, 1)
    ends = np.array([piece.end for piece in found])
    which = np.minimum((ends[..., None] > l1).sum(axis=0), len(found) - 1)
    every = np.arange(count)[:, None]
    at_zero, slope = lines[0][which, every], lines[1][which, every]
    values = at_zero + l1[:, None] * slope
    values *= np.abs(values) > 1e-14 * np.abs(at_zero)  # an exact zero at a knot
    weights = np.zeros((count, len(l1), width + 1))
    starts = np.arange(0, weights.size, width + 1).reshape(count, -1, 1)
    weights.ravel()[starts + members[which, every]] = values
    return weights[..., :width] / found[0].scale[:, None, :width] + 0.0
