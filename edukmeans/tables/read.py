"""`ek.read_table`: a file as people really save it, as a DataFrame."""

import re
import warnings
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..fitting.inputs import as_choice
from ..fitting.progress import progress
from ..words import say
from .cells import MISSING, MISSING_NUMBER, NAME_THE_MARK, NUMBER, TableError, tidy, with_point
from .columns import is_named_like_an_id, unique_names
from .grid import read_grid
from .outline import are_row_names, outline
from .totals import refuse_unlabelled_totals

CODE = re.compile(r"0\d+|\d{16,}")  # leading zeros, or more digits than a float keeps
WITH_UNIT = re.compile(
    r"-?\d[\d.,]*\s*[^\d\s/:.,-][^\d\s]{0,6}[23]?|(RMB|CNY|USD|EUR|GBP|JPY) ?\d[\d.,]*"
)


class TableNote(UserWarning):
    """Something that the reader did, which you should know about."""


class Table(NamedTuple):
    values: pd.DataFrame
    cells: pd.DataFrame  # as the file had them, but with decimal points; row names are a column
    notes: list[str]


class _Column:
    """One column's cells, looked at one distinct value at a time."""

    def __init__(self, name: str, cells: Any, row_numbers: list[int]) -> None:
        self.name, self.row_numbers = name, row_numbers
        self.codes, distinct = pd.factorize(np.array(cells, dtype=object))
        self.texts: list[str] = list(distinct)
        self.tidied = list(map(tidy, self.texts))
        self.missing = np.array([text.casefold() in MISSING_NUMBER for text in self.texts])
        self.reads = {mark: self._where(pattern, self.tidied) for mark, pattern in NUMBER.items()}
        self.numbers = self.reads["."] | self.reads[","]

    def _where(self, pattern: re.Pattern[str], texts: list[str]) -> np.ndarray:
        return np.array([pattern.fullmatch(text) is not None for text in texts])

    def count(self, which: np.ndarray) -> int:
        return int(which[self.codes].sum())

    def first(self, which: np.ndarray) -> str:
        at = which[self.codes].argmax()
        return (
            f"Row {self.row_numbers[at]} has {self.texts[self.codes[at]]!r} in column {self.name!r}"
        )

    def is_numeric(self, notes: list[str]) -> bool:
        words = ~self.numbers & ~self.missing
        n_numbers, n_words = self.count(self.numbers), self.count(words)
        if (codes := self._where(CODE, self.texts)).any() and all(
            t.isalnum() for t, m in zip(self.texts, self.missing) if not m
        ):
            notes.append(f"{self.first(codes)}, so that column is kept as text, digit for digit.")
            return False
        if not n_words:
            return True
        if n_words <= min(n_numbers, max(2, n_numbers / 10)) and not is_named_like_an_id(self.name):
            raise TableError(
                f"{self.first(words)}, among numbers. Correct that cell, "
                f"or empty it if the value is missing."
            )
        if (
            10 * n_numbers >= n_words
            or 2 * self.count(self._where(WITH_UNIT, self.texts)) > n_words
        ):
            notes.append(f"{self.first(words)}. Many cells are like it, so that column is text.")
        return False

    def marks(self) -> set[str]:
        """The decimal marks under which every one of its numbers can be read."""
        return {mark for mark, reads in self.reads.items() if (reads == self.numbers).all()}

    def decimal(
        self, given: str | None, elsewhere: set[str], separator: str, notes: list[str]
    ) -> str:
        marks = self.marks()
        if len(marks) == 1 and (not given or given in marks):
            return marks.pop()
        if len(marks) < 2:
            usual = given or max(".,", key=lambda mark: self.count(self.reads[mark]))
            raise TableError(
                f"{self.first(self.numbers & ~self.reads[usual])}, "
                f"but the decimal mark is {usual!r}. "
                "Write all of the column's numbers the same way."
            )
        unclear = self.numbers & np.array(["." in text or "," in text for text in self.tidied])
        if given or not unclear.any():
            return given or "."
        commas = any("," in text for text, doubt in zip(self.tidied, unclear) if doubt)
        if len(elsewhere) == 1 and (separator or commas):  # a workbook's own numbers have points
            return next(iter(elsewhere))
        if separator == "," and commas:
            notes.append(f"{self.first(unclear)}. Its comma was read as marking thousands.")
        elif commas or separator == ";" or (separator == "\t" and self.has_hundreds()):
            raise TableError(
                f"{self.first(unclear)}, where the mark could be for decimals or for thousands. "
                + NAME_THE_MARK
            )
        return "."

    def has_hundreds(self) -> bool:
        """850 beside 8.162 suggests that the point marks thousands."""
        return any(len(text) == 3 and text.isdecimal() for text in self.tidied)

    def as_numbers(self, decimal: str) -> tuple[np.ndarray, np.ndarray]:
        """The values, and the cells with decimal points."""
        plain = [
            with_point(text, decimal) if ok else "nan"
            for text, ok in zip(self.tidied, self.numbers)
        ]
        values = np.array([float(text.replace("%", "e-2")) for text in plain])
        percent = np.array([text.endswith("%") for text in plain])
        if percent.any() and (bare := self.numbers & ~percent & (values != 0)).any():
            rare = min(percent, bare, key=self.count)
            raise TableError(
                f"{self.first(rare)}, which mixes percentages with plain numbers. "
                f"Write them all one way."
            )
        if (np.abs(values) < 2**53).all() and not (values % 1).any():
            values = values.astype(np.int64)
        cells = np.where(
            self.numbers & (decimal == ","), np.array(plain, object), np.array(self.texts, object)
        )
        return values[self.codes], cells[self.codes]

    def as_text(self) -> tuple[np.ndarray, np.ndarray]:
        values = [None if text.casefold() in MISSING else text for text in self.texts]
        return np.array(values, object)[self.codes], np.array(self.texts, object)[self.codes]


def _names(header: list[str]) -> list[str]:
    return unique_names(" ".join(cell.split()) or f"column {c}" for c, cell in enumerate(header))


def read(
    path: str | PathLike[str],
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Table:
    if decimal is not None:
        as_choice(decimal, "decimal", NUMBER)
    grid = read_grid(Path(path).expanduser(), sheet, encoding, decimal)
    header, rows, notes = outline(grid)
    row_numbers = [row.number for row in rows]
    kept = [
        (name, cells)
        for name, *cells in zip(header, *(row.cells for row in rows))
        if name or any(cells)
    ]
    values: dict[str, np.ndarray] = {}
    cells: dict[str, np.ndarray] = {}
    named = list(zip(_names([name for name, _ in kept]), (texts for _, texts in kept)))
    columns = [_Column(*each, row_numbers) for each in progress(named, say("work.column"))]
    numeric = [column for column in columns if column.is_numeric(notes)]
    evident = {mark for column in numeric if len(column.marks()) == 1 for mark in column.marks()}
    for column in columns:
        values[column.name], cells[column.name] = (
            column.as_numbers(column.decimal(decimal, evident, grid.separator, notes))
            if column in numeric
            else column.as_text()
        )
    table = pd.DataFrame(values)
    if any(header) and not kept[0][0] and len(kept) > 1 and are_row_names(kept[0][1]):
        table = table.set_index(columns[0].name).rename_axis(None)
    refuse_unlabelled_totals(table, row_numbers, notes)
    return Table(table, pd.DataFrame(cells), notes)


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
    if table.notes:
        warnings.warn("\n".join(table.notes), TableNote, stacklevel=2)
    return table.values
