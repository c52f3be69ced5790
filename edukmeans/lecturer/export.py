"""`ek.export`: write slides in the format that a file's suffix names."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

from ..files import refuse_to_replace_work, sealed, write_whole
from ..fitting.progress import progress
from ..fitting.record import Run
from ..plots.style import own_settings
from ..scenes.present import as_run
from ..scenes.window import Columns
from ..words import say
from .deck import Deck, Slide
from .pages import write_gif, write_pdf
from .powerpoint import write_pptx
from .web import write_html

WRITERS = {".pptx": write_pptx, ".pdf": write_pdf, ".html": write_html, ".gif": write_gif}


def destination(path: str | PathLike[str], overwrite: bool) -> Path:
    path = Path(path).expanduser()
    if path.suffix.lower() not in WRITERS:
        raise ValueError(say("export.suffix", name=path.name, writers=", ".join(WRITERS)))
    if not path.parent.is_dir():
        raise FileNotFoundError(say("export.no_folder", parent=path.parent))
    if path.is_dir():
        raise IsADirectoryError(say("export.is_a_folder", path=path))
    if not overwrite:
        refuse_to_replace_work(path)
    return path


def write_slides(slides: Sequence[Slide], path: Path, lang: str, overwrite: bool) -> None:
    with contextlib.closing(progress(slides, say("work.slide"))) as each, own_settings():
        content = WRITERS[path.suffix.lower()](each, slides[0].title, lang)
    write_whole(destination(path, overwrite), sealed(content))  # it may have changed meanwhile


def export(
    run: Run | Sequence[Run],
    path: str | PathLike[str],
    *,
    frames: Iterable[int] | str | None = None,
    title: str | None = None,
    columns: Columns = None,
    lang: str = "en",
    overwrite: bool = False,
) -> Path:
    """Write a run, or a list of runs, as slides: .pptx, .pdf, .html or .gif.

    A run of more than 16 frames is thinned to its telling ones, unless `frames` is "all" or a
    list of frame numbers. A file that somebody has edited is replaced only with `overwrite`.
    """
    target = destination(path, overwrite)
    runs = [as_run(each) for each in (run if isinstance(run, list | tuple) and run else [run])]
    frames = list(frames) if isinstance(frames, Iterator) else frames
    write_slides(Deck(lang, columns).of_runs(runs, title, frames), target, lang, overwrite)
    return target
