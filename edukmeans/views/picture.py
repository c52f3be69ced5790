"""The picture of a frame: the scene, and beside it the curve so far."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from matplotlib.axes import Axes
from PIL import Image

from ..core.choosing_k import KComparison
from ..core.record import Frame, Run
from . import history, kmeans_scene, marks, mixture_scene
from .canvas import Canvas, Figure, new_figure
from .captions import title
from .k_plot import plot_comparison
from .style import Style
from .window import Window

Columns = Sequence[int | str] | None


def as_run(run: Any) -> Run[Any]:
    if not isinstance(run, Run):
        raise TypeError(
            f"This needs a run, not a {type(run).__name__}. Pass the result of ek.run_kmeans or "
            "ek.run_gmm, or a fitted model's .run_."
        )
    return run


class Scene:
    """The points and parameters of one run, on one pair of axes."""

    def __init__(self, ax: Axes, run: Run[Any], style: Style, columns: Columns = None) -> None:
        self.ax, self.window = ax, Window(run, style, columns)
        self.window.set_up(ax)
        marks.reserve_share_bar(ax, style.say("sizes" if run.algorithm == "kmeans" else "weights"))
        if run.algorithm == "gmm" and self.window.is_line:
            mixture_scene.set_up_density_axis(ax, self.window, run)

    def draw(self, frame: Any) -> None:
        draw: Any = kmeans_scene.draw if frame.run.algorithm == "kmeans" else mixture_scene.draw
        draw(self.ax, self.window, frame)


class Picture:
    """One figure that can show any frame of a run, on axes that never move.

    With `beside`, the runs that it will stand next to, the curve goes under the scene.
    """

    def __init__(
        self,
        run: Run[Any],
        columns: Columns = None,
        lang: str = "en",
        beside: Sequence[Run[Any]] = (),
        size: tuple[float, float] = (10.4, 4.7),
        font_size: float = 12,
        dpi: float = 100,
    ) -> None:
        self.run, self.style = run, Style(lang, font_size, run.columns)
        with self.style():
            if beside:
                self.figure = new_figure((5.4, 6.5), dpi)
                left, self.curve = self.figure.subplots(2, height_ratios=[2.3, 1])
            else:
                self.figure = new_figure(size, dpi)
                left, self.curve = self.figure.subplots(
                    1, 2, width_ratios=[1.6, 1], gridspec_kw={"wspace": 0.05}
                )
                self.curve.set_box_aspect(0.7 * 1.6)
            self.scene = Scene(left, run, self.style, columns)
            alike = [other for other in beside if other.algorithm == run.algorithm]
            same_data = [o for o in alike if o.X.shape == run.X.shape and (o.X == run.X).all()]
            history.set_up(self.curve, same_data or [run], self.style)

    def draw(self, index: int, chosen_row: int | None = None) -> None:
        self.scene.draw(self.run[index])
        if chosen_row is not None:
            marks.chosen_point(self.scene.ax, self.scene.window, self.run.X[chosen_row])
        history.draw(self.curve, self.run[index], self.style)

    @cached_property
    def canvas(self) -> Canvas:
        return Canvas(self.figure, self.style)

    def image(self, index: int, chosen_row: int | None = None) -> Image.Image:
        return self.canvas.image(lambda: self.draw(index, chosen_row))


def plot(
    frame: Frame | Run[Any] | KComparison, columns: Columns = None, lang: str = "en"
) -> Figure:
    """A matplotlib Figure of a frame, of a run's last frame, or of `compare_k`'s result.

    Data with more than two columns is projected onto its principal components, unless `columns`
    names two of them.
    """
    if isinstance(frame, KComparison):
        return plot_comparison(frame, lang)
    shown = frame if isinstance(frame, Frame) else as_run(frame)[-1]
    picture = Picture(shown.run, columns, lang, size=(10.4, 5.1))
    with picture.style():
        picture.figure.suptitle(title(shown, lang))
        picture.draw(shown.index)
    return picture.figure
