"""The picture of `compare_k`."""

from matplotlib.ticker import MaxNLocator

from ..core.choosing_k import KComparison
from .canvas import Figure, new_figure
from .style import ACCENT, INK, Style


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
            ax.plot(scores.ks, values, "o-", color=INK)
            at = scores.ks == best
            ax.plot(
                scores.ks[at], values[at], "o", ms=14, mfc="none", mec=ACCENT, mew=2, clip_on=False
            )
            ax.set(xlabel="k", title=style.say(key))
            ax.xaxis.set_major_locator(MaxNLocator(10, integer=True))
        figure.axes[0].set_ylim(bottom=0)
        figure.axes[1].set_ylim(top=1, bottom=min(0, figure.axes[1].get_ylim()[0]))
    return figure
