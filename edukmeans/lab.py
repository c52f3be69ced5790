"""Put the course in a working folder, and open it in JupyterLab."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries the notebooks inside the package. A clone has them beside it.
COURSE = PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent / "notebooks"
FIRST_LESSON = "00_start_here.ipynb"


def copy_course(folder: Path) -> list[Path]:
    """Copy the files that the folder lacks, and return them. Nothing is ever overwritten."""
    copied = []
    for original in sorted(COURSE.rglob("*")):
        relative = original.relative_to(COURSE)
        target = folder / relative
        hidden = any(part.startswith((".", "__")) for part in relative.parts)
        if original.is_file() and not hidden and not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            copied.append(Path(shutil.copyfile(original, target)))
    return copied


def lab_command(options: Sequence[str]) -> list[str]:
    """JupyterLab on loopback, with its usual token. These defaults yield to `options`."""
    command = [sys.executable, "-m", "jupyterlab", *options]
    if not any(option.split("=")[0] in ("--ip", "--ServerApp.ip") for option in options):
        command.append("--ip=127.0.0.1")
    if not any("default_url" in option for option in options):
        command.append(f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}")
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        command.append("--allow-root")
    return command


def open_lab(folder: Path, options: Sequence[str]) -> int:
    # Kernels and terminals must find this environment's python and pytest, activated or not.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    environment = {**os.environ, "PATH": path, "JUPYTER_PREFER_ENV_PATH": "1"}
    server = subprocess.Popen(lab_command(options), cwd=folder, env=environment)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches JupyterLab, which asks first
    signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    return server.wait()
