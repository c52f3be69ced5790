"""KMeans, with scikit-learn's interface."""

import importlib
import sys
from functools import partial
from typing import Any, Self

import numpy as np

from ..algorithms.kmeans import KMeansRecipe
from ..runs import inputs
from ..runs.arrays import Floats, Labels, row_blocks
from ..runs.builder import build_run
from ..runs.record import CentersFrame, Data, Run
from ..words import say
from .base import Estimator, as_start_count, explains_unknown_options
from .fast.distances import WIDE, SquaredDistances
from .fast.kmeans_search import KMeansSearch
from .fast.nearest import nearest_labels
from .fast.quick_kmeans import Clustering, PreparedPoints, lloyd
from .weighted import WeightedKMeans


class KMeans(Estimator[CentersFrame]):
    """k-means with `n_clusters` centers, from `n_init` initialisations, keeping the least J.

    `init` is "k-means++" (the greedy kind), "random", or a table of centers, which is run once.
    A run stops when no label changes, or after `max_iter` updates. `random_state` is a seed.

    A fit gives `cluster_centers_`, `labels_`, `inertia_` and `n_iter_`. `run_` replays the winner,
    and shows any moves of single points as one last update.

    >>> ek.KMeans(2, random_state=0).fit([[1], [2], [8], [9]]).inertia_
    1.0
    """

    CENTERS = "cluster_centers_"

    @explains_unknown_options
    def __init__(
        self,
        n_clusters: int = 8,
        init: Any = "k-means++",
        n_init: int | str = 10,
        max_iter: int = 300,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X. Row i counts `sample_weight[i]` times, and `y` is not used.

        >>> ek.KMeans(1).fit([[0], [4]], sample_weight=[3, 1]).cluster_centers_
        array([[1.]])
        """
        data = _own_copy(X)
        weights = inputs.as_sample_weight(sample_weight, len(data.X))
        counted_rows = data.X if weights is None else data.X[weights > 0]
        k = inputs.as_cluster_count(self.n_clusters, counted_rows, "n_clusters")
        n_init = as_start_count(self.n_init, auto=10)
        max_iter = inputs.as_count(self.max_iter, "max_iter")

        points = PreparedPoints(data.X, weights)
        if isinstance(self.init, str):
            init = inputs.as_choice(self.init, "init", ("k-means++", "random"))
            rng = inputs.as_generator(self.random_state)
            found = KMeansSearch(k, init, n_init, max_iter, rng).best(points)
        elif callable(self.init):
            raise ValueError(say("estimator.init_function"))
        else:
            start = inputs.as_centers(self.init, data.X.shape[1], k, "init")
            found = lloyd(points, start, max_iter)

        self.cluster_centers_ = found.centers.copy()
        self.labels_ = found.labels.copy()
        self.inertia_ = found.J
        self.n_iter_ = min(found.updates + 1, max_iter)  # as scikit-learn counts them
        self._finish_fit(data, partial(_replay, data, weights, found, max_iter), found.converged)
        return self

    def _renumber(self, order: Labels) -> None:
        self.cluster_centers_ = self.cluster_centers_[order]
        self.labels_ = np.argsort(order)[self.labels_]
        super()._renumber(order)

    def predict(self, X: Any) -> Labels:
        """The nearest center to each row.

        >>> ek.KMeans(2, init=[1, 9]).fit([1, 2, 8, 9]).predict([0, 7]).tolist()
        [0, 1]
        """
        centers = self._centers()
        return nearest_labels(self._points(X, centers.shape[1]), centers)

    def transform(self, X: Any) -> Any:
        """The distance, not squared, from each row to each center.

        >>> ek.KMeans(2, init=[1, 9]).fit([1, 2, 8, 9]).transform([0])
        array([[1.5, 8.5]])
        """
        centers = self._centers()
        points = self._points(X, centers.shape[1])
        table = np.empty((len(centers), len(points)))
        for rows in row_blocks(len(points), max(centers.shape) // 2 + 1):
            np.sqrt(SquaredDistances(points[rows]).accurate(centers), out=table[:, rows])

        library = self._output_library()
        if library == "default":
            return table.T
        columns = dict(zip(self.get_feature_names_out(), table))
        frame = importlib.import_module(library).DataFrame(columns)
        both_are_pandas = hasattr(X, "iloc") and hasattr(frame, "iloc")
        return frame.set_axis(X.index) if both_are_pandas else frame

    def _output_library(self) -> str:
        """The choice made by `set_output` or, failing that, by scikit-learn's `set_config`."""
        if chosen := getattr(self, "_sklearn_output_config", {}).get("transform"):
            return chosen
        sklearn = sys.modules.get("sklearn")
        return sklearn.get_config()["transform_output"] if sklearn else "default"

    def set_output(self, *, transform: str | None = None) -> Self:
        """Make `transform` return a "pandas" or "polars" table, or by "default" an array."""
        if transform is not None:
            choice = inputs.as_choice(transform, "transform", ("default", "pandas", "polars"))
            self._sklearn_output_config = {"transform": choice}
        return self

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The names of the columns that `transform` gives."""
        return np.array([f"kmeans{j}" for j in range(len(self._centers()))], dtype=object)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """−J, so that higher is better.

        >>> ek.KMeans(2, init=[1, 9]).fit([1, 2, 8, 9]).score([0])
        -2.25
        """
        centers = self._centers()
        points = self._points(X, centers.shape[1])
        weights = inputs.as_sample_weight(sample_weight, len(points))
        return -PreparedPoints(points, weights).inertia(nearest_labels(points, centers), centers)

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> Labels:
        """Fit, and return `labels_`."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        """Fit, and return `transform(X)`."""
        return self.fit(X, sample_weight=sample_weight).transform(X)


def _own_copy(X: Any) -> Data:
    """A wide array is kept row by row, since to transpose it would take a third of a fit's time."""
    if type(X) is np.ndarray and X.ndim == 2 and X.shape[1] >= WIDE:
        return Data(inputs.as_points(X, copy=False).copy(order="K"), columns=None, index=None)
    return Data.of(X)


def _replay(
    data: Data, weights: Floats | None, found: Clustering, max_iter: int, order: Labels
) -> Run[CentersFrame]:
    """The run that led to a result, by the plain steps, with its clusters in the given order."""
    data = data._replace(X=Data.of(data.X).X)  # column by column, as in every run
    recipe = KMeansRecipe() if weights is None else WeightedKMeans(weights=weights)
    run = build_run(recipe, data, len(order), found.start[order], seed=0, max_iter=max_iter)

    labels = np.argsort(order)[found.labels]
    if not np.array_equal(run[-1].labels, labels):  # Single points were moved after the run.
        for _ in ("update", "assignment"):
            frame = CentersFrame(run, len(run), found.centers[order], found.J, stored=labels)
            run.frames.append(frame)
    return run
