"""Sets up a private environment in .venv, then starts the playground or tests it. It needs only Python and pip.

python run.py [--host H] [--port P] [--workers N] [--no-browser]
python run.py test [pytest's options]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036  (this file is what an older Python runs)
    sys.exit("Regression Playground needs Python 3.11 or newer.")

import tomllib

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = str(HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def install(name: str, arguments: list[str], listing: str) -> None:
    """Skipped while `listing` is unchanged, so that later starts are quick and need no network."""
    stamp, digest = HOME / f"{name}.installed", hashlib.sha256(listing.encode()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Installing the {name} packages into .venv; this happens once.", flush=True)
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments]):
        sys.exit("The packages could not be installed; see pip's message above.")
    stamp.write_text(digest)


def main() -> int:
    if not Path(PYTHON).exists():
        venv.create(HOME, with_pip=True)
    requirements = ROOT / "requirements.txt"
    install("run-time", ["-r", str(requirements)], requirements.read_text(encoding="utf-8"))
    command = [PYTHON, "app.py", *sys.argv[1:]]
    if sys.argv[1:2] == ["test"]:
        tools = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["dependency-groups"]["dev"]
        install("development", tools, repr(tools))
        command = [PYTHON, "-m", "pytest", "-q", "-n", "2", "--dist", "worksteal", *sys.argv[2:]]
    os.chdir(ROOT)
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that a signal reaches the server itself
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main())
