"""The four covariance types. A `Mixture` holds (k, d, d) matrices whichever is chosen."""

import numpy as np

from ..core.gmm import Mixture
from .arrays import Floats

COVARIANCE_TYPES = ("full", "tied", "diag", "spherical")


def restrict(mixture: Mixture, covariance_type: str) -> Mixture:
    """Turn the M-step's full covariances into the most likely ones of the given type."""
    weights, means, covariances = mixture
    k, d = means.shape
    if covariance_type == "tied":  # one matrix for all: the weighted average
        covariances = np.tile(np.average(covariances, axis=0, weights=weights), (k, 1, 1))
    elif covariance_type == "diag":  # no tilt: keep the variances only
        covariances = covariances * np.eye(d)
    elif covariance_type == "spherical":  # round: the average variance in every direction
        covariances = covariances.trace(axis1=1, axis2=2)[:, None, None] / d * np.eye(d)
    return Mixture(weights, means, covariances)


def compact(covariances: Floats, covariance_type: str) -> Floats:
    """scikit-learn's shapes: (k, d, d), (d, d), (k, d) or (k,)."""
    variances = covariances.diagonal(axis1=1, axis2=2)
    shapes = (covariances, covariances[0], variances, variances[:, 0])
    return shapes[COVARIANCE_TYPES.index(covariance_type)].copy()


def parameter_count(k: int, d: int, covariance_type: str) -> int:
    """How many numbers a mixture is free to choose: weights, means and covariances."""
    one_matrix = d * (d + 1) // 2
    counts = (k * one_matrix, one_matrix, k * d, k)
    return (k - 1) + k * d + counts[COVARIANCE_TYPES.index(covariance_type)]
