"""Better places to start from. Both algorithms find a local optimum, so the start matters."""

import numpy as np

from ..core import gmm
from ..core.gmm import Mixture
from .arrays import Labels, Points, in_blocks, row_blocks
from .covariances import restrict
from .floor import Floor, floor_covariances
from .kernels import squared_distances
from .safeguards import centered

CANDIDATES = 20


def greedy_centers(X: Points, k: int, rng: np.random.Generator) -> Points:
    """k-means++, but draw several candidates for each center and keep the one with least J."""
    chosen = [rng.integers(len(X))]
    nearest = np.full(len(X), np.inf)
    while len(chosen) < k:
        to_newest = in_blocks(squared_distances, k)(X, X[chosen[-1:]])[:, 0]
        nearest = np.minimum(nearest, to_newest)
        rows = rng.choice(len(X), CANDIDATES, p=nearest / nearest.sum())
        candidates, J = X[rows], np.zeros(CANDIDATES)
        for block in row_blocks(len(X), CANDIDATES):
            distances = squared_distances(X[block], candidates)
            J += np.minimum(distances, nearest[block, None], out=distances).sum(axis=0)
        chosen.append(rows[np.argmax(J.min() * (1 + 1e-9) >= J)])  # rounding must not pick
    return X[chosen]


def random_mixture(means: Points, floor: Floor) -> Mixture:
    """Equal, untilted Gaussians at the given means, each with half of the data's variance."""
    k = len(means)
    shape = restrict(floor.whole, "diag").covariances / 2
    covariances, _ = floor_covariances(shape.repeat(k, axis=0), floor.scales)
    return Mixture(np.full(k, 1 / k), means, covariances)


def mixture_of_clusters(labels: Labels, floor: Floor) -> Mixture:
    """One Gaussian fitted to each cluster: an M-step with responsibilities of 0 and 1."""
    resp = (labels == np.arange(labels.max() + 1)[:, None]).T.astype(float)
    mixture = restrict(centered(gmm.m_step)(floor.X, resp), floor.covariance_type)
    return mixture._replace(covariances=floor_covariances(mixture.covariances, floor.scales)[0])
