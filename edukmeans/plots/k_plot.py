"""Scores against k."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..fitting.arrays import Floats, Labels
from ..fitting.choosing_k import KComparison
from .canvas import Figure, new_figure
from .style import ACCENT, INK, MUTED, Style


def _panel(ax: Axes, ks: Labels, values: Floats, best: int | None, label: str = "") -> None:
    ax.plot(ks, values, "o-", color=INK, label=label)
    ax.plot(ks[ks == best], values[ks == best], "o", ms=14, mfc="none", mec=ACCENT, mew=2)
    ax.set_xlabel("k")
    ax.margins(0.08)
    ax.xaxis.set_major_locator(MaxNLocator(11, integer=True))


def plot_comparison(scores: KComparison, lang: str) -> Figure:
    style = Style(lang)
    panels = [
        ("compare.J", scores.inertia, None),
        ("compare.silhouette", scores.silhouette, scores.best_by_silhouette),
        ("compare.bic", scores.bic, scores.best_by_bic),
    ]
    with style():
        figure = new_figure((10.4, 3.2))
        for ax, (key, values, best) in zip(figure.subplots(1, 3, sharex=True), panels):
            _panel(ax, scores.ks, values, best)
            ax.set_title(style.say(key))
        figure.axes[0].set_ylim(bottom=0)
        figure.axes[1].set_ylim(top=1, bottom=min(0, figure.axes[1].get_ylim()[0]))
    return figure


def plot_scores(ks: Labels, lines: Mapping[str, Floats], best: int) -> Figure:
    """The first line is the score, and any others are yardsticks for it."""
    (name, values), *yardsticks = lines.items()
    with Style()():
        figure = new_figure((6.4, 3.2))
        ax = figure.subplots()
        _panel(ax, ks, values, best, name)
        for label, yardstick in yardsticks:
            ax.plot(ks, yardstick, "--", color=MUTED, label=label)
        ax.legend()
    return figure
