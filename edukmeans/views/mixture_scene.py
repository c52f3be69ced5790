"""One frame of EM: points blended by responsibility, with ellipses or, in one column, curves."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from ..core import gmm
from ..core.arrays import Floats, Points
from ..core.record import MixtureFrame, Run
from . import marks
from .style import FAINT, INK, colours
from .window import Window


def draw(ax: Axes, window: Window, frame: MixtureFrame) -> None:
    weights, points = frame.mixture.weights, window.points
    marks.share_bar(ax, weights, [f"{weight:.2f}" for weight in weights])
    if window.is_line:
        _curves(ax, window, frame)
        rug = points[:, 1] * 0.09 - 0.06 if len(points) > 40 else np.full(len(points), -0.055)
        points = np.column_stack([points[:, 0], rug * ax.get_ylim()[1]])
    else:
        _ellipses(ax, window, frame)
        marks.row_numbers(ax, window)
        marks.centers_with_trails(ax, window, frame)
    if frame.phase == "init":
        marks.dots(ax, points, len(points), FAINT)
    else:
        resp = frame.responsibilities[window.rows]
        shares = resp / np.maximum(resp.sum(axis=1, keepdims=True), 1e-300)  # for learners' steps
        _blended_dots(ax, points, shares @ colours(len(weights)))


def _blended_dots(ax: Axes, points: Points, blend: Floats) -> None:
    """Points that share a colour draw far faster together, so common colours are grouped."""
    n = len(points)
    rare = np.ones(n, dtype=bool)
    if n > 400:
        codes = (blend * 15).round().astype(int) @ [256, 16, 1]
        for code in np.flatnonzero(np.bincount(codes) >= 150):
            alike = codes == code
            marks.dots(ax, points[alike], n, blend[alike].mean(axis=0))
            rare &= ~alike
    few = n <= 400
    ax.scatter(
        points[rare, 0],
        points[rare, 1],
        s=marks.dot_size(n) ** 2,
        c=blend[rare].clip(0, 1),
        edgecolors="white" if few else "none",
        linewidths=0.6 * few,
        alpha=1 if few else 0.75,
        zorder=7 if n <= 40 else 3,
    )


def ellipse(mean: Floats, covariance: Floats, sigmas: float) -> Points:
    """The points that lie so many standard deviations from the mean."""
    sd = np.sqrt(covariance.diagonal())
    tilt = np.arccos(np.clip(covariance[0, 1] / (sd.prod() or 1), -1, 1))
    angle = np.linspace(0, 2 * np.pi, 90)
    return mean + sigmas * sd * np.column_stack([np.cos(angle), np.cos(angle + tilt)])


def outlines(ax: Axes, gaussians: list[tuple[Floats, Floats]]) -> None:
    """The 1σ and 2σ ellipses, darker than their points and edged in white so that they show."""
    rings = [ellipse(*gaussian, sigmas) for gaussian in gaussians for sigmas in (1, 2)]
    widths, dark = np.tile([2.2, 1.3], len(gaussians)), 0.62 * colours(len(gaussians))
    ax.add_artist(LineCollection(rings, colors="white", lw=widths + 1.6, alpha=0.8, zorder=4))
    ax.add_artist(LineCollection(rings, colors=dark.repeat(2, axis=0), lw=widths, zorder=4.1))


def _ellipses(ax: Axes, window: Window, frame: MixtureFrame) -> None:
    def seen(mixture: gmm.Mixture) -> list[tuple[Floats, Floats]]:
        covariances = window.project_covariance(mixture.covariances)
        return list(zip(window.project(mixture.means), covariances))

    outlines(ax, seen(frame.mixture))
    if frame.is_update:  # where the 1σ ellipses were
        before = seen(frame.assignment.mixture)
        rings = [marks.reined_in(ax, ellipse(*gaussian, 1)) for gaussian in before]
        dark = 0.62 * colours(len(rings))
        ax.add_artist(LineCollection(rings, colors=dark, linestyles=":", lw=1.3, zorder=4))


def _densities(window: Window, mixture: gmm.Mixture) -> tuple[Floats, Floats]:
    """A grid that is fine enough for every peak, and π_j N(x | μ_j, σ_j²) on it."""
    peaks = mixture.means + np.sqrt(mixture.covariances[:, 0]) * np.linspace(-4, 4, 41)
    x = np.sort(np.append(np.linspace(window.low[0], window.high[0], 300), peaks))
    return x, np.exp(gmm.log_joint(x[:, None], mixture))


def set_up_density_axis(ax: Axes, window: Window, run: Run[MixtureFrame]) -> None:
    """Tall enough for every frame, except for a collapsing spike, which runs off the top."""
    sound = [j for j in range(run.k) if j not in run.collapsed]
    heights = [_densities(window, frame.mixture)[1][:, sound].sum(axis=1) for frame in run[::2]]
    top = 1.12 * (np.max(heights) or 5 / (window.high[0] - window.low[0]))
    ax.set(ylim=(-0.12 * top, top), ylabel=window.style.say("density"))
    ax.spines["left"].set(visible=True, bounds=(0, top))
    ax.yaxis.set_major_locator(MaxNLocator(4))
    ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= top])
    ax.axhline(0, color=FAINT, lw=0.8)


def _curves(ax: Axes, window: Window, frame: MixtureFrame) -> None:
    x, curves = _densities(window, frame.mixture)
    ceiling = 50 * ax.get_ylim()[1]  # far enough off the top to look vertical
    marks.line(ax, x, curves.sum(axis=1), ls="--", color=INK, lw=1.5, zorder=4)
    for j, colour in enumerate(colours(frame.run.k)):
        curve = curves[:, j].clip(0, ceiling)
        ax.fill_between(x, curve, color=colour, alpha=0.22, lw=0)
        ax.plot(x, curve, color=colour, lw=2.4)
        ax.plot(frame.centers[j], 0, "X", ms=11, color=colour, mec=INK, zorder=6)
    marks.center_names(ax, window.project(frame.centers))
