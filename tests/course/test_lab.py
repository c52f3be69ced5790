import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from edukmeans.course import COURSE, copy_course
from edukmeans.lab import lab_command, lab_environment


def test_lab_listens_on_loopback_and_passes_options_on(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000, raising=False)
    command = lab_command(Path(), ["--port", "9999"])
    assert command[:6] == [sys.executable, "-m", "jupyterlab", "--port", "9999", "--ip=127.0.0.1"]
    assert "--allow-root" not in command and not any("token" in word for word in command)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    theirs = lab_command(Path(), ["--ip=::1", "--notebook-dir=x"])
    assert "--allow-root" in theirs and not re.search("127.0.0.1|root_dir", " ".join(theirs))


def test_the_documented_nbval_command_needs_neither_path_nor_folder(tmp_path, needs):
    needs(shell := shutil.which("sh"), "a POSIX shell")
    copy_course(folder := tmp_path / "my course")
    manual = (COURSE.parent / "docs/exercises.md").read_text("utf-8")
    done = subprocess.run(
        [shell, "-c", re.search(r'^"\$EDUKMEANS_PYTHON.*', manual, re.M)[0]],
        cwd=folder / "exercises",
        env=lab_environment(folder) | {"PATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert len(re.findall(r" not attempted$", done.stdout, re.M)) == 5
