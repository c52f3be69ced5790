"""What clustering a table finds."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..core.gmm import Mixture
from ..fitting.estimator_base import FitWarning
from ..fitting.estimators import GaussianMixture, KMeans
from ..fitting.record import Data, Run
from ..fitting.runs import run_gmm, run_kmeans
from .evidence import Evidence, weigh_evidence
from .points import with_columns
from .prepare import Prepared


@dataclass(frozen=True, repr=False)
class Result:
    name: str
    prepared: Prepared
    model: str
    seed: int
    given_k: int | None

    @cached_property
    def evidence(self) -> Evidence:
        used = self.prepared.used
        whole = ((used % 1 == 0).all() & (used.nunique() > 1)).to_numpy()
        steps = whole / self.prepared.units
        return weigh_evidence(self.prepared.data.X, steps, self.model, self.seed)

    @property
    def k(self) -> int:
        return self.given_k or self.evidence.suggested

    @cached_property
    def run(self) -> Run:
        return _fit(self.prepared.data, self.k, self.model, self.seed)

    @property
    def has_clusters(self) -> bool:
        return self.evidence.suggested > 1

    @property
    def centers(self) -> pd.DataFrame:
        """Each cluster's center, in the original units."""
        used, last = self.prepared.used, self.run[-1]
        centers = (last.centers - self.run.X[0]) * self.prepared.units + used.to_numpy()[0]
        return pd.DataFrame(centers, columns=used.columns).rename_axis("cluster")

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.run[-1].labels, minlength=self.k)

    @property
    def labels(self) -> pd.Series:
        """Each row's cluster, or a missing value."""
        return pd.Series(
            self._results()["cluster"], self.prepared.table.values.index, name="cluster"
        )

    @property
    def table(self) -> pd.DataFrame:
        """Every row and column, with `cluster`, and `distance` or `probability`."""
        return with_columns(self.prepared.table.values, self._results())

    def _results(self) -> dict[str, Any]:
        last, complete = self.run[-1], self.prepared.complete
        labels, scores = np.full((2, len(complete)), np.nan)
        hard = self.model == "kmeans"
        labels[complete] = last.labels
        scores[complete] = last.distances if hard else last.responsibilities.max(axis=1)
        return {
            "cluster": pd.array(labels, dtype="Int64"),
            "distance" if hard else "probability": scores,
        }


def _fit(data: Data, k: int, model: str, seed: int) -> Run:
    """The best run, with its clusters numbered from the largest down."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FitWarning)  # the summary says the same in its own words
        restarts = 30 if len(data.X) <= 5000 else 10
        estimator = KMeans(k, n_init=restarts) if model == "kmeans" else GaussianMixture(k)
        best: Run = estimator.set_params(random_state=seed).fit(data).run_
    order = np.lexsort([*best[-1].centers.T[::-1], -np.bincount(best[-1].labels, minlength=k)])
    if model == "gmm":
        return run_gmm(data, k, Mixture(*(part[order] for part in best[0].mixture)))
    # An exact tie goes to the lower number, so renumbering could lead somewhere else.
    renumbered = run_kmeans(data, k, best[0].centers[order])
    return renumbered if renumbered[-1].objective <= best[-1].objective else best
