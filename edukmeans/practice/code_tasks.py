"""Tasks that ask for a function: the cases that it must pass, and the hints.

The smallest case comes first, so that a failure can be followed by hand. In most cases n, k and
d all differ, so that mixing them up cannot go unnoticed.
"""

from typing import Any

import numpy as np

from ..core import em, gmm, kmeans
from ..core.gmm import Mixture
from ..fitting.arrays import Labels, Points
from ..fitting.scores import standardize
from . import gmm_mistakes, kmeans_mistakes
from .gmm_mistakes import plain_em
from .judge import Case, Compare, Task, Wrong, attempt, gives
from .kmeans_mistakes import center_history, own_distances

PLANE = [[0, 0], [1, 3], [5, 1], [4, 5], [7, 4]]
SPACE = [[0, 1, 0], [1, 0, 9], [2, 2, 1], [3, 1, 8], [6, 0, 2]]
WIDE = [
    [1, 7, 2, 0],
    [8, 1, 0, 3],
    [2, 2, 9, 4],
    [5, 6, 1, 8],
    [0, 3, 4, 4],
    [7, 7, 6, 1],
    [3, 0, 2, 9],
]
WIDE_CENTERS = [[4, 4, 4, 9.5], [1, 5, 5, 1], [6, 2, 3, 2]]
WIDE_LABELS = [1, 2, 0, 0, 1, 1, 0]
ONE_COLUMN = "which has one column"


def _mixture(*parts: Any) -> Mixture:
    return Mixture(*(np.array(part, dtype=float) for part in parts))


ON_A_LINE = _mixture([0.25, 0.75], [[0], [3]], [[[2]], [[4]]])
IN_A_PLANE = _mixture(
    [0.2, 0.3, 0.5],
    [[0, 1], [5, 2], [4, 4]],
    [[[4, 1], [1, 3]], [[3, -1], [-1, 5]], [[6, 2], [2, 4]]],
)
IN_SPACE = _mixture(
    [0.6, 0.4], [[2, 1, 3], [2, 0, 6]], [[[5, 1, 0], [1, 2, 1], [0, 1, 9]], np.diag([3, 2, 8])]
)
MIXTURE_CASES = [
    Case(X=[[0], [1], [4]], mixture=ON_A_LINE),
    Case(X=PLANE, mixture=IN_A_PLANE),
    Case(X=SPACE, mixture=IN_SPACE),
    Case("which has a point far from every Gaussian", X=[[0], [1], [200]], mixture=ON_A_LINE),
]
SHARES = [[0.7, 0.2, 0.1], [0.5, 0.1, 0.4], [0.1, 0.8, 0.1], [0.2, 0.2, 0.6], [0.1, 0.3, 0.6]]
EM_CASES = [
    Case(X=[[0], [1], [3], [4], [6]], mixture=ON_A_LINE, rounds=3),
    Case(X=[*PLANE, [2, 1], [6, 0]], mixture=IN_A_PLANE, rounds=2),
]


def _any_center_if_empty(X: Points, labels: Labels, centers: Points) -> Points:
    used = np.isin(np.arange(len(centers)), labels)
    return np.where(used[:, None], kmeans.recompute_centers(X, labels, centers), np.nan)


def _kmeans(X: Points, centers: Points, max_iter: int) -> tuple[Points, Labels, float]:
    centers = center_history(X, centers, max_iter)[-1]
    labels = kmeans.assign(X, centers)
    return centers, labels, kmeans.inertia(X, labels, centers)


def _repaired_kmeans(X: Points, centers: Points) -> tuple[Any, ...]:
    centers, labels, _ = _kmeans(X, centers, 100)
    return centers, labels, own_distances(X, labels, centers)


def _em(X: Points, mixture: Mixture, rounds: int) -> tuple[Mixture, float]:
    mixture = plain_em(X, mixture, rounds)
    return mixture, em.log_likelihood(X, mixture)


def _repaired_em(X: Points, mixture: Mixture, rounds: int) -> tuple[Any, ...]:
    mixture, L = _em(X, mixture, rounds)
    return mixture, L, lambda points: em.e_step(points, mixture).argmax(axis=1)


