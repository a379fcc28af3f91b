"""Cases to fit or to score: one a row."""

import hashlib
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from models.arrays import Flags, Floats, Ints
from models.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Rows:
    x: Floats  # (cases, inputs)
    y: Floats
    ids: Ints  # a point keeps its id, and so its fold, while others come and go
    names: tuple[str, ...]  # of the inputs

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, names: tuple[str, ...] = ()) -> Self:
        inputs, target = np.asarray(x, float), np.asarray(y, float)
        inputs = inputs[:, None] if inputs.ndim == 1 else inputs
        numbered = ("x",) if inputs.shape[1] == 1 else tuple(f"x{i + 1}" for i in range(inputs.shape[1]))
        return cls(inputs, target, np.arange(len(target)), names or numbered)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, which: Flags | Ints | slice) -> Self:
        return replace(self, x=self.x[which], y=self.y[which], ids=self.ids[which])

    def places_of(self, some: "Rows") -> Ints:
        """Where some of these rows lie among them. Ids rise."""
        return np.searchsorted(self.ids, some.ids)

    @property
    def inputs(self) -> int:
        return self.x.shape[1]

    @cached_property
    def digest(self) -> bytes:
        hasher = hashlib.sha256(repr((self.names, self.x.shape)).encode())
        for values in (self.x, self.y, self.ids):
            hasher.update(np.ascontiguousarray(values).data)
        return hasher.digest()


@dataclass(frozen=True, eq=False)
class Partition:
    """Rows by their role. `spare` are training rows that a limit on their number leaves unused."""

    train: Rows
    test: Rows
    validation: Rows
    spare: Rows

    @classmethod
    def of(cls, train: Rows, test: Rows | None = None) -> Self:
        none = train[:0]
        return cls(train, none if test is None else test, none, none)
