"""Find the table in a grid: its header, its data rows, and the title and notes around it."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ..words import say
from .cells import TableError, is_number, is_word
from .grid import Row
from .totals import TOTAL

NOTE = re.compile(
    r"[#*※†(（]|.*[:：]\s*\D|(notes?|sources?|end of|generated|exported)\b|"
    r"备?注|说明|(数据|资料)?来源",
    re.I,
)
FIRST_HEADING = re.compile(r"name|id|sample|item|subject|student|姓名|名称|编号|序号|样本", re.I)


class Outline(NamedTuple):
    header: list[str]  # "" where a column has no name
    rows: list[Row]  # those of the data that were given
    end: int | None  # the number of the first row of notes


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _reach(row: Row) -> int:
    return max(c for c, cell in enumerate(row.cells) if cell) + 1


def _at(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _quoted(row: Row) -> str:
    text = " ".join(" ".join(filter(None, row.cells)).split())
    return repr(text if len(text) <= 40 else text[:39] + "…")


def outline(rows: list[Row], packed: bool, notes: list[str]) -> Outline:
    """`rows` are the first and the last. If they are `packed`, an empty cell leaves no trace."""
    sample = rows[:: len(rows) // 60 + 1]
    typical = [row for row in sample if any(map(is_number, row.cells))] or sample
    width = max(Counter(map(_reach, typical)).items(), key=lambda pair: pair[::-1])[0]
    numeric = [
        c
        for c in range(max(map(_reach, typical)))
        if sum(is_number(_at(row, c)) - is_word(_at(row, c)) for row in typical) > 0
    ]

    top, header = _top(rows, numeric, width, packed, notes)
    end = len(rows)
    for at in range(len(rows) - 1, max(top, len(rows) - 50), -1):  # notes run on to the end
        if _is_note(rows[at], rows[top:at], numeric, width, packed):
            end = at
        elif _filled(rows[at]) > 1 or not is_word(next(filter(None, rows[at].cells))):
            break
    notes += [say("table.skipped_note", row=row.number, text=_quoted(row)) for row in rows[end:]]
    body = rows[top:end]
    if not body:
        raise TableError(say("table.no_data"))

    names = list(header.cells) if header else []
    if names[:1] == ["#"] and packed and len(names) > width:  # as numpy.savetxt writes it
        names = names[1:]
    if header and len(names) == width - 1 and are_row_names([row.cells[0] for row in body]):
        names = ["", *names]  # as R's write.table writes it
    width = len(names) or (
        width if packed else Counter(len(row.cells) for row in body).most_common(1)[0][0]
    )
    return Outline(names or [""] * width, body, rows[end].number if rows[end:] else None)


def are_row_names(cells: list[str]) -> bool:
    distinct = len(set(cells)) == len(cells)
    return distinct and (all(map(str.isdigit, cells)) or not any(map(is_number, cells)))


def _top(
    rows: list[Row], numeric: list[int], width: int, packed: bool, notes: list[str]
) -> tuple[int, Row | None]:
    """Where the data starts, and the header if there is one."""

    def spans_the_table(row: Row) -> bool:
        if packed:
            return len(row.cells) - (row.cells[0] == "#") in (width, max(width - 1, 2))
        return _filled(row) + (not row.cells[0]) >= min(width, max(2, (width + 1) // 2))

    def is_data(row: Row) -> bool:
        cells = [_at(row, c) for c in numeric]
        numbers, words = list(filter(is_number, cells)), sum(map(is_word, cells))
        if not any(map(is_word, row.cells)):
            return bool(numbers)
        fractions = not all(map(str.isdecimal, numbers))  # no header has those
        return spans_the_table(row) and (len(numbers) > words or fractions)

    # A title may hold a number, as in "Survey, 2024". It is shorter than the header under it.
    full = next((n for n, row in enumerate(rows) if _filled(row) >= width), 0)
    start = full if numeric and all(is_word(_at(rows[full], c)) for c in numeric) else 0
    start = start if all(is_word(row.cells[0]) for row in rows[:start]) and start < 10 else 0
    first = next((n for n in range(start, len(rows)) if is_data(rows[n])), len(rows))
    above = [n for n in range(first) if spans_the_table(rows[n])]
    if first == len(rows):  # no numbers at all
        above, first = above[:1] or [0], (above or [0])[0] + 1
    elif _is_header_of_numbers(rows[first], rows[first + 1 : first + 30], numeric) and all(
        _filled(rows[n]) < _filled(rows[first]) - 1 or rows[n].number + 1 < rows[n + 1].number
        for n in above
    ):
        above, first = [first], first + 1
    # The header is the fullest row; of equals, the first in the last unbroken group of rows.
    fullest = max((_filled(rows[n]) + (not rows[n].cells[0]) for n in above), default=0)
    equals = [n for n in above if _filled(rows[n]) + (not rows[n].cells[0]) == fullest]
    at = equals.pop() if equals else None
    while (
        at is not None
        and equals
        and rows[equals[-1]].number + 1 == rows[at].number
        and not NOTE.match(" ".join(rows[equals[-1]].cells).strip())
    ):
        at = equals.pop()
    notes += [
        say("table.skipped_title", row=row.number, text=_quoted(row))
        for row in rows[: first if at is None else at]
    ]
    if at is None:
        if any(map(is_word, rows[first].cells)):
            notes.append(say("table.no_header", number=rows[first].number))
        return first, None
    if any(is_number(_at(rows[at], c)) for c in numeric):
        notes.append(say("table.numeric_header", number=rows[at].number))
    for row in rows[at + 1 : first]:
        dashes = not any(map(is_word, row.cells))  # "no unit", all the way along
        for c in (c for c in numeric if is_word(_at(row, c)) or (dashes and _at(row, c) == "-")):
            raise TableError(
                say(
                    "table.units_row",
                    row=row.number,
                    cell=row.cells[c],
                    column=_at(rows[at], c) or c,
                )
            )
    return at + 1, rows[at]


def _is_header_of_numbers(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Years, or evenly spaced labels such as 0, 1, 2, over numbers of another kind."""
    if FIRST_HEADING.fullmatch(row.cells[0]):
        return all(other.cells[0] != row.cells[0] for other in below)
    columns = [c for c in numeric if is_number(_at(row, c))]
    if len(columns) < 2 or not below or not all(row.cells[c].isdecimal() for c in columns):
        return False
    labels = np.array([float(row.cells[c]) for c in columns])
    under = [[_at(other, c) for other in below] for c in columns]
    if len(set(labels)) < len(labels):
        return False
    if (abs(labels - 2000) <= 100).all():
        years = [bool(re.fullmatch(r"(19|20)\d\d", cell)) for cells in under for cell in cells]
        return sum(years) < len(years) / 2
    if len(labels) > 3 and is_word(row.cells[0]) and list(labels) == [*range(1, len(labels) + 1)]:
        return True  # the questions of a survey
    even = np.ptp(np.diff(labels)) == 0 and (len(labels) > 2 or list(labels) == [0, 1])
    return bool(even) and all(not any(map(str.isdecimal, cells)) for cells in under)


def _is_note(row: Row, body: list[Row], numeric: list[int], width: int, packed: bool) -> bool:
    """A last row with no numbers is a note only if it could not be a record with missing values."""
    start = next(filter(None, row.cells))
    if not is_word(start) or TOTAL.fullmatch(start):
        return False
    if packed and len(row.cells) != width:
        return not any(map(is_number, row.cells)) or bool(NOTE.match(start)) or 0 in numeric
    if any(is_number(_at(row, c)) for c in numeric):
        return bool(NOTE.match(" ".join(row.cells))) and len(row.cells) < width
    if any(is_word(_at(row, c)) for c in numeric):
        return (
            bool(NOTE.match(" ".join(row.cells)))
            or len(row.cells) != len(body[0].cells)
            or _filled(row) == 1
        )
    if _filled(row) > 1 or width == 1:
        return False
    set_apart = row.number - body[-1].number > 1 and body[-1].number - body[0].number < 2 * (
        len(body) - 1
    )
    longest = max(len(other.cells[0]) for other in body[:200])
    return (
        bool(NOTE.match(start))
        or set_apart
        or len(row.cells) == 1
        or len(start) > max(20, 2 * longest)
    )
