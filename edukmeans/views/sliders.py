"""Two widgets for the lessons on Gaussians and on why EM climbs."""

from typing import Any

import ipywidgets as w
import numpy as np
from PIL import Image

from ..core import gmm, inputs
from ..core.gmm import Mixture
from ..core.loop import run_gmm
from . import marks, mixture_scene
from . import widget_parts as parts
from .canvas import Canvas, new_figure, quick_jpeg
from .history import BOUND
from .style import ACCENT, FAINT, INK, Style
from .window import Window
from .words import number, say


class GaussianSliders(parts.Live):
    """Fit one Gaussian to two-column X by hand."""

    def __init__(self, X: Any, lang: str = "en") -> None:
        self.best = run_gmm(X, 1, "kmeans")
        self.X, self.style = self.best.X, Style(lang, texts=self.best.columns)
        if self.X.shape[1] != 2 or not np.ptp(self.X, axis=0).all():
            raise ValueError("The sliders need X with two columns, neither of them constant.")
        window = Window(self.best, self.style, None)
        with self.style():
            figure = new_figure((6.2, 4.5))
            self.ax = figure.subplots()
            window.set_up(self.ax)
            marks.dots(self.ax, window.points, len(window.points), FAINT)
        self.canvas = Canvas(figure, self.style)
        ranges = [
            *(
                (say(lang, "mean_of", name=name), x.min(), x.max(), np.percentile(x, 25))
                for name, x in zip(window.names, self.X.T)
            ),
            *(
                (say(lang, "sd_of", name=name), x.std() / 10, x.std() * 3, x.std() / 2)
                for name, x in zip(window.names, self.X.T)
            ),
            (say(lang, "correlation"), -0.99, 0.99, 0),
        ]
        self.sliders = [
            w.FloatSlider(value, min=low, max=high, step=(high - low) / 198, description=name)
            for name, low, high, value in ranges
        ]
        self.image, self.caption, self.matrix = parts.picture_widget(), w.HTML(), w.HTML()
        self.image.layout.width = "560px"
        for slider in self.sliders:
            slider.style.description_width, slider.layout.width = "110px", "330px"
            parts.on_change(slider, self._show)
        super().__init__(parts.row(self.image, w.VBox([*self.sliders, self.matrix])), self.caption)
        self._show()

    def _show(self) -> None:
        image, text = self.still()
        self.image.value, self.caption.value = quick_jpeg(image), parts.caption_html("", text)
        rows = ["".join(f"{number(entry, 3):>9}" for entry in row) for row in self._gaussian()[1]]
        self.matrix.value = (
            f"<pre style='line-height:1.5'>  Σ = [{rows[0]} ]\n      [{rows[1]} ]</pre>"
        )

    def _gaussian(self) -> tuple[np.ndarray, np.ndarray]:
        x, y, sx, sy, rho = (slider.value for slider in self.sliders)
        return np.array([x, y]), np.array([[sx**2, rho * sx * sy], [rho * sx * sy, sy**2]])

    def still(self) -> tuple[Image.Image, str]:
        mean, covariance = self._gaussian()

        def draw() -> None:
            mixture_scene.outlines(self.ax, [(mean, covariance)])
            marks.center_marks(self.ax, mean[None])

        L, best = gmm.log_gaussian(self.X, mean, covariance).sum(), self.best[-1].log_likelihood
        return self.canvas.image(draw), self.style.say(
            "gaussian.fit", L=number(L), best=number(best)
        )


