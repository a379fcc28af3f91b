"""A large CSV in a real browser: from drop to fit, a step of ridge's λ, and the memory of the whole server."""

import argparse
import contextlib
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser, sync_playwright

from tests.browser.driver import Playground, launch, serving

INPUTS = 10
STEPS = 7
WARM_UP_SECONDS = 3  # a visitor takes at least this long to find a file

# Each resolves with the milliseconds from the act until its fit has been painted.
_UNTIL_DRAWN = """
const [store, { shown }, { afterPaint }] = await Promise.all(
  ["store", "fit_card", "dom"].map((name) => import(`./assets/${name}.js`)));
const [before, start] = [store.scene, performance.now()];
act();
while (store.scene === before || shown.scene !== store.scene) await new Promise((resolve) => setTimeout(resolve, 2));
await afterPaint();
return performance.now() - start;
"""
_DROP = """
const dataTransfer = new DataTransfer();
dataTransfer.items.add(it.files[0]);
const act = () => document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
"""
_STEP = """
const act = () => {
  it.stepUp();
  for (const type of ["input", "change"]) it.dispatchEvent(new Event(type, { bubbles: true }));
};
"""


def write_table(path: Path, rows: int) -> None:
    random = np.random.default_rng()
    x = random.normal(scale=100, size=(rows, INPUTS))
    y = x @ random.normal(size=INPUTS) + random.normal(scale=50, size=rows)
    header = ",".join([*(f"x{i + 1}" for i in range(INPUTS)), "y"])
    np.savetxt(path, np.column_stack([x, y]), fmt="%.6f", delimiter=",", header=header, comments="")


@contextlib.contextmanager
def memory_of(pid: int) -> Iterator[list[tuple[float, float]]]:
    """Samples of the MB held by a process and all below it: with shared libraries once, and once a process."""
    samples: list[tuple[float, float]] = []
    done = threading.Event()

    def sample() -> None:
        root = psutil.Process(pid)
        while not done.wait(0.1):
            with contextlib.suppress(psutil.Error):
                held = [each.memory_full_info() for each in (root, *root.children(recursive=True))]
                shares = [getattr(each, "pss", each.rss) for each in held]  # only Linux shares pages out
                samples.append((sum(shares) / 1e6, sum(each.rss for each in held) / 1e6))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()


def measure(browser: Browser, path: Path) -> str:
    """On a fresh server: the time from drop to fit, that of the median step, and the peak memory."""
    with serving(stdout=subprocess.DEVNULL) as (url, server), memory_of(server.pid) as memory:
        app = Playground(browser, url)
        page = app.page
        page.set_default_timeout(300_000)
        page.remove_listener("request", app._check_address)  # or the driver is sent a copy of the file
        page.evaluate("document.body.insertAdjacentHTML('beforeend', '<input type=file id=dragged hidden>')")
        page.set_input_files("#dragged", path)
        time.sleep(WARM_UP_SECONDS)
        drop = page.eval_on_selector("#dragged", f"async it => {{ {_DROP} {_UNTIL_DRAWN} }}")
        app.press("Done")
        app.press("Ridge")
        assert len(app.scene.data.inputs or ()) == INPUTS and app.score("train R²") > 0
        steps = []
        for _ in range(STEPS):
            steps.append(page.eval_on_selector("#recipe-penalty-lam", f"async it => {{ {_STEP} {_UNTIL_DRAWN} }}"))
            app.settle()
        page.context.close()
        proportional, resident = np.max(memory, axis=0)
        return f"{drop / 1000:.2f} s | {np.median(steps):.0f} ms | {proportional:.0f} MB | {resident:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[100_000, 1_000_000])
    counts = parser.parse_args().rows
    print(f"{INPUTS} inputs and a target, by the clock. Goals at 100,000 rows: 2 s, 200 ms and 500 MB.\n")
    print(
        "| rows | file | drop to fit | slider step | server's peak PSS | peak sum of RSS |\n|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser, path = launch(playwright), Path(folder, "table.csv")
        for rows in counts:
            write_table(path, rows)
            print(f"| {rows:,} | {path.stat().st_size / 1e6:.0f} MB | {measure(browser, path)} |", flush=True)


if __name__ == "__main__":
    main()
