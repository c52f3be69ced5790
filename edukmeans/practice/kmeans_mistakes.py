"""Wrong versions of the k-means steps, each with what to tell a learner whose results match it."""

from itertools import islice
from typing import Any

import numpy as np

from ..core import kmeans
from ..core.kmeans import squared_distances as squared
from ..core.loop import alternate
from ..fitting.arrays import Floats, Labels, Points
from .judge import Mistake, gives

TWO_COLUMNS = (
    "Only the first two columns count in your answer. Use every column, however many X has."
)
NO_MEAN = (
    "A cluster with no points has no mean, so its center became NaN. Test for that case, and leave "
    "the center where it was."
)

ASSIGN = [
    *gives(
        "Each point went to its farthest center. Use argmin, not argmax.",
        lambda X, C: squared(X, C).argmax(axis=1),
    ),
    *gives(
        "You found the nearest point to each center: argmin ran along the wrong axis. In an (n, k) "
        "table of distances, use axis=1.",
        lambda X, C: squared(X, C).argmin(axis=0),
    ),
    *gives(
        "You summed along the wrong axis. The squared differences are added over the columns.",
        lambda X, C: ((X[:, None] - C) ** 2).sum(axis=1).argmin(axis=1),
    ),
    *gives(
        "That is Manhattan distance, the sum of absolute differences. Square each difference, then "
        "add them.",
        lambda X, C: np.abs(X[:, None] - C).sum(axis=2).argmin(axis=1),
    ),
    *gives(TWO_COLUMNS, lambda X, C: kmeans.assign(X[:, :2], C[:, :2])),
    *gives(
        "A tie must go to the center with the lowest number. Compare with <, not <=.",
        lambda X, C: len(C) - 1 - kmeans.assign(X, C[::-1]),
    ),
    *gives("Number the clusters from 0, not from 1.", lambda X, C: kmeans.assign(X, C) + 1),
]


def _each(summary: Any) -> Any:
    """A recompute_centers that puts each center at `summary` of its points."""
    return lambda X, labels, C: [
        summary(X[labels == j]) if (labels == j).any() else np.nan * summary(X)
        for j in range(len(C))
    ]


def _only_integers_truncated(X: Points, labels: Labels, C: Points) -> Points:
    return kmeans.recompute_centers(X, labels, C).astype(C.dtype)


RECOMPUTE = [
    *gives(
        "Each center is the sum of its points. Divide by the number of points to get their mean.",
        _each(lambda points: points.sum(axis=0)),
    ),
    *gives(
        "Each center is the median of its points. It is the mean that makes J smallest.",
        _each(lambda points: np.median(points, axis=0)),
    ),
    *gives(
        "Each center is one number, averaged over all columns. Use mean(axis=0) to get a mean for "
        "each column.",
        _each(np.mean),
        _each(lambda points: np.full(points.shape[1], points.mean())),
    ),
    *gives(
        "The means were truncated to whole numbers. An array made from integers holds only "
        "integers: use dtype=float, and divide with /.",
        _only_integers_truncated,
        _each(lambda points: np.trunc(points.mean(axis=0))),
    ),
    *gives(NO_MEAN, _each(lambda points: points.mean(axis=0))),
    *gives(
        "The empty cluster is missing from your result. Take k from len(centers), not from labels.",
        lambda X, labels, C: kmeans.recompute_centers(X, labels, C)[np.unique(labels)],
        lambda X, labels, C: kmeans.recompute_centers(X, labels, C)[: labels.max() + 1],
    ),
]


def own_distances(X: Points, labels: Labels, centers: Points) -> Floats:
    return np.linalg.norm(X - centers[labels], axis=1)


INERTIA = [
    *gives(
        "You added unsquared distances. J adds their squares, so it needs no square root.",
        lambda *given: own_distances(*given).sum(),
        lambda *given: kmeans.inertia(*given) ** 0.5,
    ),
    *gives(
        "That is a mean. J is the sum over the points, so do not divide.",
        lambda X, *rest: kmeans.inertia(X, *rest) / len(X),
        lambda X, *rest: kmeans.inertia(X, *rest) / X.size,
    ),
    *gives(
        "You measured to each point's nearest center. Use the center that `labels` gives it.",
        lambda X, labels, C: squared(X, C).min(axis=1).sum(),
    ),
    *gives(
        "You measured to the clusters' means, which are the centers of a different half-step. "
        "Use `centers` as given.",
        lambda X, labels, C: kmeans.inertia(X, labels, kmeans.recompute_centers(X, labels, C)),
    ),
    *gives(TWO_COLUMNS, lambda X, labels, C: kmeans.inertia(X[:, :2], labels, C[:, :2])),
]


def center_history(X: Points, centers: Points, max_iter: int = 100) -> list[Points]:
    """The centers of plain k-means after 0, 1, 2, ... updates. An empty cluster stays put."""
    history = [centers]
    for _, moved in islice(alternate(kmeans.KMEANS, X, centers), 1, 2 * max_iter, 2):
        if (moved == history[-1]).all():
            break
        history.append(moved)
    return history


def _previous(X: Points, centers: Points, max_iter: int) -> tuple[Labels, Points]:
    before = center_history(X, centers, max_iter - 1)[-1]
    return kmeans.assign(X, before), before


def _stale(got: Floats, X: Points, centers: Points) -> bool:
    """Is each distance the right one for some moment of the run?"""
    history = center_history(X, centers)
    past = [own_distances(X, kmeans.assign(X, history[-1]), then) for then in history]
    return got.shape == (len(X),) and bool(np.isclose(got, past).any(axis=0).all())


def _two_column_centers(X: Points, centers: Points) -> Points:
    labels = kmeans.assign(X[:, :2], center_history(X[:, :2], centers[:, :2])[-1])
    return kmeans.recompute_centers(X, labels, centers)


WHOLE = {
    "centers": [
        *gives(
            "The loop stopped after one update. Stop only when all of the labels are the same as "
            "before, and keep the old ones under another name to compare with.",
            lambda X, C, max_iter: center_history(X, C, 1)[-1],
        ),
        *gives(
            "You updated the centers more than max_iter times.",
            lambda X, C, max_iter: center_history(X, C, max_iter + 1)[-1],
            lambda X, C, max_iter: center_history(X, C)[-1],
        ),
        *gives(
            "You stopped one update short of max_iter.",
            lambda X, C, max_iter: center_history(X, C, max_iter - 1)[-1],
        ),
    ],
    "labels": gives(
        "These labels belong to the previous centers. Assign once more after the last update.",
        lambda *given: _previous(*given)[0],
    ),
    "J": gives(
        "Your J uses distances to the previous centers. Measure again after the last update.",
        lambda X, *rest: kmeans.inertia(X, *_previous(X, *rest)),
        lambda X, *rest: kmeans.inertia(
            X, kmeans.assign(X, center_history(X, *rest)[-1]), _previous(X, *rest)[1]
        ),
    ),
}

REPAIR = {
    "centers": [
        *gives(TWO_COLUMNS, _two_column_centers),
        Mistake(
            NO_MEAN,
            lambda got, X, C: (
                np.isnan(got).any()
                or np.array_equal(got.round(5), center_history(X, C)[-1].round(5))
            ),
        ),
    ],
    "labels": [],
    "distances": [
        Mistake(
            "Some distances are stale: they go to previous centers, which have since moved. "
            "A point's distance changes even when its label does not.",
            _stale,
        )
    ],
}
