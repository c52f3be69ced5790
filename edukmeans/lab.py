"""Start JupyterLab on a copy of the course."""

import os
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

FIRST_LESSON = "00_start_here.ipynb"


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
