"""`ek.cluster`: the whole job, from a table to labelled rows."""

import csv
import io
import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..files import as_folder, write_new
from ..fitting import inputs
from . import report
from .cells import is_word
from .points import with_columns
from .prepare import prepare
from .result import Result


class Clustering(Result):
    """Printing it gives the account of what was done and found."""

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
