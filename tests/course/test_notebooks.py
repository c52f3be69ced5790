"""What nbval does not see. nbval itself runs the lessons and the solutions."""

import re
import subprocess
import sys

import nbformat
import pytest
from outputs import WIDGET
from refresh import exercise_from

from edukmeans.course import COURSE, copy_course
from edukmeans.practice.tasks import TASKS
from edukmeans.widgets import html

LESSONS = sorted(COURSE.glob("*.ipynb"))
SOLUTIONS = sorted(COURSE.glob("solutions/*.ipynb"))


def tasks(path):
    marks = [cell.metadata.get("nbgrader", {}) for cell in nbformat.read(path, 4).cells]
    return [mark["grade_id"] for mark in marks if mark.get("solution")]


@pytest.mark.parametrize(
    "path", [*LESSONS, *sorted(COURSE.glob("zh/*.ipynb"))], ids=lambda p: p.stem
)
def test_a_lesson_is_saved_run_small_and_readable_without_a_kernel(path):
    notebook = nbformat.read(path, 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert path.stat().st_size < 1_100_000  # lesson 4, with its photographs, is the largest
    assert "widgets" not in notebook.metadata
    for cell in cells:
        kinds = {
            kind for output in cell.outputs for kind in output.get("data", [output.get("name")])
        }
        assert WIDGET not in kinds and "stderr" not in kinds
        if re.search(r"ek\.(stepper|playground|figures|plot)", cell.source):
            assert "image/png" in kinds
        if re.search(r"ek\.(stepper|playground|figures\.[A-Z])", cell.source):
            assert html.TAG in cell.outputs[-1].data["text/html"], (
                "Run: python run.py refresh --force"
            )
        if "print(" in cell.source:  # nbval compares nothing in a cell that has no output
            assert "stdout" in kinds
    assert not re.search(
        r"/(home|tmp|root|work|Users)/", re.sub(r"[A-Za-z0-9+/]{200,}", "", path.read_text("utf-8"))
    )


def test_no_lesson_imports_more_of_the_package_than_its_public_names_and_its_core():
    code = [cell.source for path in LESSONS for cell in nbformat.read(path, 4).cells]
    assert set(re.findall(r"^(?:from|import) edukmeans\.(\w+)", "\n".join(code), re.M)) <= {"core"}


def test_no_link_is_broken():
    root = COURSE.parent
    pages = {
        path: path.read_text("utf-8") for path in [*root.glob("*.md"), *root.glob("docs/*.md")]
    }
    for path in set(COURSE.rglob("*.ipynb")) - set(COURSE.rglob("*-checkpoint.ipynb")):
        cells = nbformat.read(path, 4).cells
        pages[path] = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    links = [
        (path, link)
        for path, text in pages.items()
        for link in re.findall(r"\]\(([^)\s:#]+)[)#]", re.sub(r"`[^`\n]+`", "", text))
    ]
    assert len(links) > 50
    assert [(path.name, link) for path, link in links if not (path.parent / link).exists()] == []
    assert all(path.name in pages[root / "README.md"] for path in LESSONS)


def test_the_exercises_are_the_solutions_without_their_answers():
    assert [path.name for path in sorted(COURSE.glob("exercises/*.ipynb"))] == [
        path.name for path in SOLUTIONS
    ]
    for path in SOLUTIONS:
        exercise = nbformat.read(COURSE / "exercises" / path.name, 4)
        assert exercise == exercise_from(nbformat.read(path, 4)), "Run: python run.py refresh"
        assert 3 <= len(tasks(path)) <= 5
    assert sorted(name for path in SOLUTIONS for name in tasks(path)) == sorted(TASKS)


def test_every_untouched_task_fails_as_not_attempted(tmp_path):
    copy_course(tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--tb=no", "exercises"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert sorted(re.findall(r"(\w+) +not attempted$", printed, re.M)) == sorted(TASKS)
    assert f" {len(TASKS)} failed" in printed  # so no other cell fails


@pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)
def test_the_last_cell_lists_every_task(path):
    last = nbformat.read(path, 4).cells[-1].source
    assert last.startswith("ek.check_all(") and re.findall(r'"(\w+)"', last) == tasks(path)
