"""`ek.cluster`: the whole job, from a table to labelled rows."""

import csv
import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core import inputs
from ..core.estimators import FitWarning, GaussianMixture, KMeans
from ..core.gmm import Mixture
from ..core.loop import run_gmm, run_kmeans
from ..core.record import Data, Run
from ..files import as_folder, write_new
from . import report
from .cells import is_word
from .evidence import Evidence, weigh_evidence
from .points import with_columns
from .prepare import Prepared, prepare


@dataclass(frozen=True, repr=False)
class Clustering:
    """Printing it gives the account of what was done and found."""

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
    def run(self) -> Run[Any]:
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
        hard = self.run.algorithm == "kmeans"
        labels[complete] = last.labels
        scores[complete] = last.distances if hard else last.responsibilities.max(axis=1)
        return {
            "cluster": pd.array(labels, dtype="Int64"),
            "distance" if hard else "probability": scores,
        }

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write labelled.csv and report.html. A file with other contents is never replaced."""
        folder = as_folder(folder)
        write_new(folder, {"labelled.csv": self._csv(), "report.html": report.page(self)})
        return folder

    def _csv(self) -> bytes:
        results = self._results()
        name = list(results)[1]
        results[name] = ["" if np.isnan(score) else f"{score:.6g}" for score in results[name]]
        table, text = with_columns(self.prepared.table.cells, results), io.StringIO()
        rows = table.astype(object).where(table.notna(), "").itertuples(index=False)
        writer = csv.writer(text)
        writer.writerow(map(_never_a_formula, table.columns))
        writer.writerows(map(_never_a_formula, row) for row in rows)
        return text.getvalue().encode("utf-8-sig")  # the mark at the start tells Excel it is UTF-8

    def __repr__(self) -> str:
        return report.summary(self)


_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def _never_a_formula(cell: Any) -> Any:
    return "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) and is_word(cell) else cell


def _fit(data: Data, k: int, model: str, seed: int) -> Run[Any]:
    """The best run, with its clusters numbered from the largest down."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FitWarning)  # the summary says the same in its own words
        restarts = 30 if len(data.X) <= 5000 else 10
        estimator = KMeans(k, n_init=restarts) if model == "kmeans" else GaussianMixture(k)
        best = estimator.set_params(random_state=seed).fit(data).run_
    order = np.lexsort([*best[-1].centers.T[::-1], -np.bincount(best[-1].labels, minlength=k)])
    if model == "gmm":
        return run_gmm(data, k, Mixture(*(part[order] for part in best[0].mixture)))
    # An exact tie goes to the lower number, so renumbering could lead somewhere else.
    renumbered = run_kmeans(data, k, best[0].centers[order])
    return renumbered if renumbered[-1].objective <= best[-1].objective else best


def cluster(
    source: Any,
    k: int | None = None,
    model: str = "kmeans",
    columns: Sequence[str] | None = None,
    scale: bool = True,
    seed: int = 0,
    **reading: Any,
) -> Clustering:
    """Cluster a file or a DataFrame, as `edukmeans cluster` does.

    Without `columns`, it leaves out text, dates, constants and IDs. Without `k`, it suggests one.
    `model` is "kmeans" or "gmm". `sheet`, `encoding` and `decimal` go to `read_table`.
    """
    inputs.as_choice(model, "model", ("kmeans", "gmm"))
    inputs.as_count(seed, "seed", least=0)
    prepared = prepare(source, columns, scale, **reading)
    inputs.as_cluster_count(1 if k is None else k, prepared.data.X)
    name = Path(source).name if isinstance(source, str | PathLike) else "Your table"
    return Clustering(name, prepared, model, seed, k)
