"""A step worked with its real numbers, as a teacher would work it on the board."""

import math
from collections.abc import Iterable, Iterator
from numbers import Integral
from typing import Any

import numpy as np

from ..core import gmm, kmeans
from ..core.kernels import squared_distances
from ..core.record import Frame
from . import tex
from .captions import alerts, title
from .source import Markdown
from .words import listed, plain_markdown, say

SMALL = 30  # up to this many points, every row is shown
TERMS = 8  # up to this many terms, a sum is written out


def explain(frame: Frame, rows: int | Iterable[int] | None = None, lang: str = "en") -> Markdown:
    """The arithmetic of a frame, as Markdown with maths.

    `rows` chooses the points to show. By default that is all of up to 30, or else the first 3.
    """
    if not isinstance(frame, Frame):
        raise TypeError("explain needs one frame of a run, such as ek.explain(run[1]).")
    n = len(frame.run.X)
    if rows is None:
        rows = range(n if n <= SMALL else 3)
    chosen = list(rows) if isinstance(rows, Iterable) else [rows]
    if not chosen or not all(isinstance(i, Integral) and 0 <= int(i) < n for i in chosen):
        raise ValueError(f"rows must be row numbers from 0 to {n - 1}, not {rows!r}.")
    board = _Board(frame, chosen, lang)
    parts = [f"**{title(frame, lang)}**", *getattr(board, frame.phase)()]
    parts += [f"> {plain_markdown(alert)}" for alert in alerts(frame, lang)]
    if len(set(chosen)) < n and frame.index:
        parts.append(say(lang, "board.some", shown=len(chosen), n=n))
    return Markdown("\n\n".join(parts))


def parameters(frame: Frame) -> list[str]:
    """A formula for each of the frame's centers or Gaussians."""
    return list(_Board(frame, [], "en").init())


