import math
import sys
from functools import partial

import numpy as np
import pytest
from learner_answers import (
    RIGHT,
    centers_by,
    density,
    in_place,
    like_centers,
    logs,
    m_step,
    plus_plus,
    two_passes,
    view,
)
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax

import edukmeans as ek
from edukmeans.practice import calling
from edukmeans.practice.judging import verdict
from edukmeans.practice.repair import search


def message(name, function):
    with pytest.raises(AssertionError) as caught:
        ek.check(name, function)
    assert caught.value._render_traceback_() == [str(caught.value)]
    text = " ".join(str(caught.value).split())
    assert all(" ".join(cause.split()) in text for cause in caught.value.causes)
    return text


@pytest.mark.parametrize("name", RIGHT)
def test_right_solutions_are_accepted(name, capsys):
    for function in RIGHT[name]:
        ek.check(name, function)
        assert capsys.readouterr().out == f"{name}: correct.\n"


def joint(X, m):
    return np.exp(logs(X, m))


MISTAKES = [
    ("random_centers", lambda X, k, rng: X[rng.integers(len(X), size=k)], "same row twice"),
    ("random_centers", view, "a view of X"),
    ("random_centers", lambda X, k, rng: X[:k].copy(), "never uses its argument `rng`"),
    ("plus_plus_centers", partial(plus_plus, power=1), "proportional to the distance"),
    ("plus_plus_centers", lambda X, k, rng: rng.permutation(X)[:k], "equally likely"),
    ("assign", lambda X, C: (X - C).argmin(1), "could not be broadcast"),
    ("assign", lambda X, C: cdist(X, C).argmax(1), "farthest center"),
    ("assign", lambda X, C: cdist(X, C).argmin(0), "in place of `cdist(X, C).argmin(0)`"),
    ("assign", lambda X, C: cdist(X, C, "cityblock").argmin(1), "Manhattan"),
    (
        "assign",
        lambda X, C: [np.hypot(x[0] - C[:, 0], x[1] - C[:, 1]).argmin() for x in X],
        "first two features",
    ),
    ("recompute_centers", centers_by(sum), "the sum of the points"),
    ("recompute_centers", centers_by(partial(np.median, axis=0)), "median"),
    ("recompute_centers", like_centers, "cut to whole"),
    ("recompute_centers", centers_by(lambda p: sum(p) // len(p)), "cut to whole"),
    (
        "recompute_centers",
        lambda X, c, C: [X[c == j].sum(0) / sum(c == j) for j in range(len(C))],
        "is NaN",
    ),
    ("recompute_centers", in_place, "Your function changed `centers`"),
    ("inertia", lambda X, c, C: sum(map(math.dist, X, C[c])), "sum of the distances"),
    (
        "inertia",
        lambda X, c, C: np.mean([math.dist(*two) ** 2 for two in zip(X, C[c])]),
        "Use `np.sum(…)`",
    ),
    ("kmeans", partial(two_passes, stale=True), "J uses the previous centers"),
    (
        "log_gaussian",
        lambda X, mean, S: density(X, mean, S @ S.T),
        "as a standard deviation",
    ),
    ("log_gaussian", partial(density, det=0), "log det Σ is missing"),
    ("log_gaussian", partial(density, two_pi=0), "2π is missing"),
    ("log_sum_exp", lambda A: np.log(np.sum(np.e**A, 1)), "underflows"),
    ("e_step", lambda X, m: softmax(logs(X, m, False), axis=1), "weights are left out"),
    ("e_step", joint, "numerators only"),
    ("e_step", lambda X, m: softmax(logs(X, m), axis=0), "must add up to 1"),
    ("e_step", lambda X, m: [row == max(row) for row in logs(X, m)], "hard 0s and 1s"),
    ("e_step", lambda X, m: softmax(logs(X, m).T, axis=0), "transposed"),
    ("e_step", lambda X, m: [row / sum(row) for row in joint(X, m)], "0 / 0"),
    (
        "m_step",
        partial(m_step, weight=lambda r: len(r[0])),
        "divided by k",
    ),
    ("m_step", partial(m_step, mean=lambda X, g: sum(X) / len(X)), "mean is not weighted"),
    ("m_step", partial(m_step, count=1), "deviations are not weighted"),
    ("m_step", partial(m_step, mean=lambda X, g: g @ X / len(X)), "sum is divided by n"),
    ("m_step", partial(m_step, over=len), "deviations is divided by n"),
    ("m_step", partial(m_step, over=lambda g: sum(g) - 1), "N_j − 1"),
    ("m_step", partial(m_step, about=lambda X: sum(X) / len(X)), "another mean"),
    ("m_step", partial(m_step, finish=lambda S: np.diag(np.diag(S))), "Only the variances"),
    (
        "log_likelihood",
        lambda X, m: np.log(softmax(logs(X, m), axis=1)).sum(),
        "sum of the log responsibilities",
    ),
    ("log_likelihood", lambda X, m: logs(X, m).sum(), "wrong order"),
    (
        "log_likelihood",
        lambda X, m: logsumexp(logs(X, m, False), axis=1).sum(),
        "weights are left out",
    ),
    ("log_likelihood", lambda X, m: sum(np.log(sum(row)) for row in joint(X, m)), "underflows"),
]


@pytest.mark.parametrize("name, function, cause", MISTAKES, ids=[case[2] for case in MISTAKES])
def test_each_mistake_gets_its_own_diagnosis(name, function, cause):
    text = message(name, function)
    others = {other for task, _, other in MISTAKES if task == name and other != cause}
    assert cause in text and not any(other in text for other in others)


def for_rounds(rounds):
    return lambda X, C, max_iter: two_passes(X, C, min(rounds, max_iter))


def unedited(function):
    """A partial has no source to edit, so only the known mistakes and the facts can speak."""
    return partial(function)


def squares(X, labels, centers):
    return (X - centers[labels]) ** 2


FACTS = [
    ("log_likelihood", lambda X, m: 0, "is 0 everywhere"),
    ("inertia", lambda *given: squares(*given).sum() + 1, "the right one plus 1."),
    ("inertia", lambda *given: squares(*given).sum() ** 0.5, "square root"),
    ("inertia", lambda *given: squares(*given).sum(axis=1), "Return their sum"),
    ("recompute_centers", lambda X, labels, C: C, "equals the argument `centers`"),
    ("assign", lambda X, C: cdist(X, C, "chebyshev").argmin(1), "no single cause"),
    ("e_step", lambda X, m: softmax(logs(X, m), axis=1) + [[0.1], *[[0]] * (len(X) - 1)], "to 1.2"),
    ("fit_gaussian", lambda X: (X.mean(0), np.triu(np.cov(X.T, bias=True))), "must be symmetric"),
    ("m_step", partial(m_step, finish=lambda S: 1.01 * S), "is 1.01 times"),
    ("m_step", lambda X, r: m_step(X, r)[::-1], "order is covariances, means, weights"),
    ("kmeans", for_rounds(4), "that of 4 iterations, but this input takes 11"),
    ("empty_start", lambda: [[1, 1]] * 3, "all the same"),
    ("empty_start", lambda: [[0, 2], [0, 0], [5, 1]], "sizes are 1, 2, 2"),
    ("bad_start", lambda: [[0, 0], [4, 1]], "labels are 0, 0, 1, 1"),
    ("bad_start", lambda: [[2, 0], [50, 50]], "becomes empty"),
    ("collapse_start", lambda: ek.Mixture([0.5, 0.5], [-2, 3], [1, 1]), "Neither Gaussian"),
    ("repair_em", lambda X, m, iterations: (*m, 0, 0), "Return mixture, L, predict, where"),
]


@pytest.mark.parametrize("name, function, fact", FACTS, ids=[case[2] for case in FACTS])
def test_a_mistake_that_is_in_no_list_gets_a_fact(name, function, fact):
    assert fact in message(name, unedited(function))


def test_a_wrong_shape_is_not_taken_for_a_wrong_order():
    def per_feature(X, resp):
        return m_step(X, resp, finish=np.diag)

    causes = " ".join(verdict("m_step", unedited(per_feature)).causes)
    assert "Only the variances" in causes and "order" not in causes


def test_the_smallest_failing_input_and_the_first_difference_are_shown():
    found = verdict("assign", lambda X, C: cdist(X, C, "cityblock").argmin(1))
    assert "\n".join(found.facts).splitlines() == [
        "On this input:",
        "  X = [[0, 0], [4, 1], [1, 5], [6, 0]]",
        "  centers = [[3, 3], [5, 0], [0, 6]]",
        "The first difference is in labels:",
        "  right = [0, 1, 2, 1]",
        "  yours = [1, 1, 2, 1]",
    ]


def test_a_wrong_shape_is_shown_beside_the_right_one():
    (shapes,) = verdict("inertia", unedited(lambda *given: squares(*given) + 1)).causes
    assert shapes == "J must be one number.\nYours is an array of shape (4, 2)."


def test_unequal_draws_are_shown_beside_their_chance():
    def never_row_0(X, k, rng):
        return rng.permutation(X[1:])[:k]

    found = verdict("random_centers", unedited(never_row_0))
    assert found.causes == ["With k = 2, row 0 is never picked."]
    assert "in about 10% of" in found.facts[-1]  # five rows make ten pairs


def test_a_constant_on_the_diagonal_is_refused_as_the_task_says():
    ridged = partial(m_step, finish=lambda S: S + 1e-6 * np.eye(len(S)))
    assert "with nothing added" in message("m_step", ridged)


BORROWED = "random_centers plus_plus_centers assign recompute_centers inertia standardize"
BORROWED += " log_gaussian log_sum_exp e_step m_step log_likelihood lower_bound"


@pytest.mark.parametrize("name", BORROWED.split())
def test_the_package_may_not_do_the_task(name):
    for function in (getattr(ek, name), lambda *given: getattr(ek, name)(*given)):
        assert f"package's own `{name}`" in message(name, function)


def test_an_endless_loop_is_stopped_at_its_line(monkeypatch):
    def spins(X, centers):
        for x in X:
            while len(x) < 99:
                try:
                    cdist([x], centers)
                except Exception:
                    continue

    monkeypatch.setattr(search, "MOST_EDITS", 20)
    exec("def idles(X, centers):\n    while True: pass", scope := {})
    monkeypatch.setattr(calling, "SECONDS", 0.2)
    assert "running line 2" in message("assign", scope["idles"])
    tracer = sys.gettrace()
    assert "`while len(x) < 99:`" in message("assign", spins) and sys.gettrace() is tracer


def test_the_kinds_of_failure_are_told_apart():
    def stub(X, centers):
        raise NotImplementedError

    def crashes(X, centers):
        return X[99]

    assert "not attempted" in message("assign", stub)
    assert "crashed. • IndexError" in message("assign", crashes)
    assert verdict("assign", None).outcome == "absent"
    assert "return X[99]" in message("assign", crashes)
    assert "returned nothing" in message("assign", lambda X, centers: None)
    assert "wrong shape" in message("assign", lambda X, centers: cdist(X, centers))


def test_hints_come_one_at_a_time_and_the_solution_on_request():
    hints = {str(ek.hint("m_step"))[:13] for _ in range(3)}
    assert hints == {f"**Hint {n} of 3" for n in (1, 2, 3)}
    assert "def m_step" in str(ek.solution("m_step")) and "###" not in str(ek.solution("m_step"))
