"""A mixture of Gaussians, fitted by EM to points with missing values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..arithmetic import tex
from ..core import em, missing
from ..core.gmm import Mixture
from ..core.missing import MarginalMixture
from ..runs import inputs, safeguards
from ..runs.arrays import Floats, Points
from ..runs.builder import build_run
from ..runs.events import Event
from ..runs.floor import Floor
from ..runs.recipe import NamedStep, Wrappers
from ..runs.record import Data, MixtureFrame, Run
from ..runs.watch import Watch
from ..scenes.marks import PIES, Mark, Panel
from ..scenes.window import Window
from ..words import say
from .em import as_score
from .gaussians import GaussianArithmetic, GaussianPresenter, GaussianRecipe, worked_density

FILLING = (
    r"\hat{x}_{ij}^m = \mu_j^m + \Sigma_j^{mo} \, (\Sigma_j^{oo})^{-1} \, (x_i^o - \mu_j^o)",
    r"C_{ij}^{mm} = \Sigma_j^{mm} - \Sigma_j^{mo} \, (\Sigma_j^{oo})^{-1} \, \Sigma_j^{om}",
)
M_STEP = NamedStep(
    "m_step_missing",
    missing.m_step_missing,
    (
        r"N_j = \, \sum_i \, \gamma_{ij} \qquad \pi_j = \dfrac{N_j}{n} \qquad "
        r"\mu_j = \dfrac{1}{N_j} \, \sum_i \, \gamma_{ij} \, \hat{x}_{ij}",
        r"\Sigma_j = \dfrac{1}{N_j} \, \sum_i \, \gamma_{ij} \, "
        r"\left((\hat{x}_{ij} - \mu_j)(\hat{x}_{ij} - \mu_j)^\top + C_{ij}\right)",
    ),
)
MOST_LINES = 300  # More would only shade the picture.
EDGE = 0.035  # of the picture: where a point stands along a feature that it lacks


def run_missing(
    X: Any, k: int, init: Any = "random", seed: Any = 0, max_iter: int = 1000, tol: float = 1e-6
) -> Run["FilledFrame"]:
    """Fit a Gaussian mixture by EM to X with missing values, and record every half-step.

    NaN marks a missing value. Each row and each column needs an observed one. The other options
    are as in `run_gmm`, and an initialisation sees each missing value as its column's mean. A
    frame's `log_likelihood` is that of what was observed, and its `filled` is X with each missing
    value's conditional mean. The time grows with the number of different patterns of NaN.

    >>> X = [[0, 0], [1, 1], [2, 3], [3, 4], [4, np.nan]]
    >>> ek.run_missing(X, 1, tol=1e-12)[-1].filled[-1].round(2)
    array([4. , 5.5])
    """
    recipe = MissingRecipe(tol=inputs.as_tolerance(tol))
    return build_run(recipe, Data.of(X, missing_allowed=True), k, init, seed, max_iter)


class FilledFrame(MixtureFrame):
    @property
    def filled(self) -> Points:
        """X, with each missing value's conditional mean under this frame's mixture."""
        X = self.run.X
        _, means, covariances = self.mixture
        expected = np.zeros(X.shape)
        for gamma, mean, covariance in zip(em.e_step(X, self.mixture).T, means, covariances):
            expected += gamma[:, None] * missing.fill_in(X, gamma, mean, covariance)[0]
        return np.where(np.isnan(X), expected, X)


class MissingPresenter(GaussianPresenter):
    """A point that lacks a feature could be anywhere on a line. It stands at the line's end."""

    def shown_data(self) -> Data:
        last: Any = self.run[-1]
        return self.run.data._replace(X=last.filled)

    def new_window(self) -> Window:
        if self.columns is None and self.run.X.shape[1] > 2:
            self.columns = (0, 1)  # A projection would mix the observed features with the missing.
        window = super().new_window()
        window.points = np.where(self.lacking(window), window.at(EDGE), window.points)
        return window

    def lacking(self, window: Window) -> np.ndarray:
        """For each point in the picture, whether it lacks the feature along x, and along y."""
        return np.isnan(self.run.X[window.rows]) @ (window.axes != 0)

    def main_panel(self) -> Panel:
        window = self.window
        panel = super().main_panel()
        lacking = self.lacking(window)
        lines = []
        for i in np.flatnonzero(lacking.sum(axis=1) == 1)[:MOST_LINES]:
            ends = [window.points[i], np.where(lacking[i], window.high, window.points[i])]
            alpha = 0.8 if lacking.sum() <= PIES else 0.2
            lines.append(Mark(f"unknown{i}", "line", ends, "faint", alpha=alpha, width=1, layer=1))
        return panel._replace(marks=(*lines, *panel.marks))

    def components(self, frame: Any) -> list[Mark]:
        """An M-step shows the filled values that it used, which are those of its E-step."""
        window = self.window
        marks = super().components(frame)
        incomplete = self.lacking(window).any(axis=1)
        if frame.index == 0 or not incomplete.any():
            return marks
        e_step = frame.before if frame.is_update else frame
        xy = window.pinned(window.project(e_step.filled[window.rows[incomplete]]))
        size = min(max(1.2 * self.dot_size, 4), 9)
        filled = Mark("filled", "symbols", xy, "paper", edge="ink", shape="diamond", size=size)
        filled.layer = self.stage.layer + 1  # over the points
        return [*marks, filled]

    def after_e_step(self, frame: MixtureFrame) -> list[str]:
        count = int(np.isnan(self.run.X).sum())
        filled = [self.say("caption.filled", count=count)] if count else []
        return filled + super().after_e_step(frame)


