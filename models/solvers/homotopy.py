"""The lasso's piecewise-linear path, followed from knot to knot for many problems at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.progress import checkpoint
from models.solvers.batches import TINY, lengths

# A column whose correlation with the least-squares residual is below this is taken to be in the active span.
_NO_CORRELATION = 1e-13


@dataclass(frozen=True)
class Piece:
    """One straight piece of each path. It ends, as l1 falls, at `end`, where `column` enters or leaves."""

    end: Floats
    column: Ints
    entered: Flags
    members: Ints  # the column in each slot; one past the last column for an empty slot
    line: Floats  # (problems, 2, slots): the weights are line[0] + l1 * line[1]


def pieces(z: Floats, y: Floats, lowest: float) -> Iterator[Piece]:
    """The pieces from the empty model down to l1 = `lowest`.

    Each active column holds a slot, and the pseudo-inverse of those columns changes by rank one at each knot.
    """
    count, rows, width = z.shape
    slots = min(rows, width) + 1
    every = np.arange(count)
    scale = np.ones((count, width + 1))
    scale[:, :width] = lengths(z, 1)
    unit = np.zeros((count, rows, width + 1))
    unit[..., :width] = z / scale[:, None, :width]
    bound = 0.5 / scale
    noise = _NO_CORRELATION * lengths(y, 1)[:, None]
    targets = np.stack([y, np.zeros_like(y)], axis=1)
    members = np.full((count, slots), width)
    active, inverse = np.zeros((2, count, slots, rows))
    pulls = np.zeros((count, 2, slots))
    level = np.full(count, np.inf)
    stalled = np.zeros(count, int)
    used = 1
    limit = 100 + 40 * slots
    for step in range(limit):
        checkpoint(step / limit)
        held, dual, pull, member = active[:, :used], inverse[:, :used], pulls[..., :used], members[:, :used]
        line = (targets - pull @ dual) @ dual.mT
        residual = targets - line @ held
        # One refinement keeps the rounding of past updates out of the answer.
        correction = (residual @ held.mT - pull) @ dual
        line += correction @ dual.mT
        correlation = (residual - correction) @ unit

        at_zero = correlation[:, 0]
        size = np.abs(at_zero)
        room = bound - np.sign(at_zero) * correlation[:, 1]
        enters = (size > noise) * size / np.maximum(room, 1e-16 * bound)
        enters[every[:, None], member] = 0
        leaving = (line[:, 0] * pull[:, 1] < 0) & (line[:, 1] != 0)
        leaves = np.divide(-line[:, 0], line[:, 1], out=np.zeros((count, used)), where=leaving)
        newcomer, leaver = enters.argmax(axis=1), leaves.argmax(axis=1)
        enter_at, leave_at = enters[every, newcomer], leaves[every, leaver]
        vacant = member.argmax(axis=1)
        enter_at[vacant == slots - 1] = 0
        entered = enter_at > leave_at
        following = np.maximum(enter_at, leave_at)
        # A knot above the last one, or a tie that never ends, means that rounding has taken over: the path stops.
        stalled = (stalled + 1) * (following >= level)
        lost = (following > 1.001 * level) | (stalled > 2 * slots)
        level = np.where(lost, 0.0, np.minimum(level, following))
        column = np.where(entered, newcomer, member[every, leaver])
        yield Piece(level, column, entered, member.copy(), line / scale[every[:, None], member][:, None])
        going = level > lowest
        if not going.any():
            return

        entered = entered & going
        slot = np.where(entered | ~going, vacant, leaver)
        arriving = unit[every, :, newcomer] * entered[:, None]
        rest = arriving - np.vecmat(np.matvec(dual, arriving), held)
        rest -= np.vecmat(np.matvec(held, rest), dual)
        rest += dual[every, slot]  # zero for a vacant slot
        scaled = rest / (np.vecdot(rest, rest)[:, None] + TINY)
        dual -= np.matvec(dual, np.where(entered[:, None], arriving, rest))[..., None] * scaled[:, None]
        dual[every, slot] = scaled * entered[:, None]
        held[every, slot] = arriving
        member[every, slot] = np.where(entered, newcomer, width)
        pull[every, 1, slot] = np.copysign(bound[every, newcomer], at_zero[every, newcomer]) * entered
        used = max(used, int(slot[entered].max(initial=0)) + 2)


def path_weights(z: Floats, y: Floats, l1: Floats) -> Floats:
    """Weights of shape (problems, strengths, columns), read off the pieces."""
    count, _, width = z.shape
    found = list(pieces(z, y, l1.min()))
    members = np.full((len(found), *found[-1].members.shape), width)
    lines = np.zeros((*members.shape, 2))
    for index, piece in enumerate(found):
        used = piece.members.shape[1]
        members[index, :, :used], lines[index, :, :used] = piece.members, piece.line.mT
    ends = np.array([piece.end for piece in found])
    which = np.minimum((ends[..., None] > l1).sum(axis=0), len(found) - 1)
    every = np.arange(count)[:, None]
    line = lines[which, every]
    values = line[..., 0] + l1[:, None] * line[..., 1]
    values[np.abs(values) <= 1e-14 * np.abs(line[..., 0])] = 0  # at a knot
    weights = np.zeros((count, len(l1), width + 1))
    np.put_along_axis(weights, members[which, every], values, axis=2)
    return weights[..., :width]
