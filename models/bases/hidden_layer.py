"""h_j(x) = g(b_j + sum_i w_ij u_i): a network's hidden layer, with weights drawn at random."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit

from models import chance
from models.arrays import Floats
from models.bases.base import Basis, Span
from models.features import Digits, Features, Term
from models.part import parameter, seed_parameter
from models.rows import Rows

Squash = Literal["tanh", "logistic"]


class HiddenLayer(Basis):
    kind: Literal["hidden_layer"] = "hidden_layer"
    title = "Hidden layer"
    about = "A neural network whose hidden weights are random. Only the output weights are fitted."
    size_name = "count"
    nested = True

    count: int = parameter(6, "Units", "How many hidden units there are.", low=1, high=500, log=True)
    squash: Squash = parameter(
        "tanh", "Squashing", "The function g in each unit.", options={"tanh": "tanh", "logistic": "Logistic"}
    )
    steepness: float = parameter(
        4.0, "Steepness", "The typical size of a hidden weight.", low=0.3, high=100, log=True, folded=True
    )
    seed: int = seed_parameter("Draw other hidden weights.", label="Other units")

    def place(self, rows: Rows) -> Features:
        units = np.arange(self.count)
        weights = self.steepness * chance.normal_matrix(self.seed, "hidden", units, rows.inputs) / np.sqrt(rows.inputs)
        # Each unit turns somewhere within the data.
        turning = 2 * chance.uniform(self.seed, "turning", units) - 1
        biases = -turning * np.linalg.norm(weights, axis=1) / np.sqrt(rows.inputs)
        return Units(tuple(Span.of(values) for values in rows.x.T), weights.T, biases, self.squash)


@dataclass(frozen=True, eq=False)
class Units(Features):
    spans: tuple[Span, ...]
    weights: Floats  # (inputs, units)
    biases: Floats
    squash: Squash

    def u(self, x: Floats) -> Floats:
        return (x - [span.centre for span in self.spans]) / [span.half for span in self.spans]

    def __call__(self, x: Floats) -> Floats:
        u = self.u(x).T
        sums = self.weights.T * u if len(u) == 1 else self.weights.T @ u
        sums += self.biases[:, None]
        return (np.tanh if self.squash == "tanh" else expit)(sums, out=sums).T

    def __len__(self) -> int:
        return len(self.biases)

    def terms(self, digits: Digits) -> list[Term]:
        terms = []
        for j, (bias, weights) in enumerate(zip(self.biases, self.weights.T, strict=True)):
            sums = (f" {'-' if w < 0 else '+'} {digits.number(abs(w))}*u{i + 1}" for i, w in enumerate(weights))
            terms.append(Term(f"{self.squash}({digits.number(bias)}{''.join(sums)})", f"unit {j + 1}"))
        return terms

    def definitions(self, digits: Digits) -> dict[str, str]:
        return {name: text for i, span in enumerate(self.spans) for name, text in span.definition(i, digits).items()}
