"""`ek.read_table`: a file as people really save it, as a DataFrame."""

import warnings
from collections.abc import Callable
from itertools import zip_longest
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..fitting.inputs import as_choice
from ..fitting.progress import progress
from ..words import say
from .body import Body
from .cells import MISSING, NUMBER, TableError, is_number, tidy, with_point
from .columns import unique_names
from .grid import Grid, find_separator
from .numbers import Cells
from .outline import are_row_names, outline
from .sources import BETWEEN_CELLS, Sheet, read_text
from .totals import refuse_labelled_totals, refuse_unlabelled_totals


class TableNote(UserWarning):
    """Something that the reader did, which you should know about."""


class Table(NamedTuple):
    values: pd.DataFrame
    cells: Callable[
        [], pd.DataFrame
    ]  # as written, but with decimal points. Row names are a column.
    rows: pd.Index  # what the user calls each row
    notes: list[str]
    faults: dict[str, TableError]  # of the columns that stay text because of a bad cell
    sheet: Sheet | None = None  # then the columns of `cells` are named by their place in it
    places: tuple[int, ...] = ()


def read(
    path: str | PathLike[str],
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Table:
    if decimal is not None:
        as_choice(decimal, "decimal", NUMBER)
    notes: list[str] = []
    text, book = read_text(Path(path).expanduser(), sheet, encoding, notes)
    grid = Grid.of(text, BETWEEN_CELLS if book else find_separator(text, decimal))
    if not (ends := grid.ends()):
        raise TableError(say("table.empty", name=Path(path).name))
    found = outline(ends, grid.packed, notes)
    sample = (row.cells for row in found.rows[:: len(found.rows) // 40 + 1])
    some = pd.DataFrame(dict(enumerate(zip_longest(*sample))), dtype=object)
    hints = {
        c: Cells("", some[c]).marks if c in some else {".", ","} for c in range(len(found.header))
    }
    mark = decimal or ("," if {","} in hints.values() and {"."} not in hints.values() else ".")
    body = Body(grid, found, mark, notes)
    refuse_labelled_totals(body.table)

    kept = [c for c, name in enumerate(found.header) if name or body.table[c].notna().any()]
    names = unique_names(
        " ".join(found.header[c].split()) or say("axis.column", c=n) for n, c in enumerate(kept)
    )
    values = {c: body.table[c] for c in kept}
    marks = {c: mark for c in kept if _can_be_trusted(body, values[c], hints[c] == {mark})}
    words = [c for c in kept if c not in marks and _is_all_words(values[c])]
    for c in words:
        Cells(names[kept.index(c)], values[c].dropna().iloc[:200]).is_numeric(notes)  # for its note
    texts = body.texts(
        [c for c in kept if c not in marks and c not in words and not _is_text(values[c])]
    )
    evident = {mark for c in marks if hints[c] == {mark}}
    doubtful, faults = {}, {}
    for c in progress([c for c in kept if c not in marks], say("work.column")):
        name, values[c] = names[kept.index(c)], texts[c] if c in texts else values[c]
        try:
            if c not in words and (cells := Cells(name, values[c])).is_numeric(notes):
                doubtful[c] = cells
                evident |= cells.marks if len(cells.marks) == 1 else set()
        except TableError as fault:
            faults[name] = fault
    for c, cells in doubtful.items():
        try:
            marks[c] = cells.decimal(decimal, evident, grid.separator.strip(BETWEEN_CELLS), notes)
            values[c] = pd.Series(cells.values(marks[c]), values[c].index)
        except TableError as fault:
            faults[cells.name] = fault
            marks.pop(c, None)

    tidied = {name: (_numbers if c in marks else _words)(values[c]) for name, c in zip(names, kept)}
    table = pd.DataFrame(tidied).reset_index(drop=True)
    if (
        any(found.header)
        and not found.header[kept[0]]
        and len(kept) > 1
        and are_row_names(list(map(str, table[names[0]])))
    ):
        table = table.set_index(names[0]).rename_axis(None)
    refuse_unlabelled_totals(table, body.table.index, notes)

    def as_written() -> pd.DataFrame:
        cells = body.texts(kept).map(str.strip)
        for c in (c for c in marks if marks[c] == ","):
            cells[c] = [
                with_point(tidy(cell), ",") if is_number(cell) else cell for cell in cells[c]
            ]
        return cells.set_axis(names, axis="columns").reset_index(drop=True)

    return Table(table, as_written, body.table.index, notes, faults, book, tuple(kept))


def _is_text(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column, skipna=True) == "string"


def _can_be_trusted(body: Body, column: pd.Series, mark_is_evident: bool) -> bool:
    """pandas also reads 007, inf and 1.250 as numbers, where we need to look."""
    if column.dtype.kind not in "if" or column.abs().max() >= 1e15:
        return False
    return mark_is_evident or not (
        body.has_leading_zeros or (column.dtype.kind == "f" and column.notna().any())
    )


def _is_all_words(column: pd.Series) -> bool:
    some = column.dropna().iloc[:: len(column) // 300 + 1]
    return _is_text(column) and len(some) > 20 and not any(map(is_number, some))


def _numbers(column: pd.Series) -> pd.Series:
    whole = (
        column.dtype.kind == "f" and column.abs().max() < 2**53 and (column == column.round()).all()
    )
    return column.astype(np.int64) if whole else column


def _words(column: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(column)
    texts = [
        None if (text := cell.strip()).casefold() in MISSING else text for cell in distinct.tolist()
    ]
    return pd.Series(np.array([*texts, None], dtype=object)[codes], column.index)


def read_table(
    path: str | PathLike[str],
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read CSV, TSV, whitespace-separated text, .xlsx or .xls. Numeric columns become numbers.

    What is ambiguous raises a ValueError that names the row and column. What is skipped, such as
    a title, is reported in a warning. `decimal` is "." or ",", for when the file does not show it.
    """
    table = read(path, sheet, encoding, decimal)
    for fault in table.faults.values():
        raise fault
    if table.notes:
        warnings.warn("\n".join(table.notes), TableNote, stacklevel=2)
    return table.values
