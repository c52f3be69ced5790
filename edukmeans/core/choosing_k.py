"""Fit several values of k, and score each."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import inputs
from .arrays import Floats, Labels
from .estimators import FitWarning, GaussianMixture, KMeans
from .progress import progress
from .record import Data
from .scores import silhouette

SILHOUETTE_ROWS = 5000  # its time grows with n², so larger data is sampled


@dataclass(frozen=True, repr=False)
class KComparison:
    """Scores for each k. NaN marks the silhouette of k = 1, and the BIC of a collapsed fit."""

    ks: Labels
    inertia: Floats  # J of k-means: falls with k, so look for a bend
    silhouette: Floats  # of k-means: higher is better
    bic: Floats  # of a Gaussian mixture: lower is better

    @property
    def best_by_silhouette(self) -> int | None:
        return self._least(-self.silhouette)

    @property
    def best_by_bic(self) -> int | None:
        return self._least(self.bic)

    def _least(self, scores: Floats) -> int | None:
        return None if np.isnan(scores).all() else int(self.ks[np.nanargmin(scores)])

    def __repr__(self) -> str:
        lines = [f"{'k':>2} {'J':>11} {'silhouette':>11} {'BIC':>11}"]
        for k, J, s, bic in zip(self.ks, self.inertia, self.silhouette, self.bic):
            lines.append(f"{k:2} {J:11.5g} {s:11.3f} {bic:11.1f}".replace("nan", "  -"))
        lines.append(f"Best k: {self.best_by_silhouette} by silhouette, {self.best_by_bic} by BIC")
        return "\n".join(lines)


def compare_k(
    X: Any, ks: Iterable[int] | None = None, seed: Any = 0, covariance_type: str = "full"
) -> KComparison:
    """Score each k in `ks` (by default 1 to 8) by J, silhouette and BIC. `ek.plot` draws it."""
    data = Data.of(X)
    if ks is None:
        ks = range(1, min(8, len(np.unique(data.X, axis=0))) + 1)
    if not isinstance(ks, Iterable):
        raise ValueError(f"ks must list the values to compare, such as range(1, 9), not {ks!r}.")
    values = sorted({inputs.as_cluster_count(k, data.X) for k in ks})
    if not values:
        raise ValueError("ks is empty. Give some values of k, such as range(1, 9).")
    rows = inputs.as_generator(seed).permutation(len(data.X))[:SILHOUETTE_ROWS]
    scores = []
    with progress() as report, warnings.catch_warnings():
        warnings.simplefilter("ignore", FitWarning)  # too large a k is slow, or collapses
        for k in values:
            report(f"k = {k}")
            clusters = KMeans(k, random_state=seed).fit(data)
            mixture = GaussianMixture(k, covariance_type, 1e-5, random_state=seed).fit(data)
            labels = clusters.labels_[rows]
            s = silhouette(data.X[rows], labels) if np.ptp(labels) else np.nan
            bic = np.nan if mixture.run_.collapsed else mixture.bic(data.X)
            scores.append((clusters.inertia_, s, bic))
    return KComparison(np.array(values), *np.array(scores).T)
