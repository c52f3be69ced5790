"""Learn and teach k-means and Gaussian mixtures (EM), one step at a time.

Importing the package loads numpy only. The views load when they are first used.
"""

import importlib
from typing import Any

from . import datasets, migration
from .algorithms import *  # noqa: F403  (each algorithm's public names are listed there)
from .algorithms.variants import run
from .core.em import Family
from .core.gmm import Mixture
from .core.loop import Algorithm, alternate
from .estimators.base import FitWarning
from .estimators.choosing_k import compare_k
from .estimators.gaussian_mixture import GaussianMixture
from .estimators.kmeans import KMeans
from .estimators.scores import adjusted_rand_index, silhouette, silhouette_samples, standardize
from .runs.public import (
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
from .runs.public import em_algorithm as em
from .runs.record import Frame, Run
from .words import set_language

_ON_FIRST_USE = {
    "source": "scenes.source",
    "explain": "scenes.explain",
    "plot": "widgets.figures",
    "stepper": "widgets.public",
    "playground": "widgets.public",
    "quiz": "questions.quiz",
    "export": "slides.export",
    "read_table": "tables.read",
    "cluster": "tables.cluster",
    "point_table": "tables.points",
    "check": "practice.check",
    "check_all": "practice.check",
    "hint": "practice.hints",
    "solution": "practice.hints",
    "task": "practice.own_tasks",
}


def __getattr__(name: str) -> Any:
    if name == "figures":
        return importlib.import_module(".figures", __name__)
    if name in _ON_FIRST_USE:
        return getattr(importlib.import_module(f".{_ON_FIRST_USE[name]}", __name__), name)
    raise AttributeError(f"edukmeans has no {name!r}")


def __dir__() -> list[str]:
    return sorted([*globals(), *_ON_FIRST_USE, "figures"])
