"""Learners' solutions, written with loops and scipy, apart from the package's catalogue."""

import math
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal

import edukmeans as ek


def centers_by(summary):
    return lambda X, labels, C: [
        summary(X[labels == j]) if j in labels else C[j] * 0 for j in range(len(C))
    ]


def like_centers(X, labels, C):
    new = np.zeros_like(C)
    for j in set(labels):
        new[j] = X[labels == j].mean(0)
    return new


def in_place(X, labels, C):
    C[0] = X[labels == 0].mean(0)
    return C


def view(X, k, rng):
    start = rng.integers(len(X) - k + 1)
    return X[start : start + k]


def plus_plus(X, k, rng, power=2):
    rows = [int(rng.random() * len(X))]
    for _ in range(k - 1):
        odds = np.cumsum(cdist(X, X[rows]).min(1) ** power)
        rows.append(np.searchsorted(odds, rng.random() * odds[-1], side="right"))
    return X[rows]


def plus_plus_by_rejection(X, k, rng):
    centers = [X[rng.integers(len(X))].tolist()]
    while len(centers) < k:
        x = X[rng.integers(len(X))].tolist()
        if 100 * rng.random() < min(math.dist(x, c) for c in centers) ** 2:
            centers.append(x)
    return centers


def density(X, mean, S, invert=np.linalg.inv, det=1, two_pi=1):
    constant = two_pi * len(S) * math.log(2 * math.pi) + det * math.log(np.linalg.det(S))
    return [-(constant + (x - mean) @ invert(S) @ (x - mean)) / 2 for x in X]


def logs(X, mixture, weighted=True):
    return np.array(
        [multivariate_normal(m, S).logpdf(X) + weighted * math.log(w) for w, m, S in zip(*mixture)]
    ).T


def m_step(X, resp, weight=None, mean=None, about=None, over=None, count=None, finish=None):
    fits = []
    for g in resp.T:
        mu = mean(X, g) if mean else sum(a * x for a, x in zip(g, X)) / sum(g)
        origin = about(X) if about else mu
        S = sum((count or a) * np.outer(x - origin, x - origin) for a, x in zip(g, X)) / (
            over or sum
        )(g)
        fits.append((sum(g) / (weight(resp) if weight else len(X)), mu, finish(S) if finish else S))
    return tuple(zip(*fits))


def two_passes(X, centers, max_iter, stale=False):
    for _ in range(max_iter):
        before, centers = centers, like_centers(X, cdist(X, centers).argmin(1), centers)
    D = cdist(X, centers, "sqeuclidean")
    measured = cdist(X, before, "sqeuclidean") if stale else D
    return centers, D.argmin(1), measured[range(len(X)), D.argmin(1)].sum()


RIGHT = {
    "random_centers": [
        lambda X, k, rng: rng.permutation(X)[:k],
        lambda X, k, rng: [X[i] for i in sorted(rng.choice(len(X), k, replace=False))],
    ],
    "plus_plus_centers": [plus_plus, plus_plus_by_rejection],
    "assign": [
        lambda X, C: cdist(X, C).argmin(1).astype(float),
        lambda X, C: [min(range(len(C)), key=lambda j: math.dist(x, C[j])) for x in X],
    ],
    "recompute_centers": [
        centers_by(lambda points: points.mean(0)),
        lambda X, l, C: np.eye(len(C))[l].T @ X / np.maximum(np.eye(len(C))[l].sum(0), 1)[:, None],  # noqa: E741
    ],
    "inertia": [
        lambda X, labels, C: sum(math.dist(x, C[j]) ** 2 for x, j in zip(X, labels)),
        lambda X, labels, C: np.linalg.norm(X - C[labels]) ** 2,
    ],
    "log_gaussian": [density, lambda X, mean, S: multivariate_normal(mean, S).logpdf(X)],
    "log_sum_exp": [partial(logsumexp, axis=1), lambda A: [np.logaddexp.reduce(row) for row in A]],
    "e_step": [
        lambda X, m: softmax(logs(X, m), axis=1),
        lambda X, m: [np.exp(row - logsumexp(row)).tolist() for row in logs(X, m)],
    ],
    "m_step": [
        m_step,
        lambda X, r: ek.Mixture(
            r.mean(0),
            [np.average(X, 0, g) for g in r.T],
            [np.cov(X.T, aweights=g, bias=True) for g in r.T],
        ),
    ],
    "log_likelihood": [
        lambda X, m: logsumexp(logs(X, m), axis=1).sum(),
        lambda X, m: math.fsum(np.logaddexp.reduce(row) for row in logs(X, m)),
    ],
    "kmeans": [two_passes],
}
