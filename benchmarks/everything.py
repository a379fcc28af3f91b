"""Times every basis x error function x penalty, every search and every view, and lists the worst cases.

Each is timed through `models` and through the page in a real browser, on fresh seeds.
"""

import argparse
import itertools
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import get_args

import numpy as np
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from components.answer import answer
from components.context import Context
from components.request import Request
from components.scene import Scene
from components.server.warming import load_the_rest
from components.views.catalogue import VIEWS
from models.bases import AnyBasis
from models.bases.gaussians import Gaussians
from models.data.dataset import dataset_of
from models.losses import AnyLoss
from models.penalties import AnyPenalty
from models.progress import Stopped, watched
from models.recipe import Recipe, obstacles
from models.searches import AnySearch
from models.suggestions import with_part
from tests.browser.driver import Playground, launch, serving

WORST = 4
STAGES = ("models: fit", "models: side panels", "page: curve", "page: side panels", "page: verdict")

# Moves a point as a drag does, and gives the milliseconds until the curve, both panels and the verdict are painted.
NUDGE = """async ([height, patience, withPanels]) => {
  const [store, { shown }] = await Promise.all(
    ["store", "fit_card"].map((name) => import(`./assets/${name}.js`)));
  const start = performance.now();
  const until = async (done) => {
    const { port1, port2 } = new MessageChannel();
    do {
      if (performance.now() - start > patience) return Infinity;
      await new Promise(requestAnimationFrame);
    } while (!done());
    await new Promise((resolve) => { port1.onmessage = resolve; port2.postMessage(0) }); // just after that frame
    return performance.now() - start;
  };
  const gesture = store.beginGesture();
  store.edit([["data.edits", [{ id: 1, cells: { y: height } }]]]);
  store.endGesture(gesture);
  const curve = await until(() => shown.scene === store.scene);
  if (!withPanels) return [curve, Infinity, Infinity];
  const page = document.querySelector("#page");
  const stale = () => document.querySelector("#side .stale");
  if (!stale()) await until(() => stale() || page.dataset.settled === "true");
  const panels = await until(() => !stale());
  const judged = () => !document.querySelector("#verdict.stale");
  const verdict = judged() ? panels : await until(judged);
  await until(() => page.dataset.settled === "true");
  return [curve, panels, verdict];
}"""


@dataclass
class Case:
    name: str
    group: str
    scene: Scene


def cases(count: int) -> Iterator[Case]:
    def fresh(**parts: object) -> Scene:
        source = {"kind": "sample", "count": count, "spacing": "random", "seed": random.randrange(2**30)}
        return Scene.model_validate({"data": {"source": source}, **parts})

    rows = dataset_of(fresh().data).partition.train

    def built(**kinds: type) -> Recipe:
        recipe = Recipe()
        for slot, kind in kinds.items():
            recipe = with_part(recipe, slot, kind, rows)
        return recipe

    for basis, loss, penalty in itertools.product(*map(get_args, (AnyBasis, AnyLoss, AnyPenalty))):
        if not obstacles(recipe := built(basis=basis, loss=loss, penalty=penalty), rows):
            yield Case(f"{basis.title}, {loss.title}, {penalty.title}", "combinations", fresh(recipe=recipe))
    for search in get_args(AnySearch)[1:]:
        yield Case(search.title, "searches", fresh(recipe=built(basis=Gaussians, search=search)))
    for name in VIEWS:
        yield Case(name, "views", fresh(display={"panels": (name, "error" if name != "error" else "path")}))


def limited(work: Callable[[], object], patience: float) -> float:
    """Milliseconds, or infinity for work that was stopped."""
    start = time.perf_counter()

    def check(share: float, doing: str) -> None:
        if time.perf_counter() > start + patience:
            raise Stopped

    try:
        with watched(check):
            work()
    except Stopped:
        return np.inf
    return 1000 * (time.perf_counter() - start)


def through_models(scene: Scene, patience: float) -> list[float]:
    context = Context(Request(want="panels", scene=scene))
    fit = limited(lambda: context.best, patience)
    return [fit, limited(lambda: answer(context), patience) if fit < np.inf else np.inf]


def through_page(app: Playground, scene: Scene, patience: float, with_panels: bool) -> list[float]:
    """Panels that ran out of time in `models` are not waited for again."""
    app.set_scene(settle=False, **dict(scene))
    app.page.evaluate(NUDGE, [0, 1000 * patience, with_panels])  # the scene's first drawing is not what is timed
    return app.page.evaluate(NUDGE, [random.uniform(-1, 1), 1000 * patience, with_panels])


def report(count: int, timed: list[tuple[Case, list[float]]], patience: float) -> None:
    def shown(milliseconds: float) -> str:
        return f"{milliseconds:,.0f} ms" if milliseconds < np.inf else f"over {patience:g} s"

    for group, (column, stage) in itertools.product(("combinations", "searches", "views"), enumerate(STAGES)):
        times = sorted((row[column], case.name) for case, row in timed if case.group == group and len(row) > column)
        if times:
            middle, slow = (times[round(share * (len(times) - 1))][0] for share in (0.5, 0.95))
            worst = "; ".join(f"{name} {shown(taken)}" for taken, name in times[: -WORST - 1 : -1])
            print(
                f"| {count:,} | {len(times)} {group} | {stage} | {shown(middle)} | {shown(slow)} | {worst} |",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[30, 1000, 100_000], help="numbers of training points")
    parser.add_argument("--patience", type=float, default=2, help="seconds after which one case is given up")
    parser.add_argument("--share", type=float, default=1, help="time only this random share of the combinations")
    parser.add_argument("--no-page", action="store_true")
    options = parser.parse_args()
    threadpool_limits(1)
    load_the_rest()
    print("| N | cases | what | median | 95% | worst |\n|---|---|---|---|---|---|")
    with serving(stdout=subprocess.DEVNULL) as (url, _), sync_playwright() as playwright:
        app = None if options.no_page else Playground(launch(playwright), url)
        for count in options.sizes:
            chosen = [case for case in cases(count) if "," not in case.name or random.random() < options.share]
            timed = [(case, through_models(case.scene, options.patience)) for case in chosen]
            if app:
                for case, row in timed:
                    row += through_page(app, case.scene, options.patience, with_panels=row[1] < np.inf)
                app.set_scene()
            report(count, timed, options.patience)


if __name__ == "__main__":
    main()
