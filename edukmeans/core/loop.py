"""The loops: call the steps in turn, and record a frame after each."""

from typing import Any

import numpy as np

from . import gmm, inputs, kmeans, safeguards, starts
from .arrays import Floats, Labels, Points, by_blocks, row_blocks
from .covariances import COVARIANCE_TYPES, restrict
from .gmm import Mixture
from .own_steps import OwnSteps, Step
from .progress import progress
from .record import Data, Event, KMeansFrame, MixtureFrame, Run
from .safeguards import Floor


def run_kmeans(
    X: Any,
    k: int,
    init: Any = "random",
    seed: Any = 0,
    max_iter: int = 300,
    *,
    random_centers: Step | None = None,
    plus_plus_centers: Step | None = None,
    assign: Step | None = None,
    recompute_centers: Step | None = None,
    inertia: Step | None = None,
) -> Run[KMeansFrame]:
    """Run k-means, and record every half-step.

    `init` is "random", "k-means++" or a (k, d) table of centers. `max_iter` counts updates of
    the centers. Pass a function of your own, such as `assign=mine`, to run it in that step's
    place.

    >>> run_kmeans([1, 2, 8, 9], 2, init=[1, 2])[-1].centers.ravel()
    array([1.5, 8.5])
    """
    data = Data.of(X)
    X, k = data.X, inputs.as_cluster_count(k, data.X)
    max_iter, rng = inputs.as_count(max_iter, "max_iter", least=0), inputs.as_generator(seed)
    own = {
        "random_centers": random_centers,
        "plus_plus_centers": plus_plus_centers,
        "assign": assign,
        "recompute_centers": recompute_centers,
        "inertia": inertia,
    }
    run: Run[KMeansFrame] = Run(data, k, "kmeans", {"init": init, "max_iter": max_iter, **own})
    steps = OwnSteps(run, own)
    assign = steps.get("assign", lambda X, centers: by_blocks(kmeans.assign, X, centers, k))
    recompute_centers = steps.get("recompute_centers", kmeans.recompute_centers)

    def record(labels: Labels | None = None, empty: list[int] | None = None) -> None:
        frame = KMeansFrame(run, len(run), centers, stored=steps.keep("assign", labels))
        frame.events += [Event("empty", tuple(empty))] if empty else []
        if inertia and labels is not None:
            frame.objective = steps.overrule("inertia", None, X, labels, centers)
        steps.record(frame)

    if not isinstance(init, str):
        centers = inputs.as_centers(init, X.shape[1], k, "init")
    elif inputs.as_choice(init, "init", ("random", "k-means++")) == "random":
        centers = steps.get("random_centers", kmeans.random_centers)(X, k, rng)
    else:
        centers = steps.get("plus_plus_centers", kmeans.plus_plus_centers)(X, k, rng)
    record()

    with steps.watching(), progress() as report:
        labels = assign(X, centers)
        record(labels)
        while not run.converged and run.updates < max_iter:
            centers = recompute_centers(X, labels, centers)
            centers, empty = safeguards.relocate_empty(X, labels, centers)
            record(labels, empty)
            previous, labels = labels, assign(X, centers)
            record(labels)
            run.converged = np.array_equal(labels, previous)  # so the centers would not move
            report(f"k-means update {run.updates}")
    return run


