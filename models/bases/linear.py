"""The two bases that do not bend: y = w0, and y = w0 + w1 x1 + ... + wD xD."""

from typing import Literal

from models.bases.base import Basis
from models.features import Features, Inputs
from models.rows import Rows


class Constant(Basis):
    kind: Literal["constant"] = "constant"
    title = "Constant"
    about = "One number for every x: the mean under squared error, a median under absolute error."
    fixed = True

    def place(self, rows: Rows) -> Features:
        return Inputs(())


class Linear(Basis):
    kind: Literal["linear"] = "linear"
    title = "Linear"
    about = "One weight for each input: a line, or a plane."
    fixed = True

    def place(self, rows: Rows) -> Features:
        return Inputs(tuple(range(rows.inputs)))
