"""From the command to a drawn plot in a browser that is already open, and the size of the first load.

It is timed twice: in a plain tab, as people have, and with a debugger listening, as under Playwright. A debugger makes
Chromium parse plotly.js again, for the stack of an Error that it builds while loading.
"""

import compileall
import json
import subprocess
import time
from statistics import median
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from tests.browser.driver import ROOT, launch, serving

RUNS = 7
LOAD_SECONDS = 5
# The side panels are asked for once the curve has been painted.
OUTCOME = """({
  drawn: performance.timeOrigin + performance.getEntriesByName(location + "frame")[0].startTime,
  bytes: performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0),
})"""


class Tab:
    """A blank one with an empty cache, which Playwright leaves alone."""

    def __init__(self, browser: Browser) -> None:
        self.session, self.replies = browser.new_browser_cdp_session(), []
        self.context = self.session.send("Target.createBrowserContext")
        tab = self.session.send(
            "Target.createTarget", {"url": "about:blank", "width": 1280, "height": 720, **self.context}
        )
        self.attached = self.session.send("Target.attachToTarget", tab)
        self.session.on(
            "Target.receivedMessageFromTarget", lambda event: self.replies.append(json.loads(event["message"]))
        )

    def tell(self, method: str, **params: Any) -> None:
        message = json.dumps({"id": 2 if method == "Runtime.evaluate" else 1, "method": method, "params": params})
        self.session.send("Target.sendMessageToTarget", {"message": message, **self.attached})

    def outcome(self) -> dict[str, float]:
        self.tell("Runtime.evaluate", expression=OUTCOME, returnByValue=True)
        while not (found := [each for each in self.replies if each.get("id") == 2]):
            self.session.send("Browser.getVersion")  # events are only delivered during a call
        self.session.send("Target.disposeBrowserContext", self.context)
        return found[0]["result"]["result"]["value"]


def start_once(browser: Browser, debugger: bool) -> tuple[float, float]:
    tab = Tab(browser)
    if debugger:
        tab.tell("Runtime.enable")
    time.sleep(1)  # the tab is still opening, and the last run's processes ending
    start = time.time()
    with serving(stdout=subprocess.DEVNULL) as (url, _):
        tab.tell("Page.navigate", url=url)
        time.sleep(LOAD_SECONDS)
        outcome = tab.outcome()
    return outcome["drawn"] / 1000 - start, outcome["bytes"]


def main() -> None:
    for package in ("models", "components"):  # as installing does
        compileall.compile_dir(ROOT / package, quiet=1)
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for debugger, name in ((False, "a plain tab"), (True, "with a debugger")):
            seconds, sizes = zip(*(start_once(browser, debugger) for _ in range(RUNS)), strict=True)
            spread = f"{median(seconds):.2f} s, from {min(seconds):.2f} to {max(seconds):.2f}"
            print(f"Command to drawn plot, {name}: {spread} (goal 3).")
    print(f"First load: {max(sizes) / 1e6:.2f} MB (goal 2.5).")


if __name__ == "__main__":
    main()
