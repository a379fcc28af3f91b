"""Starts the real server and a real browser, and uses the page as a person would."""

import contextlib
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

from components.scene import Scene

ROOT = Path(__file__).parents[2]
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
BROWSER_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--enable-unsafe-swiftshader",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # every test runs with the internet cut off
]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def serving(*options, port=None, command=(sys.executable, str(ROOT / "app.py")), **popen):
    """Gives the page's address and the server's process."""
    port = port or free_port()
    server = subprocess.Popen([*command, "--port", str(port), "--no-browser", *options], **popen)
    try:
        wait_until_listening(port, server)
        yield f"http://127.0.0.1:{port}/", server
    finally:
        server.terminate()
        server.wait(20)


def wait_until_listening(port, server):
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
            return
        time.sleep(0.02)
    raise AssertionError("the server did not start")


def launch(playwright):
    """A browser on the PATH, or else Playwright's own, which is downloaded if need be."""
    installed = next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    if not installed and not Path(playwright.chromium.executable_path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return playwright.chromium.launch(executable_path=installed, args=BROWSER_FLAGS)


class Playground:
    """One visitor. Each method that acts returns once the page has settled."""

    def __init__(self, browser, url, path="", width=1280, height=720, **context):
        self.url, self.faults = url, []
        self.page = browser.new_context(viewport={"width": width, "height": height}, **context).new_page()
        self.page.set_default_timeout(30_000)
        self.page.on("pageerror", lambda error: self.faults.append(f"page error: {error}"))
        self.page.on("request", self._check_address)
        self.page.goto(url + path)
        self.settle()

    def _check_address(self, request):
        if not request.url.startswith((self.url, "data:", "blob:")):
            self.faults.append(f"asked for {request.url}")

    def settle(self):
        self.page.wait_for_function("document.querySelector('#page')?.dataset.settled === 'true'", polling=20)

    def _in_store(self, script, argument=None):
        return self.page.evaluate(
            f"async it => {{ const store = await import('./assets/store.js'); {script} }}", argument
        )

    @property
    def scene(self):
        return Scene.model_validate(self._in_store("return store.scene"))

    def request(self, want):
        """What the page would ask the server now."""
        return self.page.evaluate("async want => (await import('./assets/surroundings.js')).requestFor(want)", want)

    def set_scene(self, settle=True, **parts):
        """A short cut past the controls, for tests that are about something else."""
        self._in_store("store.replace(it)", Scene.model_validate(parts).model_dump(mode="json"))
        if settle:
            self.settle()

    def press(self, name, within="body"):
        self.page.locator(within).get_by_role("button", name=name, exact=True).click()
        self.settle()

    def pick(self, gallery, name):
        """`gallery` is data, basis or search."""
        self.page.click(f"#{gallery}-picker")
        self.press(name, f"#{gallery}-section .tiles")

    def unfold(self, name):
        fold = self.page.locator(f"[data-fold={name}]")
        if fold.get_attribute("open") is None:
            fold.locator("summary").click()

    def type(self, field, text):
        box = self.page.locator(f"[data-field='{field}'] :is([type=text], textarea)")
        box.fill(str(text))
        box.press("Enter")
        self.settle()

    def show_view(self, name, panel=0):
        self.page.select_option(f"#view-{panel}", name)
        self.settle()

    def text(self, selector):
        return self.page.locator(selector).first.text_content()

    def score(self, name):
        """A number under the plot, such as "train RMSE"."""
        return float(self.text(f"[data-score='{name}'] b").replace("−", "-").replace(",", ""))

    def trace(self, uid, plot="#fit-plot"):
        return self.page.eval_on_selector(plot, "(plot, uid) => plot.data.find(each => each.uid === uid)", uid)

    def spot(self, across, down, plot="#fit-plot"):
        """The pixel at these shares of a plot's width and height."""
        box = self.page.locator(f"{plot} .nsewdrag").first.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def centre_of(self, selector, index=0):
        box = self.page.locator(selector).nth(index).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, spot, **options):
        self.page.mouse.click(*spot, **options)
        self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        self.page.mouse.up()
        self.settle()