class BoundStepper(parts.Live):
    """EM on one-column X with only one mean left free, so that L and its bound are curves."""

    def __init__(self, X: Any, mixture: Any, component: int = 0, lang: str = "en") -> None:
        X, self.style = inputs.as_points(X), Style(lang)
        if X.shape[1] != 1:
            raise ValueError(f"The bound stepper needs one column, but X has {X.shape[1]}.")
        self.start, self.j = Mixture(*inputs.as_mixture_parts(mixture, 1)), component
        if component not in range(len(self.start.weights)):
            raise ValueError(f"component must be from 0 to {len(self.start.weights) - 1}.")
        self.X, self.means = X, [self.start.means[component, 0]]
        self.resps: list[np.ndarray] = []
        while len(self.resps) < 12 and (
            len(self.means) < 2 or abs(self.means[-1] - self.means[-2]) > 1e-3 * X.std()
        ):
            self.resps.append(gmm.e_step(X, self._at(self.means[-1])))
            if not self.resps[-1][:, component].any():
                raise ValueError("That component has no share of any point. Start it nearer.")
            self.means.append(gmm.m_step(X, self.resps[-1][:, [component]]).means.item())
        low, high = min(X.min(), *self.means), max(X.max(), *self.means)
        self.grid = np.linspace(low - (high - low) / 8, high + (high - low) / 8, 200)
        curve = np.array([self._likelihood(mean) for mean in self.grid])
        floor = self._likelihood(self.means[0])
        span = max(curve.max() - floor, np.ptp(curve) / 10) or 1
        with self.style():
            figure = new_figure((9.6, 4.2))
            self.ax = figure.subplots()
            self.ax.plot(self.grid, curve, color=INK, lw=2.4, label=say(lang, "log_likelihood"))
            self.ax.plot([], [], label=say(lang, "lower_bound"), **BOUND)
            self.ax.set(xlabel=say(lang, "bound.axis", j=component), xlim=self.grid[[0, -1]])
            self.ax.set(
                ylim=(floor - 0.4 * span, curve.max() + 0.1 * span),
                ylabel=say(lang, "log_likelihood"),
            )
            self.ax.legend(loc="upper left")
        self.canvas = Canvas(figure, self.style)
        self.image, self.caption = parts.picture_widget(), w.HTML()
        self.transport = parts.Transport(2 * len(self.resps) + 1, self._show, lang)
        super().__init__(self.image, parts.row(*self.transport.widgets), self.caption)
        self._show()

    def _at(self, mean: float) -> Mixture:
        means = self.start.means.copy()
        means[self.j] = mean
        return self.start._replace(means=means)

    def _likelihood(self, mean: float) -> float:
        return gmm.log_likelihood(self.X, self._at(mean))

    def _bound(self, resp: np.ndarray, mean: float) -> float:
        return gmm.lower_bound(self.X, resp, self._at(mean))

    def _frame(self, index: int) -> tuple[Image.Image, str, str]:
        visited, resps = self.means[: index // 2 + 1], self.resps[: (index + 1) // 2]
        mean, L = visited[-1], self._likelihood(visited[-1])
        B = self._bound(resps[-1], mean) if index else L

        def draw() -> None:
            for resp in resps[-2:]:
                curve = [self._bound(resp, x) for x in self.grid]
                self.ax.plot(self.grid, curve, alpha=1 if resp is resps[-1] else 0.2, **BOUND)
            self.ax.axvline(mean, color=FAINT, lw=1)
            self.ax.plot(visited, [self._likelihood(x) for x in visited], "o", color=INK, ms=6)
            self.ax.plot([mean, mean], [B, L], "o-", color=ACCENT, lw=3, ms=9)

        phase = ("m", "e")[index % 2] if index else "init"
        heading = self.style.say(f"title.{phase}", i=(index + 1) // 2)
        key = f"bound.{phase if index else 'start'}"
        text = self.style.say(key, mean=number(mean), L=number(L, 5), B=number(B, 5))
        return self.canvas.image(draw), heading, text

    def _show(self) -> None:
        image, *words = self._frame(self.transport.slider.value)
        self.image.value, self.caption.value = quick_jpeg(image), parts.caption_html(*words)

    def still(self) -> tuple[Image.Image, str]:
        image, _, text = self._frame(2)
        return image, text
