"""Learners' solutions, written here with loops and scipy, apart from the package's catalogue."""

import math
from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal

import edukmeans as ek


def message(name, function):
    with pytest.raises(AssertionError) as caught:
        ek.check(name, function)
    assert caught.value._render_traceback_() == [str(caught.value)]
    return " ".join(str(caught.value).split())


def centers_by(summary):
    return lambda X, labels, C: [
        summary(X[labels == j]) if j in labels else C[j] * 0 for j in range(len(C))
    ]


def like_centers(X, labels, C):
    new = np.zeros_like(C)
    for j in set(labels):
        new[j] = X[labels == j].mean(0)
    return new


def in_place(X, labels, C):
    C[0] = X[labels == 0].mean(0)
    return C


def view(X, k, rng):
    start = rng.integers(len(X) - k + 1)
    return X[start : start + k]


def plus_plus(X, k, rng, power=2):
    rows = [int(rng.random() * len(X))]
    for _ in range(k - 1):
        odds = np.cumsum(cdist(X, X[rows]).min(1) ** power)
        rows.append(np.searchsorted(odds, rng.random() * odds[-1], side="right"))
    return X[rows]


def plus_plus_by_rejection(X, k, rng):
    centers = [X[rng.integers(len(X))].tolist()]
    while len(centers) < k:
        x = X[rng.integers(len(X))].tolist()
        if 100 * rng.random() < min(math.dist(x, c) for c in centers) ** 2:
            centers.append(x)
    return centers


def density(X, mean, S, invert=np.linalg.inv, det=1, two_pi=1):
    constant = two_pi * len(S) * math.log(2 * math.pi) + det * math.log(np.linalg.det(S))
    return [-(constant + (x - mean) @ invert(S) @ (x - mean)) / 2 for x in X]


def logs(X, mixture, weighted=True):
    return np.array(
        [multivariate_normal(m, S).logpdf(X) + weighted * math.log(w) for w, m, S in zip(*mixture)]
    ).T


def m_step(X, resp, weight=None, mean=None, about=None, over=None, count=None, finish=None):
    fits = []
    for g in resp.T:
        mu = mean(X, g) if mean else sum(a * x for a, x in zip(g, X)) / sum(g)
        origin = about(X) if about else mu
        S = sum((count or a) * np.outer(x - origin, x - origin) for a, x in zip(g, X)) / (
            over or sum
        )(g)
        fits.append((sum(g) / (weight(resp) if weight else len(X)), mu, finish(S) if finish else S))
    return tuple(zip(*fits))


def two_passes(X, centers, max_iter, stale=False):
    for _ in range(max_iter):
        before, centers = centers, like_centers(X, cdist(X, centers).argmin(1), centers)
    D = cdist(X, centers, "sqeuclidean")
    measured = cdist(X, before, "sqeuclidean") if stale else D
    return centers, D.argmin(1), measured[range(len(X)), D.argmin(1)].sum()


