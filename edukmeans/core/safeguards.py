"""What the textbook leaves out: clusters that lose all their points, and Gaussians that collapse.

Each safeguard runs after an update and does nothing in the ordinary case. None of them lets J
rise or the log-likelihood fall.
"""

import numpy as np

from . import gmm
from .arrays import Floats, Labels, Points
from .covariances import restrict
from .gmm import Mixture
from .kernels import log_densities

FLOOR = 1e-6  # the least variance in any direction, in units of the columns' scales
NO_POINTS = 1e-50  # a component whose N_j is below this is empty


def relocate_empty(X: Points, labels: Labels, centers: Points) -> tuple[Points, list[int]]:
    """Move each center that has no points to the point that is farthest from its own center.

    Returns the centers and the clusters that moved.
    """
    empty = np.flatnonzero(np.bincount(labels, minlength=len(centers)) == 0).tolist()
    if empty:
        centers = centers.copy()
        distances = ((X - centers[labels]) ** 2).sum(axis=1)
        for j in empty:  # X has k distinct rows, so some distance is always above 0
            centers[j] = X[distances.argmax()]
            distances = np.minimum(distances, ((X - centers[j]) ** 2).sum(axis=1))
    return centers, empty


def column_scales(X: Points, covariance_type: str = "full") -> Floats:
    """A typical width for each column: its range with the gaps between clusters closed up.

    That is the median gap between neighbouring values × the number of gaps, and at most the
    standard deviation. Unlike the standard deviation, it ignores outliers and far clusters.
    """
    scales, varies = np.empty(X.shape[1]), np.ptp(X, axis=0) > 0
    for column, x in enumerate(X.T):
        if not varies[column]:
            scales[column] = np.clip(abs(x[0]), 1e-100, None) if x[0] else 1.0
            continue
        values = np.unique(x)
        gaps = np.diff(values)
        gaps = gaps[gaps > 4 * np.spacing(np.abs(values[1:]))]  # smaller gaps are rounding
        sd = (x - x[0]).std()
        scales[column] = np.clip(np.median(gaps) * len(gaps), 1e-30 * sd, sd) if len(gaps) else sd
    if covariance_type == "spherical":  # a round Gaussian has one width for all columns
        scales[:] = scales[varies].min() if varies.any() else scales.min()
    return scales


def floor_covariances(covariances: Floats, scales: Floats) -> tuple[Floats, Labels]:
    """Raise any variance that is below the floor, and leave every other direction alone.

    Returns the covariances and, for each, the number of directions that were raised. A very
    wide Gaussian is measured against a thousandth of its own width, to keep it invertible.
    """
    units = np.maximum(scales, np.sqrt(covariances.diagonal(axis1=1, axis2=2)) / 1000)
    unit_areas = units[:, :, None] * units[:, None, :]
    scaled = covariances / unit_areas
    if np.linalg.eigvalsh(scaled).min() >= FLOOR:
        return covariances, np.zeros(len(covariances), dtype=np.intp)
    variances, directions = np.linalg.eigh(scaled)
    shortfall = np.maximum(FLOOR - variances, 0)
    lift = (directions * shortfall[:, None, :]) @ directions.mT
    return covariances + lift * unit_areas, (shortfall > 0).sum(axis=1)


class Floor:
    """The covariance floor for one data set."""

    def __init__(self, X: Points, covariance_type: str) -> None:
        self.X, self.tied = X, covariance_type == "tied"
        self.scales = column_scales(X, covariance_type)
        self.whole = restrict(gmm.m_step(X, np.ones((len(X), 1))), covariance_type)
        # A constant column, or one that is the sum of others, leaves the data itself flat.
        self.flat_directions = floor_covariances(self.whole.covariances, self.scales)[1][0]

    def __call__(self, resp: Floats, new: Mixture, old: Mixture) -> tuple[Mixture, list[int]]:
        """The mixture held above the floor, and the components that have collapsed onto it."""
        covariances, raised = floor_covariances(new.covariances, self.scales)
        if not raised.any():
            return new, []
        # Flooring can leave a Gaussian fitting worse than it did before. Then it stays as it was.
        with_new = log_densities(self.X, new.means, covariances)
        with_old = log_densities(self.X, old.means, old.covariances)
        gain = (resp * (with_new - with_old)).sum(axis=0)
        worse = (raised > 0) & ((gain.sum() if self.tied else gain) < 0)
        means = np.where(worse[:, None], old.means, new.means)
        covariances[worse] = old.covariances[worse]
        collapsed = np.flatnonzero(raised > self.flat_directions).tolist()
        return Mixture(new.weights, means, covariances), collapsed


def restart_empty(X: Points, resp: Floats, new: Mixture, old: Mixture, alive: Labels) -> Mixture:
    """Put the components that are missing from `alive` back, on the worst-explained points.

    `resp` and `new` hold the living components only. The newcomers take the heaviest one's
    shape, and as much weight as costs half of what this M-step gained.
    """
    k = len(old.weights)
    gain = max(gmm.lower_bound(X, resp, new) - gmm.log_likelihood(X, old), 1e-12)
    weight = min(1 / k, -np.expm1(-gain / (2 * len(X))) / (k - len(alive)))
    while len(new.weights) < k:
        worst = gmm.log_sum_exp(gmm.log_joint(X, new)).argmin()
        new = Mixture(
            np.append(new.weights * (1 - weight), weight),
            np.vstack([new.means, X[worst]]),
            np.vstack([new.covariances, new.covariances[[new.weights.argmax()]]]),
        )
    order = np.argsort(np.concatenate([alive, np.setdiff1d(np.arange(k), alive)]))
    return Mixture(*(part[order] for part in new))
