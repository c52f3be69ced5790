"""A step that the checker accepts also works in the stepper, and in the task that follows it."""

import nbformat
import numpy as np
import pytest
from learner_answers import RIGHT, logs

import edukmeans as ek
from edukmeans.course import COURSE
from edukmeans.practice.judging import verdict


def model_answers(number):
    scope = {"np": np, "ek": ek}
    for cell in nbformat.read(next(COURSE.glob(f"solutions/{number}*")), 4).cells:
        if "BEGIN SOLUTION" in cell.source:
            exec(cell.source, scope)
    return scope


def in_float32(step):
    return lambda *given: step(*(np.float32(a) if a.dtype.kind == "f" else a for a in given))


def ridged(mixture):
    return *mixture[:2], mixture[2] + 1e-6 * np.eye(len(mixture[1][0]))


KMEANS, EM = model_answers("02"), model_answers("07")
ROUGH = {
    "random_centers": [lambda X, k, rng: np.float32(rng.permutation(X)[:k])],
    "assign": [in_float32(KMEANS["assign"])],
    "recompute_centers": [lambda *given: np.float32(KMEANS["recompute_centers"](*given)).tolist()],
    "inertia": [in_float32(RIGHT["inertia"][1])],
    "e_step": [lambda X, mixture: EM["e_step"](X, ridged(mixture))],
    "m_step": [in_float32(EM["m_step"])],
    "log_likelihood": [lambda X, m: np.logaddexp.reduce(np.float32(logs(X, m)), axis=1).sum()],
    "plus_plus_centers": [],
}
STEPS = [(name, step) for name in ROUGH for step in RIGHT[name] + ROUGH[name]]


@pytest.mark.parametrize("name, step", STEPS, ids=[name for name, _ in STEPS])
def test_an_accepted_step_works_everywhere(name, step):
    ek.check(name, step)
    is_em = name in ("e_step", "m_step", "log_likelihood")
    start = {"init": "random"} if name == "random_centers" else {}
    for X in (ek.datasets.old_faithful(), ek.datasets.blobs(), ek.datasets.nineteen_points()):
        run = (ek.run_gmm if is_em else ek.run_kmeans)(X, 2, seed=1, **start, **{name: step})
        assert run.converged and [event for frame in run for event in frame.events] == []
    scope, whole = model_answers("07" if is_em else "02"), "em" if is_em else "kmeans"
    scope[name] = step
    ek.check(whole, scope[whole])


def test_a_whole_algorithm_points_to_the_step_that_is_at_fault():
    scope = model_answers("02")
    scope["assign"] = lambda X, centers: ek.squared_distances(X, centers).argmax(axis=1)
    causes = verdict("kmeans", scope["kmeans"]).causes
    assert "mistake is in your `assign`" in causes[0] and "argmin" in causes[1]


ONE_ITERATION = """
def kmeans(X, centers, max_iter):
    labels = assign(X, centers)
    return centers, labels, ek.inertia(X, labels, centers)
"""
NO_CONVERSION = """
def kmeans(X, centers, max_iter):
    for _ in range(max_iter):
        labels = assign(X, centers)
        centers = np.array([X[labels == j].mean(axis=0) for j in range(len(centers))])
    labels = assign(X, centers)
    return centers, labels, ek.inertia(X, labels, centers)
"""


def test_a_step_is_blamed_only_if_a_right_one_would_pass():
    scope = model_answers("02")
    scope["assign"] = lambda X, centers: ek.squared_distances(X, centers).argmax(axis=1)
    exec(ONE_ITERATION, scope)
    causes = " ".join(verdict("kmeans", scope["kmeans"]).causes)
    assert "mistake is in" not in causes and "does not pass its own check" in causes


def test_a_step_that_returns_a_list_is_named():
    scope = model_answers("02")
    scope["assign"] = lambda X, centers: ek.squared_distances(X, centers).argmin(axis=1).tolist()
    exec(NO_CONVERSION, scope)
    assert "Your `assign` is right, but" in verdict("kmeans", scope["kmeans"]).causes[0]
