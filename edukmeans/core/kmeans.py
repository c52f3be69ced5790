"""The steps of k-means. Each takes arrays, returns a new value and changes nothing.

    1. Pick k centers.                       random_centers, plus_plus_centers
    2. Give each point to its nearest.       assign
    3. Move each center to its points' mean. recompute_centers
    4. Repeat 2 and 3 until nothing changes. run_kmeans, in loop.py

Steps 2 and 3 can only lower the objective J, which `inertia` computes.
"""

import numpy as np

from .arrays import Labels, Points
from .kernels import row_argmin, squared_distances


def random_centers(X: Points, k: int, rng: np.random.Generator) -> Points:
    """Pick k distinct rows of X at random.

    X is (n, d) and the result is (k, d). Copies of a chosen row cannot be chosen again.
    """
    centers = []
    available = np.ones(len(X), dtype=bool)
    for _ in range(k):
        center = X[rng.choice(np.flatnonzero(available))]
        centers.append(center)
        available &= (center != X).any(axis=1)
    return np.array(centers)


def plus_plus_centers(X: Points, k: int, rng: np.random.Generator) -> Points:
    """k-means++: pick each new center with probability D(x)² / Σ D(x)².

    D(x) is the distance from x to the nearest center so far. X is (n, d), the result (k, d).
    """
    centers = [X[rng.integers(len(X))]]
    nearest = np.full(len(X), np.inf)
    while len(centers) < k:
        nearest = np.minimum(nearest, ((X - centers[-1]) ** 2).sum(axis=1))
        centers.append(X[rng.choice(len(X), p=nearest / nearest.sum())])
    return np.array(centers)


def assign(X: Points, centers: Points) -> Labels:
    """Label each point with its nearest center: c_i = argmin_j ‖x_i − μ_j‖².

    X is (n, d), centers is (k, d), the result is (n,). In a tie, the lowest j wins.

    >>> assign(np.array([[1.0], [3.0], [6.0]]), np.array([[0.0], [6.0]]))
    array([0, 0, 1])
    """
    distances = squared_distances(X, centers)  # (n, k)
    return row_argmin(distances)  # a quicker distances.argmin(axis=1)


def recompute_centers(X: Points, labels: Labels, centers: Points) -> Points:
    """Move each center to the mean of its points: μ_j = Σ_i r_ij x_i / Σ_i r_ij.

    r_ij is 1 if point i has label j, else 0. The result is (k, d). A center with no points
    stays where it is. Each mean is measured from one of the cluster's own points, so that
    rounding cannot move the mean of equal points away from them.

    >>> recompute_centers(np.array([[1.0], [3.0], [6.0]]), np.array([0, 0, 1]), np.zeros((2, 1)))
    array([[2.],
           [6.]])
    """
    k = len(centers)
    counts = np.bincount(labels, minlength=k)
    member = np.zeros(k, dtype=int)
    member[labels] = np.arange(len(X))  # one row of each cluster
    means = X[member].astype(float)
    for x, mean in zip(X.T, means.T):  # one column at a time
        offsets = x - mean.take(labels)
        mean += np.bincount(labels, offsets, k) / np.maximum(counts, 1)
    return np.where(counts[:, None] > 0, means, centers)


def inertia(X: Points, labels: Labels, centers: Points) -> float:
    """The objective: J = Σ_i Σ_j r_ij ‖x_i − μ_j‖², each point's squared distance, summed.

    >>> inertia(np.array([[1.0], [3.0], [6.0]]), np.array([0, 0, 1]), np.array([[0.0], [6.0]]))
    10.0
    """
    own_centers = centers.take(labels, axis=0)  # (n, d)
    return float(((X - own_centers) ** 2).sum())
