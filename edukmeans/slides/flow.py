"""The arithmetic of a frame, over as many slides as it needs."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element

from .. import markup
from .blocks import add_child, column_letters, letters, rows_of, text_of
from .slide import Slide

TITLED = re.compile(r"\*\*[^*]+\*\*\n")  # `ek.explain` begins with a title in bold.
# What a slide holds in legible type. Heights are counted in the rows of a table.
ROWS = 11
ROWS_UNDER_A_SENTENCE = 8
LETTERS_IN_A_ROW = 100
LETTERS_IN_A_LINE = 70  # Prose has larger type than a table.
LEADING_COLUMNS = 2  # They say which point a row is about.


def _height(block: Element) -> float:
    """In rows, roughly, with the space below. Each format shrinks a slide that is too full."""
    if block.tag == "table":
        return len(rows_of(block)) + 0.5
    if block.tag == "math":
        matrix_rows = [len(matrix) for matrix in block.iter("mtable")]
        has_fraction = block.find(".//mfrac") is not None
        return max(matrix_rows, default=2 if has_fraction else 1) + 0.7
    return letters(block) // LETTERS_IN_A_LINE + 1.4


def _column_groups(table: Element) -> list[list[int]]:
    """Sets of columns that each fit across a slide, and begin with the leading columns."""
    widths = column_letters(table)
    groups: list[list[int]] = []
    for column in range(LEADING_COLUMNS, len(widths)):
        if not groups or sum(widths[each] for each in [*groups[-1], column]) > LETTERS_IN_A_ROW:
            groups.append(list(range(LEADING_COLUMNS)))
        groups[-1].append(column)
    return groups


def _pieces(table: Element) -> Iterator[Element]:
    """Tables that each fit under a sentence. All have the header."""
    header, *rows = rows_of(table)
    count = math.ceil(len(rows) / ROWS_UNDER_A_SENTENCE)
    for n in range(count):
        some_rows = rows[n * len(rows) // count : (n + 1) * len(rows) // count]
        for columns in _column_groups(table):
            piece = Element("table")
            body = add_child(piece, "tbody")
            for row in [header, *some_rows]:
                add_child(body, "tr", [row[column] for column in columns])
            yield piece


def flowed(text: str) -> list[Slide]:
    """The first paragraph is every slide's title. Sentences stay with what they lead up to."""
    title, *whole_blocks = markup.parse(text)
    blocks: list[Element] = []
    for block in whole_blocks:
        blocks += _pieces(block) if block.tag == "table" else [block]

    pages: list[list[Element]] = [[]]
    together: list[Element] = []
    for block, following in pairwise([*blocks, Element("end")]):
        together.append(block)
        leads_on = following.tag == "math" or (block.tag == "p" and following.tag == "table")
        if not leads_on or sum(map(_height, together)) > ROWS_UNDER_A_SENTENCE:
            is_a_closing_remark = (
                following.tag == "end" and together == [block] and block.tag == "p"
            )
            is_full = sum(map(_height, pages[-1] + together)) > ROWS
            if pages[-1] and is_full and not is_a_closing_remark:
                pages.append([])
            pages[-1] += together
            together = []
    return [Slide(text_of(title), page) for page in pages]
