"""h_j(x) = x^j, and with several inputs their products up to the same total degree."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np
from scipy.special import comb

from models.arrays import Floats, Ints
from models.bases.base import MAX_FEATURES, Basis, Span, indicators
from models.features import Digits, Features, Term, Twin
from models.part import parameter
from models.rows import Rows
from models.solvers.arnoldi import Orthogonal

RAW = Span(0.0, 1.0)


class Polynomial(Basis):
    kind: Literal["polynomial"] = "polynomial"
    title = "Polynomial"
    about = "Powers of x. Each extra degree allows one more bend."
    size_name = "degree"
    nested = True

    degree: int = parameter(3, "Degree", "The highest power of x.", low=0, high=25)
    interactions: bool = parameter(
        True, "Products of inputs", "With several inputs, include terms such as x₁x₂.", folded=True
    )
    mapped: bool = parameter(
        True,
        "Map x to [−1, 1]",
        "Take powers of u = (x − centre)/half-range. It changes what a penalty sees, not a plain fit.",
        folded=True,
    )

    def place(self, rows: Rows) -> Features:
        table = _exponents(self.degree, tuple(self._highest_powers(rows)), self.interactions)
        return Powers(table, _spans(rows.x) if self.mapped else (RAW,) * rows.inputs)

    def obstacle(self, rows: Rows) -> str | None:
        highest = self._highest_powers(rows)
        linear, curved = highest.count(1), len(highest) - highest.count(1)
        products = sum(
            math.comb(linear, k) * math.comb(curved + self.degree - k, curved) for k in range(self.degree + 1)
        )
        count = products - 1 if self.interactions else sum(highest)
        if count > MAX_FEATURES:
            return f"Degree {self.degree} on {rows.inputs} inputs has over {MAX_FEATURES:,} terms. Lower the degree."
        return None

    def _highest_powers(self, rows: Rows) -> list[int]:
        # A 0/1 input equals its own square.
        flags = indicators(rows.x) if rows.inputs > 1 else [False] * rows.inputs
        return [min(1, self.degree) if flag else self.degree for flag in flags]


@dataclass(frozen=True, eq=False)
class Powers(Features):
    exponents: Ints  # (features, inputs)
    spans: tuple[Span, ...]

    def __call__(self, x: Floats) -> Floats:
        products = np.ones((len(self), len(x)))
        for column, (span, exponents) in enumerate(zip(self.spans, self.exponents.T, strict=True)):
            u, powers = span.mapped(x[:, column]), np.ones((exponents.max(initial=0) + 1, len(x)))
            for exponent in range(1, len(powers)):
                np.multiply(powers[exponent - 1], u, out=powers[exponent])
            products *= powers[exponents]
        return products.T

    def __len__(self) -> int:
        return len(self.exponents)

    def terms(self, digits: Digits) -> list[Term]:
        names = [f"{'x' if span == RAW else 'u'}{i + 1}" for i, span in enumerate(self.spans)]
        return [
            Term("*".join(names[i] + (f"^{row[i]}" if row[i] > 1 else "") for i in np.flatnonzero(row)))
            for row in self.exponents
        ]

    def definitions(self, digits: Digits) -> dict[str, str]:
        maps = [span.definition(i, digits) for i, span in enumerate(self.spans) if span != RAW and len(self)]
        return {name: formula for each in maps for name, formula in each.items()}

    def twin(self, x: Floats) -> Twin | None:
        if not len(self):
            return None
        raw, mapped = replace(self, spans=(RAW,) * x.shape[1]), replace(self, spans=_spans(x))
        if x.shape[1] > 1:
            return Twin(mapped, mapped(x), mapped._in(self), [(each, mapped._in(each)) for each in (raw, mapped)])
        orthogonal, values = Orthogonal.on([x[:, 0]], len(self))
        frames = np.array([(each.spans[0].centre, each.spans[0].half) for each in (raw, mapped)])
        powers = orthogonal.in_powers(*frames.T).mT
        return Twin(
            lambda at: orthogonal(at.T)[0, 1:].T,
            values[0, 1:].T,
            powers[int(self.spans != raw.spans)],
            [(raw, powers[0]), (mapped, powers[1])],
            rank=int(orthogonal.reach[0]),
        )

    def _in(self, other: "Powers") -> Floats:
        """[1, self] = [1, other] @ result, by the binomial theorem on each input."""
        exponents = np.vstack([np.zeros(len(self.spans), int), self.exponents])
        result = np.ones((len(exponents), len(exponents)))
        for own, new, powers in zip(self.spans, other.spans, exponents.T, strict=True):
            slope, shift = new.half / own.half, (new.centre - own.centre) / own.half
            k, n = np.ogrid[: powers.max() + 1, : powers.max() + 1]
            result *= (comb(n, k) * slope**k * shift ** np.maximum(n - k, 0))[np.ix_(powers, powers)]
        return result


def _spans(x: Floats) -> tuple[Span, ...]:
    flags = indicators(x) & (x.shape[1] > 1)
    return tuple(RAW if flag else Span.of(values) for flag, values in zip(flags, x.T, strict=True))


@lru_cache(64)
def _exponents(degree: int, highest: tuple[int, ...], interactions: bool) -> Ints:
    """A row for each term, holding each input's power."""
    if interactions:
        terms = [each for total in range(1, degree + 1) for each in _splits(total, highest)]
    else:
        terms = [{i: p} for p in range(1, degree + 1) for i, top in enumerate(highest) if p <= top]
    table = np.zeros((len(terms), len(highest)), np.int16)
    for row, powers in zip(table, terms, strict=True):
        row[list(powers)] = list(powers.values())
    return table


def _splits(total: int, highest: tuple[int, ...], first: int = 0) -> Iterator[dict[int, int]]:
    """Every way to share `total` among the inputs from `first` on, as {input: power}."""
    if total == 0:
        yield {}
        return
    for column in range(first, len(highest)):
        for power in range(min(total, highest[column]), 0, -1):
            for rest in _splits(total - power, highest, column + 1):
                yield {column: power, **rest}
