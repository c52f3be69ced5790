"""`ek.cluster`: the whole job, from a table to labelled rows."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from ..files import as_folder, write_new
from ..fitting import inputs
from ..words import say
from . import labelled, report
from .prepare import prepare
from .result import KMeansResult, MixtureResult, Result


class Clustering(Result):
    """Printing it gives the account of what was done and found."""

    def files(self) -> dict[str, bytes]:
        table = self.prepared.table
        files = {"labelled.csv": labelled.as_csv(table, self.results)}
        if table.sheet:
            files["labelled.xlsx"] = labelled.as_workbook(table, table.sheet, self.results)
        return files | {"report.html": report.page(self)}

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write labelled.csv, report.html and, for a workbook, labelled.xlsx.

        A file with other contents is never replaced.
        """
        folder = as_folder(folder)
        write_new(folder, self.files())
        return folder

    def __repr__(self) -> str:
        return report.summary(self)


class ByKMeans(Clustering, KMeansResult):
    pass


class ByMixture(Clustering, MixtureResult):
    pass


MODELS = {"kmeans": ByKMeans, "gmm": ByMixture}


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

    Without `columns`, it uses the measurements only. Without `k`, it suggests one. `model` is
    "kmeans" or "gmm". `sheet`, `encoding` and `decimal` go to `read_table`.
    """
    kind = MODELS[inputs.as_choice(model, "model", MODELS)]
    inputs.as_count(seed, "seed", least=0)
    prepared = prepare(source, columns, scale, **reading)
    inputs.as_cluster_count(1 if k is None else k, prepared.data.X)
    name = Path(source).name if isinstance(source, str | PathLike) else say("cluster.your_table")
    return kind(name, prepared, seed, k)
