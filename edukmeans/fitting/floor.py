"""The safeguard against collapse: a floor under every variance, that does not depend on units."""

import numpy as np

from ..core import gmm
from ..core.gmm import Mixture
from .arrays import Floats, Labels, Points, Step
from .covariances import restrict
from .record import Event
from .safeguards import centered

FLOOR = 1e-6  # the least variance in any direction, in units of the columns' scales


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
        self.X, self.covariance_type = X, covariance_type
        self.scales = column_scales(X, covariance_type)
        self.whole = restrict(centered(gmm.m_step)(X, np.ones((len(X), 1))), covariance_type)
        # A constant column, or one that is the sum of others, leaves the data itself flat.
        self.flat_directions = floor_covariances(self.whole.covariances, self.scales)[1][0]

    def under(self, update: Step, events: list[Event]) -> Step:
        """An update that holds the mixture above the floor, and reports what collapsed onto it."""

        def step(X: Points, resp: Floats, old: Mixture) -> Mixture:
            new = update(X, resp, old)
            covariances, raised = floor_covariances(new.covariances, self.scales)
            if not raised.any():
                return new
            # Flooring can leave a Gaussian fitting worse than before. Then it stays as it was.
            new = new._replace(covariances=covariances)
            gain = (resp * (new.log_densities(X) - old.log_densities(X))).sum(axis=0)
            worse = (raised > 0) & ((gain.sum() if self.covariance_type == "tied" else gain) < 0)
            new.means[worse], new.covariances[worse] = old.means[worse], old.covariances[worse]
            if collapsed := np.flatnonzero(raised > self.flat_directions).tolist():
                events.append(Event("collapse", tuple(collapsed)))
            return new

        return step
