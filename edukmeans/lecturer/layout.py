"""Where everything goes on a 16:9 page. Lengths are in inches, and type sizes in points."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Token

from ..plots.style import INK, MUTED
from .deck import PICTURE_SIZE, Drawing, Slide

WIDTH, HEIGHT, MARGIN = 10.8, 6.075, 0.5
LEADING = 1.3
BOLD_WIDTH = 1.14  # titles are bold, and so this much wider
MONO_WIDTH = 0.602  # of a character, as a fraction of the type size
MOST_CODE_LINES, MOST_CODE_COLUMNS = 24, 110
SYNTAX = {
    Token.Comment: MUTED,
    Token.Keyword: "#882255",
    Token.Name.Function: "#0072b2",
    Token.Literal: "#00705a",
}


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Text(NamedTuple):
    box: Box
    text: str
    size: float
    colour: str = INK
    is_title: bool = False
    right: bool = False


class Bullets(NamedTuple):
    box: Box
    items: list[str]
    size: float
    numbered: bool


class Formula(NamedTuple):
    box: Box
    tex: str


class Code(NamedTuple):
    box: Box
    lines: list[list[tuple[str, str]]]  # pieces of (text, colour)
    size: float


class Figure(NamedTuple):
    box: Box
    drawing: Drawing
    description: str


Block = Text | Bullets | Formula | Code | Figure
BULLET_INDENT, BULLET_GAP = 0.45, 0.55  # in inches, and in lines


def _ems(text: str) -> float:
    """A generous guess at the width of text, in units of its type size."""
    wide = sum(unicodedata.east_asian_width(c) in "WF" or c in "WM@%" for c in text)
    narrow, capital = (
        len(re.findall("[ iljtfr.,;:'()]", text)),
        len(re.findall("[A-LN-VX-Z0-9mw=−]", text)),
    )
    return wide + 0.34 * narrow + 0.72 * capital + 0.61 * (len(text) - wide - narrow - capital)


def wrap(text: str, width: float, size: float) -> list[str]:
    """Break at spaces, or between Chinese characters, but not before punctuation."""
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in re.findall(r"(?:[^\s\u2e80-\uffef]{1,40}|\S)[，。；：、）？]*\s*", paragraph):
            if lines[-1] and _ems(lines[-1] + word.rstrip()) * size > width * 72:
                lines.append("")
            lines[-1] += word
    return [line.rstrip() for line in lines]


def _height(texts: list[str], width: float, size: float, gap: float) -> float:
    return (sum(len(wrap(text, width, size)) + gap for text in texts) - gap) * size * LEADING / 72


def _fitted(texts: list[str], width: float, height: float, size: float, gap: float = 0) -> float:
    """The largest type size, up to `size`, at which the texts fit."""
    while size > 6 and _height(texts, width, size, gap) > height:
        size -= 0.5
    return size


def _text(box: Box, text: str, size: float, colour: str = INK, is_title: bool = False) -> Text:
    width = box.width / (BOLD_WIDTH if is_title else 1)
    return Text(box, text, _fitted([text], width, box.height, size), colour, is_title)


def _code(box: Box, code: str) -> Code:
    plain = code.split("\n")
    plain = plain if len(plain) <= MOST_CODE_LINES else [*plain[: MOST_CODE_LINES - 1], "…"]
    plain = [
        line if len(line) <= MOST_CODE_COLUMNS else line[: MOST_CODE_COLUMNS - 1] + "…"
        for line in plain
    ]
    lines: list[list[tuple[str, str]]] = [[]]
    for token, text in get_lexer_by_name("python", ensurenl=False).get_tokens("\n".join(plain)):
        colour = next((colour for kind, colour in SYNTAX.items() if token in kind), INK)
        for place, piece in enumerate(text.split("\n")):
            lines += [[]] if place else []
            joined = lines[-1].pop()[0] if lines[-1] and lines[-1][-1][1] == colour else ""
            lines[-1].append((joined + piece, colour))
    across = box.width * 72 / (MONO_WIDTH * max(map(len, plain)))
    size = min(17, across, box.height * 72 / (LEADING * len(lines)))
    return Code(box._replace(height=len(lines) * size * LEADING / 72), lines, size)


def blocks(slide: Slide) -> Iterator[Block]:
    """The title comes first."""
    width = WIDTH - 2 * MARGIN
    if slide.cover:
        yield _text(Box(0.9, 1.7, WIDTH - 1.8, 1.4), slide.title, 34, "#ffffff", is_title=True)
        yield _text(Box(0.9, 3.2, WIDTH - 1.8, 1.6), slide.caption, 20, "#cbd2d9")
        return
    corner = _ems(slide.corner) * 13 / 72 + 0.2 if slide.corner else 0
    yield _text(Box(MARGIN, 0.2, width - corner, 0.5), slide.title, 23, is_title=True)
    if slide.corner:
        yield Text(
            Box(WIDTH - MARGIN - corner, 0.33, corner, 0.3), slide.corner, 13, MUTED, right=True
        )
    top, bottom = 0.85, 5.3 if slide.caption else HEIGHT - 0.35
    tall = 0.9 if len(slide.formulas) > 1 else 1.35  # one formula's height
    formulas = tall * len(slide.formulas)
    if slide.drawing:
        yield Figure(
            Box(0.2, 0.75, *PICTURE_SIZE), slide.drawing, f"{slide.title}. {slide.caption}"
        )
        bottom = 5.1
    if slide.bullets:
        items, inside = list(slide.bullets), width - BULLET_INDENT
        size = _fitted(items, inside, bottom - top - formulas - 0.2, 20, BULLET_GAP)
        height = _height(items, inside, size, BULLET_GAP)
        top += (bottom - top - height - formulas) / 3
        yield Bullets(Box(MARGIN, top, width, height), items, size, slide.numbered)
        top += height + 0.25
    code = (
        _code(Box(MARGIN, 0, width, bottom - top - formulas + 0.1), slide.code)
        if slide.code
        else None
    )
    if code:
        top += max(0, bottom - top - formulas - code.box.height) / 3
    for tex in slide.formulas:
        yield Formula(Box(MARGIN, top - 0.1, width, tall), tex)
        top += tall
    if code:
        yield code._replace(box=code.box._replace(top=top))
        bottom += 0.2
    if slide.caption:
        yield _text(Box(MARGIN, bottom, width, HEIGHT - bottom - 0.1), slide.caption, 16.5)