class _Board:
    """One method for each phase. Each yields paragraphs."""

    def __init__(self, frame: Any, rows: list[int], lang: str) -> None:
        self.frame, self.rows, self.lang = frame, rows, lang
        self.X, self.clusters = frame.run.X, range(frame.run.k)
        self.point = tex.PointWriter(self.X)

    def say(self, key: str, **values: object) -> str:
        return say(self.lang, key, **values)

    def table(self, header: list[str], cells: Iterable[list[str]], *last: list[str]) -> str:
        """A table with a line for each chosen point."""
        lines = [[str(i), f"${self.point(self.X[i])}$", *row] for i, row in zip(self.rows, cells)]
        return tex.table([self.say("point") + " $i$", "$x_i$", *header], [*lines, *last])

    def written_out(self, terms: Any, write: Any = tex.number) -> str:
        """'a + b + c = ' for a short sum, and nothing for a long one."""
        return tex.added([write(term) for term in terms]) + " = " if 1 < len(terms) <= TERMS else ""

    def init(self) -> Iterator[str]:
        if self.frame.run.algorithm == "gmm":
            yield from (self.used_gaussian(j) for j in self.clusters)
        else:
            yield from (
                rf"$$\mu_{{{j}}} = {self.point(c)}$$" for j, c in enumerate(self.frame.centers)
            )

    def assign(self) -> Iterator[str]:
        frame, i = self.frame, self.rows[0]
        distances, labels = squared_distances(self.X[self.rows], frame.centers), frame.labels
        before = frame.run[frame.index - 1].labels if frame.iteration > 1 else labels
        pairs = zip(self.point.cells(self.X[i]), self.point.cells(frame.centers[0]))
        squares = [f"({x} - {tex.bracketed(mu)})^2" for x, mu in pairs]
        squares = squares if len(squares) <= 4 else [*squares[:2], r"\cdots", squares[-1]]
        yield self.say("board.distance")
        worked = f"{' + '.join(squares)} = {tex.number(distances[0, 0])}"
        yield rf"$$\Vert x_{{{i}}} - \mu_0 \Vert^2 = {worked}$$"
        yield self.say("board.winner")
        lines = []
        for row, now, was in zip(distances, labels[self.rows], before[self.rows]):
            cells = [tex.number(distance) for distance in row]
            cells[now] = rf"\mathbf{{{cells[now]}}}"
            cluster = str(now) if now == was else self.say("board.was", now=now, was=was)
            lines.append([*(f"${cell}$" for cell in cells), cluster])
        header = [rf"$\mu_{{{j}}} = {self.point(c)}$" for j, c in enumerate(frame.centers)]
        yield self.table([*header, self.say("cluster")], lines)
        yield from self.objective()

    def recompute(self) -> Iterator[str]:
        frame, labels = self.frame, self.frame.labels
        means = kmeans.recompute_centers(self.X, labels, frame.assignment.centers)
        yield self.say("board.means")
        for j in self.clusters:
            members = np.flatnonzero(labels == j)
            if count := len(members):
                key = "board.members" if len(self.X) <= SMALL else "board.size"
                yield self.say(key, j=j, rows=listed(self.lang, members[:SMALL]), count=count)
                sums = [self.point(self.X[members].sum(axis=0))]
                if 1 < count <= TERMS // 2:
                    sums.insert(0, tex.added([self.point(x) for x in self.X[members]]))
                steps = " = ".join(rf"\frac{{{top}}}{{{count}}}" for top in sums)
                yield rf"$$\mu_{{{j}}} = {steps} = {self.point(means[j])}$$"
            if not count or self.point(means[j]) != self.point(frame.centers[j]):
                yield rf"{self.say('board.instead')} $\mu_{{{j}}} = {self.point(frame.centers[j])}$"
        distances = frame.distances[self.rows] ** 2
        lines = [[str(j), f"${tex.number(d)}$"] for j, d in zip(labels[self.rows], distances)]
        yield self.table([self.say("cluster") + " $j$", r"$\Vert x_i - \mu_j \Vert^2$"], lines)
        yield from self.objective()

    def objective(self) -> Iterator[str]:
        yield self.say("board.J")
        terms = self.written_out(self.frame.distances**2)
        yield f"$$J = {terms}{tex.number(self.frame.objective)}$$"

    def used_gaussian(self, j: int) -> str:
        return self.gaussian(j, *(part[j] for part in self.frame.mixture))

    def gaussian(self, j: int, weight: float, mean: Any, covariance: Any) -> str:
        return (
            rf"$$\pi_{{{j}}} = {tex.number(weight)}, \quad \mu_{{{j}}} = {self.point(mean)}, "
            rf"\quad {self.spread(j)} = {tex.matrix(covariance)}$$"
        )

    def spread(self, j: int) -> str:
        return rf"\sigma_{{{j}}}^2" if self.X.shape[1] == 1 else rf"\Sigma_{{{j}}}"

    def e(self) -> Iterator[str]:
        mixture, i = self.frame.mixture, self.rows[0]
        joint = gmm.log_joint(self.X[self.rows], mixture)
        densities, totals = joint - np.log(mixture.weights), gmm.log_sum_exp(joint)
        yield self.say("board.density")
        yield (
            rf"$$\mathcal{{N}}(x_{{{i}}} \mid \mu_0, {self.spread(0)}) = "
            f"{self.density(self.X[i], mixture.means[0], mixture.covariances[0])} = "
            f"{tex.exp(densities[0, 0])}$$"
        )
        yield self.say("board.bayes")
        lines = []
        for density_row, joint_row, total in zip(densities, joint, totals):
            cells = [
                rf"${tex.number(weight, 3)} \times {tex.exp(density)} = {tex.exp(product)}$"
                for weight, density, product in zip(mixture.weights, density_row, joint_row)
            ]
            lines.append([*cells, f"${tex.exp(total)}$"])
        header = [f"{self.say('gaussian')} {j}" for j in self.clusters]
        yield self.table([*header, self.say("total")], lines)
        yield self.say("board.divide")
        yield self.shares()
        yield self.say("board.L")
        logs = gmm.log_sum_exp(gmm.log_joint(self.X[: TERMS + 1], mixture))
        yield f"$$L = {self.written_out(logs)}{tex.number(self.frame.log_likelihood, 5)}$$"

    def density(self, x: np.ndarray, mean: np.ndarray, covariance: np.ndarray) -> str:
        """The Gaussian's formula with the numbers put in."""
        if len(x) == 1:
            variance, gap = (
                tex.number(covariance.item()),
                f"{self.point(x)} - {tex.bracketed(self.point(mean))}",
            )
            return (
                rf"\frac{{1}}{{\sqrt{{2\pi \times {variance}}}}} "
                rf"\exp\left(-\frac{{({gap})^2}}{{2 \times {variance}}}\right)"
            )
        peak, here = gmm.log_gaussian(np.array([mean, x]), mean, covariance)
        determinant = tex.exp(-2 * peak - len(x) * math.log(2 * math.pi))
        return (
            rf"\frac{{1}}{{\sqrt{{(2\pi)^{{{len(x)}}} \times {determinant}}}}} "
            rf"\exp\left(-\frac{{{tex.number(2 * (peak - here))}}}{{2}}\right)"
        )

    def shares(self, *last: list[str]) -> str:
        lines = [[f"{g:.3f}" for g in row] for row in self.frame.responsibilities[self.rows]]
        return self.table([rf"$\gamma_{{i{j}}}$" for j in self.clusters], lines, *last)

    def m(self) -> Iterator[str]:
        resp, n = self.frame.responsibilities, len(self.X)
        counts = resp.sum(axis=0)
        yield self.say("board.shares")
        yield self.shares(["$N_j$", "", *(f"**{count:.3f}**" for count in counts)])
        for j in self.clusters:
            yield f"**{self.say('gaussian')} {j}**"
            textbook = ""
            if counts[j] > 0:
                fit = [part[0] for part in gmm.m_step(self.X, resp[:, [j]])]
                textbook = self.gaussian(j, *fit)
                yield from self.refit(j, counts[j], n, *fit)
            if textbook != (used := self.used_gaussian(j)):
                yield self.say("board.instead")
                yield used
        yield f"{self.say('board.new_L')} $L = {tex.number(self.frame.log_likelihood, 5)}$"

    def refit(
        self, j: int, count: float, n: int, weight: float, mean: Any, cov: Any
    ) -> Iterator[str]:
        N, gamma = tex.number(count), rf"\sum_i \gamma_{{i{j}}}"
        gap = rf"(x_i - \mu_{{{j}}})"
        square = f"{gap}^2" if len(mean) == 1 else rf"{gap}{gap}^\top"
        yield (
            rf"$$\pi_{{{j}}} = \frac{{N_{{{j}}}}}{{n}} = \frac{{{N}}}{{{n}}} = "
            rf"{tex.number(weight)} \qquad "
            rf"\mu_{{{j}}} = \frac{{{gamma} x_i}}{{N_{{{j}}}}} = "
            rf"\frac{{{self.point(mean * count)}}}{{{N}}} = {self.point(mean)}$$"
        )
        yield (
            rf"$${self.spread(j)} = \frac{{{gamma} {square}}}{{N_{{{j}}}}} = "
            rf"\frac{{1}}{{{N}}} \times {tex.matrix(cov * count)} = {tex.matrix(cov)}$$"
        )
