"""An exam problem's question and solution, as Markdown, and their figures on squared paper."""

from typing import Any

import numpy as np

from ..core.record import Run
from . import kmeans_scene, marks, mixture_scene, tex
from .canvas import Canvas, encode, new_figure
from .explain import explain, parameters
from .source import GAUSSIAN
from .style import FAINT, Style
from .window import Window
from .words import listed, say


class Paper:
    """One pair of axes that serves all problems of a kind. Their points lie from 0 to 9."""

    def __init__(self, algorithm: str, lang: str) -> None:
        self.style, self.plane = Style(lang), algorithm == "kmeans"
        self.low, self.high = (
            (np.array([-1, -1]), np.array([10, 10]))
            if self.plane
            else (np.array([-3, -0.05]), np.array([12, 0.42]))
        )
        with self.style():
            figure = new_figure((4.6, 4.9) if self.plane else (6.4, 3.6))
            self.ax = figure.subplots()
            self.ax.set(
                xlim=(self.low[0], self.high[0]), ylim=(self.low[1], self.high[1]), xticks=range(10)
            )
            marks.reserve_share_bar(self.ax, self.style.say("sizes" if self.plane else "weights"))
            if self.plane:
                self.ax.set(yticks=range(10), aspect="equal")
                self.ax.grid(color=FAINT, alpha=0.35)
            else:
                self.ax.set(xlabel="x", ylabel=self.style.say("density"))
        self.canvas = Canvas(figure, self.style)

    def png(self, frame: Any) -> bytes:
        window = Window(frame.run, self.style, None)
        window.low, window.high = self.low, self.high
        draw: Any = kmeans_scene.draw if self.plane else mixture_scene.draw
        return encode(
            self.canvas.image(lambda: draw(self.ax, window, frame)), "png", compress_level=3
        )


def question(run: Run[Any], number: int, figure: str, lang: str) -> str:
    kind, write = run.algorithm, tex.PointWriter(run.X)
    header = [say(lang, "point") + " $i$", *map(str, range(len(run.X)))]
    parts = [
        "# " + say(lang, "problem.title", name=say(lang, kind), number=number),
        say(lang, f"problem.{kind}", k=run.k),
        tex.table(header, [["$x_i$", *(f"${write(x)}$" for x in run.X)]]),
        say(lang, f"problem.{kind}.start"),
        *parameters(run[0]),
        f"![{say(lang, 'problem.figure')}]({figure})",
        say(lang, f"problem.{kind}.tasks"),
        *[f"$${GAUSSIAN}$$"] * (kind == "gmm"),
    ]
    return "\n\n".join(parts) + "\n"


def solution(run: Run[Any], number: int, figure: str, lang: str) -> str:
    last, answer = run[-1], parameters(run[-1])
    if run.algorithm == "kmeans":
        members = [[str(j), listed(lang, np.flatnonzero(last.labels == j))] for j in range(run.k)]
        header = [say(lang, "cluster"), say(lang, "problem.members")]
        answer = [tex.table(header, members), *answer, f"$$J = {tex.number(last.objective, 6)}$$"]
    worked = run[1:] if run.algorithm == "kmeans" else run[1:3]
    parts = [
        "# " + say(lang, "problem.solution", name=say(lang, run.algorithm), number=number),
        "## " + say(lang, "problem.answer"),
        *answer,
        f"![{say(lang, 'result')}]({figure})",
        "## " + say(lang, "problem.working"),
        *(str(explain(frame, lang=lang)) for frame in worked),
    ]
    return "\n\n".join(parts) + "\n"