class MissingArithmetic(GaussianArithmetic):
    def density(self, i: int, digits: int) -> str:
        _, (mean, *_), (covariance, *_) = self.frame.mixture
        o = ~np.isnan(self.X[i])
        write = tex.PointWriter(self.X[:, o])
        working = worked_density(self.X[i, o], mean[o], covariance[o][:, o], write, digits)
        return rf"\mathcal{{N}}(x_{{{i}}}^o \mid \mu_0^o, \Sigma_0^{{oo}}) = {working}"

    def assignment(self) -> Iterator[str]:
        yield from super().assignment()
        incomplete = [i for i in self.rows if np.isnan(self.X[i]).any()]
        if not incomplete:
            return
        yield self.say("e_step_missing.fill")
        yield self.worked_fill(incomplete[0])
        lines = []
        for i in incomplete:
            cells = [str(i), f"${self.point(self.X[i])}$"]
            m = np.isnan(self.X[i])
            for (filled,), C in self.conditionals(i):
                cells += [f"${self.point(filled)}$", f"${tex.matrix(C[m][:, m])}$"]
            lines.append(cells)
        header = [self.say("arithmetic.point") + " $i$", "$x_i$"]
        for j in self.clusters:
            header += [rf"$\hat{{x}}_{{i{j}}}$", f"$C_{{i{j}}}^{{mm}}$"]
        yield self.say("e_step_missing.table")
        yield tex.table(header, lines)
        if self.run.k > 1:
            yield self.say("e_step_missing.average")
            yield self.worked_average(incomplete[0])

    def conditionals(self, i: int) -> list[tuple[Points, Floats]]:
        """Point i as each Gaussian fills it in, with that Gaussian's conditional covariance."""
        _, means, covariances = self.frame.mixture
        return [missing.conditional(self.X[[i]], *each) for each in zip(means, covariances)]

    def worked_average(self, i: int) -> str:
        """Where the picture has point i's first missing value."""
        m = np.flatnonzero(np.isnan(self.X[i]))[0]
        gammas = em.e_step(self.X[[i]], self.frame.mixture)[0]
        fills = [filled[0, m] for filled, _ in self.conditionals(i)]
        working = self.products(gammas, fills, m)
        return rf"$$\sum_j \gamma_{{{i}j}} \, \hat{{x}}_{{{i}j}}^m = {working}$$"

    def products(self, left: Any, right: Any, m: int, constant: float | None = None) -> str:
        """'constant + a × b + c × d = result', for a result that is a value of feature m."""
        write = tex.PointWriter(self.X[:, [m]])
        first = [] if constant is None else [constant]
        result = write(np.array([sum(first) + np.dot(left, right)]))

        def agrees(digits: int) -> bool:
            shown = partial(tex.as_shown, digits=digits)
            return write(np.array([shown(sum(first)) + shown(left) @ shown(right)])) == result

        number = partial(tex.number, digits=tex.least_digits(agrees, 4))
        terms = [number(value) for value in first]
        for a, b in zip(left, right):
            terms.append(rf"{tex.bracketed(number(a))} \times {tex.bracketed(number(b))}")
        return f"{tex.long_sum(terms)} = {result}"

    def worked_fill(self, i: int) -> str:
        """Component 0's conditional mean for the first feature that point i lacks."""
        _, (mean, *_), (covariance, *_) = self.frame.mixture
        o = ~np.isnan(self.X[i])
        m = np.flatnonzero(~o)[0]
        coefficients = np.linalg.solve(covariance[o][:, o], covariance[o, m])
        working = self.products(coefficients, self.X[i, o] - mean[o], m, constant=mean[m])
        return rf"$$\hat{{x}}_{{{i},0}}^m = {working}$$"

    def refit(self, j: int, gamma: Floats) -> tuple[list[str], str]:
        old = Mixture(*(part[[j]] for part in self.frame.before.mixture))
        (weight,), (mean,), (covariance,) = missing.m_step_missing(self.X, gamma[:, None], old)
        point = rf"\hat{{x}}_{{i{j}}}"
        difference = rf"({point} - \mu_{{{j}}})"
        square = rf"\left({difference}{difference}^\top + C_{{i{j}}}\right)"
        lines = self.refit_lines(j, gamma.sum(), mean, covariance, point, square)
        return lines, self.component(j, weight, mean, covariance)


