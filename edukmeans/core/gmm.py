"""The steps of EM for a Gaussian mixture. Each returns a new value and changes nothing.

    1. Start with k Gaussians.                          Mixture, and starts.py
    2. Share each point among them.                     e_step
    3. Refit each Gaussian to its share of the points.  m_step
    4. Repeat 2 and 3 until L barely changes.           run_gmm, in loop.py

A round of steps 2 and 3 can only raise L, which `log_likelihood` computes. Densities are kept
as logarithms, because the density of a far point is too small for a float.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Labels, Points
from .inputs import as_points
from .kernels import log_densities


class Mixture(NamedTuple):
    """The density p(x) = Σ_j π_j N(x | μ_j, Σ_j)."""

    weights: Floats  # π: (k,), summing to 1
    means: Points  # μ: (k, d)
    covariances: Floats  # Σ: (k, d, d)

    @classmethod
    def from_centers(cls, centers: ArrayLike) -> "Mixture":
        """A Gaussian on each center, with equal weights and identity covariances."""
        means = as_points(centers, "centers")
        k, d = means.shape
        return cls(np.full(k, 1 / k), means, np.tile(np.eye(d), (k, 1, 1)))


def log_gaussian(X: Points, mean: Floats, covariance: Floats) -> Floats:
    """log N(x_i | μ, Σ) = −½ [d log 2π + log det Σ + (x_i − μ)ᵀ Σ⁻¹ (x_i − μ)].

    X is (n, d), mean is (d,), covariance is (d, d), and the result is (n,).
    """
    return log_densities(X, mean[None], covariance[None])[:, 0]


def log_sum_exp(A: Floats) -> Floats:
    """log Σ_j exp(a_ij) for each row i. A is (n, k) and the result is (n,).

    Taking out the row's largest entry leaves one term equal to 1, so the sum is never 0.

    >>> log_sum_exp(np.array([[-1000.0, -1000.0]])).round(3)
    array([-999.307])
    """
    largest = A.max(axis=1)
    return largest + np.log(np.exp(A - largest[:, None]).sum(axis=1))


def log_joint(X: Points, mixture: Mixture) -> Floats:
    """log [π_j N(x_i | μ_j, Σ_j)]: prior × density, for every point and component. (n, k)."""
    return np.log(mixture.weights) + log_densities(X, mixture.means, mixture.covariances)


def e_step(X: Points, mixture: Mixture) -> Floats:
    """Bayes' rule: γ_ij = π_j N(x_i | μ_j, Σ_j) / Σ_l π_l N(x_i | μ_l, Σ_l).

    X is (n, d). The result is (n, k), and each of its rows sums to 1.

    >>> e_step(np.array([[0.0], [1.0]]), Mixture.from_centers([[0.0], [2.0]])).round(2)
    array([[0.88, 0.12],
           [0.5 , 0.5 ]])
    """
    resp, _ = bayes_rule(log_joint(X, mixture))
    return resp


def bayes_rule(logs: Floats) -> tuple[Floats, Floats]:
    """From log(prior × density), each row divided by its total, and the log of that total.

    The total is p(x_i), so the loop gets the log-likelihood from the E-step at no extra cost.
    """
    largest = logs.max(axis=1, keepdims=True)
    joint = np.exp(logs - largest)  # the shift prevents 0 / 0
    total = joint.sum(axis=1, keepdims=True)
    return joint / total, largest + np.log(total)


def m_step(X: Points, resp: Floats) -> Mixture:
    """Refit each Gaussian, with point i counting γ_ij times. resp is γ, (n, k).

    N_j = Σ_i γ_ij    π_j = N_j / n    μ_j = Σ_i γ_ij x_i / N_j
    Σ_j = Σ_i γ_ij (x_i − μ_j)(x_i − μ_j)ᵀ / N_j
    """
    counts = resp.sum(axis=0)
    means, covariances = [], []
    for gamma, count in zip(resp.T, counts):
        member = X[gamma.argmax()]  # an origin that limits rounding
        mean = member + gamma @ (X - member) / count
        deviations = X - mean
        means.append(mean)
        covariances.append((gamma * deviations.T) @ deviations / count)
    return Mixture(counts / len(X), np.array(means), np.array(covariances))


def log_likelihood(X: Points, mixture: Mixture) -> float:
    """L = Σ_i log Σ_j π_j N(x_i | μ_j, Σ_j): the total over the points, in natural logs."""
    return float(log_sum_exp(log_joint(X, mixture)).sum())


def lower_bound(X: Points, resp: Floats, mixture: Mixture) -> float:
    """B = Σ_i Σ_j γ_ij log [π_j N(x_i | μ_j, Σ_j) / γ_ij].

    B ≤ L for any γ whose rows sum to 1, and B = L when γ comes from this mixture's E-step.
    """
    used = resp > 0  # a term with γ = 0 counts as 0
    return float((resp[used] * (log_joint(X, mixture)[used] - np.log(resp[used]))).sum())


def draw(
    counts: ArrayLike, means: Points, covariances: Floats, rng: np.random.Generator
) -> tuple[Points, Labels]:
    """Draw counts[j] points from each Gaussian j. Returns them, and the j of each."""
    labels = np.repeat(np.arange(len(means)), np.asarray(counts))
    X = rng.standard_normal((len(labels), means.shape[1]))
    for j, factor in enumerate(np.linalg.cholesky(covariances)):
        X[labels == j] = means[j] + X[labels == j] @ factor.T
    return X, labels
