"""The same k-means as the core's, by doing less. Every iteration has the plain run's labels.

The means come from matrix products, which round otherwise than the plain step does. So each set
of means comes with a *drift*: the farthest that one can be from the plain step's mean. If that
could change any label, the iteration is done again from the plain step's means.

Adding m numbers in any order is off by at most m × eps / 2 × the sum of their sizes. The quick
and the plain mean may each be off so much in both its total and its count: 2 m eps in all.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...runs import starts
from ...runs.arrays import Floats, Labels, Points, Step, row_blocks
from ...runs.progress import progress
from ...words import say
from ..weighted import safe_kmeans_update
from .distances import SquaredDistances, own_squared_distances, take_rows, weighted_sum
from .nearest import LabelInDoubt, Memberships, NearestTwo, labels_of, settle

EPS = float(np.finfo(float).eps)
SMALL_WORK = 40_000  # Up to about this n × (k + d), it is quickest to look at every point.
MOST_TURNOVER = 1000  # A sum that is this much less than what has passed through it lost 3 digits.


class EmptyCluster(Exception):
    """A cluster has no mean. The plain update's safeguard deals with that."""


class PreparedPoints:
    """X, in which row i counts weights[i] times, with all that its runs can share."""

    def __init__(self, X: Points, weights: Floats | None = None) -> None:
        self.X = X
        self.weights = weights

    @cached_property
    def counts(self) -> Floats:
        """The weights, or ones."""
        return np.ones(len(self.X)) if self.weights is None else self.weights

    @cached_property
    def distances(self) -> SquaredDistances:
        return SquaredDistances(self.X)

    @cached_property
    def memberships(self) -> Memberships:
        return Memberships(self.distances)

    @cached_property
    def nearest_two(self) -> NearestTwo:
        return NearestTwo(self.X)

    @cached_property
    def weighted_rows(self) -> Floats:
        """(w x, w) for each point."""
        return np.column_stack([self.X * self.counts[:, None], self.counts])

    @cached_property
    def norms(self) -> Floats:
        return np.sqrt(np.einsum("id,id->i", self.X, self.X))

    @cached_property
    def drift(self) -> float:
        """That of means which are added up from nothing."""
        return 2 * len(self.X) * EPS * float(self.norms.max())

    @cached_property
    def plain_update(self) -> Step:
        return safe_kmeans_update(self.weights)

    def greedy_centers(
        self,
        k: int,
        rng: np.random.Generator,
        candidates: int = starts.GREEDY_CANDIDATES,
        kept: Points | None = None,
    ) -> Points:
        kernel = self.distances.accurate
        return starts.greedy_centers(self.X, k, rng, kernel, self.counts, candidates, kept)

    def inertia(self, labels: Labels, centers: Points) -> float:
        return weighted_sum(own_squared_distances(self.X, labels, centers), self.weights)


class EveryPointSteps:
    """For little data, where the time goes on the number of calls to numpy."""

    def __init__(self, points: PreparedPoints) -> None:
        self.points = points

    def assign(self, centers: Points, drift: float) -> Labels:
        memberships = self.points.memberships.of(centers, drift)
        self.totals = memberships @ self.points.weighted_rows
        return labels_of(memberships)

    def means(self) -> tuple[Points, float]:
        """The clusters' means, and their drift."""
        counts = self.totals[:, -1:]
        if not counts.all():
            raise EmptyCluster
        return self.totals[:, :-1] / counts, self.points.drift


class MarginSteps:
    """For much data: look only at the points that may have changed cluster.

    A point's margin is how much farther its second-nearest center is than its nearest. By the
    triangle inequality, an update uses up at most its own center's move and the longest other.
    """

    def __init__(self, points: PreparedPoints, start: Points) -> None:
        self.points = points
        self.centers = start
        self.margins = np.zeros(len(points.X))
        self.labels: Labels | None = None

    def assign(self, centers: Points, drift: float) -> Labels:
        if self.labels is None:
            return self._assign_all(centers)
        moves = np.sqrt(((centers - self.centers) ** 2).sum(axis=1))
        self.margins -= (moves + farthest_other(moves)).take(self.labels)
        self.centers = centers

        rows = (self.margins <= 2 * drift).nonzero()[0]
        new, margins = self.points.nearest_two.labels_and_margins(centers, rows)
        doubtful = (margins <= 2 * drift).nonzero()[0]
        if len(doubtful):
            new[doubtful] = settle(self.points.X, rows[doubtful], centers, drift)
        self.margins[rows] = margins

        changed = (new != self.labels.take(rows)).nonzero()[0]
        rows = rows[changed]
        self.sums.move(rows, self.labels[rows], new[changed])
        self.labels = self.labels.copy()
        self.labels[rows] = new[changed]
        return self.labels

    def _assign_all(self, centers: Points) -> Labels:
        labels, self.margins = self.points.nearest_two.labels_and_margins(centers, None)
        doubtful = np.flatnonzero(self.margins <= 0)
        if len(doubtful):
            labels[doubtful] = settle(self.points.X, doubtful, centers)
        self.labels = labels
        self.sums = RunningSums(self.points, labels, len(centers))
        return labels

    def means(self) -> tuple[Points, float]:
        """The clusters' means, and their drift."""
        if self.sums.have_cancelled():
            assert self.labels is not None
            self.sums = RunningSums(self.points, self.labels, len(self.centers))
        return self.sums.means()


