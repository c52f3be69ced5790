"""What is on each slide."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ...core.record import Frame, Run
from .. import captions
from ..canvas import Canvas
from ..picture import Columns, Picture
from ..source import FORMULAS, code, step_of
from ..tex import PointWriter
from ..words import number, say, sentences

PICTURE_SIZE, PICTURE_FONT, DPI = (10.4, 4.3), 13.5, 150
UNTHINNED, MOST_FRAMES, MOST_BULLETS = 16, 300, 7


class Drawing(NamedTuple):
    canvas: Canvas
    draw: Callable[[], object]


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


def telling_frames(run: Run[Any]) -> list[int]:
    """The first three iterations, each new event, a few steps on the way, and the end."""
    if len(run) <= UNTHINNED:
        return list(range(len(run)))
    firsts = {(event.kind, event.clusters): f.index for f in run[::-1] for event in f.events}
    events = sorted(firsts.values())[:5]
    on_the_way = 2 * np.geomspace(3, run.updates, 5)[1:-1].round().astype(int)
    return sorted(
        {
            *range(7),
            *events,
            *(i - 1 for i in events),
            *on_the_way.tolist(),
            len(run) - 2,
            len(run) - 1,
        }
    )


def chosen_frames(run: Run[Any], frames: Iterable[int] | str | None) -> list[int]:
    if frames is None:
        return telling_frames(run)
    if isinstance(frames, str) and frames == "all":
        frames = range(len(run))
    wanted: list[Any] = list(frames) if isinstance(frames, Iterable) else []
    if not wanted or not all(
        isinstance(i, Integral) and -len(run) <= int(i) < len(run) for i in wanted
    ):
        raise ValueError(
            f'frames must be "all", or a list of frame numbers from 0 to {len(run) - 1}.'
        )
    if len(wanted) > MOST_FRAMES:
        raise ValueError(
            f"{len(wanted)} frames is past the limit of {MOST_FRAMES} for one run. Choose fewer."
        )
    return sorted({i % len(run) for i in wanted})


def numbers(frame: Any, lang: str) -> list[str]:
    """A line for each cluster."""
    write, lines = PointWriter(frame.run.X), []
    labels = frame.labels
    for j, place in enumerate(frame.centers):
        cells = [cell.replace("-", "−") for cell in write.cells(place)]
        center = (
            cells[0] if len(cells) == 1 else f"({', '.join(cells[:4] + ['…'] * (len(cells) > 4))})"
        )
        if frame.run.algorithm == "gmm":
            weight = number(frame.mixture.weights[j], 3)
            lines.append(say(lang, "result.gaussian", j=j, weight=weight, center=center))
        elif frame.index:
            lines.append(say(lang, "result.cluster", j=j, size=(labels == j).sum(), center=center))
        else:
            lines.append(say(lang, "result.center", j=j, center=center))
    return lines


class Deck:
    """Makes slides in one language, and remembers which steps it has already introduced."""

    def __init__(self, lang: str, columns: Columns = None) -> None:
        self.lang, self.columns = lang, columns
        self.introduced: set[object] = set()

    def say(self, key: str, **values: object) -> str:
        return say(self.lang, key, **values)

    def picture(self, run: Run[Any]) -> Picture:
        return Picture(
            run, self.columns, self.lang, size=PICTURE_SIZE, font_size=PICTURE_FONT, dpi=DPI
        )

    def algorithm(self, name: str) -> Iterator[Slide]:
        if name not in self.introduced:
            self.introduced.add(name)
            goal = "inertia" if name == "kmeans" else "log_likelihood"
            yield Slide(
                self.say("algorithm", name=self.say(name)),
                self.say(f"key.{goal}"),
                [self.say(f"{name}.step{n}") for n in (1, 2, 3, 4)],
                numbered=True,
                formulas=FORMULAS[goal],
            )

    def step(self, frame: Frame) -> Iterator[Slide]:
        name, function = step_of(frame)
        if function not in self.introduced:
            self.introduced.add(function)
            title, key = self.say(f"step.{name}"), self.say(f"key.{name}")
            yield Slide(title, key, formulas=FORMULAS[name], code=code(function, docstring=False))

    def frame(self, picture: Picture, index: int, corner: str = "") -> Slide:
        frame, lang = picture.run[index], self.lang
        return Slide(
            captions.title(frame, lang),
            sentences(lang, [captions.caption(frame, lang), *captions.alerts(frame, lang)]),
            drawing=Drawing(picture.canvas, lambda: picture.draw(index)),
            corner=corner,
            notes="\n".join(numbers(frame, lang)),
        )

    def frames(
        self, run: Run[Any], frames: Any = None, name: str = "", steps: bool = True
    ) -> Iterator[Slide]:
        indices, picture = chosen_frames(run, frames), self.picture(run)
        for before, index in zip([-1, *indices], indices):
            if steps:
                yield from self.step(run[index])
            skipped = self.say("skipped", count=index - before - 1) * (index - before > 1)
            place = name or self.say("frame_of", index=index, last=len(run) - 1)
            yield self.frame(picture, index, " · ".join(filter(None, [place, skipped])))

    def result(self, run: Run[Any]) -> Slide:
        last, lines = run[-1], numbers(run[-1], self.lang)
        ending = self.say(
            "result.converged" if run.converged else "result.stopped", updates=run.updates
        )
        if run.algorithm == "gmm":
            ending += f" {self.say('log_likelihood')} = {number(last.log_likelihood, 6)}".replace(
                "log", "Log"
            )
        elif last.index:
            ending += f" J = {number(last.objective, 6)}"
        shown = lines[:MOST_BULLETS] + [
            self.say("result.more", count=len(lines) - MOST_BULLETS)
        ] * (len(lines) > MOST_BULLETS)
        collapse = self.say("event.collapse", j=", ".join(map(str, run.collapsed))) * bool(
            run.collapsed
        )
        return Slide(
            self.say("result"), collapse, [ending, *shown], notes="\n".join([ending, *lines])
        )

    def of_runs(self, runs: Sequence[Run[Any]], title: str | None, frames: Any) -> list[Slide]:
        kinds = {run.algorithm for run in runs}
        about = dict.fromkeys(self.say("about", n=len(r.X), d=r.X.shape[1], k=r.k) for r in runs)
        name = self.say(runs[0].algorithm if len(kinds) == 1 else "both")
        slides = [Slide(title or name, "\n".join(list(about)[:3]), cover=True)]
        for run in runs:
            slides += [*self.algorithm(run.algorithm), *self.frames(run, frames), self.result(run)]
        return slides
