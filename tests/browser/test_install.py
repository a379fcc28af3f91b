"""Starting the product, from the checkout and from a wheel."""

import os
import socket
import subprocess
import sys

from tests.browser.agreement import assert_agrees
from tests.browser.driver import ROOT, serving


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [sys.executable, ROOT / "app.py", "--port", port, "--no-browser"]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert f"Port {port} is already in use" in result.stderr


def test_the_wheel_runs_from_a_folder_that_has_modules_of_its_own(visit, tmp_path):
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    elsewhere.mkdir()
    for name in ("app.py", "models.py", "numpy.py"):
        (elsewhere / name).write_text("raise SystemExit('not the playground')")
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, ROOT], check=True)
    command = [next(site.glob("*/regression-playground*"))]
    with serving(command=command, cwd=elsewhere, env=os.environ | {"PYTHONPATH": str(site)}) as (address, _):
        app = visit("?lesson=overfitting", at=address)
        assert app.text("#lesson-step").startswith("1 / ")
        app = visit(at=address)
        app.pick("data", "Stack loss")
        assert_agrees(app)
