"""Puts the script together. Users' names enter it only as Python string literals, and its CSV not at all."""

import inspect
import io
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from models.fitting import Fit
from models.progress import checkpoint
from models.rows import Rows
from models.script.plans import Plan, refitting_plan, stating_plan

MOST_INLINE_CELLS = 2000
CSV_NAME = "data.csv"
CSV_BLOCK = 20_000  # rows between reports of progress
WIDTH = 100

REPORT = """\
def predict(x):
    return intercept + features(x) @ weights


print("intercept", intercept)
print("weights", weights)
for name, rows in {roles}:
    y = rows[:, -1]
    r = y - predict(rows[:, :-1])
    r2 = 1 - np.mean(r**2) / y.var() if np.ptp(y) else np.nan
    print(f"{{name}}: RMSE {{np.sqrt(np.mean(r**2)):.6g}}, MAE {{np.mean(np.abs(r)):.6g}}, R2 {{r2:.6g}}")
"""


@dataclass(frozen=True)
class Script:
    code: str
    csv: str | None  # to be saved beside it as CSV_NAME
    about: str  # what it does and does not repeat


def script_of(
    fit: Fit, held_out: dict[str, Rows], target: str, title: str, by_hand: bool = False, dates: Sequence[str] = ()
) -> Script:
    """`held_out` are further rows to score, by role. `title` is the product's own text; `dates` name columns."""
    roles = {"train": fit.rows} | {role: rows for role, rows in held_out.items() if len(rows)}
    with np.errstate(all="ignore"):
        plan, about = _planned(fit, list(roles.values()), by_hand)
    inline = sum(len(rows) for rows in roles.values()) * (fit.rows.inputs + 1) <= MOST_INLINE_CELLS
    data = _inline(roles) if inline else _loading(roles)
    listed = ", ".join(f'("{role}", {role})' for role in roles)
    parts = [
        f"{_legend(fit.rows.names, target, dates)}\n{data}",
        plan.terms.source(fit.rows.inputs),
        *map(_quoted, plan.quoted),
        "\n".join(plan.steps),
        REPORT.format(roles=f"[{listed}]"),
    ]
    imports = ["from pathlib import Path\n"] * (not inline) + ["import numpy as np"]
    imports += ["import scipy"] * any("scipy." in part for part in parts[1:])
    head = "\n\n".join(textwrap.fill(text, WIDTH) for text in (f"From Regression Playground: {title}.", about))
    code = f'"""{head}\n"""\n\n' + "\n".join(imports) + "\n\n" + "\n\n\n".join(parts)
    return Script(code, None if inline else _csv(roles), about)


def _planned(fit: Fit, scored: list[Rows], by_hand: bool) -> tuple[Plan, str]:
    plan = "They were set by hand." if by_hand else refitting_plan(fit, scored)
    if isinstance(plan, Plan):
        searched = " The terms are written out as the search left them; it is not repeated." * fit.recipe.is_adaptive
        return plan, f"This script fits the weights to the training rows, and prints the errors.{searched}"
    about = f"This script does not refit: it prints the errors of the playground's weights. {plan}"
    stated = stating_plan(fit, scored)
    if not stated.gives(fit, scored):
        about += " The terms cancel beyond what floating point holds, so its errors differ from the playground's."
    return stated, about


def _legend(names: Sequence[str], target: str, dates: Sequence[str]) -> str:
    columns = [*((f"x{i + 1}", name) for i, name in enumerate(names)), ("y", target)]
    lines = [f'    "{symbol}": {name!r},' + "  # in days since 1970" * (name in dates) for symbol, name in columns]
    return "\n".join(["# The columns of each table, in order.", "columns = {", *lines, "}"])


def _table(rows: Rows) -> list[list[float]]:
    return np.column_stack([rows.x, rows.y]).tolist()


def _inline(roles: dict[str, Rows]) -> str:
    return "\n".join(
        "\n".join([f"{role} = np.array([", *(f"    {row}," for row in _table(rows)), "])"])
        for role, rows in roles.items()
    )


def _loading(roles: dict[str, Rows]) -> str:
    lines = [f'table = np.loadtxt(Path(__file__).with_name("{CSV_NAME}"), delimiter=",", skiprows=1)']
    return "\n".join(lines + [f"{role} = table[table[:, 0] == {code}, 1:]" for code, role in enumerate(roles)])


def _csv(roles: dict[str, Rows]) -> str:
    text = io.StringIO()
    text.write(",".join(["role", *(f"x{i + 1}" for i in range(roles["train"].inputs)), "y"]) + "\n")
    for code, rows in enumerate(roles.values()):
        for first in range(0, len(rows), CSV_BLOCK):
            checkpoint(first / len(rows), "Writing the data")
            text.writelines(f"{code},{','.join(map(repr, row))}\n" for row in _table(rows[first : first + CSV_BLOCK]))
    return text.getvalue()


def _quoted(function: Callable[..., Any]) -> str:
    """Its source, less the annotations."""
    signature, _, body = inspect.getsource(function).rstrip().partition("\n")
    return re.sub(r": [\w.]+| -> .*(?=:$)", "", signature) + "\n" + body
