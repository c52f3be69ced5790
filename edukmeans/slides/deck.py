"""The slides for a list of runs, frames, Figures and Markdown."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from .. import markup
from ..runs.record import Frame, Run
from ..scenes import source
from ..scenes.marks import Mark, Scene, Stage
from ..scenes.present import present
from ..scenes.presenter import Presenter
from ..scenes.window import Columns
from ..words import say, sentences, translated_name
from .blocks import list_of, plain
from .flow import TITLED, flowed
from .frames import chosen_frames
from .script import Script
from .slide import Drawing, Illustration, Screen, Slide

MOST_BULLETS = 7  # on the slide of a result
MOST_COVER_LINES = 3
RESULT_DIGITS = 6
FIGURE_PIXELS = 1800  # along the longer side


def _figure(figure: Figure) -> Slide:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=FIGURE_PIXELS / max(figure.get_size_inches()))
    titles = [figure.get_suptitle(), *(ax.get_title() for ax in figure.axes)]
    description = getattr(figure, "description", " · ".join(filter(None, titles)))
    return Slide("", pictures=[Illustration(buffer.getvalue(), description)])


def _formulas(lines: Iterable[str]) -> str:
    return "\n\n".join(f"$${line}$$" for line in lines)


class Deck:
    """Makes slides in one language, and remembers which steps it has already introduced."""

    def __init__(self, lang: str, columns: Columns = None, code: bool = True) -> None:
        self.lang = lang
        self.columns = columns
        self.code = code
        self.introduced: set[object] = set()

    def say(self, key: str, **values: object) -> str:
        return say(key, self.lang, **values)

    def _is_new(self, thing: object) -> bool:
        new = thing not in self.introduced
        self.introduced.add(thing)
        return new

    def algorithm(self, presenter: Presenter, first_frame: Frame) -> Iterator[Slide]:
        """The steps and the score, the first time that an algorithm appears."""
        name = presenter.run.name
        if self._is_new(name):
            body = [list_of("ol", presenter.steps)]
            page = presenter.score_page()
            if page != presenter.step_page(first_frame):  # Otherwise it is on the next slide.
                body += markup.parse(f"{_formulas(page.formulas)}\n\n{page.legend}")
            title = self.say("slide.algorithm", name=translated_name(name, self.lang))
            yield Slide(title, body, notes=page.legend)

    def step(self, presenter: Presenter, frame: Frame) -> Iterator[Slide]:
        """The formula and code behind a frame, the first time that they appear."""
        page = presenter.step_page(frame)
        code = page.short_code if self.code else ""
        if (code or page.formulas) and self._is_new((code, page.formulas)):
            parts = [_formulas(page.formulas), page.legend]
            if code:
                parts.append(f"~~~~~~python\n{code}\n~~~~~~")
            yield Slide(page.title, markup.parse("\n\n".join(parts)), notes=page.legend)

    def _say_if_no_score(self, stage: Stage, scene: Scene) -> None:
        """Before the first score, the panel of the curve would be blank."""
        if stage.curve and all(mark.key != "now" for mark in scene.curve):
            middle = [(axis.low + axis.high) / 2 for axis in (stage.curve.x, stage.curve.y)]
            text = self.say("slide.no_score")
            scene.curve = [Mark("waiting", "text", middle, "muted", text=text, edge="paper")]

    def frames(self, presenter: Presenter, indices: Sequence[int]) -> Iterator[Slide]:
        screen = Screen(presenter.stage, self.lang)
        for before, index in zip([indices[0] - 1, *indices], indices):
            scene = presenter.scene(index)
            self._say_if_no_score(screen.stage, scene)
            caption = sentences([scene.caption, *scene.alerts], self.lang)
            notes = [caption, *presenter.cluster_lines(presenter.run[index])]
            if index - before > 1:
                notes.append(self.say("slide.skipped", count=index - before - 1))
            yield Slide(
                scene.title,
                body=[plain("p", caption)],
                pictures=[Illustration(Drawing(screen, scene), caption)],
                notes="\n".join(notes),
                continues=index != indices[0],
            )

    def result(self, presenter: Presenter) -> Slide:
        run = presenter.run
        last = run[-1]
        key = "result.converged" if run.converged else "result.stopped"
        score = presenter.standing(last, RESULT_DIGITS) if last.index else ""
        ending = sentences([self.say(key, updates=run.updates), score], self.lang)
        lines = presenter.cluster_lines(last)
        shown = lines[:MOST_BULLETS]
        if len(lines) > MOST_BULLETS:
            shown.append(self.say("result.more", count=len(lines) - MOST_BULLETS))
        trouble = [plain("p", alert) for alert in presenter.alerts(last)]
        body = [list_of("ul", [ending, *shown]), *trouble]
        return Slide(self.say("result.title"), body, notes="\n".join([ending, *lines]))

    def of_item(self, item: Any, frames: Any) -> Iterator[Slide]:
        if isinstance(item, Run):
            indices = chosen_frames(item, frames)
            presenter = present(item, self.lang, self.columns)
            yield from self.algorithm(presenter, item[indices[0]])
            for index in indices:
                yield from self.step(presenter, item[index])
            yield from self.frames(presenter, indices)
            yield self.result(presenter)
        elif isinstance(item, Frame):
            yield from self.frames(present(item.run, self.lang, self.columns), [item.index])
        elif isinstance(item, Figure):
            yield _figure(item)
        elif isinstance(item, source.Markdown) and TITLED.match(item.text):
            yield from flowed(item.text)
        elif isinstance(item, str | source.Markdown):
            yield from Script(Path(), self.lang).slides(str(item))
        else:
            raise TypeError(say("export.item", name=type(item).__name__))

    def of_items(self, items: Sequence[Any], title: str | None, frames: Any) -> list[Slide]:
        """A deck of runs alone always has a cover. Any other has one if it has a title."""
        slides = [slide for item in items for slide in self.of_item(item, frames)]
        if not slides:
            raise ValueError(say("export.nothing"))
        runs = [item for item in items if isinstance(item, Run)]
        if not title and len(runs) < len(items):
            return slides
        names = dict.fromkeys(translated_name(run.name, self.lang) for run in runs)
        about = dict.fromkeys(
            self.say("slide.about", n=len(run.X), d=run.X.shape[1], k=run.k) for run in runs
        )
        lines = [plain("p", line) for line in list(about)[:MOST_COVER_LINES]]
        return [Slide(title or " · ".join(names), lines, cover=True), *slides]
