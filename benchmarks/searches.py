"""Best subset against R's leaps, the smoothing spline against SciPy, and MARS against R's earth."""

import tracemalloc
from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.interpolate import make_smoothing_spline

from benchmarks.timing import Result, Row, r_seconds, report, run_r, seconds
from models.arrays import Floats
from models.bases.smoothing_spline import SmoothingSpline
from models.fitting import fit
from models.penalties import Curvature
from models.recipe import Recipe
from models.rows import Rows
from models.solvers.best_subset import best_subsets
from models.solvers.mars import mars

LEAPS_LIMIT = 150  # seconds

# leaps cannot be interrupted, so it runs in a fork that is killed at the limit. The last line is its CPU time.
LEAPS = f"""
job <- parallel::mcparallel({{
  taken <- system.time(found <- regsubsets(x, y, nvmax = ncol(x), really.big = TRUE))
  c(summary(found)$rss, sum(taken[1:2]))
}})
done <- parallel::mccollect(job, wait = FALSE, timeout = {LEAPS_LIMIT})
if (is.null(done)) {{
  tools::pskill(job$pid, tools::SIGKILL)
  invisible(parallel::mccollect(job))
  Sys.sleep(0.5)
  done <- list(sum(proc.time()[4:5]))
}}
cat(sprintf("%.17g", done[[1]]))
"""


def best_subset(rng: np.random.Generator) -> Result:
    """Ten of the inputs matter, and neighbours correlate at 0.7."""
    correlation = 0.7 ** np.abs(np.subtract.outer(np.arange(40), np.arange(40)))
    x = rng.normal(size=(200, 40)) @ np.linalg.cholesky(correlation).T
    y = x[:, rng.choice(40, 10, replace=False)] @ rng.normal(size=10) + 3 * rng.normal(size=200)
    tracemalloc.start()
    found = best_subsets(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    notes = [f"{peak / 1e6:.0f} MB of arrays", "proven" if all(found.proven) else "not proven"]
    taken = None
    if printed := run_r(LEAPS, {"x": x, "y": y}, ["leaps"]):
        *rss, taken = map(float, printed.split())
        if rss:
            notes.append("same RSS at every size" if np.allclose(rss, found.rss[1:], rtol=1e-8) else "RSS DIFFERS")
        else:
            notes.append("leaps was stopped unfinished")
    return Result(seconds(lambda: best_subsets(x, y)), {"leaps": taken}, "; ".join(notes))


def smoothing_spline(count: int, rng: np.random.Generator) -> Result:
    """Each side chooses λ by GCV. x is jittered from an even grid, because SciPy fails on close neighbours."""
    x = (np.arange(count) + 0.8 * rng.random(count)) / count
    y = np.sin(2 * np.pi * x) + 0.3 * rng.normal(size=count)
    recipe, rows = Recipe(basis=SmoothingSpline(), penalty=Curvature(set_by="gcv")), Rows.of(x, y)
    model = fit(recipe, rows)
    gap = np.abs(make_smoothing_spline(x, y, lam=model.recipe.value_at("penalty.lam"))(x) - model.fitted).max()
    note = f"{len(model.features) + 1} knots; within {gap:.0e} of SciPy at the same λ"
    return Result(seconds(lambda: fit(recipe, rows)), {"SciPy": seconds(lambda: make_smoothing_spline(x, y))}, note)


def friedman(count: int, inputs: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    x = rng.random((count, inputs))
    y = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
    return x, y + rng.normal(size=count)


def hinges(count: int, inputs: int, degree: int, rng: np.random.Generator) -> Result:
    x, y = friedman(count, inputs, rng)
    work = partial(mars, x, y, 21, degree, 1.0 + degree)
    call, arrays = f"earth(x, y, degree = {degree}, nk = 21)", {"x": x, "y": y}
    theirs = run_r(f"cat({call}$gcv)", arrays, ["earth"])
    note = f"GCV {work().gcv.min():.3f}" + (f" against {float(theirs):.3f}" if theirs else "")
    return Result(seconds(work), {"earth": r_seconds(call, arrays, ["earth"])}, note)


ROWS = [
    Row("best subset, 200 × 40", best_subset, 50),
    *(Row(f"smoothing spline, N = {n:,}", partial(smoothing_spline, n), 10) for n in (30, 100, 200, 400, 1000, 3000)),
    *(
        Row(f"MARS, {count:,} × {inputs}, degree {degree}", partial(hinges, count, inputs, degree), 2)
        for count, inputs, degree in [(200, 5, 2), (1000, 10, 1), (1000, 10, 2), (5000, 20, 2), (10_000, 10, 2)]
    ),
]


def main(arguments: Sequence[str] | None = None) -> None:
    report(ROWS, __doc__, arguments)


if __name__ == "__main__":
    main()
