"""Learn and teach k-means and Gaussian mixtures (EM), one step at a time.

Importing the package loads numpy only. The views load when they are first used.
"""

import importlib
from typing import Any

from . import datasets
from .core.choosing_k import compare_k
from .core.estimators import FitWarning, GaussianMixture, KMeans
from .core.gmm import Mixture
from .core.loop import run_gmm, run_kmeans
from .core.public import (
    assign,
    e_step,
    inertia,
    log_gaussian,
    log_joint,
    log_likelihood,
    log_sum_exp,
    lower_bound,
    m_step,
    plus_plus_centers,
    random_centers,
    recompute_centers,
    squared_distances,
)
from .core.record import Frame, Run
from .core.scores import adjusted_rand_index, silhouette, silhouette_samples, standardize

_ON_FIRST_USE = {
    "plot": "views.picture",
    "stepper": "views.stepper",
    "source": "views.source",
    "explain": "views.explain",
    "playground": "views.playground",
    "export": "views.slides.export",
    "read_table": "tables.read",
    "cluster": "tables.cluster",
    "check": "practice.check",
    "check_all": "practice.check",
    "hint": "practice.check",
    "solution": "practice.check",
    "point_table": "tables.points",
}


def __getattr__(name: str) -> Any:
    if name == "figures":
        return importlib.import_module(".views.figures", __name__)
    if name in _ON_FIRST_USE:
        return getattr(importlib.import_module(f".{_ON_FIRST_USE[name]}", __name__), name)
    raise AttributeError(f"edukmeans has no {name!r}")


def __dir__() -> list[str]:
    return sorted([*globals(), *_ON_FIRST_USE, "figures"])
