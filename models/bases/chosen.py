"""Some of a basis's features, as a selection leaves them."""

import re
from dataclasses import dataclass

from models.arrays import Floats
from models.features import Digits, Features, Term


@dataclass(frozen=True, eq=False)
class Chosen(Features):
    pool: Features
    members: tuple[int, ...]

    def __call__(self, x: Floats) -> Floats:
        return self.pool(x)[:, list(self.members)]

    def __len__(self) -> int:
        return len(self.members)

    def terms(self, digits: Digits) -> list[Term]:
        terms = self.pool.terms(digits)
        return [terms[index] for index in self.members]

    def definitions(self, digits: Digits) -> dict[str, str]:
        used = {name for term in self.terms(digits) for name in re.findall(r"\bu\d+\b", term.formula)}
        return {name: formula for name, formula in self.pool.definitions(digits).items() if name in used}

    def positions(self) -> Floats:
        return self.pool.positions()
