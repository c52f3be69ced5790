"""Fit several values of k, and score each."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..words import say
from . import inputs
from .arrays import Floats, Labels
from .estimator_base import FitWarning
from .estimators import GaussianMixture, KMeans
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
        lines = [f"{'k':>2} {'J':>11} {say('axis.silhouette'):>11} {'BIC':>11}"]
        for k, J, s, bic in zip(self.ks, self.inertia, self.silhouette, self.bic):
            lines.append(f"{k:2} {J:11.5g} {score_text(s, 3):>11} {score_text(bic, 1):>11}")
        lines.append(
            say(
                "compare.best",
                best_by_silhouette=self.best_by_silhouette,
                best_by_bic=self.best_by_bic,
            )
        )
        return "\n".join(lines)


def score_text(score: float, decimals: int, absent: str = "-") -> str:
    return absent if np.isnan(score) else f"{score:.{decimals}f}"


def compare_k(
    X: Any, ks: Iterable[int] | None = None, seed: Any = 0, covariance_type: str = "full"
) -> KComparison:
    """Score each k in `ks` (by default 1 to 8) by J, silhouette and BIC. `ek.plot` draws it."""
    data = Data.of(X)
    if ks is None:
        ks = range(1, min(8, len(np.unique(data.X, axis=0))) + 1)
    if not isinstance(ks, Iterable):
        raise ValueError(say("compare.not_a_list", ks=ks))
    values = sorted({inputs.as_cluster_count(k, data.X) for k in ks})
    if not values:
        raise ValueError(say("compare.empty"))
    rows = inputs.as_generator(seed).permutation(len(data.X))[:SILHOUETTE_ROWS]
    scores = []
    for k in progress(values, say("work.k")):
        clusters, s = try_kmeans(data, k, seed, rows)
        scores.append((clusters.inertia_, s, try_mixture(data, k, seed, covariance_type)[1]))
    return KComparison(np.array(values), *np.array(scores).T)


def _quietly(model: Any, data: Data) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FitWarning)  # too large a k is slow, or collapses
        return model.fit(data)


def try_kmeans(
    data: Data, k: int, seed: Any, rows: Any = slice(None), n_init: int = 10
) -> tuple[KMeans, float]:
    """A fit, and its silhouette on the given rows."""
    model = _quietly(KMeans(k, n_init=n_init, random_state=seed), data)
    labels = model.labels_[rows]
    return model, silhouette(data.X[rows], labels) if np.ptp(labels) else np.nan


def try_mixture(data: Data, k: int, seed: Any, kind: str = "full") -> tuple[GaussianMixture, float]:
    """A fit, and its BIC if nothing collapsed."""
    model = _quietly(GaussianMixture(k, kind, 1e-5, random_state=seed), data)
    return model, np.nan if model.collapsed_ else model.bic(data.X)
