"""`ek.figures`: the lessons' plain pictures. A dict makes one titled panel or line per entry."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..core.inputs import column_names
from ..core.loop import run_kmeans
from . import marks
from .canvas import Figure, new_figure
from .picture import Scene
from .sliders import BoundStepper, GaussianSliders
from .style import MUTED, Style, colours
from .window import Window

__all__ = ["BoundStepper", "GaussianSliders", "curves", "frames", "histograms", "images", "points"]


@contextmanager
def _panels(titles: list[str], *texts: str, shape: float = 0.85) -> Iterator[tuple[Figure, Style]]:
    across = min(len(titles), 2)
    down, width = -(-len(titles) // across), min(6.4, 10.4 / across)
    style = Style(texts=[*titles, *texts])
    with style():
        figure = new_figure((width * across, width * shape * down))
        for place, title in enumerate(titles):
            figure.add_subplot(down, across, place + 1).set_title(
                title, y=1.13 if shape > 0.85 else 1
            )
        yield figure, style


def points(X: Any, title: str = "") -> Figure:
    """The data alone, before any clustering."""
    with _panels([title], *(column_names(X) or ()), shape=0.72) as (figure, style):
        ax, window = figure.axes[0], Window(run_kmeans(X, 1), style, None)
        window.set_up(ax)
        marks.dots(ax, window.points, len(window.points), MUTED)
        marks.row_numbers(ax, window)
    return figure


def frames(shown: Mapping[str, Any]) -> Figure:
    """Frames of any runs, side by side."""
    names = [name for frame in shown.values() for name in frame.run.columns]
    with _panels(list(shown), *names, shape=0.88) as (figure, style):
        scenes = [Scene(ax, frame.run, style) for ax, frame in zip(figure.axes, shown.values())]
        if all(scene.window.is_line for scene in scenes):  # densities share one scale
            tallest = max(figure.axes, key=lambda ax: ax.get_ylim()[1])
            for ax in figure.axes:
                ax.set(yticks=tallest.get_yticks(), ylim=tallest.get_ylim())
                ax.spines["left"].set_bounds(0, tallest.get_ylim()[1])
        for scene, frame in zip(scenes, shown.values()):
            scene.draw(frame)
    return figure


def curves(x: Any, ys: Mapping[str, Any], xlabel: str, ylabel: str, log_x: bool = False) -> Figure:
    """Lines that share their x values."""
    with _panels([""], *ys, xlabel, ylabel, shape=0.55) as (figure, _):
        ax = figure.axes[0]
        for j, (name, y) in enumerate(ys.items()):
            ax.plot(x, y, ["-", "--", ":"][j % 3], lw=2.4, color=colours(j + 1)[j], label=name)
        ax.set(xlabel=xlabel, ylabel=ylabel, xscale="log" if log_x else "linear")
        if log_x:
            ax.xaxis.set_major_formatter("{x:g}")
        if len(ys) > 1:
            ax.legend()
    return figure


def histograms(samples: Mapping[str, Any], xlabel: str, ylabel: str = "runs") -> Figure:
    """Histograms on the same bins and the same scale."""
    bins = np.histogram_bin_edges(np.concatenate(list(samples.values())), 24)
    with _panels(list(samples), xlabel, ylabel, shape=0.75) as (figure, _):
        for ax, values, colour in zip(figure.axes, samples.values(), colours(len(samples))):
            ax.hist(values, bins.tolist(), color=colour)
            ax.set(xlabel=xlabel, ylabel=ylabel, ylim=(0, 1.05 * max(map(len, samples.values()))))
    return figure


def images(pictures: Mapping[str, Any]) -> Figure:
    """Photographs, each (height, width, 3) with values from 0 to 255."""
    with _panels(list(pictures), shape=0.75) as (figure, _):
        for ax, picture in zip(figure.axes, pictures.values()):
            ax.imshow(np.clip(picture, 0, 255).round().astype(np.uint8), interpolation="nearest")
            ax.set_axis_off()
    return figure
