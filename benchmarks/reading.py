"""Time and memory to read a CSV of ten columns of numbers, beside numpy.loadtxt, which is told the layout."""

import io
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np

from models.data.reader import read_table

COLUMNS = 10
ROW_COUNTS = (100_000, 1_000_000)
READERS: dict[str, Callable[[bytes], object]] = {
    "read_table": lambda content: read_table("table.csv", content),
    "numpy.loadtxt": lambda content: np.loadtxt(io.BytesIO(content), delimiter=",", skiprows=1),
}


def measure(reader: str, path: Path) -> tuple[float, float]:
    """CPU seconds, and the peak of the memory allocated beyond the file's own bytes, in MB."""
    content = path.read_bytes()
    start = time.process_time()
    READERS[reader](content)
    seconds = time.process_time() - start
    tracemalloc.start()  # tracing is slow, so it has a run of its own
    READERS[reader](content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def main() -> None:
    print("| rows | file | reader | CPU time | peak memory beyond the file |\n|---|---|---|---|---|")
    header = ",".join(f"x{column}" for column in range(COLUMNS))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows in ROW_COUNTS:
            values = np.random.default_rng().normal(scale=100, size=(rows, COLUMNS))
            np.savetxt(path, values, fmt="%.6f", delimiter=",", header=header, comments="")
            size = path.stat().st_size / 1e6
            for reader in READERS:
                seconds, peak = measure(reader, path)
                print(f"| {rows:,} | {size:.0f} MB | {reader} | {seconds:.2f} s | {peak:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
