"""From the command to a drawn plot, and the size of the first load."""

import compileall
import subprocess
import time
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser.driver import ROOT, launch, serving

RUNS = 7
TRANSFERRED = "performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"


def main() -> None:
    for package in ("models", "components"):  # as installing does
        compileall.compile_dir(ROOT / package, quiet=1)
    seconds, sizes = [], []
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for _ in range(RUNS):
            page = browser.new_context().new_page()
            time.sleep(1)  # the last run's processes are still ending
            start = time.perf_counter()
            with serving(stdout=subprocess.DEVNULL) as (url, _):
                page.goto(url, wait_until="commit")
                page.wait_for_function("document.querySelector('#fit-plot .tracefit .js-line')")
                seconds.append(time.perf_counter() - start)
                page.wait_for_selector("[data-settled=true]")
                sizes.append(page.evaluate(TRANSFERRED))
            page.context.close()
    print(f"Command to drawn plot: {median(seconds):.2f} s, from {min(seconds):.2f} to {max(seconds):.2f} (goal 3).")
    print(f"First load: {max(sizes) / 1e6:.2f} MB (goal 2.5).")


if __name__ == "__main__":
    main()
