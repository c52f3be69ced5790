"""Step forward and back through one run, or through two side by side."""

import itertools
from collections.abc import Sequence
from html import escape
from typing import Any

import ipywidgets as w
import numpy as np
from PIL import Image

from ..core.loop import restart
from ..core.record import Run
from . import widget_parts as parts
from .canvas import quick_jpeg
from .captions import alerts, caption, step_number, title
from .explain import explain
from .picture import Columns, Picture, as_run
from .source import formula_and_code
from .words import say


class Panel:
    """All that one run shows: its four steps, picture, caption, code and arithmetic."""

    def __init__(self, picture: Picture, heading: str) -> None:
        self.picture, self.heading, self.lang = picture, heading, picture.style.lang
        self.frame = picture.run[0]
        self.steps, self.image, self.caption = w.HTML(), parts.picture_widget(), w.HTML()
        self.code, self.arithmetic = w.Output(), w.Output()
        last_row = len(picture.run.X) - 1
        self.point = w.BoundedIntText(max=last_row, description=say(self.lang, "point"))
        self.details = w.Accordion(
            [self.code, w.VBox([self.point, self.arithmetic])],
            titles=[say(self.lang, "code"), say(self.lang, "arithmetic")],
        )
        parts.on_change(self.details, self.refresh, "selected_index")
        parts.on_change(self.point, self.refresh)

    def show(self, index: int) -> None:
        run = self.picture.run
        self.frame = run[min(index, len(run) - 1)]  # the shorter of two runs waits at its end
        self.refresh()

    def refresh(self) -> None:
        frame, lang, opened = self.frame, self.lang, self.details.selected_index
        ringed = self.point.value if opened == 1 else None
        self.image.value = quick_jpeg(self.picture.image(frame.index, ringed))
        words = title(frame, lang), caption(frame, lang), *alerts(frame, lang)
        self.caption.value = parts.caption_html(*words)
        steps = "".join(
            f"<div{' aria-current=step' * (n == step_number(frame))}><b>{n}</b>"
            f"{escape(say(lang, f'{frame.run.algorithm}.step{n}'))}</div>"
            for n in (1, 2, 3, 4)
        )
        heading = f'<div class="ek-heading">{escape(self.heading)}</div>' * bool(self.heading)
        self.steps.value = f'{heading}<div class="ek-steps">{steps}</div>'
        if opened == 0:
            parts.show_markdown(self.code, formula_and_code(frame))
        elif opened == 1:
            parts.show_markdown(self.arithmetic, explain(frame, self.point.value, lang))


class Stepper(parts.Live):
    def __init__(
        self, runs: list[Run[Any]], titles: Sequence[str], columns: Columns, lang: str
    ) -> None:
        self.columns, self.lang, self.seeds = columns, lang, itertools.count(1)
        self.panels = [Panel(*pair) for pair in zip(self._pictures(runs), titles)]
        self.transport = parts.Transport(max(map(len, runs)), self._show, lang)
        self.restart = parts.button(say(lang, "restart"), self._restart)
        super().__init__(
            w.HBox([w.VBox([p.steps, p.image]).add_class("ek-panel") for p in self.panels]),
            parts.row(*self.transport.widgets, self.restart),
            w.HBox([w.VBox([p.caption, p.details]).add_class("ek-panel") for p in self.panels]),
        )
        self._show()

    @property
    def runs(self) -> list[Run[Any]]:
        return [panel.picture.run for panel in self.panels]

    def _pictures(self, runs: list[Run[Any]]) -> list[Picture]:
        return [
            Picture(run, self.columns, self.lang, runs if len(runs) > 1 else ()) for run in runs
        ]

    def _show(self) -> None:
        for panel in self.panels:
            panel.show(self.transport.slider.value)

    def _restart(self) -> None:
        runs = [restart(run, next(self.seeds)) for run in self.runs]
        for panel, picture in zip(self.panels, self._pictures(runs)):
            panel.picture = picture
            panel.heading = panel.heading and say(self.lang, picture.run.algorithm)
        self.transport.rewind(max(map(len, runs)))
        self._show()

    def still(self) -> tuple[Image.Image, str]:
        images = [np.asarray(panel.picture.image(-1)) for panel in self.panels]
        text = " ".join(caption(run[-1], self.lang) for run in self.runs)
        return Image.fromarray(np.hstack(images)), text


def stepper(
    run: Run[Any],
    other: Run[Any] | None = None,
    *,
    titles: Sequence[str] | None = None,
    columns: Columns = None,
    lang: str = "en",
) -> Stepper:
    """A widget that steps through a run. Given two runs, it steps them side by side."""
    runs = [as_run(run)] if other is None else [as_run(run), as_run(other)]
    if titles is None:
        titles = [say(lang, each.algorithm) for each in runs] if other else [""]
    if isinstance(titles, str) or len(titles) != len(runs):
        raise ValueError(f"titles must be a list with one title for each run ({len(runs)}).")
    return Stepper(runs, titles, columns, lang)
