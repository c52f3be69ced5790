"""One frame of k-means: points, centers, regions, and what just changed."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from ..core.arrays import Points
from ..core.record import KMeansFrame
from . import marks
from .style import FAINT, INK, colours, marker
from .window import Window

SPOKES = 60  # up to this many points, a line joins each to its center


def draw(ax: Axes, window: Window, frame: KMeansFrame) -> None:
    points, n, palette = window.points, len(window.points), colours(frame.run.k)
    marks.row_numbers(ax, window)
    marks.centers_with_trails(ax, window, frame)
    if frame.phase == "init":
        marks.dots(ax, points, n, FAINT)
        return
    all_labels = frame.labels
    labels, sizes = all_labels[window.rows], np.bincount(all_labels, minlength=len(palette))
    marks.share_bar(ax, sizes.astype(float), [str(size) for size in sizes])
    if window.shows_all_columns:  # in a projection, boundaries would mislead
        # The regions are those that made the labels, so they move at the next assignment.
        cells = regions(window.project(frame.assignment.centers), window.low, window.high)
        ax.add_artist(PolyCollection(cells, fc=0.92 + 0.08 * palette, ec=FAINT, lw=1, zorder=0))
    if n <= SPOKES:
        spokes = list(np.stack([points, window.project(frame.centers)[labels]], axis=1))
        ax.add_artist(LineCollection(spokes, colors=palette[labels], lw=1.2, alpha=0.55))
    for j, colour in enumerate(palette):
        marks.dots(ax, points[labels == j], n, colour, marker(j))
    changed = points[np.isin(window.rows, frame.changed)]
    size, width = marks.dot_size(n) * 1.9, float(np.clip(8 / n**0.4, 0.2, 1.5))
    marks.line(ax, *changed.T, ls="", marker="o", ms=size, mfc="none", mec=INK, mew=width, zorder=4)


def regions(centers: Points, low: np.ndarray, high: np.ndarray) -> list[Points]:
    """For each center, the polygon of places in the box that are nearest to it."""
    box = np.array([low, (high[0], low[1]), high, (low[0], high[1])])
    cells = []
    for j, center in enumerate(centers):
        cell = box
        for other, rival in enumerate(centers):
            beyond = (cell - (center + rival) / 2) @ (rival - center)
            if other < j and (rival == center).all():  # a tie goes to the lower number
                cell = cell[:0]
            elif (beyond > 0).any():
                cell = _cut(cell, beyond)
        cells.append(cell)
    return cells


def _cut(polygon: Points, beyond: np.ndarray) -> Points:
    """The part of a polygon where `beyond`, a linear function given at its corners, is ≤ 0."""
    kept = []
    for b in range(len(polygon)):
        a = b - 1
        if (beyond[a] > 0) != (beyond[b] > 0):
            share = beyond[a] / (beyond[a] - beyond[b])
            kept.append(polygon[a] + share * (polygon[b] - polygon[a]))
        if beyond[b] <= 0:
            kept.append(polygon[b])
    return np.array(kept).reshape(-1, 2)
