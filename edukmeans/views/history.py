"""The curve beside the scene: J, or the log-likelihood and its lower bound, by half-step."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ..core.progress import progress
from ..core.record import Run
from .marks import line
from .style import ACCENT, INK, Style
from .words import number

BOUND: dict[str, Any] = {"color": ACCENT, "linestyle": "--", "linewidth": 1.6}


def _series(frames: list[Any], name: str) -> np.ndarray:
    values = []
    with progress() as report:
        for frame in frames:
            values.append(getattr(frame, name))
            report(f"Reading frame {frame.index + 1} of {len(frames)}")
    return np.array(values, dtype=float)  # None becomes NaN, which is not drawn


def set_up(ax: Axes, runs: list[Run[Any]], style: Style) -> None:
    """Limits that hold all of the given runs, which share an algorithm."""
    kmeans = runs[0].algorithm == "kmeans"
    values = np.concatenate(
        [_series(run[:], "objective" if kmeans else "log_likelihood") for run in runs]
    )
    values = np.append(values[np.isfinite(values)], [0] * kmeans)
    low, high = values.min(), values.max()
    span = max(high - low, 1e-6 * abs(high)) or 1
    ax.set_ylim(low - 0.06 * span * (not kmeans), high + 0.1 * span)
    end = max(len(run) for run in runs) / 2
    if end > 16:  # most of the action is early, so give it more room
        ax.set_xscale("function", functions=(np.arcsinh, np.sinh))
        ticks = [0, 1, 2, 5, 10, 20, 50, 100, 300, 1000, 10_000]
        ax.set_xticks([tick for tick in ticks if tick < end], minor=False)
    else:
        ax.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    ax.set_xlim(-0.03 * min(end, 8), end * (1.2 if end > 16 else 1))
    ax.set_xlabel(style.say("iteration.squeezed" if end > 16 else "iteration"))
    ax.locator_params(axis="y", nbins=5)
    ax.ticklabel_format(axis="y", useOffset=False)
    ax.grid(axis="y", color="#e4e7eb", lw=0.8)
    ax.text(0, 1.1, " ", transform=ax.transAxes, va="center")  # room for the current value
    if kmeans:
        ax.set_ylabel(style.say("objective"))
        keys = [
            Line2D(
                [], [], ls="", marker="o", mfc="white", color=INK, label=style.say("legend.assign")
            ),
            Line2D([], [], ls="", marker="s", color=INK, label=style.say("legend.recompute")),
        ]
    else:
        keys = [
            Line2D([], [], color=INK, lw=2, label=style.say("log_likelihood")),
            Line2D([], [], label=style.say("lower_bound"), **BOUND),
        ]
    ends_high = kmeans and runs[0][-1].index and runs[0][-1].objective > 0.45 * high
    ax.legend(handles=keys, loc="upper right" if kmeans and not ends_high else "lower right")


def draw(ax: Axes, frame: Any, style: Style) -> None:
    frames = frame.run[: frame.index + 1]
    x, size = np.arange(len(frames)) / 2, 6.5 if len(frame.run) < 34 else 3.5
    if frame.run.algorithm == "kmeans":
        if frame.index == 0:
            return
        name, y = "J", _series(frames, "objective")
        line(ax, x[1::2], y[1::2], ls="", marker="o", ms=size, mfc="white", color=INK, zorder=3)
        line(ax, x[2::2], y[2::2], ls="", marker="s", ms=size, color=INK, zorder=3)
    else:
        name, y = "L", _series(frames, "log_likelihood")
        bound = _series(frames, "lower_bound")
        ax.fill_between(x, bound, y, color=ACCENT, alpha=0.16, lw=0)
        line(ax, x, bound, **BOUND)
        if frame.index:
            gap = y[-1] - bound[-1]
            text = style.say("gap", gap=number(gap * (abs(gap) > 1e-11 * abs(y[-1])), 2))
            ax.text(0, 1.06, text, transform=ax.transAxes, va="center", color=ACCENT)
        line(ax, x[-1], bound[-1], marker="o", ms=6, color=ACCENT, zorder=4)
    line(ax, x, y, color=INK, lw=2)
    line(
        ax, x[-1], y[-1], marker="o", ms=13, mfc="none", mec=ACCENT, mew=2, zorder=4, clip_on=False
    )
    text = f"{name} = {number(y[-1], 5)}"
    ax.text(1, 1.06, text, transform=ax.transAxes, ha="right", va="center")
