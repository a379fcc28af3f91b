"""From the command to a drawn plot, and the size of the first load.

It is timed twice: in a tab that nothing watches, as people have, and in one that Playwright drives. An attached
debugger makes Chromium parse plotly.js once more, for the stack of an Error that it builds while loading.
"""

import compileall
import json
import subprocess
import time
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from tests.browser.driver import ROOT, launch, serving

RUNS = 7
UNWATCHED_SECONDS = 4
# The side panels are asked for once the curve has been painted.
OUTCOME = """({
  drawn: performance.timeOrigin + performance.getEntriesByName(location + "frame")[0].startTime,
  bytes: performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0),
})"""


def unwatched(browser: Browser, url: str) -> dict[str, float]:
    session, replies = browser.new_browser_cdp_session(), []
    context = session.send("Target.createBrowserContext")
    tab = session.send("Target.createTarget", {"url": url, "width": 1280, "height": 720, **context})
    time.sleep(UNWATCHED_SECONDS)
    session.on("Target.receivedMessageFromTarget", lambda event: replies.append(json.loads(event["message"])))
    question = {"id": 1, "method": "Runtime.evaluate", "params": {"expression": OUTCOME, "returnByValue": True}}
    attached = session.send("Target.attachToTarget", tab)
    session.send("Target.sendMessageToTarget", {"message": json.dumps(question), **attached})
    while not replies:
        session.send("Browser.getVersion")  # events are only delivered during a call
    session.send("Target.disposeBrowserContext", context)
    return replies[0]["result"]["result"]["value"]


def driven(browser: Browser, url: str) -> dict[str, float]:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(url, wait_until="commit")
        page.wait_for_selector("[data-settled=true]")
        return page.evaluate(OUTCOME)


def main() -> None:
    for package in ("models", "components"):  # as installing does
        compileall.compile_dir(ROOT / package, quiet=1)
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for visit in (unwatched, driven):
            seconds = []
            for _ in range(RUNS):
                time.sleep(1)  # the last run's processes are still ending
                start = time.time()
                with serving(stdout=subprocess.DEVNULL) as (url, _):
                    outcome = visit(browser, url)
                seconds.append(outcome["drawn"] / 1000 - start)
            spread = f"{median(seconds):.2f} s, from {min(seconds):.2f} to {max(seconds):.2f}"
            print(f"Command to drawn plot, {visit.__name__}: {spread} (goal 3).")
    print(f"First load: {outcome['bytes'] / 1e6:.2f} MB (goal 2.5).")


if __name__ == "__main__":
    main()