def farthest_other(moves: Floats) -> Floats:
    """For each center, the longest move that any other center made."""
    second, longest = sorted([0, *moves.tolist()])[-2:]
    return np.where(moves == longest, second, longest)


class RunningSums:
    """Each cluster's sum, which is kept up to date as points join and leave.

    To bound its error, three sizes of each point are added up too: w, w‖x‖ and 1. `present` has
    their totals over a cluster's points, and `turnover` over every joining and leaving so far.
    """

    def __init__(self, points: PreparedPoints, labels: Labels, k: int) -> None:
        self.points = points
        self.clusters = np.arange(k)[:, None]
        self.totals = np.zeros((k, points.X.shape[1]))
        self.present = np.zeros((k, 3))
        for rows in row_blocks(len(labels), k):
            joins = (labels[rows] == self.clusters).astype(float)
            self._add(rows, joins)
        self.turnover = self.present.copy()

    def move(self, rows: Labels, old: Labels, new: Labels) -> None:
        for block in row_blocks(len(rows), len(self.clusters)):
            joins = new[block] == self.clusters
            leaves = old[block] == self.clusters
            signs = np.subtract(joins, leaves, dtype=float)
            sizes = self._add(rows[block], signs)
            self.turnover += np.abs(signs) @ sizes

    def _add(self, rows: Labels | slice, signs: Floats) -> Floats:
        """Add or take away these rows, as the (k, rows) table says. Returns the rows' sizes."""
        weights = self.points.counts[rows]
        sizes = np.ones((3, len(weights))).T
        sizes[:, 0] = weights
        sizes[:, 1] = weights * self.points.norms[rows]
        self.present += signs @ sizes
        weighted = signs if self.points.weights is None else signs * weights
        X = self.points.X
        self.totals += weighted @ (X[rows] if isinstance(rows, slice) else take_rows(X, rows))
        return sizes

    def have_cancelled(self) -> bool:
        return bool((self.turnover > MOST_TURNOVER * self.present).any())

    def means(self) -> tuple[Points, float]:
        counts, mass, _ = self.present.T
        if not counts.all():
            raise EmptyCluster
        weight_turnover, mass_turnover, terms = self.turnover.T
        # The total is off in proportion to the first of these, and the count to the second.
        sizes = mass_turnover + weight_turnover * mass / counts
        drift = EPS * float((terms * sizes / counts).max())
        return self.totals / counts[:, None], drift


def iterations(points: PreparedPoints, start: Points) -> Iterator[tuple[Points, Labels]]:
    """The centers and their labels: at the start, and after each update."""
    n, d = points.X.shape
    is_small = n * (len(start) + d) <= SMALL_WORK
    steps = EveryPointSteps(points) if is_small else MarginSteps(points, start)
    centers = start
    labels = steps.assign(start, drift=0)
    while True:
        yield centers, labels
        try:
            means, drift = steps.means()
            labels = steps.assign(means, drift)
        except (EmptyCluster, LabelInDoubt):
            means = points.plain_update(points.X, labels, centers)
            labels = steps.assign(means, drift=0)
        centers = means


class Clustering(NamedTuple):
    """Where a run from `start` ended."""

    J: float
    start: Points
    centers: Points
    labels: Labels
    updates: int
    converged: bool


def lloyd(points: PreparedPoints, start: Points, max_iter: int) -> Clustering:
    """Run k-means until no label changes, or for `max_iter` updates."""
    states = iterations(points, start)
    centers, labels = next(states)
    updates = 0
    converged = False
    for _ in progress(iter(range(max_iter)), say("work.step")):  # The total is not known.
        previous = labels
        centers, labels = next(states)
        updates += 1
        converged = not (labels != previous).any()
        if converged:
            break
    J = points.inertia(labels, centers)
    if converged and 0 < J <= points.drift**2 * points.counts.sum():  # J may be all rounding.
        centers = points.plain_update(points.X, labels, centers)
        J = points.inertia(labels, centers)
    return Clustering(J, start, centers, labels, updates, converged)
