"""Time and memory of fits, beside scikit-learn. Run: python benchmarks/fits.py [TABLE ...]"""

import sys
import warnings
from functools import partial
from typing import Any

import numpy as np
from sklearn import cluster, metrics, mixture
from timing import heading, peak_megabytes, row, side_by_side

import edukmeans as ek

TIMES = ("ours, ms", "scikit-learn, ms", "ratio")
KINDS = ("full", "tied", "diag", "spherical")


def points(n: int, d: int, k: int, spread: float = 2.0, seed: int = 0) -> np.ndarray:
    """k round blobs that overlap in few columns, in random order."""
    if n == 272:
        return np.asarray(ek.datasets.old_faithful())
    rng = np.random.default_rng(seed)
    return rng.normal(0, spread, (k, d))[rng.integers(k, size=n)] + rng.normal(size=(n, d))


def compare(work: str, ours: Any, theirs: Any, *more: object, rounds: int = 5) -> None:
    mine, peer = side_by_side(ours, theirs, rounds=rounds)
    row(work, f"{mine * 1e3:,.1f}", f"{peer * 1e3:,.1f}", f"{mine / peer:.2f}", *more)


def kmeans_pair(X: np.ndarray, k: int, max_iter: int = 1000) -> list[Any]:
    fits = [
        ek.KMeans(k, init=X[:k], max_iter=max_iter),
        cluster.KMeans(k, init=X[:k], max_iter=max_iter, n_init=1, tol=0),
    ]
    ours, theirs = (model.fit(X) for model in fits)
    assert ours.n_iter_ == theirs.n_iter_ and np.isclose(ours.inertia_, theirs.inertia_)
    return [partial(model.fit, X) for model in fits]


def em_pair(X: np.ndarray, k: int, kind: str = "full", rounds: int = 20) -> list[Any]:
    d = X.shape[1]
    ones = [np.array([np.eye(d)] * k), np.eye(d), np.ones((k, d)), np.ones(k)][KINDS.index(kind)]
    given: dict[str, Any] = {
        "weights_init": np.full(k, 1 / k),
        "means_init": X[:k],
        "precisions_init": ones,
    }
    given |= {"covariance_type": kind, "tol": 0, "max_iter": rounds}
    fits = [ek.GaussianMixture(k, **given), mixture.GaussianMixture(k, reg_covar=0, **given)]
    assert np.allclose(*(model.fit(X).means_ for model in fits))
    return [partial(model.fit, X) for model in fits]


def same_kmeans() -> None:
    heading("k-means, same start, to convergence", *TIMES)
    for n, d, k in [
        (272, 2, 2),
        (2000, 2, 3),
        (2000, 64, 10),
        (100_000, 2, 8),
        (270_000, 3, 16),
        (100_000, 32, 16),
    ]:
        compare(f"{n:,}×{d}, k={k}", *kmeans_pair(points(n, d, k), k))


def same_em() -> None:
    heading("EM, same start and rounds", *TIMES)
    for n, d, k in [(272, 2, 2), (2000, 2, 3), (100_000, 2, 8), (20_000, 16, 8)]:
        compare(f"{n:,}×{d}, k={k}", *em_pair(points(n, d, k), k), rounds=3)
    for n, d, k, rounds in [(10_000, 64, 5, 20), (6000, 784, 3, 5)]:
        X = points(n, d, k)
        X[:k] = np.random.default_rng(0).normal(0, 2, (k, d)) + 0.1  # a start in each blob
        for kind in KINDS:
            compare(f"{n:,}×{d}, k={k}, {kind}", *em_pair(X, k, kind, rounds), rounds=2)


def fit_all(models: list[Any], X: np.ndarray) -> None:
    for model in models:
        model.fit(X)


