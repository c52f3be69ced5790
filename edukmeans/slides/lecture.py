"""The ready lecture, or a lecturer's edited copy of its Markdown."""

import re
from functools import cache
from pathlib import Path

from ..words import language, say
from .lectures.examples import Examples
from .lectures.facts import facts
from .lectures.gallery import Gallery
from .script import Script
from .slide import Slide

TEXTS = Path(__file__).parent / "lectures"
FACT = re.compile(r"\{\{ (\w+) \}\}")


def text_path(lang: str) -> Path:
    """The lecture's Markdown in this language, or else in English."""
    path = TEXTS / f"{language(lang)}.md"
    return path if path.exists() else TEXTS / "en.md"


def lecture(
    lang: str, part: int | None = None, path: Path | None = None, encoding: str = "UTF-8"
) -> list[Slide]:
    """Each cover starts a part. `{{ name }}` in the text stands for a number from a real run."""
    path = path or text_path(lang)
    if not path.is_file():
        raise FileNotFoundError(say("export.no_text", path=path))
    try:
        text = path.read_text(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise ValueError(say("export.wrong_encoding", path=path, encoding=encoding)) from None
    examples = Examples(lang)
    values = facts(examples)
    for name in FACT.findall(text):
        if name not in values:
            raise ValueError(say("export.fact", name=name, names=", ".join(values)))
    text = FACT.sub(lambda found: values[found[1]], text)
    slides = Script(path.parent, lang, cache(Gallery(examples))).slides(text)
    if not slides:
        raise ValueError(say("export.nothing"))
    if part is None:
        return slides
    parts: list[list[Slide]] = []
    for slide in slides:
        if slide.cover or not parts:
            parts.append([])
        parts[-1].append(slide)
    if not 1 <= part <= len(parts):
        raise ValueError(say("export.part", part=part, last=len(parts)))
    return parts[part - 1]