def run_gmm(
    X: Any,
    k: int,
    init: Any = "random",
    seed: Any = 0,
    max_iter: int = 1000,
    tol: float = 1e-6,
    covariance_type: str = "full",
    *,
    e_step: Step | None = None,
    m_step: Step | None = None,
    log_likelihood: Step | None = None,
) -> Run[MixtureFrame]:
    """Fit a Gaussian mixture by EM, and record every half-step.

    `init` is "random", "kmeans" or a `Mixture`. The run stops when an M-step changes the
    log-likelihood by less than `tol` per point, or after `max_iter` M-steps. `covariance_type`
    is "full", "tied", "diag" or "spherical". Pass a function of your own, such as
    `m_step=mine`, to run it in that step's place.
    """
    data = Data.of(X)
    X, k = data.X, inputs.as_cluster_count(k, data.X)
    max_iter, rng = inputs.as_count(max_iter, "max_iter", least=0), inputs.as_generator(seed)
    tol = inputs.as_tolerance(tol)
    inputs.as_choice(covariance_type, "covariance_type", COVARIANCE_TYPES)
    own = {"e_step": e_step, "m_step": m_step, "log_likelihood": log_likelihood}
    settings = {"init": init, "max_iter": max_iter, "tol": tol, "covariance_type": covariance_type}
    run: Run[MixtureFrame] = Run(data, k, "gmm", settings | own)
    steps, floor = OwnSteps(run, own), Floor(X, covariance_type)
    m_step = steps.get("m_step", gmm.m_step)

    if not isinstance(init, str):
        mixture = restrict(Mixture(*inputs.as_mixture_parts(init, X.shape[1], k)), covariance_type)
    elif inputs.as_choice(init, "init", ("random", "kmeans")) == "random":
        mixture = starts.random_mixture(kmeans.random_centers(X, k, rng), floor)
    else:
        mixture = starts.mixture_of_clusters(scaled_kmeans(floor, k, rng), floor, covariance_type)
    resp, L = _e_step_and_likelihood(X, mixture)
    L = steps.overrule("log_likelihood", L, X, mixture)
    steps.record(MixtureFrame(run, 0, mixture, L))

    with steps.watching(), progress() as report:
        while True:
            resp = steps.overrule("e_step", resp, X, mixture)
            steps.record(MixtureFrame(run, len(run), mixture, L, stored=steps.keep("e_step", resp)))
            if run.updates:
                run.converged = abs(L - run[-3].log_likelihood) < tol * len(X)
            if run.converged or run.updates == max_iter:
                break
            mixture, events = _safe_m_step(X, resp, mixture, m_step, floor, covariance_type)
            resp, L = _e_step_and_likelihood(X, mixture)
            L = steps.overrule("log_likelihood", L, X, mixture)
            steps.record(MixtureFrame(run, len(run), mixture, L, events=events))
            report(f"EM update {run.updates}")
    return run


def _e_step_and_likelihood(X: Points, mixture: Mixture) -> tuple[Floats, float]:
    k = len(mixture.weights)
    resp, L = np.empty((len(X), k), order="F"), 0.0
    for rows in row_blocks(len(X), k):
        resp[rows], log_totals = gmm.bayes_rule(gmm.log_joint(X[rows], mixture))
        L += float(log_totals.sum())
    return resp, L


def _safe_m_step(
    X: Points, resp: Floats, old: Mixture, m_step: Step, floor: Floor, covariance_type: str
) -> tuple[Mixture, list[Event]]:
    """The M-step, then the covariance type, then the safeguards."""
    has_points = resp.sum(axis=0) > safeguards.NO_POINTS
    (alive,), (empty,) = has_points.nonzero(), (~has_points).nonzero()
    living = old
    if len(empty):
        resp, living = resp[:, alive], Mixture(*(part[alive] for part in old))
    mixture, collapsed = floor(resp, restrict(m_step(X, resp), covariance_type), living)
    events = [Event("collapse", tuple(alive[collapsed].tolist()))] if collapsed else []
    if len(empty):
        mixture = safeguards.restart_empty(X, resp, mixture, old, alive)
        events.append(Event("empty", tuple(empty.tolist())))
    return mixture, events


def scaled_kmeans(floor: Floor, k: int, rng: np.random.Generator) -> Labels:
    """k-means labels that do not depend on the columns' units, as a start for EM."""
    scaled = (floor.X - np.median(floor.X, axis=0)) / floor.scales
    return run_kmeans(scaled, k, init=starts.greedy_centers(scaled, k, rng))[-1].labels


def restart(run: Run[Any], seed: int) -> Run[Any]:
    """The same run again, from a new random start."""
    init = run.settings["init"]
    settings = run.settings | {"init": init if isinstance(init, str) else "random"}
    loop: Step = run_kmeans if run.algorithm == "kmeans" else run_gmm
    return loop(run.data, run.k, seed=seed, **settings)
