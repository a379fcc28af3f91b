"""What every benchmark needs: fresh data, a fair clock, R as a peer, and a Markdown table."""

import argparse
import shutil
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from models.arrays import Floats

BUDGET = 0.4  # seconds spent repeating one measurement

# R's CPU clock ticks in milliseconds, so quick calls are timed in runs.
_R_TIMER = """
cpu <- function() sum(proc.time()[1:2])
timed <- function(calls) {{ start <- cpu(); for (i in seq_len(calls)) work(); (cpu() - start) / calls }}
first <- timed(1)
calls <- ceiling({budget} / 4 / max(timed(if (first < {budget}) 3 else 1), 2e-4))
cat("\\n", if (first > 5 * {budget}) first else median(replicate(3, timed(calls))), "\\n")
"""


def seconds(work: Callable[[], object], budget: float = BUDGET) -> float:
    """The median CPU time of `work` on one thread. The first call only warms up, unless it uses up the budget."""
    times: list[float] = []
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        while sum(times) < budget:
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return float(np.median(times[1:] or times))


def run_r(script: str, arrays: Mapping[str, Floats], packages: Sequence[str] = ()) -> str | None:
    """What the script prints, with each array as a variable. None if R or one of the packages is not installed."""
    if not (rscript := shutil.which("Rscript")):
        return None
    lines = [f'if (!suppressMessages(require("{name}", quietly = TRUE))) quit(status = 77)' for name in packages]
    with tempfile.TemporaryDirectory() as folder:
        for name, values in arrays.items():
            np.asarray(values, float).ravel(order="F").tofile(Path(folder, name))
            lines.append(f'{name} <- readBin("{name}", "double", {values.size})')
            if values.ndim > 1:
                lines.append(f"dim({name}) <- c({', '.join(map(str, values.shape))})")
        Path(folder, "script.R").write_text("\n".join([*lines, script]))
        done = subprocess.run([rscript, "script.R"], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 77):
        raise RuntimeError(f"R failed: {done.stderr}")
    return None if done.returncode else done.stdout


def r_seconds(call: str, arrays: Mapping[str, Floats], packages: Sequence[str] = (), setup: str = "") -> float | None:
    """The CPU time of an R expression, leaving out R's start and the reading of the data."""
    script = f"options(warn = -1)\n{setup}\nwork <- function() {{ {call} }}\n{_R_TIMER.format(budget=BUDGET)}"
    printed = run_r(script, arrays, packages)
    return None if printed is None else float(printed.split()[-1])


@dataclass(frozen=True)
class Result:
    """Our time, and each peer's; None for a peer that is not installed."""

    ours: float
    peers: Mapping[str, float | None]
    note: str = ""


@dataclass(frozen=True)
class Row:
    name: str
    measure: Callable[[np.random.Generator], Result]
    goal: float | None = None  # times as fast as the fastest peer


def duration(time_taken: float | None) -> str:
    if time_taken is None:
        return "not installed"
    return f"{time_taken:.3g} s" if time_taken >= 0.9995 else f"{time_taken * 1e3:.3g} ms"


def report(rows: Iterable[Row], description: str | None, arguments: Sequence[str] | None = None) -> None:
    """Measure the rows that the command line names, on a fresh seed unless it gives one, and print the table."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", help="run only the rows whose name contains one of these")
    parser.add_argument("--seed", type=int, default=int(np.random.default_rng().integers(10**6)))
    options = parser.parse_args(arguments)
    print(f"Seed {options.seed}. CPU time on one thread.\n")
    print("| task | ours | peers | speed-up over the fastest | goal | note |\n|---|---|---|---|---|---|")
    for row in rows:
        if options.names and not any(name.lower() in row.name.lower() for name in options.names):
            continue
        result = row.measure(np.random.default_rng(options.seed))
        peers = "; ".join(f"{name} {duration(taken)}" for name, taken in result.peers.items())
        measured = [taken for taken in result.peers.values() if taken is not None]
        ratio = f"{min(measured) / result.ours:.1f}x" if measured else ""
        goal = f"{row.goal:g}x" if row.goal else ""
        print(f"| {row.name} | {duration(result.ours)} | {peers} | {ratio} | {goal} | {result.note} |", flush=True)