@dataclass(frozen=True, kw_only=True)
class MissingRecipe(GaussianRecipe):
    family = "missing"
    density = r"\mathcal{N}(x_i^o \mid \mu_j^o, \Sigma_j^{oo})"
    m_step = M_STEP  # It also takes the old mixture, with which the E-step filled the points.
    frame_type = FilledFrame
    presenter = MissingPresenter
    arithmetic = MissingArithmetic

    def e_step(self) -> NamedStep:
        usual = super().e_step()
        return usual._replace(key="e_step_missing", formulas=usual.formulas + FILLING)

    def check_data(self, X: Points, k: Any) -> int:
        empty_rows = np.isnan(X).all(axis=1)
        empty_columns = np.isnan(X).all(axis=0)
        if empty_columns.any():
            raise ValueError(say("missing.empty_column", column=empty_columns.argmax()))
        if empty_rows.any():
            count = int(empty_rows.sum())
            raise ValueError(say("missing.empty_rows", row=empty_rows.argmax(), count=count))
        return super().check_data(with_column_means(X), k)

    def random_start(self, X: Points, k: int, rng: np.random.Generator) -> Mixture:
        return super().random_start(with_column_means(X), k, rng)

    def kmeans_start(self, X: Points, k: int, rng: np.random.Generator) -> Mixture:
        return super().kmeans_start(with_column_means(X), k, rng)

    def compact(self, mixture: Mixture) -> MarginalMixture:
        return MarginalMixture(*mixture)

    def wrappers(self, X: Points, k: int, watch: Watch, events: list[Event]) -> Wrappers:
        floor = Floor(with_column_means(X), "full")
        return Wrappers(
            assign=[],
            update=[
                partial(floor.guard, events=events),
                partial(safeguards.leaving_empty, events=events),
            ],
            score=[as_score],
        )


def with_column_means(X: Points) -> Points:
    """Rounding could move the mean of a constant column off its value, so the mean is clipped."""
    means = np.clip(np.nanmean(X, axis=0), np.nanmin(X, axis=0), np.nanmax(X, axis=0))
    return np.where(np.isnan(X), means, X)
