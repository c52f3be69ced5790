"""The flat window through which a picture sees data that has any number of columns."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..core.arrays import Floats, Points
from ..core.record import Run
from .style import MUTED, Style

MOST_POINTS = 20_000  # more would only paint over each other
SHAPE = 0.7  # height ÷ width


class Window:
    """A linear map to the plane, and limits that hold every frame of the run."""

    def __init__(self, run: Run[Any], style: Style, columns: Sequence[int | str] | None) -> None:
        X, self.style = run.X, style
        n, d = X.shape
        self.origin, self.is_line = np.zeros(d), d == 1
        self.shows_all_columns = d <= 2
        if columns is None and d > 2:
            self._principal_components(X, standardise=run.algorithm == "gmm")
        else:
            chosen = list(range(d)) if columns is None else _two_columns(columns, run.columns)
            self.axes = np.eye(d)[:, chosen] if d > 1 else np.array([[1.0, 0.0]])
            named = run.data.columns or [style.say("column", c=c) for c in range(d)]
            names = [" ".join(named[c].split()) for c in chosen]
            self.names = [name if len(name) < 36 else name[:34] + "…" for name in names]

        rng = np.random.default_rng(0)
        self.rows = np.arange(n) if n <= MOST_POINTS else np.sort(rng.permutation(n)[:MOST_POINTS])
        self.points = self.project(X[self.rows])
        self.notes = [style.say("sampled", shown=MOST_POINTS, n=n)] if n > MOST_POINTS else []
        self._set_limits(self.project(X), np.vstack([self.project(f.centers) for f in run]))
        if self.is_line:
            self.low[1], self.high[1] = -1, 1
            self.points[:, 1] = rng.uniform(-0.5, 0.5, len(self.rows)) if n > 40 else 0.3
        elif not self.to_scale and run.algorithm == "kmeans":
            self.notes.append(style.say("not_to_scale"))

    def _principal_components(self, X: Points, standardise: bool) -> None:
        """k-means measures raw distances. A mixture ignores units, so its view does too."""
        self.origin, sd = X.mean(axis=0), X.std(axis=0)
        units = np.where(standardise & (np.ptp(X, axis=0) > 0), sd, 1)
        centered = (X - self.origin) / units
        variances, directions = np.linalg.eigh(centered.T @ centered)
        top = directions[:, :-3:-1]
        self.axes = top * np.sign(top[np.abs(top).argmax(axis=0), [0, 1]]) / units[:, None]
        shares = np.abs(variances[::-1]) / (variances.sum() or 1)
        self.names = [self.style.say("component", c=c + 1, share=shares[c]) for c in (0, 1)]

    def _set_limits(self, points: Points, centers: Points) -> None:
        low, high = points.min(axis=0), points.max(axis=0)
        span = np.where(high > low, high - low, (high - low).max() or 1)
        near = np.clip(centers, low - 2 * span, high + 2 * span)  # a wild start must not squash X
        low, high = np.minimum(low, near.min(axis=0)), np.maximum(high, near.max(axis=0))
        middle = (low + high) / 2
        span = np.maximum(
            np.maximum(span, high - low) * (1.26 if len(points) < 100 else 1.12),
            1e-12 * np.abs(middle),
        )
        self.to_scale = not self.is_line and span.max() < 5 * span.min()
        if self.to_scale:
            span = max(span[0], span[1] / SHAPE) * np.array([1, SHAPE])
        self.low, self.high = middle - span / 2, middle + span / 2

    def project(self, points: Points) -> Points:
        return (points - self.origin) @ self.axes

    def project_covariance(self, covariance: Floats) -> Floats:
        return self.axes.T @ covariance @ self.axes

    def set_up(self, ax: Axes) -> None:
        ax.set(xlim=(self.low[0], self.high[0]), ylim=(self.low[1], self.high[1]))
        ax.set_box_aspect(SHAPE)
        ax.set_xlabel(self.names[0])
        ax.locator_params(nbins=6)
        if self.is_line:
            ax.set_yticks([])
            ax.spines["left"].set_visible(False)
        else:
            ax.set_ylabel(self.names[1])
        note = "\n".join(self.notes)
        ax.text(0.99, 0.02, note, transform=ax.transAxes, ha="right", size="x-small", color=MUTED)


def _two_columns(columns: Any, names: tuple[str, ...]) -> list[int]:
    if isinstance(columns, str | Integral) or len(columns) != 2 or len(names) < 2:
        raise ValueError(f"columns must name two of the data's columns, {list(names)}.")
    for column in columns:
        if column not in names and not (
            isinstance(column, Integral) and 0 <= int(column) < len(names)
        ):
            raise ValueError(f"There is no column {column!r}. The data has {list(names)}.")
    return [names.index(column) if column in names else column for column in columns]