RIGHT = {
    "random_centers": [
        lambda X, k, rng: rng.permutation(X)[:k],
        lambda X, k, rng: [X[i] for i in sorted(rng.choice(len(X), k, replace=False))],
    ],
    "plus_plus_centers": [plus_plus, plus_plus_by_rejection],
    "assign": [
        lambda X, C: cdist(X, C).argmin(1).astype(float),
        lambda X, C: [min(range(len(C)), key=lambda j: math.dist(x, C[j])) for x in X],
    ],
    "recompute_centers": [
        centers_by(lambda points: points.mean(0)),
        lambda X, l, C: np.eye(len(C))[l].T @ X / np.maximum(np.eye(len(C))[l].sum(0), 1)[:, None],  # noqa: E741
    ],
    "inertia": [
        lambda X, labels, C: sum(math.dist(x, C[j]) ** 2 for x, j in zip(X, labels)),
        lambda X, labels, C: np.linalg.norm(X - C[labels]) ** 2,
    ],
    "log_gaussian": [density, lambda X, mean, S: multivariate_normal(mean, S).logpdf(X)],
    "log_sum_exp": [partial(logsumexp, axis=1), lambda A: [np.logaddexp.reduce(row) for row in A]],
    "e_step": [
        lambda X, m: softmax(logs(X, m), axis=1),
        lambda X, m: [np.exp(row - logsumexp(row)).tolist() for row in logs(X, m)],
    ],
    "m_step": [
        m_step,
        lambda X, r: ek.Mixture(
            r.mean(0),
            [np.average(X, 0, g) for g in r.T],
            [np.cov(X.T, aweights=g, bias=True) for g in r.T],
        ),
    ],
    "log_likelihood": [
        lambda X, m: logsumexp(logs(X, m), axis=1).sum(),
        lambda X, m: math.fsum(np.logaddexp.reduce(row) for row in logs(X, m)),
    ],
    "kmeans": [two_passes],
}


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
    ("random_centers", lambda X, k, rng: X[:k].copy(), "same rows every time"),
    ("plus_plus_centers", partial(plus_plus, power=1), "its square"),
    ("plus_plus_centers", ek.random_centers, "equally likely"),
    ("assign", lambda X, C: cdist(X, C).argmax(1), "not argmax"),
    ("assign", lambda X, C: cdist(X, C).argmin(0), "wrong axis"),
    ("assign", lambda X, C: cdist(X, C, "cityblock").argmin(1), "Manhattan"),
    (
        "assign",
        lambda X, C: [np.hypot(x[0] - C[:, 0], x[1] - C[:, 1]).argmin() for x in X],
        "first two columns",
    ),
    ("recompute_centers", centers_by(sum), "the sum of its points"),
    ("recompute_centers", centers_by(partial(np.median, axis=0)), "median"),
    ("recompute_centers", centers_by(lambda p: p[0] * 0 + p.mean()), "one number"),
    ("recompute_centers", like_centers, "truncated"),
    ("recompute_centers", centers_by(lambda p: sum(p) // len(p)), "truncated"),
    (
        "recompute_centers",
        lambda X, c, C: [X[c == j].sum(0) / sum(c == j) for j in range(len(C))],
        "became NaN",
    ),
    ("recompute_centers", in_place, "changed its input. Your function changed `centers`"),
    ("inertia", lambda X, c, C: sum(map(math.dist, X, C[c])), "unsquared"),
    (
        "inertia",
        lambda X, c, C: np.mean([math.dist(*two) ** 2 for two in zip(X, C[c])]),
        "is a mean",
    ),
    ("kmeans", partial(two_passes, stale=True), "distances to the previous centers"),
    (
        "log_gaussian",
        lambda X, mean, S: density(X, mean, S @ S.T),
        "variance as the standard deviation",
    ),
    ("log_gaussian", partial(density, invert=lambda S: S), "needs the inverse"),
    ("log_gaussian", partial(density, det=0), "determinant is missing"),
    ("log_gaussian", partial(density, two_pi=0), "2π term"),
    ("log_sum_exp", lambda A: np.log(np.sum(np.e**A, 1)), "underflowed"),
    ("e_step", lambda X, m: softmax(logs(X, m, False), axis=1), "weights are left out"),
    ("e_step", joint, "not normalised"),
    ("e_step", lambda X, m: softmax(logs(X, m), axis=0), "normalised over the points"),
    ("e_step", lambda X, m: [row == max(row) for row in logs(X, m)], "hard 0s and 1s"),
    ("e_step", lambda X, m: softmax(logs(X, m).T, axis=0), "transposed"),
    ("e_step", lambda X, m: [row / sum(row) for row in joint(X, m)], "divided 0 by 0"),
    (
        "m_step",
        partial(m_step, weight=lambda r: len(r[0])),
        "add up to 1.5: it looks as if you divided N_j by k",
    ),
    ("m_step", partial(m_step, mean=lambda X, g: sum(X) / len(X)), "means are unweighted"),
    ("m_step", partial(m_step, count=1), "covariances are unweighted"),
    ("m_step", partial(m_step, mean=lambda X, g: g @ X / len(X)), "sums were divided by n"),
    ("m_step", partial(m_step, over=len), "covariances were divided by n"),
    ("m_step", partial(m_step, over=lambda g: sum(g) - 1), "N_j − 1"),
    ("m_step", partial(m_step, about=lambda X: sum(X) / len(X)), "wrong mean"),
    ("m_step", partial(m_step, finish=lambda S: np.diag(np.diag(S))), "diagonal only"),
    (
        "log_likelihood",
        lambda X, m: np.log(softmax(logs(X, m), axis=1)).sum(),
        "sum of log responsibilities",
    ),
    ("log_likelihood", lambda X, m: logs(X, m).sum(), "swapped"),
    (
        "log_likelihood",
        lambda X, m: logsumexp(logs(X, m, False), axis=1).sum(),
        "weights are left out",
    ),
    ("log_likelihood", lambda X, m: sum(np.log(sum(row)) for row in joint(X, m)), "underflowed"),
]


@pytest.mark.parametrize("name, function, cause", MISTAKES, ids=[case[2] for case in MISTAKES])
def test_each_mistake_gets_its_own_diagnosis(name, function, cause):
    text = message(name, function)
    others = {other for task, _, other in MISTAKES if task == name and other != cause}
    assert cause in text and not any(other in text for other in others)


@pytest.mark.parametrize(
    "name, function",
    [
        ("assign", lambda X, C: [0] * len(X)),
        ("assign", lambda X, C: cdist(X, C, "chebyshev").argmin(1)),
        ("recompute_centers", centers_by(lambda p: (p.min(0) + p.max(0)) / 2)),
        ("inertia", lambda *given: ek.inertia(*given) + 1),
        ("e_step", lambda X, m: softmax(2 * logs(X, m), axis=1)),
        ("m_step", partial(m_step, finish=lambda S: 1.01 * S)),
    ],
)
def test_an_unknown_mistake_fails_with_no_diagnosis(name, function):
    text = message(name, function)
    assert (
        text.startswith(f"{name}: wrong values. On this input")
        and "expected" in text
        and "got" in text
    )


def test_the_kinds_of_failure_are_told_apart():
    def stub(X, centers):
        raise NotImplementedError

    def crashes(X, centers):
        return X[99]

    assert "not attempted" in message("assign", stub)
    assert "crashed. IndexError" in message("assign", crashes)
    assert "return X[99]" in message("assign", crashes)
    assert "returned nothing" in message("assign", lambda X, centers: None)
    assert "wrong shape" in message("assign", lambda X, centers: cdist(X, centers))


def test_a_pencil_task_does_not_give_its_answer_away():
    text = message("hand_objective", lambda: 40)
    assert "previous centers" in text and "16" not in text


def test_hints_come_one_at_a_time_and_the_solution_on_request():
    hints = {str(ek.hint("m_step"))[:13] for _ in range(3)}
    assert hints == {f"**Hint {n} of 3" for n in (1, 2, 3)}
    assert "def m_step" in str(ek.solution("m_step")) and "###" not in str(ek.solution("m_step"))
