"""Does the data have real clusters, and how many?

Any data can be cut into k pieces. The pieces count as clusters only if they score better than
shapeless data would, and if the points thin out between them.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..fitting.arrays import Floats, Labels, Points
from ..fitting.choosing_k import try_kmeans, try_mixture
from ..fitting.progress import progress
from ..fitting.record import Data
from ..words import say

MOST_K, SAMPLE = 10, 1000


@dataclass(frozen=True)
class Evidence:
    ks: Labels
    scores: Floats  # the silhouette for k-means, BIC for a mixture
    shapeless: Floats | None  # for k-means: the best silhouette of data with no clusters
    gaps: list[tuple[int, int]]  # for each k: pairs of neighbours with a gap, and all k − 1 pairs
    suggested: int  # 1 if there are no real clusters
    rows: int


def _shapeless(X: Points, rng: np.random.Generator) -> Iterator[Points]:
    """Clouds as large as X with no clusters: a box, a box along X's own axes, and a Gaussian."""
    centered = X - X.mean(axis=0)
    turned = centered @ np.linalg.svd(centered, full_matrices=False)[2].T
    for _ in range(2):
        yield rng.uniform(-1, 1, X.shape) * X.std(axis=0)
        yield rng.uniform(-1, 1, turned.shape) * turned.std(axis=0)
        yield rng.normal(size=turned.shape) * turned.std(axis=0)


def _has_gap(a: Points, b: Points, tilted: bool) -> bool:
    """On the way from one cluster's mean to the other's, is the middle clearly the emptiest?"""
    direction = step = b.mean(axis=0) - a.mean(axis=0)
    if tilted:  # look across the clusters' long axes, as a mixture does
        spread = np.vstack([a - a.mean(axis=0), b - b.mean(axis=0)])
        direction = np.linalg.solve(
            spread.T @ spread + 1e-6 * (step @ step) * np.eye(len(step)), step
        )
    along = (np.vstack([a, b]) - a.mean(axis=0)) @ direction / (step @ direction)
    start, middle, end = (int((np.abs(along - place) < 0.2).sum()) for place in (0, 0.5, 1))
    lower = min(start, end)
    return middle < 0.6 * lower and lower - middle >= 2 * (lower + middle) ** 0.5


def _gaps(X: Points, labels: Labels, tilted: bool) -> tuple[int, int]:
    """Join the clusters up by the shortest links. How many of the links cross a gap?"""
    apart = [X[labels == j] for j in np.unique(labels)]
    joined, gaps = [apart.pop()], []
    while apart:
        links = itertools.product(joined, range(len(apart)))
        a, at = min(
            links, key=lambda link: np.linalg.norm(link[0].mean(0) - apart[link[1]].mean(0))
        )
        joined.append(apart.pop(at))
        gaps.append(_has_gap(a, joined[-1], tilted))
    return sum(gaps), len(gaps)


def weigh_evidence(X: Points, steps: Floats, model: str, seed: int) -> Evidence:
    """`steps` is, for a column of whole numbers, the distance in X between two of them, else 0."""
    rng = np.random.default_rng(seed)
    X = X[np.lexsort(X.T)]  # so that the order of the rows does not matter
    X = X[rng.permutation(len(X))[:SAMPLE]]
    blurred = X + rng.uniform(-0.5, 0.5, X.shape) * steps  # rounding alone leaves no real gap
    ks = np.arange(1, max(1, min(MOST_K, len(X) // 3, len(np.unique(X, axis=0)))) + 1)
    clouds = list(_shapeless(X, rng))
    scores, shapeless, gaps = np.full(len(ks), np.nan), np.full(len(ks), np.nan), []
    for k in progress(ks.tolist(), say("work.k")):
        if model == "gmm":
            fit, scores[k - 1] = try_mixture(Data.of(blurred), k, seed)
            labels = fit.predict(blurred)
        else:
            clusters, scores[k - 1] = try_kmeans(Data.of(X), k, seed)
            labels = clusters.labels_
            shapeless[k - 1] = max(try_kmeans(Data.of(c), k, seed, n_init=1)[1] for c in clouds)
        gaps.append(_gaps(blurred, labels, model == "gmm"))
    found, pairs = np.array(gaps).T
    if model == "gmm":
        best = np.nanargmin(scores) if not np.isnan(scores).all() else 0
        return Evidence(ks, scores, None, gaps, int(ks[best]) if found[best] else 1, len(X))
    real = (scores > shapeless + 0.01 + 0.3 / len(X) ** 0.5) & (3 * found >= pairs)
    if not (real & (2 * found >= pairs)).any():
        return Evidence(ks, scores, shapeless, gaps, 1, len(X))
    # The silhouette likes to merge near neighbours, so a finer split wins if every pair has a gap.
    best = np.where(real, scores, -1).argmax()
    finer = np.flatnonzero(real & (found == pairs) & (scores > 0.75 * scores[best]))
    return Evidence(ks, scores, shapeless, gaps, int(ks[max([best, *finer])]), len(X))
