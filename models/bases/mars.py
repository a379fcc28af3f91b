"""MARS: products of hinges max(0, ±(x - t)), with the knots t and the products chosen to suit y."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isfinite
from typing import Literal

from models.arrays import Floats
from models.bases.base import Basis, Span
from models.features import Digits, Features, Term, labels_of
from models.memo import remembered
from models.part import parameter
from models.rows import Rows
from models.solvers.mars import Hinge, Product, mars, mars_at_limits, term_values


class Mars(Basis):
    kind: Literal["mars"] = "mars"
    title = "MARS"
    about = "Adds pairs of hinges wherever they help most, then deletes those that do not pay their way."
    size_name = "max_terms"
    is_adaptive = True

    max_terms: int = parameter(21, "Most terms", "Where adding stops, counting the constant.", low=1, high=61)
    max_degree: int = parameter(
        2, "Hinges a term", "With several inputs, how many hinges may be multiplied together.", low=1, high=3
    )
    prune: bool = parameter(True, "Prune", "Delete terms one by one, and keep the model with the least GCV.")
    knot_cost: float = parameter(
        2.0, "Cost of a knot", "The degrees of freedom that GCV charges for each knot.", low=0, high=6, folded=True
    )

    def idle(self) -> set[str]:
        return set() if self.prune else {"knot_cost"}

    @property
    def is_smooth(self) -> bool:
        return False

    def place(self, rows: Rows) -> Features:
        return self.steps(rows)[-1][0]

    def steps(self, rows: Rows) -> list[tuple[Features, str]]:
        return _steps(self, rows)

    def at_sizes(self, sizes: Sequence[int], rows: Rows) -> list[Features]:
        paths, spans = mars_at_limits(rows.x, rows.y, sizes, self.max_degree, self.knot_cost), _spans(rows)
        return [Hinges(path.chosen if self.prune else path.terms, spans) for path in paths]


@dataclass(frozen=True, eq=False)
class Hinges(Features):
    products: tuple[Product, ...]
    spans: tuple[Span, ...]

    def __call__(self, x: Floats) -> Floats:
        return term_values(self.products, x)

    def __len__(self) -> int:
        return len(self.products)

    def terms(self, digits: Digits) -> list[Term]:
        return [Term("*".join(self._formula(hinge, digits) for hinge in product)) for product in self.products]

    def _formula(self, hinge: Hinge, digits: Digits) -> str:
        x, span = f"x{hinge.column + 1}", self.spans[hinge.column]
        # A hinge that covers little of the data can be steep, so its knot needs more digits.
        scale = max(span.half + hinge.sign * (span.centre - hinge.knot), 1e-9 * span.half)
        if hinge.sign > 0:
            return f"max(0, {digits.minus(x, hinge.knot, scale).strip('()')})"
        return f"max(0, {digits.position(hinge.knot, scale)} - {x})"


def _spans(rows: Rows) -> tuple[Span, ...]:
    return tuple(Span.of(values) for values in rows.x.T)


@remembered
def _steps(basis: Mars, rows: Rows) -> list[tuple[Features, str]]:
    path = mars(rows.x, rows.y, basis.max_terms, basis.max_degree, basis.knot_cost)
    spans = _spans(rows)
    labels = labels_of(Hinges(path.terms, spans), rows.names)

    def story() -> Iterator[tuple[Iterable[int], str]]:
        yield (), "Start with the constant." if path.terms else "No hinge can be added, which leaves the constant."
        for before, after in pairwise(path.grown):
            yield range(after), f"Added {' and '.join(labels[before:after])}."
        if basis.prune and path.terms:
            for size in reversed(range(len(path.pruned) - 1)):
                (gone,) = set(path.pruned[size + 1]) - set(path.pruned[size])
                score = f"GCV {path.gcv[size]:.4g}" if isfinite(path.gcv[size]) else "Still too many terms for GCV"
                yield path.pruned[size], f"Deleted {labels[gone]}. {score}."
            kept = f"{path.best_size} of the {len(path.terms)} terms"
            yield path.pruned[path.best_size], f"GCV is least with {kept}, so that model is kept."

    return [(Hinges(tuple(path.terms[index] for index in members), spans), note) for members, note in story()]
