"""A known mistake is named only if the results tell it from its neighbours."""

import itertools

import numpy as np
import pytest

from edukmeans.practice.cases import Case
from edukmeans.practice.compare import Compare
from edukmeans.practice.draws import POINTS
from edukmeans.practice.judging import verdict
from edukmeans.practice.tasks import TASKS
from edukmeans.words import say

SQUARES = ((POINTS[:, None] - POINTS) ** 2).sum(axis=2)
MEASURES = {
    "nearest": lambda squares: squares.min(axis=1),
    "farthest": lambda squares: squares.max(axis=1),
    "sum": lambda squares: squares.sum(axis=1),
    "newest": lambda squares: squares[:, -1],
    "first": lambda squares: squares[:, 0],
}
KNOWN = {
    ("nearest", 1): "odds_D",
    ("nearest", 4): "odds_D4",
    ("sum", 2): "all_centers",
    ("newest", 2): "newest_center",
    ("first", 2): "first_center",
}


@pytest.mark.parametrize("measure, power", list(itertools.product(MEASURES, [1, 2, 4])))
def test_a_way_of_drawing_gets_its_own_name_or_none(measure, power):
    def draw(case):
        X, k, rng = case.values
        rows = [rng.integers(len(X))]
        while len(rows) < k:
            totals = np.cumsum(MEASURES[measure](SQUARES[:, rows] ** (power / 2)))
            rows.append(totals.searchsorted(rng.random() * totals[-1]))
        return X[rows]

    told = TASKS["plus_plus_centers"]._known_mistake(draw)
    key = KNOWN.get((measure, power))
    assert told == ([say("check.known", mistake=say(f"mistake.{key}"))] if key else [])


def test_a_sum_over_the_centers_is_not_taken_for_the_newest_center():
    def plus_plus_centers(X, k, rng):
        chosen = [X[rng.integers(len(X))]]
        score = np.zeros(len(X))
        while len(chosen) < k:
            score += ((X - chosen[-1]) ** 2).sum(axis=1)
            chosen.append(X[rng.choice(len(X), p=score / score.sum())])
        return np.array(chosen)

    assert say("mistake.all_centers") in verdict("plus_plus_centers", plus_plus_centers).causes[0]


@pytest.mark.parametrize(
    "mistakes, is_named",
    [
        ({"sum": [np.cbrt]}, True),
        ({"sum": [np.cbrt], "signed": [lambda x: x ** (1 / 3)]}, False),
    ],
)
def test_two_mistakes_that_the_cases_do_not_tell_apart_are_not_named(
    mistakes, is_named, monkeypatch
):
    task = Compare(np.sqrt, {"result": mistakes}, [Case(x=[2, 3]), Case(x=[4, 5, 6])])
    monkeypatch.setitem(TASKS, "root", task)
    assert ("known mistake" in " ".join(verdict("root", np.cbrt).causes)) == is_named
