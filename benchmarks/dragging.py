"""Curves drawn a second while a point is dragged, with each view open beside the dearest one to draw."""

import math
import subprocess
import time

from playwright.sync_api import sync_playwright

from components.views.catalogue import VIEWS
from tests.browser.driver import Playground, launch, serving

SECONDS = 2
DEAREST = ("feature-space", "bias-variance")

# Drags at sixty pointer events a second, and counts the frames in which the curve has a new shape.
DRAG = """([x, y, seconds]) => new Promise((resolve) => {
  const plot = document.querySelector("#fit-plot");
  const send = (type, at) => plot.dispatchEvent(new PointerEvent(type, {
    clientX: x + 60 * Math.sin(at * 7), clientY: y + 60 * (Math.cos(at * 7) - 1), isPrimary: true, bubbles: true }));
  const shape = () => plot.querySelector(".tracefit .js-line").getAttribute("d");
  const start = performance.now();
  let [last, count] = [shape(), 0];
  send("pointerdown", 0);
  const frame = () => {
    const at = (performance.now() - start) / 1000;
    count += shape() !== last;
    last = shape();
    send(at < seconds ? "pointermove" : "pointerup", at);
    if (at < seconds) requestAnimationFrame(frame);
    else resolve(count / at);
  };
  frame();
})"""


def main() -> None:
    print("| view | " + " | ".join(f"beside {name}" for name in DEAREST) + " |\n|---|---|---|")
    with serving(stdout=subprocess.DEVNULL) as (url, _), sync_playwright() as playwright:
        app = Playground(launch(playwright), url)
        time.sleep(2)  # the server's worker is still loading
        for name in VIEWS:
            rates = []
            for other in DEAREST:
                app.set_scene(display={"panels": (name, other)})
                rates.append(app.page.evaluate(DRAG, [*app.centre_of("#fit-plot .tracetrain .point", 5), SECONDS]))
                app.settle()
            print(f"| {name} | " + " | ".join(str(math.floor(rate)) for rate in rates) + " |", flush=True)


if __name__ == "__main__":
    main()