def default_kmeans() -> None:
    heading("default `KMeans` against `n_init=10`, seeds 0 to 2", *TIMES, "our J ÷ its J")
    for n, d, k in [
        (272, 2, 2),
        (500, 5, 6),
        (2000, 2, 25),
        (100_000, 2, 8),
        (270_000, 3, 16),
        (100_000, 32, 16),
    ]:
        X = points(n, d, k, spread=max(k / d, 2))
        groups = [
            [m.KMeans(k, n_init=10, random_state=s).fit(X) for s in range(3)] for m in (ek, cluster)
        ]
        ours, theirs = (np.mean([model.inertia_ for model in group]) for group in groups)
        compare(
            f"{n:,}×{d}, k={k}",
            *(partial(fit_all, g, X) for g in groups),
            f"{ours / theirs:.4f}",
            rounds=1,
        )


def default_mixture() -> None:
    heading("default `GaussianMixture`, same `n_init` and `tol`", *TIMES, "our L − its L")
    for n, d, k in [(272, 2, 2), (2000, 2, 8), (20_000, 4, 5), (3000, 16, 4)]:
        X = points(n, d, k, spread=max(k / d, 2))
        groups = [
            [
                m.GaussianMixture(k, n_init=5, tol=1e-6, max_iter=1000, random_state=s).fit(X)
                for s in range(3)
            ]
            for m in (ek, mixture)
        ]
        ours, theirs = (n * np.mean([model.score(X) for model in group]) for group in groups)
        compare(
            f"{n:,}×{d}, k={k}",
            *(partial(fit_all, g, X) for g in groups),
            f"{ours - theirs:+z.1f}",
            rounds=1,
        )


def peer_compare_k(X: np.ndarray) -> None:
    for k in range(1, 9):
        labels = cluster.KMeans(k, n_init=10, random_state=0).fit_predict(X)
        mixture.GaussianMixture(k, n_init=5, tol=1e-5, max_iter=1000, random_state=0).fit(X).bic(X)
        if k > 1:
            metrics.silhouette_score(X, labels, sample_size=min(5000, len(X)))


def other_calls() -> None:
    heading("other calls", *TIMES)
    for n, d, k in [(300, 3, 4), (200_000, 10, 12)]:
        X, size = points(n, d, k, seed=1), f"{n:,}×{d}"
        for name, peer, calls in [
            ("KMeans", cluster, ["predict", "transform"]),
            ("GaussianMixture", mixture, ["predict"]),
        ]:
            models = [getattr(m, name)(k, random_state=0).fit(X[:3000]) for m in (ek, peer)]
            for call in calls:
                compare(f"`{name}.{call}`, {size}", *(partial(getattr(m, call), X) for m in models))
        a, b = (np.digitize(X[:, c], [-2, 0, 2]).astype(float) for c in (0, 1))
        indices = (ek.adjusted_rand_index, metrics.adjusted_rand_score)
        compare(f"`adjusted_rand_index`, {n:,} floats", *(partial(f, a, b) for f in indices))
        X, a, size = X[:10_000], a[:10_000], f"{min(n, 10_000):,}×{d}"
        silhouettes = (ek.silhouette, metrics.silhouette_score)
        compare(f"`silhouette`, {size}", *(partial(f, X, a) for f in silhouettes), rounds=3)
        compare(
            f"`compare_k`, {size}", partial(ek.compare_k, X), partial(peer_compare_k, X), rounds=1
        )


def memory() -> None:
    heading("default fit", "peak MB", "scikit-learn's, MB")
    for name, peer, kind, (n, d, k) in [
        ("KMeans", cluster, {}, (1_000_000, 2, 8)),
        ("GaussianMixture", mixture, {"covariance_type": "diag"}, (2000, 256, 10)),
    ]:
        X = points(n, d, k, spread=8)
        fits = [partial(getattr(m, name)(k, random_state=0, **kind).fit, X) for m in (ek, peer)]
        row(
            " ".join([f"`{name}`", *kind.values(), f"{n:,}×{d}, k={k}"]),
            *(f"{peak_megabytes(fit):.0f}" for fit in fits),
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # both libraries warn when they are stopped at max_iter
    for table in (same_kmeans, same_em, default_kmeans, default_mixture, other_calls, memory):
        if table.__name__ in sys.argv or len(sys.argv) == 1:
            table()
