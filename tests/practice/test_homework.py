"""Answers in the style of real homework are judged rightly, and their mistakes are named."""

import re

import more_homework  # noqa: F401 (it adds to the two lists)
import pytest
from homework import RIGHT, WRONG

import edukmeans as ek
from edukmeans.practice.judging import verdict


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_answer_passes(style):
    function = RIGHT[style]
    assert verdict(function.__name__, function).outcome == "correct"


@pytest.mark.parametrize("mistake", WRONG)
def test_a_mistake_is_named_in_a_message_that_fits_a_phone(mistake):
    function, told = WRONG[mistake]
    found = verdict(function.__name__, function)
    assert not found.passed and told in " ".join(found.causes)
    lines = str(found).splitlines()
    assert sum(1 + len(line) // 45 for line in lines) <= 30
    assert all(len(line) <= 42 for line in lines if re.match(r"  +(\w+ = \[|\[)", line))
    if "loop" in " ".join(found.causes):
        assert found.line  # only a repair can know that there is a loop


def test_a_repair_is_described_in_chinese():
    ek.set_language("zh")
    function, _ = next(each for mistake, each in WRONG.items() if "accumulator" in mistake)
    assert "的循环里面，而应该在其前面" in verdict("inertia", function).causes[0]
