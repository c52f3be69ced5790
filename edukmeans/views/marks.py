"""The marks that the k-means and mixture scenes share."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from ..core.arrays import Floats, Points
from .style import ACCENT, INK, MUTED, colours
from .window import Window

FEW_POINTS = 12  # up to here, each point carries its row number
HALO = {"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": "none", "alpha": 0.8}


def reined_in(ax: Axes, points: Points) -> Points:
    """A learner's step can throw a center very far, and a dashed line to it would never finish."""
    low, high = ax.viewLim.get_points()
    return np.clip(points, low - 20 * (high - low), high + 20 * (high - low))


def line(ax: Axes, x: Any, y: Any, **style: Any) -> None:
    """ax.plot for axes whose limits are fixed, at half the cost."""
    points = reined_in(ax, np.column_stack([np.ravel(x), np.ravel(y)]))
    ax.add_artist(Line2D(points[:, 0], points[:, 1], **style))


def dot_size(n: int) -> float:
    return float(np.clip(21 / n**0.24, 2.0, 10))


def dots(ax: Axes, points: Points, n: int, colour: Any, marker: str = "o") -> None:
    """Points of one colour, sized for a picture that holds n in all."""
    line(
        ax,
        *points.T,
        linestyle="none",
        marker=marker,
        markersize=dot_size(n) * (0.88 if marker in "sD" else 1 if marker == "o" else 1.2),
        color=colour,
        markeredgecolor="white",
        markeredgewidth=0.6 if n <= 400 else 0,
        alpha=1 if n <= 400 else 0.75,
        zorder=7 if n <= 40 else 3,  # a point that is under a center stays visible
    )


def row_numbers(ax: Axes, window: Window) -> None:
    if len(window.points) <= FEW_POINTS:
        offset = (0, 11) if window.is_line else (-13, -16)
        for point in np.unique(window.points, axis=0):
            rows = ", ".join(map(str, np.flatnonzero((window.points == point).all(axis=1))))
            ax.annotate(
                rows, tuple(point), offset, textcoords="offset points", ha="center", color=MUTED
            )


def chosen_point(ax: Axes, window: Window, point: Floats) -> None:
    x, y = window.project(point)
    if window.is_line:
        ax.axvline(x, color=ACCENT, lw=1.5, zorder=9)
    else:
        ax.plot(x, y, "s", ms=20, mfc="none", mec=ACCENT, mew=2.5, zorder=9)


def centers_with_trails(ax: Axes, window: Window, frame: Any) -> None:
    path = np.array([window.project(f.centers) for f in frame.run[: frame.index + 1 : 2]])
    k = path.shape[1]

    def trails(stops: np.ndarray) -> np.ndarray:  # all k in one line, parted by NaN
        return np.vstack([stops, np.full((1, k, 2), np.nan)]).T

    line(
        ax,
        *trails(path),
        marker="o",
        ms=3 * (len(path) < 12),
        color=INK,
        ls=":",
        lw=1.3,
        alpha=0.8,
        zorder=5,
    )
    if frame.is_update:  # the move that just happened
        line(ax, *trails(path[-2:]), color=INK, lw=2.4, zorder=5)
        line(ax, *path[-2].T, ls="", marker="X", ms=17, mfc="white", mec=INK, zorder=5)
    center_marks(ax, path[-1])
    center_names(ax, path[-1])


def center_names(ax: Axes, centers: Points) -> None:
    for j, (x, y) in enumerate(centers if len(centers) <= 12 else []):
        place = ax.transLimits.transform((x, y))
        if np.abs(place - 0.5).max() > 0.5:  # a learner's step can throw a center far away
            continue
        across, up = np.where(place > 0.9, -24, 10)  # so that the name stays inside
        beside = offset_copy(ax.transData, ax.get_figure(root=True), across, up, units="points")
        name = "μ" + str(j).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
        ax.text(x, y, name, transform=beside, bbox=HALO, clip_on=True, zorder=6.5)


def center_marks(ax: Axes, centers: Points) -> None:
    for center, colour in zip(centers, colours(len(centers))):
        line(ax, *center, marker="X", ms=18, color=colour, mec=INK, mew=1.6, zorder=6)


def reserve_share_bar(ax: Axes, name: str) -> None:
    ax.text(0, 1.06, name, transform=ax.transAxes, va="center", size="small", color=MUTED)
    ax.text(0, 1.1, " ", transform=ax.transAxes, va="center")


def share_bar(ax: Axes, shares: Floats, texts: list[str]) -> None:
    """A bar above the axes, divided among the clusters."""
    edges = 0.16 + 0.84 * np.append(0, shares.cumsum()) / shares.sum()
    boxes = [[(a, 1.025), (b, 1.025), (b, 1.1), (a, 1.1)] for a, b in zip(edges, edges[1:])]
    fill = 0.55 + 0.45 * colours(len(shares))
    bar = PolyCollection(boxes, transform=ax.transAxes, facecolor=fill, edgecolor="white")
    bar.set_clip_on(False)
    ax.add_collection(bar, autolim=False)
    for a, b, text in zip(edges, edges[1:], texts):
        if b - a > 0.019 * len(text):
            ax.text(
                (a + b) / 2,
                1.06,
                text,
                transform=ax.transAxes,
                ha="center",
                va="center",
                size="small",
            )
