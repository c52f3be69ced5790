"""`ek.cluster`: the whole job, from a table to labelled rows."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from ..files import as_folder, write_new
from ..runs import inputs
from ..words import say
from . import account, labelled, report
from .prepare import prepare
from .result import Result


class Clustering(Result):
    """What `ek.cluster` found. Printing it gives the account of what was done, and why.

    `k` is the number of clusters, which are numbered from 0, the largest first. `labels` has each
    row's cluster, `sizes` counts them, and `centers` is in the original units. `table` is the whole
    table with the results added. `has_clusters` says whether the data has groups with a gap between
    them, and `evidence` holds the reasons. `model` is the fitted estimator, and `run` is its
    record, for `ek.stepper` and `ek.plot`. `save` writes the labelled table and a report.
    """

    def files(self) -> dict[str, bytes]:
        """The contents of the files that `save` writes, by name."""
        table = self.prepared.table
        files = {"labelled.csv": labelled.as_csv(table, self.new_columns)}
        if table.sheet:
            files["labelled.xlsx"] = labelled.as_workbook(table, table.sheet, self.new_columns)
        return files | {"report.html": report.page(self)}

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write `labelled.csv`, `report.html` and, for a workbook, `labelled.xlsx`.

        `folder` is made if need be, and returned. A file with other contents is never replaced:
        that raises a `FileExistsError`.
        """
        folder = as_folder(folder)
        write_new(folder, self.files())
        return folder

    def __repr__(self) -> str:
        return account.as_text(self)


def cluster(
    source: Any,
    k: int | None = None,
    model: str = "kmeans",
    columns: Sequence[str] | None = None,
    scale: bool = True,
    seed: int = 0,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Clustering:
    """Cluster the rows of a table, as `edukmeans cluster` does, and return a `Clustering`.

    `source` is the name of a file, a DataFrame or an array. With a file, `sheet`, `encoding` and
    `decimal` go to `ek.read_table`. `model` is `"kmeans"`, or `"gmm"` for a Gaussian mixture.

    Without `k`, it suggests one, and puts every row in cluster 0 if the data is no better than
    noise. Without `columns`, a list of names, it uses the measurements and leaves out IDs, dates,
    text, coded categories, labels, totals and ranks. Skewed columns are taken in logarithms, and
    all are standardised, unless they already share a scale or `scale` is false. `seed` sets the
    initialisations of the fit, and does not change the suggested k. A row gets no cluster if it
    has a missing value, or lies alone and far from the others.

    >>> found = ek.cluster(ek.datasets.PENGUINS_CSV)
    >>> found.k, found.evidence.grade, found.sizes.tolist()
    (2, 'clear', [219, 123])
    """
    is_mixture = inputs.as_choice(model, "model", ("kmeans", "gmm")) == "gmm"
    inputs.as_count(seed, "seed", least=0)
    reading = {"sheet": sheet, "encoding": encoding, "decimal": decimal}
    given = {name: value for name, value in reading.items() if value is not None}
    prepared = prepare(source, columns, scale, **given)
    inputs.as_cluster_count(1 if k is None else k, prepared.data.X)
    name = Path(source).name if isinstance(source, str | PathLike) else say("cluster.your_table")
    return Clustering(name, prepared, is_mixture, seed, k)
