"""The code in the README and the docs runs, and the reference is complete."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import edukmeans as ek
from edukmeans.cli import main
from edukmeans.lecturer.lecture import text_path

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text("utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
PYTHON = [
    code for text in PAGES.values() for code in re.findall(r"```python\n(.*?)```", text, re.S)
]
SHELL = [line for text in PAGES.values() for line in re.findall(r"^edukmeans (.*)", text, re.M)]


@pytest.fixture(autouse=True)
def beside_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ek.datasets.PENGUINS_CSV, "mine.csv")
    shutil.copy(text_path("en"), "mine.md")


@pytest.mark.parametrize("code", PYTHON, ids=range(len(PYTHON)))
def test_python_examples_run(code):
    exec(code, {})


@pytest.mark.parametrize("line", SHELL)
def test_commands_run(line):
    assert main(shlex.split(line)) == 0


def test_the_reference_names_every_public_name():
    public = {name: getattr(ek, name) for name in dir(ek) if not name.startswith("_")}
    names = [
        name for name, thing in public.items() if "edukmeans" in getattr(thing, "__module__", "")
    ]
    assert len(names) > 30 and PYTHON and SHELL
    assert [name for name in names if f"ek.{name}" not in PAGES["api.md"]] == []
    assert [name for name in ek.datasets.__all__ if f"`{name}" not in PAGES["api.md"]] == []
