"""Tasks with no single right answer: drawing a random start, or constructing a bad one."""

import contextlib
import io
import itertools
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .. import datasets
from ..fitting.arrays import Floats, Points, Step
from ..fitting.runs import run_gmm, run_kmeans
from ..words import sentences
from .judge import Case, Task, Wrong, as_numbers, attempt, written

POINTS = np.array([[0.0, 0, 1], [1, 0, 0], [0, 3, 0], [4, 4, 4], [9, 1, 2]])
DRAWS = 1000
Rule = Callable[[Floats], Floats]  # squared distances to the centers so far → odds of each row


def _uniform(D: Floats) -> Floats:
    return np.where(D.min(axis=1) > 0, 1.0, 0.0)


def _plus_plus(D: Floats) -> Floats:
    return D.min(axis=1)


WRONG_RULES: dict[str, Rule] = {
    "Your odds follow the distance D. They must follow its square, D².": lambda D: (
        D.min(axis=1) ** 0.5
    ),
    "Every row is equally likely. Pass the probabilities to rng.choice as p=.": _uniform,
    "You always take the farthest point. Draw at random, with odds D².": lambda D: (
        D.min(axis=1) == D.min(axis=1).max()
    ),
    "D must be the distance to the nearest center so far, not to the newest one.": lambda D: (
        D[:, -1] * _uniform(D)
    ),
}


def _odds(rule: Rule, k: int) -> dict[tuple[int, ...], float]:
    """The exact chance of each set of k rows of POINTS."""
    D = ((POINTS[:, None] - POINTS) ** 2).sum(axis=2)
    odds = dict.fromkeys(itertools.combinations(range(len(POINTS)), k), 0.0)
    for order in itertools.permutations(range(len(POINTS)), k):
        tables = [rule(D[:, order[:turn]]) for turn in range(1, k)]
        chance = np.prod([table[row] / table.sum() for table, row in zip(tables, order[1:])])
        odds[tuple(sorted(order))] += chance / len(POINTS)
    return odds


def _draw(function: Step, k: int, seed: int, advice: str = "") -> tuple[int, ...]:
    case = Case(X=POINTS, k=k, rng=np.random.default_rng(seed))
    centers = as_numbers(attempt(function, case), "centers")
    if centers.shape != (k, 3):
        problem = (
            f"Expected centers in shape {(k, 3)}, k whole rows of X, but got shape {centers.shape}."
        )
        raise Wrong("wrong shape", str(case), problem)
    matches = (centers[:, None] == POINTS).all(axis=2)
    rows = matches.argmax(axis=1).tolist()
    if not matches.any(axis=1).all():
        problem = "Each center must be one of the rows of X."
    elif len(set(rows)) < k:
        problem = sentences(
            ["You picked the same row twice, so one cluster would start out empty.", advice]
        )
    else:
        return tuple(sorted(rows))
    raise Wrong(
        "wrong values",
        problem,
        str(case),
        f"expected {k} different rows of X",
        f"     got {written(centers)}",
    )


def _verify_start(rule: Rule, function: Step) -> None:
    advice = "A row that is already a center must have odds of 0." if rule is _plus_plus else ""
    _draw(function, 4, 0, advice)
    with contextlib.redirect_stdout(io.StringIO()):  # a print in it would run 2,000 times
        draws = {k: [_draw(function, k, seed, advice) for seed in range(DRAWS)] for k in (2, 3)}
        if draws[2][:30] != [_draw(function, 2, seed) for seed in range(30)]:
            raise Wrong(
                "wrong values",
                "The same rng gave different centers. Draw from `rng`, not from np.random.",
            )
    if len(set(draws[2])) == 1:
        raise Wrong(
            "wrong values",
            "You pick the same rows every time. Draw them with the `rng` that is passed in.",
        )

    def surprise(rule: Rule) -> Wrong | None:
        """The first set of rows whose count is more than five standard deviations off."""
        for k, drawn in draws.items():
            counts = Counter(drawn)
            for rows, chance in _odds(rule, k).items():
                if (
                    abs(counts[rows] - DRAWS * chance)
                    > 5 * (DRAWS * chance * (1 - chance)) ** 0.5 + 2
                ):
                    return Wrong(
                        str(Case(X=POINTS, k=k)),
                        f"expected rows {list(rows)} in about {chance:.0%} of {DRAWS} draws",
                        f"     got them in {counts[rows] / DRAWS:.0%}",
                    )
        return None

    if evidence := surprise(rule):
        known = WRONG_RULES.items() if rule is _plus_plus else ()
        cause = next((message for message, wrong in known if not surprise(wrong)), "")
        if not cause and all(0 in rows for rows in draws[2]):
            cause = "Row 0 is always among your centers. Draw the first center at random too."
        raise Wrong("wrong values", cause, *evidence.args)


def _run_from(function: Step, loop: Step, X: Points, k: int) -> Any:
    start = attempt(function, Case())
    if loop is run_kmeans or isinstance(start, str):
        start = as_numbers(start, "The start")
    try:
        return loop(X, k, start)
    except ValueError as error:
        raise Wrong("wrong shape", str(error)) from None


def _verify_bad_start(function: Step) -> None:
    run = _run_from(function, run_kmeans, np.array([[0.0, 0], [0, 1], [4, 0], [4, 1]]), 2)
    if any(frame.events for frame in run):
        raise Wrong("wrong values", "One cluster goes empty. Find a start where both keep points.")
    if run[-1].objective < 1.001:
        raise Wrong("wrong values", "From your start k-means still finds the best answer, J = 1.")


def _verify_empty_start(function: Step) -> None:
    run = _run_from(function, run_kmeans, datasets.five_points(), 3)
    if not any(frame.events for frame in run):
        sizes = np.bincount(run[1].labels).tolist()
        raise Wrong("wrong values", f"No cluster goes empty. Their first sizes are {sizes}.")


def _verify_collapse(function: Step) -> None:
    run = _run_from(function, run_gmm, datasets.seven_points(), 2)
    if not run.collapsed:
        variances = written(run[-1].mixture.covariances.ravel())
        raise Wrong("wrong values", f"Nothing collapses. The variances end at {variances}.")


TASKS = {
    "random_centers": Task(
        partial(_verify_start, _uniform),
        (
            "Choose row numbers first, then use them to index X.",
            "`rng.choice(n, k, replace=False)` gives k different numbers below n.",
        ),
    ),
    "plus_plus_centers": Task(
        partial(_verify_start, _plus_plus),
        (
            "Keep a list of centers. The first is a random row, and a loop adds the others.",
            "`ek.squared_distances(X, centers).min(axis=1)` is D² for every point.",
            "`rng.choice(len(X), p=D2 / D2.sum())` draws a row number with those odds.",
        ),
    ),
    "bad_start": Task(
        _verify_bad_start,
        (
            "The best answer is left against right. Is there another split that no step would "
            "change?",
            "Try one center on the bottom edge and one on the top edge.",
        ),
    ),
    "empty_start": Task(
        _verify_empty_start,
        (
            "A cluster is empty when its center is nobody's nearest.",
            "A center does not have to be near the data.",
        ),
    ),
    "collapse_start": Task(
        _verify_collapse,
        (
            "A Gaussian collapses when it is responsible for just one point.",
            "Put a narrow Gaussian on one point, and make the other wide enough for the rest.",
        ),
    ),
}
