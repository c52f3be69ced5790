"""The table's data rows, which pandas parses."""

import io
import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..words import say
from .cells import MISSING, TableError
from .grid import Grid, unclosed
from .outline import Outline

SPELLINGS = sorted(
    {form for mark in MISSING for form in (mark, mark.upper(), mark.title())} | {"NaN"}
)


class Body:
    """`table` has a column for each of the header's cells, and is indexed by row number."""

    def __init__(self, grid: Grid, found: Outline, decimal: str, notes: list[str]) -> None:
        self.grid, self.first, self.width = grid, found.rows[0].number, len(found.header)
        self.text = grid.text.split("\n", self.first - 1)[-1]
        if found.end:
            self.text = self.text.rsplit("\n", grid.text.count("\n") - found.end + 2)[0]
        self.most = max(self.width, *(len(row.cells) for row in found.rows)) + 1
        table = self.parse(na_values=SPELLINGS, decimal=decimal)
        self.numbers = self.first + np.arange(len(table))
        if len(table) < self.text.count("\n", 0, -1) + 1:  # some quoted cells span lines
            self._allow_for_line_breaks(table)
        table.index, filled = pd.Index(self.numbers), table.notna().to_numpy()
        for number in self.numbers[filled[:, self.width :].any(axis=1)]:
            raise self._uneven(number, len(self._cells(number)))
        # Only a row whose last cell is not a value can be blank, ruled or short.
        ruled = _ruled(table)
        self.kept, short = np.ones(len(table), dtype=bool), []
        for at in np.flatnonzero(~filled[:, self.width - 1] | ruled):
            count = len(self._cells(self.numbers[at]))
            self.kept[at] = count > 0
            if 0 < count < self.width and grid.packed:
                raise self._uneven(self.numbers[at], count)
            short += [self.numbers[at]] if 0 < count < self.width else []
        if 0 < len(short) < self.kept.sum():
            notes.append(say("table.short_rows", count=len(short), row=short[0]))
        self.table = (
            table.iloc[:, : self.width] if self.kept.all() else table.iloc[self.kept, : self.width]
        )

    def parse(self, **options: Any) -> pd.DataFrame:
        try:
            return pd.read_csv(
                io.BytesIO(self.text.encode()),
                sep=self.grid.delimiter,
                names=range(self.most),
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                **options,
            )
        except pd.errors.ParserError:  # the slow way names the row
            for row in self.grid.rows(self.text, self.first):
                if len(row.cells) > self.most:
                    raise self._uneven(row.number, len(row.cells)) from None
            raise unclosed(row.number) from None

    def texts(self, columns: list[int]) -> pd.DataFrame:
        """The cells as they were written."""
        table = self.parse(dtype=object, na_filter=False)[columns] if columns else self.table[[]]
        return table.set_axis(self.numbers)[self.kept] if columns else table

    @cached_property
    def has_leading_zeros(self) -> bool:
        ends = re.escape(f'{self.grid.delimiter}\n"')
        starts = (re.escape(start) for start in (self.grid.delimiter, "\n", '"', " "))
        return any(re.search(rf"{start}0\d+(?:[{ends}]|$)", "\n" + self.text) for start in starts)

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def _cells(self, number: int) -> list[str]:
        following = self.numbers[np.searchsorted(self.numbers, number, "right") :][:1]
        lines = self._lines[
            number - self.first : following[0] - self.first if len(following) else None
        ]
        return next((row.cells for row in self.grid.rows("\n".join(lines), number)), [])

    def _allow_for_line_breaks(self, table: pd.DataFrame) -> None:
        breaks = np.zeros(len(table), dtype=int)
        for column in (table[c] for c in table if table[c].dtype.kind == "O"):
            for at, cell in enumerate(column.tolist()):
                if isinstance(cell, str) and "\n" in cell:
                    if self.grid.swallows_rows(cell):
                        raise unclosed(self.first + at + breaks[:at].sum())
                    breaks[at] += cell.count("\n")
        self.numbers += breaks.cumsum() - breaks

    def _uneven(self, number: int, count: int) -> TableError:
        return TableError(say("table.uneven", row=number, count=count, width=self.width))


def _ruled(table: pd.DataFrame) -> np.ndarray:
    """A ruled line among the rows leaves no column numeric."""
    if any(column.dtype.kind != "O" and column.notna().any() for _, column in table.items()):
        return np.zeros(len(table), dtype=bool)
    return table[0].astype(str).str.startswith(("--", "==", ":-")).to_numpy(bool)