def _spread_out(result: Any, names: str = "mixture, L") -> list[Any]:
    """(mixture, L, ...) as (weights, means, covariances, L, ...)."""
    fits = isinstance(result, tuple | list) and len(result) == len(names.split())
    if not (fits and isinstance(result[0], tuple | list) and len(result[0]) == 3):
        raise Wrong(
            "wrong shape", f"Return {names}, where mixture is (weights, means, covariances)."
        )
    return [*result[0], *result[1:]]


def _with_prediction(result: Any) -> list[Any]:
    *fit, predict = _spread_out(result, "mixture, L, predict")
    d = np.shape(fit[1])[-1] if np.ndim(fit[1]) else 1
    return [*fit, attempt(predict, Case(points=[[1.2] * d, [1.6] * d, [7] * d]))]


def _repaint(image: np.ndarray, palette: Points) -> np.ndarray:
    return palette[
        kmeans.assign(image.reshape(-1, 3).astype(float), palette.astype(float))
    ].reshape(image.shape)


TASKS = {
    "assign": Task(
        Compare(
            kmeans.assign,
            {"labels": kmeans_mistakes.ASSIGN},
            [
                Case(X=[[0, 0], [4, 1], [1, 5], [6, 0]], centers=[[3, 3], [5, 0], [0, 6]]),
                Case(X=[[0, 0], [4, 5], [7, 0]], centers=[[4, 4], [5.5, 0]]),
                Case(X=SPACE, centers=[[0, 0, 1], [4, 1, 7]]),
                Case(X=WIDE, centers=WIDE_CENTERS),
                Case(
                    "where a point is equally far from two centers",
                    X=[[1, 0], [3, 0], [8, 0]],
                    centers=[[0, 0], [2, 0]],
                ),
                Case(ONE_COLUMN, X=[[-300], [4], [900]], centers=[[5], [-1]]),
            ],
        ),
        (
            "Build an (n, k) table of squared distances. Each row's smallest entry names its "
            "cluster.",
            "`((X - center) ** 2).sum(axis=1)` is one column of that table.",
            "`table.argmin(axis=1)` gives the position of each row's smallest entry.",
        ),
    ),
    "recompute_centers": Task(
        Compare(
            _any_center_if_empty,
            {"centers": kmeans_mistakes.RECOMPUTE},
            [
                Case(X=PLANE, labels=[0, 0, 0, 1, 2], centers=[[0, 0], [4, 4], [9, 9]]),
                Case(X=SPACE, labels=[1, 0, 1, 0, 1], centers=[[1, 1, 1], [2, 2, 2]]),
                Case(X=WIDE, labels=WIDE_LABELS, centers=WIDE_CENTERS),
                Case(
                    "where the arrays hold integers",
                    X=np.array([[0, 1], [1, 2], [5, 5]]),
                    labels=[0, 0, 1],
                    centers=np.array([[0, 1], [5, 5]]),
                ),
                Case(
                    "where cluster 1 has no points",
                    X=PLANE[:4],
                    labels=[0, 0, 2, 2],
                    centers=[[0, 0], [9, 9], [4, 4]],
                ),
                Case(
                    "where the last cluster has no points",
                    X=PLANE[:3],
                    labels=[0, 0, 0],
                    centers=[[0, 0], [9, 9]],
                ),
                Case(ONE_COLUMN, X=[[1], [2], [9]], labels=[0, 0, 1], centers=[[0], [5]]),
            ],
        ),
        (
            "Start from a float copy of `centers`, and loop over the clusters.",
            "`X[labels == j]` holds cluster j's points. If there are any, take `.mean(axis=0)`.",
        ),
    ),
    "inertia": Task(
        Compare(
            kmeans.inertia,
            {"J": kmeans_mistakes.INERTIA},
            [
                Case(X=[[0, 0], [3, 4], [6, 2]], labels=[0, 0, 1], centers=[[0, 0], [6, 0]]),
                Case(X=SPACE, labels=[1, 0, 1, 0, 1], centers=[[1, 1, 1], [2, 2, 2]]),
                Case(X=WIDE, labels=WIDE_LABELS, centers=WIDE_CENTERS),
            ],
        ),
        (
            "`centers[labels]` has one row for each point: that point's own center.",
            "Subtract it from X, square everything, and add it all up.",
        ),
    ),
    "kmeans": Task(
        Compare(
            _kmeans,
            kmeans_mistakes.WHOLE,
            [
                Case(X=[[0], [2], [3], [9], [12]], centers=[[0], [3]], max_iter=1),
                Case(X=[[0], [2], [4], [5], [12]], centers=[[0], [1]], max_iter=50),
                Case(X=SPACE, centers=[SPACE[0], SPACE[2]], max_iter=50),
            ],
        ),
        (
            "Assign once before the loop. Inside it, recompute the centers and then assign again.",
            "Leave the loop when the labels are the same as last time. Work out J after it.",
        ),
    ),
    "repair_kmeans": Task(
        Compare(
            _repaired_kmeans,
            kmeans_mistakes.REPAIR,
            [
                Case(X=[[0, 0], [2, 0], [7, 0], [9, 0]], centers=[[0, 0], [3, 0]]),
                Case("which has three columns", X=SPACE, centers=[[0, 1, 0], [3, 1, 8]]),
                Case("where cluster 1 gets no points", X=PLANE[:3], centers=[[0, 0], [50, 50]]),
            ],
        ),
        (
            "When is a point's distance written down? When does it change?",
            "Look for the numbers 0 and 1 used as column indices.",
            "What is `len(members)` for a center that is nobody's nearest?",
        ),
    ),
    "standardize": Task(
        Compare(
            standardize,
            {
                "Z": [
                    *gives(
                        "You divided by the variance. Divide by the standard deviation.",
                        lambda X: (X - X.mean(0)) / X.var(0),
                    ),
                    *gives(
                        "One mean and one sd served for all columns. Use axis=0.",
                        lambda X: (X - X.mean()) / X.std(),
                    ),
                    *gives(
                        "The constant column gave 0 / 0. Divide it by 1 instead.",
                        lambda X: (X - X.mean(0)) / X.std(0),
                    ),
                    *gives(
                        "Your sd divides by n − 1. Use numpy's default, which divides by n.",
                        lambda X: (X - X.mean(0)) / X.std(0, ddof=1),
                    ),
                ]
            },
            [
                Case(X=[[1, 100], [3, 500], [8, 300]]),
                Case(X=SPACE),
                Case("which has a constant column", X=[[1, 7], [3, 7], [8, 7]]),
            ],
        ),
        (
            "`X.mean(axis=0)` and `X.std(axis=0)` give one number for each column.",
            "`np.where(sd > 0, sd, 1)` is safe to divide by.",
        ),
    ),
    "repaint": Task(
        Compare(
            _repaint,
            {
                "image": gives(
                    "These are the right pixels, in one long list. Reshape them to image.shape.",
                    lambda *given: _repaint(*given).reshape(-1, 3),
                )
            },
            [
                Case(
                    image=np.array(
                        [[[0, 9, 0], [250, 240, 255]], [[90, 90, 90], [200, 0, 0]]], np.uint8
                    ),
                    palette=[[255, 255, 255], [10, 10, 10], [180, 20, 20]],
                )
            ],
        ),
        (
            "`image.reshape(-1, 3)` turns the pixels into points.",
            "`ek.assign` labels them, and `palette[labels]` gives their new colours.",
        ),
    ),
    "fit_gaussian": Task(
        Compare(
            lambda X: (X.mean(axis=0), np.cov(X.T, bias=True)),
            {
                "mean": [],
                "covariance": gives(
                    "You divided by n − 1, as np.cov does. Maximum likelihood divides by n.",
                    lambda X: np.cov(X.T),
                ),
            },
            [Case(X=[[0, 0], [2, 1], [4, 5]]), Case(X=SPACE)],
        ),
        (
            "The mean is `X.mean(axis=0)`.",
            "With `D = X - mean`, the product `D.T @ D` adds up all the outer products.",
        ),
    ),
    "log_gaussian": Task(
        Compare(
            gmm.log_gaussian,
            {"log densities": gmm_mistakes.LOG_GAUSSIAN},
            [
                Case(X=[[1], [3], [7]], mean=[1], covariance=[[4]]),
                Case(X=PLANE[:3], mean=[1, 1], covariance=[[4, 1], [1, 3]]),
                Case(X=SPACE, mean=[2, 1, 3], covariance=IN_SPACE.covariances[0]),
                Case("which has a very far point", X=[[1], [200]], mean=[1], covariance=[[4]]),
            ],
        ),
        (
            "There are three terms, and only the last one depends on the point.",
            "`np.linalg.det` and `np.linalg.inv` give det Σ and Σ⁻¹.",
            "With `D = X - mean`, the last term for every row is `(D @ inverse * D).sum(axis=1)`.",
        ),
    ),
    "log_sum_exp": Task(
        Compare(
            em.log_sum_exp,
            {"result": gmm_mistakes.LOG_SUM_EXP},
            [
                Case(A=[[0, 0, 0], [1, 2, 3]]),
                Case(A=[[-1, 4], [2, 2], [0.5, -3]]),
                Case("whose entries are far from 0", A=[[-1000, -1001], [0, 1], [1000, 999]]),
                Case("whose entries are far apart", A=[[-9000, -2000], [-3000, -8000]]),
            ],
        ),
        (
            "For any m, log Σ exp(a) = m + log Σ exp(a − m).",
            "Take m = `A.max(axis=1)`. To subtract it from each row, write `m[:, None]`.",
        ),
    ),
    "e_step": Task(
        Compare(em.e_step, {"resp": gmm_mistakes.E_STEP}, MIXTURE_CASES),
        (
            "Build an (n, k) table whose column j is log π_j + `ek.log_gaussian(X, mean, "
            "covariance)`.",
            "Subtract each row's largest entry, then take exp.",
            "Divide by `table.sum(axis=1, keepdims=True)`.",
        ),
    ),
    "m_step": Task(
        Compare(
            gmm.m_step,
            gmm_mistakes.M_STEP,
            [
                Case(X=[[0], [2], [6]], resp=[[1, 0], [0.75, 0.25], [0, 1]]),
                Case(X=PLANE, resp=SHARES),
                Case(X=SPACE, resp=[[0.9, 0.1], [0.2, 0.8], [0.6, 0.4], [0.3, 0.7], [0.8, 0.2]]),
            ],
        ),
        (
            "Start with `N = resp.sum(axis=0)`. The weights follow from it.",
            "`resp[:, j] @ X` is the weighted sum of the points for component j.",
            "With `D = X - mean`, `(resp[:, j] * D.T) @ D` is the weighted sum of outer products.",
        ),
    ),
    "log_likelihood": Task(
        Compare(em.log_likelihood, {"L": gmm_mistakes.LIKELIHOOD}, MIXTURE_CASES),
        (
            "Start from the same table of logs as the E-step.",
            "`ek.log_sum_exp(table)` gives log p(x) for each point. Add those up.",
        ),
    ),
    "em": Task(
        Compare(_em, gmm_mistakes.WHOLE, EM_CASES, unpack=_spread_out),
        (
            "Each round is one E-step and then one M-step.",
            "The M-step's result is the next round's mixture. Work out L after the loop.",
        ),
    ),
    "repair_em": Task(
        Compare(
            _repaired_em,
            gmm_mistakes.WHOLE | {"predict(new points)": gmm_mistakes.IGNORES_ARGUMENT},
            EM_CASES,
            unpack=_with_prediction,
        ),
        (
            "Print the weights and add them up.",
            "The likelihood is made of the totals that the E-step divides by.",
            "Where does `predict` use `points`?",
        ),
    ),
    "lower_bound": Task(
        Compare(
            em.lower_bound,
            {"B": gmm_mistakes.LOWER_BOUND},
            [
                Case(
                    X=[[0], [1], [4]],
                    resp=[[0.5, 0.5], [0.25, 0.75], [0.1, 0.9]],
                    mixture=ON_A_LINE,
                ),
                Case(X=PLANE, resp=SHARES, mixture=IN_A_PLANE),
                Case(
                    "where some shares are 0",
                    X=[[0], [1], [4]],
                    resp=[[1, 0], [0.5, 0.5], [0, 1]],
                    mixture=ON_A_LINE,
                ),
            ],
        ),
        (
            "`ek.log_joint(X, mixture)` is the (n, k) table of log(prior × density).",
            "`used = resp > 0` picks the terms that count, in `resp[used]` and in the table.",
        ),
    ),
}
