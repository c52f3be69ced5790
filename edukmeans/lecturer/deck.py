"""What is on each slide."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

from ..fitting.record import Frame, Run, core_name
from ..plots.canvas import Canvas
from ..plots.picture import Picture
from ..scenes import source
from ..scenes.marks import Scene, Stage
from ..scenes.present import present
from ..scenes.presenter import Presenter, telling_frames
from ..scenes.window import Columns
from ..words import entry, say, sentences, translated_name

PICTURE_SIZE, PICTURE_FONT, DPI = (10.4, 4.3), 13.5, 150
MOST_FRAMES, MOST_BULLETS = 300, 7


class Screen:
    """One stage, which several slides may share. matplotlib draws its axes once, if at all."""

    def __init__(self, stage: Stage, lang: str) -> None:
        self.stage, self.lang = stage, lang

    @cached_property
    def picture(self) -> Picture:
        return Picture(self.stage, self.lang, PICTURE_SIZE, PICTURE_FONT, DPI)


class Drawing(NamedTuple):
    screen: Screen
    scene: Scene

    @property
    def canvas(self) -> Canvas:
        return self.screen.picture.canvas

    def draw(self) -> None:
        self.screen.picture.draw(self.scene)


@dataclass
class Slide:
    title: str
    caption: str = ""
    bullets: Sequence[str] = ()
    numbered: bool = False
    formulas: Sequence[str] = ()
    code: str = ""
    drawing: Drawing | None = None
    corner: str = ""  # a small note beside the title
    notes: str = ""  # for the speaker, after the caption
    cover: bool = False


def chosen_frames(run: Run, frames: Iterable[int] | str | None) -> list[int]:
    if frames is None:
        return telling_frames(run)
    if isinstance(frames, str) and frames == "all":
        frames = range(len(run))
    wanted: list[Any] = list(frames) if isinstance(frames, Iterable) else []
    if not wanted or not all(
        isinstance(i, Integral) and -len(run) <= int(i) < len(run) for i in wanted
    ):
        raise ValueError(say("export.frames", last=len(run) - 1))
    if len(wanted) > MOST_FRAMES:
        raise ValueError(say("export.too_many_frames", count=len(wanted), most_frames=MOST_FRAMES))
    return sorted({i % len(run) for i in wanted})


class Deck:
    """Makes slides in one language, and remembers which steps it has already introduced."""

    def __init__(self, lang: str, columns: Columns = None) -> None:
        self.lang, self.columns = lang, columns
        self.introduced: set[object] = set()

    def say(self, key: str, **values: object) -> str:
        return say(key, self.lang, **values)

    def present(self, run: Run) -> Presenter:
        return present(run, self.lang, self.columns)

    def _is_new(self, thing: object) -> bool:
        new = thing not in self.introduced
        self.introduced.add(thing)
        return new

    def algorithm(self, run: Run) -> Iterator[Slide]:
        if self._is_new(run.steps.name):
            yield Slide(
                self.say("slide.algorithm", name=translated_name(run.steps.name, self.lang)),
                entry(f"{core_name(run.steps.score)}.key", self.lang) or "",
                self.present(run).steps,
                numbered=True,
                formulas=source.formulas(run.steps.score, run[0]),
            )

    def step(self, frame: Frame) -> Iterator[Slide]:
        step = source.step_of(frame)
        name, formulas = core_name(step) or "own_step", source.formulas(step, frame)
        if self._is_new((code := source.bare_code(step), *formulas)):
            key = entry(f"{name}.key", self.lang) or ""
            yield Slide(self.say(f"{name}.title"), key, formulas=formulas, code=code)

    def frames(
        self, run: Run, frames: Any = None, name: str = "", steps: bool = True
    ) -> Iterator[Slide]:
        indices, presenter = chosen_frames(run, frames), self.present(run)
        screen = Screen(presenter.stage, self.lang)
        for before, index in zip([-1, *indices], indices):
            if steps:
                yield from self.step(run[index])
            corner = [name or self.say("slide.frame_of", index=index, last=len(run) - 1)]
            if index - before > 1:
                corner.append(self.say("slide.skipped", count=index - before - 1))
            scene = presenter.scene(index)
            yield Slide(
                scene.title,
                sentences([scene.caption, *scene.alerts], self.lang),
                drawing=Drawing(screen, scene),
                corner=" · ".join(corner),
                notes="\n".join(presenter.cluster_lines(run[index])),
            )

    def result(self, run: Run) -> Slide:
        presenter, last = self.present(run), run[-1]
        key = "result.converged" if run.converged else "result.stopped"
        score = presenter.standing(last, 6) if last.index else ""
        ending = sentences([self.say(key, updates=run.updates), score], self.lang)
        lines = presenter.cluster_lines(last)
        shown = lines[:MOST_BULLETS]
        if len(lines) > MOST_BULLETS:
            shown.append(self.say("result.more", count=len(lines) - MOST_BULLETS))
        trouble = sentences(presenter.alerts(last), self.lang)
        notes = "\n".join([ending, *lines])
        return Slide(self.say("result.title"), trouble, [ending, *shown], notes=notes)

    def of_runs(self, runs: Sequence[Run], title: str | None, frames: Any) -> list[Slide]:
        names = dict.fromkeys(translated_name(run.steps.name, self.lang) for run in runs)
        about = dict.fromkeys(
            self.say("slide.about", n=len(run.X), d=run.X.shape[1], k=run.k) for run in runs
        )
        slides = [Slide(title or " · ".join(names), "\n".join(list(about)[:3]), cover=True)]
        for run in runs:
            slides += [*self.algorithm(run), *self.frames(run, frames), self.result(run)]
        return slides
