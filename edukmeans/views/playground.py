"""Place and drag centers by hand, then run either algorithm from there."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as w
import numpy as np
import traitlets
from PIL import Image

from .. import datasets
from ..core import inputs, starts
from ..core.arrays import Points
from ..core.loop import run_gmm, run_kmeans
from ..core.record import Data
from ..core.safeguards import Floor
from ..core.scores import standardize
from . import marks
from . import widget_parts as parts
from .canvas import Canvas, new_figure, quick_jpeg
from .picture import Scene
from .stepper import stepper
from .style import FAINT, Style
from .words import number, say, sentences

MOST_CENTERS = 10
DATA: dict[str, Callable[[], Any]] = {
    "blobs": datasets.blobs,
    "unequal": datasets.unequal,
    "stretched": datasets.stretched,
    "rings": datasets.rings,
    "uniform": datasets.uniform,
    "old_faithful": lambda: standardize(datasets.old_faithful()),
}


class Pad(anywidget.AnyWidget):
    """The picture. `spots` holds the centers, as fractions of its width and height."""

    _esm = (Path(__file__).parent / "playground.js").read_text(encoding="utf-8")
    jpeg = traitlets.Bytes().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    spots: Any = traitlets.List().tag(sync=True)
    k = traitlets.Int().tag(sync=True)


class Playground(parts.Live):
    def __init__(self, own: Data | None, k: int, lang: str) -> None:
        self.own, self.lang, self.rng = own, lang, np.random.default_rng(0)
        self.pad, self.caption, self.below = Pad(), w.HTML(), w.VBox()
        names = [*(["own"] if own else []), *DATA]
        narrow = {"layout": {"width": "auto"}, "style": {"description_width": "auto"}}
        options = [(say(lang, f"data.{name}"), name) for name in names]
        self.choice = w.Dropdown(options=options, description=say(lang, "data"), **narrow)
        self.k = w.BoundedIntText(k, min=1, max=MOST_CENTERS, description="k", **narrow)
        self.which = w.Dropdown(description=say(lang, "center"), **narrow)
        self.xy = [
            w.FloatText(description=name, style=narrow["style"], layout={"width": "120px"})
            for name in "xy"
        ]
        self.add = parts.button(say(lang, "add"), self._add)
        self.go = [
            parts.button(say(lang, "go.kmeans"), self._step_kmeans, button_style="primary"),
            parts.button(say(lang, "go.gmm"), self._step_em, button_style="primary"),
        ]
        clear = parts.button(say(lang, "clear"), lambda: self.place(self.centers[:0]))
        super().__init__(
            parts.row(self.choice, self.k, clear),
            self.pad,
            parts.row(self.add, self.which, *self.xy),
            self.caption,
            parts.row(*self.go),
            self.below,
        )
        self._filling = False
        self._load()
        parts.on_change(self.choice, self._load)
        parts.on_change(self.k, self._change_k)
        parts.on_change(self.pad, self._show, "spots")
        parts.on_change(self.which, self._fill_boxes)
        for axis, box in enumerate(self.xy):
            box.observe(lambda change, axis=axis: self._typed(axis, change.new), "value")

    @property
    def centers(self) -> Points:
        """The centers so far, in the data's units."""
        spots = np.array([spot for spot in self.pad.spots if spot]).reshape(-1, 2)
        return np.clip(self.to_spots.inverted().transform(spots), self.window.low, self.window.high)

    def place(self, centers: Points) -> None:
        self.pad.spots = self.to_spots.transform(centers).tolist()

    def _load(self) -> None:
        name = self.choice.value
        self.data = self.own if self.own and name == "own" else Data.of(DATA[name]())
        run = run_kmeans(self.data, 1, max_iter=0)
        style = Style(self.lang, texts=run.columns)
        with style():
            figure = new_figure((6.6, 5.1), dpi=120)
            self.scene = Scene(figure.subplots(), run, style)
        self.canvas, self.window = Canvas(figure, style), self.scene.window
        self.to_spots = self.scene.ax.transData + figure.transFigure.inverted()
        for box, span in zip(self.xy, self.window.high - self.window.low):
            box.step = 10.0 ** np.round(np.log10(span / 100))
        self.pad.spots, self.below.children = [], ()
        self.k.max = min(MOST_CENTERS, len(np.unique(self.data.X, axis=0)))
        self._show()

    def _change_k(self) -> None:
        self.pad.spots = self.pad.spots[: self.k.value]
        self._show()

    def _add(self) -> None:
        self.place(np.vstack([self.centers, self.rng.choice(self.data.X)]))
        self.which.value = len(self.centers) - 1

    def _typed(self, axis: int, value: float) -> None:
        centers = self.centers
        if not self._filling and len(centers):
            centers[self.which.value, axis] = value
            self.place(centers)

    def _fill_boxes(self) -> None:
        self._filling = True
        for axis, box in enumerate(self.xy):
            box.disabled = self.which.value is None
            if not box.disabled:
                places = 1 - int(np.log10(box.step))
                box.value = round(self.centers[self.which.value, axis], places)
        self._filling = False

    def _show(self) -> None:
        centers, k = self.centers, self.k.value
        self.image, J = self._draw(centers)
        hint = say(self.lang, "place" if len(centers) < k else "drag", placed=len(centers), k=k)
        self.caption.value = parts.caption_html(J, hint)
        with self.pad.hold_sync():
            self.pad.jpeg, self.pad.k = quick_jpeg(self.image), k
            self.pad.alt = sentences(self.lang, [J, hint])
        self.add.disabled = len(centers) == k
        for button in self.go:
            button.disabled = len(centers) < k
        if len(self.which.options) != len(centers):
            self.which.options = range(len(centers))
            self.which.value = len(centers) - 1 if len(centers) else None
        self._fill_boxes()

    def _draw(self, centers: Points) -> tuple[Image.Image, str]:
        if not len(centers):
            points = self.window.points
            return self.canvas.image(
                lambda: marks.dots(self.scene.ax, points, len(points), FAINT)
            ), ""
        frame = run_kmeans(self.data, len(centers), centers, max_iter=0)[1]
        return self.canvas.image(lambda: self.scene.draw(frame)), f"J = {number(frame.objective)}"

    def _step_kmeans(self) -> None:
        run = run_kmeans(self.data, self.k.value, self.centers)
        self.below.children = [stepper(run, lang=self.lang)]

    def _step_em(self) -> None:
        start = starts.random_mixture(self.centers, Floor(self.data.X, "full"))
        self.below.children = [stepper(run_gmm(self.data, self.k.value, start), lang=self.lang)]

    def still(self) -> tuple[Image.Image, str]:
        image, J = self._draw(run_kmeans(self.data, self.k.value, max_iter=0)[0].centers)
        return image.resize((660, 510), Image.Resampling.LANCZOS), J


def playground(X: Any = None, k: int = 3, lang: str = "en") -> Playground:
    """A widget for placing k centers by hand, on your two-column X or on the built-in data."""
    own = None if X is None else Data.of(X)
    if own and own.X.shape[1] != 2:
        raise ValueError(f"The playground needs two columns, but X has {own.X.shape[1]}.")
    if (inputs.as_cluster_count(k, own.X) if own else inputs.as_count(k, "k")) > MOST_CENTERS:
        raise ValueError(f"The playground takes at most {MOST_CENTERS} centers, not {k}.")
    return Playground(own, k, lang)
