"""An exam problem's question and solution, as Markdown, and their figures on squared paper."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..fitting.record import Data, Frame, Run
from ..plots.canvas import encode
from ..plots.picture import Picture
from ..plots.style import FAINT
from ..scenes import tex
from ..scenes.explain import explain
from ..scenes.present import present
from ..scenes.window import Window
from ..words import listed, say, translated_name

DIGITS = [(x, str(x)) for x in range(10)]


class Kind(NamedTuple):
    """One kind of problem. Its points lie from 0 to 9."""

    name: str  # in file names, and in the catalogue
    make: Callable[[np.random.Generator], Run | None]
    given: tuple[str, ...] = ()  # formulas that the question supplies
    worked: slice = slice(1, None)  # the frames that the solution works through
    answer: Callable[[Any, str], list[str]] = lambda frame, lang: []


def clusters_and_objective(last: Any, lang: str) -> list[str]:
    members = [[str(j), listed(np.flatnonzero(last.labels == j), lang)] for j in range(last.run.k)]
    header = [say("board.cluster", lang), say("problem.members", lang)]
    return [tex.table(header, members), f"$$J = {tex.number(last.objective, 6)}$$"]


class Paper:
    """One pair of axes that serves all problems of a kind."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.picture: Picture | None = None

    def png(self, frame: Frame) -> bytes:
        X = frame.run.X
        window = Window(Data(X, ("x", "y")[: X.shape[1]], None), self.lang)
        window.low[0], window.high[0] = (-3, 12) if window.is_line else (-1, 10)
        if not window.is_line:
            window.low[1], window.high[1] = -1, 10
        presenter: Any = present(frame.run, self.lang, window=window.holding(X))
        if window.is_line:
            presenter.stand_up(presenter.window, 0.42, "axis.density")
        main = presenter.window.panel()
        main = main._replace(x=main.x._replace(ticks=DIGITS))
        if not window.is_line:
            main = main._replace(y=main.y._replace(ticks=DIGITS))
        stage = presenter.stage._replace(main=main, curve=None, shape=0.45 if window.is_line else 1)
        if self.picture is None:
            self.picture = Picture(stage, self.lang, (6.4, 3.6) if window.is_line else (4.8, 4.8))
            self.picture.figure.axes[0].grid(not window.is_line)
            for line in (
                self.picture.figure.axes[0].get_xgridlines()
                + self.picture.figure.axes[0].get_ygridlines()
            ):
                line.set(color=FAINT, alpha=0.35)
        self.picture.stage = stage
        return encode(self.picture.image(presenter.scene(frame.index)), "png", compress_level=3)


def _parameters(frame: Frame) -> list[str]:
    return present(frame.run).parameters(frame)


def question(kind: Kind, run: Run, number: int, figure: str, lang: str) -> str:
    write, name = tex.PointWriter(run.X), translated_name(run.steps.name, lang)
    header = [say("board.point", lang) + " $i$", *map(str, range(len(run.X)))]
    parts = [
        "# " + say("problem.title", lang, name=name, number=number),
        say(f"problem.{kind.name}", lang, k=run.k),
        tex.table(header, [["$x_i$", *(f"${write(x)}$" for x in run.X)]]),
        say(f"problem.{kind.name}_start", lang),
        *_parameters(run[0]),
        f"![{say('problem.figure', lang)}]({figure})",
        say(f"problem.{kind.name}_tasks", lang),
        *(f"$${formula}$$" for formula in kind.given),
    ]
    return "\n\n".join(parts) + "\n"


def solution(kind: Kind, run: Run, number: int, figure: str, lang: str) -> str:
    name = translated_name(run.steps.name, lang)
    parts = [
        "# " + say("problem.solution", lang, name=name, number=number),
        "## " + say("problem.answer", lang),
        *_parameters(run[-1]),
        *kind.answer(run[-1], lang),
        f"![{say('result.title', lang)}]({figure})",
        "## " + say("problem.working", lang),
        *(str(explain(frame, lang=lang)) for frame in run[kind.worked]),
    ]
    return "\n\n".join(parts) + "\n"
