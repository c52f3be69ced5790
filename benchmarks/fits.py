"""Time and memory of fits, beside scikit-learn. Run: python benchmarks/fits.py"""

import warnings
from functools import partial
from typing import Any

import numpy as np
from sklearn import cluster, mixture
from timing import heading, peak_megabytes, row, side_by_side

import edukmeans as ek

ITERATIONS = 20


def points(n: int, d: int, k: int, spread: float = 2.0) -> np.ndarray:
    """k overlapping round blobs, in random order."""
    if n == 272:
        return np.asarray(ek.datasets.old_faithful())
    rng = np.random.default_rng(0)
    return rng.normal(0, spread, (k, d))[rng.integers(k, size=n)] + rng.normal(size=(n, d))


def kmeans_pair(X: np.ndarray, k: int) -> list[Any]:
    fits = [
        ek.KMeans(k, init=X[:k], max_iter=ITERATIONS),
        cluster.KMeans(k, init=X[:k], max_iter=ITERATIONS, n_init=1, tol=0),
    ]
    ours, theirs = (model.fit(X) for model in fits)
    assert ours.n_iter_ == theirs.n_iter_ and np.isclose(ours.inertia_, theirs.inertia_)
    return [partial(model.fit, X) for model in fits]


def em_pair(X: np.ndarray, k: int) -> list[Any]:
    start = ek.Mixture.from_centers(X[:k])
    ours = partial(ek.run_gmm, X, k, start, max_iter=ITERATIONS, tol=0)
    theirs = mixture.GaussianMixture(
        k,
        tol=0,
        reg_covar=0,
        max_iter=ITERATIONS,
        init_params="random_from_data",  # the cheapest; the given start then replaces it
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=start.covariances,
    )
    assert np.allclose(ours()[-1].centers, theirs.fit(X).means_)
    return [ours, partial(theirs.fit, X)]


def same_work() -> None:
    heading("same start and iterations", "ours, ms", "scikit-learn, ms", "ratio")
    em = [(272, 2, 2), (2000, 2, 3), (100_000, 2, 8), (20_000, 16, 8)]
    kmeans = [(272, 2, 2), (2000, 2, 3), (100_000, 2, 8), (270_000, 3, 16), (100_000, 32, 16)]
    for name, pair, sizes in [("EM", em_pair, em), ("k-means", kmeans_pair, kmeans)]:
        for n, d, k in sizes:
            ours, theirs = side_by_side(*pair(points(n, d, k), k))
            work = f"{name} {n:,}×{d}, k={k}"
            row(work, f"{ours * 1e3:.1f}", f"{theirs * 1e3:.1f}", f"{ours / theirs:.2f}")


def defaults() -> None:
    heading("default against default", "time ratio", "ours", "scikit-learn")
    for name, peer, sizes in [
        ("KMeans", cluster, [(272, 2, 2), (2000, 2, 25), (100_000, 2, 8)]),
        ("GaussianMixture", mixture, [(272, 2, 2), (2000, 2, 8), (20_000, 16, 8)]),
    ]:
        for n, d, k in sizes:
            X = points(n, d, k, spread=max(k / d, 2))
            models = [[getattr(m, name)(k, random_state=s) for s in range(3)] for m in (ek, peer)]
            ours, theirs = side_by_side(*(partial(fit_all, m, X) for m in models), rounds=1)
            scores = [np.mean([model.score(X) for model in group]) for group in models]
            quality = [f"J = {-s:,.0f}" if peer is cluster else f"L = {s * n:,.1f}" for s in scores]
            row(f"{name} {n:,}×{d}, k={k}", f"{ours / theirs:.1f}", *quality)


def fit_all(models: list[Any], X: np.ndarray) -> None:
    for model in models:
        model.fit(X)


def growth() -> None:
    heading("100,000 → 1,000,000 rows, 2 columns, k=8", "time", "peak memory")
    for name, pair in [("k-means", kmeans_pair), ("EM", em_pair)]:
        fits = [pair(points(n, 2, 8), 8)[0] for n in (100_000, 1_000_000)]
        small, large = side_by_side(*fits, rounds=3)
        low, high = map(peak_megabytes, fits)
        row(name, f"×{large / small:.1f}", f"×{high / low:.1f}, to {high:.0f} MB")
    default_fit = partial(ek.KMeans(8, random_state=0).fit, points(1_000_000, 2, 8, spread=8))
    row("default `KMeans`", "", f"{peak_megabytes(default_fit):.0f} MB")


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # both libraries warn when they are stopped at ITERATIONS
    same_work()
    defaults()
    growth()
