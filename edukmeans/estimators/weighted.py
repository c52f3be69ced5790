"""The plain steps for points that have weights: point i counts weights[i] times."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..algorithms.gaussians import CompactFrame, GaussianArithmetic, GaussianRecipe
from ..algorithms.kmeans import KMeansArithmetic, KMeansRecipe
from ..arithmetic import tex
from ..arithmetic.base import Arithmetic
from ..core import em, gmm, kmeans
from ..core.gmm import Mixture
from ..runs import safeguards
from ..runs.arrays import Floats, Labels, Points, Step
from ..runs.events import Event
from ..runs.recipe import NamedStep, Steps, Wrappers
from ..runs.watch import Watch

MEAN = r"\mu_j = \sum_i \, w_i \, r_{ij} \, x_i \;\; / \;\; \sum_i \, w_i \, r_{ij}"
OBJECTIVE = r"J = \sum_i \, \sum_j \, w_i \, r_{ij} \, \Vert x_i - \mu_j \Vert^2"
M_STEP = (
    r"N_j = \, \sum_i \, w_i \, \gamma_{ij} \qquad \pi_j = \dfrac{N_j}{\sum_i \, w_i} \qquad "
    r"\mu_j = \dfrac{1}{N_j} \, \sum_i \, w_i \, \gamma_{ij} \, x_i",
    r"\Sigma_j = \dfrac{1}{N_j} \, \sum_i \, w_i \, \gamma_{ij} \, (x_i - \mu_j)(x_i - \mu_j)^\top",
)
LIKELIHOOD = r"L = \sum_i \, w_i \, \log \, \sum_j \, \pi_j \, " + GaussianRecipe.density


def weighted_means(X: Points, labels: Labels, centers: Points, weights: Floats) -> Points:
    """Move each center to the mean of its points, in which point i counts weights[i] times."""
    moved = centers.astype(float)
    for j in np.unique(labels[weights > 0]):
        members = labels == j
        mean = np.average(X[members], axis=0, weights=weights[members])
        # The differences average to 0, except for the first mean's rounding, which this undoes.
        moved[j] = mean + np.average(X[members] - mean, axis=0, weights=weights[members])
    return moved


def weighted_inertia(X: Points, labels: Labels, centers: Points, weights: Floats) -> float:
    """J, in which point i counts weights[i] times."""
    return float(weights @ ((X - centers[labels]) ** 2).sum(axis=1))


def weighted_m_step(X: Points, resp: Floats, weights: Floats) -> Mixture:
    """Refit each Gaussian, with point i counting weights[i] × γ_ij times."""
    return gmm.m_step(X, resp * weights[:, None] / weights.mean())


def weighted_log_likelihood(X: Points, mixture: Mixture, weights: Floats) -> float:
    """L, in which point i counts weights[i] times."""
    return float(weights @ em.log_sum_exp(em.log_joint(X, mixture)))


def safe_kmeans_update(weights: Floats | None) -> Step:
    """The plain update, with or without weights, inside the safeguards that a run gives it."""
    if weights is None:
        return safeguards.relocating_empty(safeguards.steadied(kmeans.recompute_centers), [])
    return safeguards.relocating_empty(partial(weighted_means, weights=weights), [], weights)


class WeightedArithmetic(Arithmetic):
    """The usual worked lines leave out the weights, so an update and a score get results only."""

    def update(self) -> Iterator[str]:
        yield self.say("arithmetic.weighted_parameters")
        yield from self.parameters()

    def score(self) -> Iterator[str]:
        (formula,) = self.run.steps.score.formulas
        yield self.say("arithmetic.weighted_score")
        yield f"$${formula} = {tex.number(self.frame.score, 5)}$$"


class WeightedKMeansArithmetic(WeightedArithmetic, KMeansArithmetic):
    pass


class WeightedGaussianArithmetic(WeightedArithmetic, GaussianArithmetic):
    pass


@dataclass(frozen=True, kw_only=True)
class WeightedKMeans(KMeansRecipe):
    weights: Floats = field(compare=False)

    arithmetic = WeightedKMeansArithmetic

    def steps(self) -> Steps:
        update = partial(weighted_means, weights=self.weights)
        score = partial(weighted_inertia, weights=self.weights)
        usual = super().steps()
        return usual._replace(
            update=NamedStep("weighted_means", update, (MEAN,)),
            score=NamedStep("weighted_inertia", score, (OBJECTIVE,)),
        )

    def wrappers(self, X: Points, k: int, watch: Watch, events: list[Event]) -> Wrappers:
        relocating_empty = partial(safeguards.relocating_empty, events=events, weights=self.weights)
        usual = super().wrappers(X, k, watch, events)
        return usual._replace(update=[relocating_empty], score=[])


class WeightedMixtureFrame(CompactFrame):
    @cached_property
    def lower_bound(self) -> float | Any:
        if self.index == 0:
            return None
        recipe: Any = self.run.recipe
        resp = self.responsibilities
        log_resp = np.log(resp, where=resp > 0, out=np.zeros_like(resp))
        terms = resp * (em.log_joint(self.run.X, self.mixture) - log_resp)
        return float(recipe.weights @ terms.sum(axis=1))


@dataclass(frozen=True, kw_only=True)
class WeightedGaussians(GaussianRecipe):
    """It describes a run that `MixtureSearch` records, and does not make one itself."""

    weights: Floats = field(compare=False)

    frame_type = WeightedMixtureFrame
    arithmetic = WeightedGaussianArithmetic

    def steps(self) -> Steps:
        update = partial(weighted_m_step, weights=self.weights)
        score = partial(weighted_log_likelihood, weights=self.weights)
        usual = super().steps()
        return usual._replace(
            update=NamedStep("weighted_m_step", update, M_STEP),
            score=NamedStep("weighted_log_likelihood", score, (LIKELIHOOD,)),
        )
