"""What the widgets share: their look, their Back and Next, and a still for when no kernel runs."""

import base64
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as w
from IPython.display import display
from PIL import Image

from .canvas import small_png
from .source import Markdown
from .words import say

CSS = (Path(__file__).parent / "widgets.css").read_text(encoding="utf-8")


class Live(w.VBox):
    """A widget followed by a still picture, which widgets.css hides while the widget is alive."""

    def __init__(self, *children: w.Widget) -> None:
        style = w.HTML(f"<style>{CSS}</style>", layout={"display": "none"})
        super().__init__([style, *children])
        self.add_class("ek-live")

    def still(self) -> tuple[Image.Image, str]:
        """The picture, and a description of it."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "Run this cell in Jupyter to use the controls."

    def _ipython_display_(self) -> None:
        image, text = self.still()
        display(self._repr_mimebundle_(), raw=True)
        png = base64.b64encode(small_png(image)).decode()
        display({"image/png": png, "text/plain": text}, raw=True)


def button(label: str, action: Callable[[], object], **options: Any) -> w.Button:
    made = w.Button(description=label, layout={"width": "auto", "flex": "none"}, **options)
    made.on_click(lambda _: action())
    return made


def on_change(widget: w.Widget, action: Callable[[], object], trait: str = "value") -> None:
    widget.observe(lambda _: action(), trait)


def row(*children: w.Widget) -> w.HBox:
    return w.HBox(children).add_class("ek-row")


def picture_widget() -> w.Image:
    return w.Image(format="jpeg").add_class("ek-picture")


def caption_html(heading: str, text: str, *alerts: str) -> str:
    flags = "".join(f'<div class="ek-alert">{escape(alert)}</div>' for alert in alerts)
    words = f"<b>{escape(heading)}</b> {escape(text)}"
    return f'<div class="ek-caption" role="status">{words}{flags}</div>'


def show_markdown(output: w.Output, markdown: Markdown) -> None:
    data = {"text/markdown": markdown.text}
    output.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)


class Transport:
    """Back, Next, play and a slider, which together choose a frame number."""

    def __init__(self, length: int, show: Callable[[], object], lang: str) -> None:
        self.slider = w.IntSlider(description=say(lang, "frame"), layout={"flex": "1 1 220px"})
        self.slider.style.description_width = "auto"
        self.play = w.Play(interval=900, show_repeat=False)
        self.back = button(say(lang, "back"), lambda: self.go(-1))
        self.next = button(say(lang, "next"), lambda: self.go(+1), button_style="primary")
        self.widgets = [self.back, self.next, self.play, self.slider]
        w.jslink((self.play, "value"), (self.slider, "value"))
        self.rewind(length)
        on_change(self.slider, show)
        on_change(self.slider, self._enable)

    def go(self, steps: int) -> None:
        self.slider.value += steps

    def rewind(self, length: int) -> None:
        self.play.playing = False
        self.slider.value = self.play.value = 0
        self.slider.max = self.play.max = length - 1
        self._enable()

    def _enable(self) -> None:
        self.back.disabled = self.slider.value == 0
        self.next.disabled = self.slider.value == self.slider.max
