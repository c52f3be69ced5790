"""The tasks themselves: their cases, their known mistakes and their words."""

import re

import nbformat
import numpy as np
import pytest
from learner_answers import RIGHT

import edukmeans as ek
from edukmeans import words
from edukmeans.course import COURSE, PACKAGE
from edukmeans.practice.calling import caller
from edukmeans.practice.compare import Compare
from edukmeans.practice.repair import rewrites
from edukmeans.practice.results import is_right
from edukmeans.practice.tasks import TASKS

COMPARED = {name: task for name, task in TASKS.items() if isinstance(task, Compare)}
ENGLISH = words.catalogue("en")


@pytest.fixture(scope="module")
def model_answers():
    namespace = {"np": np, "ek": ek}
    for path in sorted(COURSE.glob("solutions/*.ipynb")):
        for cell in nbformat.read(path, 4).cells:
            if "BEGIN SOLUTION" in cell.source:
                exec(cell.source, namespace)
    return namespace


@pytest.mark.parametrize("name", COMPARED)
def test_right_answers_pass_the_fresh_cases_that_a_repair_must_pass(name, model_answers):
    task = COMPARED[name]
    assert len(task.ordinary) > len([case for case in task.cases if not case.note])
    for function in [model_answers[name], *RIGHT.get(name, [])]:
        for case in task.ordinary:
            task.judge_case(caller(function, name), case)


@pytest.mark.parametrize("name", COMPARED)
def test_a_task_has_several_cases_of_different_shapes(name):
    cases = [case for case in COMPARED[name].cases if not case.note]
    assert len({tuple(array.shape for array in case.arrays.values()) for case in cases}) >= 3


@pytest.mark.parametrize("name", COMPARED)
def test_every_known_mistake_fails_some_case(name):
    task = COMPARED[name]

    def passes(version, part, case):
        with np.errstate(all="ignore"):
            return is_right(np.array(version(*case.values), float), task.expected(case)[part])

    for part, mistakes in task.parts.items():
        for key, versions in mistakes.items():
            assert any(
                not passes(version, part, case) for version in versions for case in task.cases
            ), key


def test_every_mistake_case_edit_and_task_has_its_words_and_none_is_left_over():
    mistakes = set()
    for task in TASKS.values():
        for known in [*getattr(task, "parts", {}).values(), getattr(task, "mistakes", {})]:
            mistakes |= {f"mistake.{key}" for key in known}
    notes = {f"case.{case.note}" for task in COMPARED.values() for case in task.cases if case.note}
    hints = {f"hint.{name}" for name in TASKS}
    listed = {key for key in ENGLISH if key.startswith(("mistake.", "case.", "hint."))}
    assert listed == mistakes | notes | hints
    tables = [rewrites.OPERATORS, rewrites.BRACKETS, rewrites.REMOVALS, rewrites.COPIES]
    tables += [rewrites.CONVERSIONS, rewrites.COMMON_ADDITIONS, rewrites.ADDITIONS]
    assert {f"edit.{key}" for table in tables for key in table} <= set(ENGLISH)


def test_the_words_are_the_standard_terms():
    files = [*PACKAGE.glob("words/*/practice*.toml"), *COURSE.glob("**/solutions/*.ipynb")]
    everyday = re.compile(r"(?<![\w{])(shares|slopes?|bell|odds)(?![\w}]| =)|份额|成分|极大化")
    assert {path.name: everyday.findall(path.read_text("utf-8")) for path in files} == {
        path.name: [] for path in files
    }
