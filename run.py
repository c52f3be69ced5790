"""From a fresh clone, with nothing but Python 3.11 or newer:

    python run.py lab     opens the course in JupyterLab
    python run.py test    runs every test

`lint` runs ruff and mypy, `refresh` saves the lessons' outputs, and any `edukmeans` command works
too. The first use builds a private environment in .venv.
"""

import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def set_up(extras: str) -> None:
    """Install the project, unless this very pyproject.toml has been installed from here."""
    stamp = VENV / f"installed{extras}.txt"
    wanted = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up .venv. This takes a few minutes, once.", flush=True)
    venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
    if subprocess.call([str(PYTHON), "-m", "pip", "install", "-q", "-e", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed. See pip's message above, then run this again.")
    stamp.write_bytes(wanted)


def call(*arguments: str, folder: Path = Path()) -> int:
    child = subprocess.Popen([str(PYTHON), *arguments], cwd=folder)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the child to answer
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


def main(command: str = "--help", *options: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (this file runs before pip can check)
        sys.exit("edukmeans needs Python 3.11 or newer.")
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    set_up("[dev]" if command in ("test", "lint", "refresh") else "")
    if command == "test":
        return call("-m", "pytest", "--nbval", "-n2", "--dist=loadfile", *options, folder=ROOT)
    if command == "lint":
        checks = ["ruff check", "ruff format --check", "mypy"]
        return max(call("-m", *check.split(), folder=ROOT) for check in checks)
    if command == "refresh":
        return call("tools/refresh.py", *options, folder=ROOT)
    return call("-m", "edukmeans", command, *options)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
