"""The first and last rows of a text as cells, which is enough to see how it is laid out."""

import contextlib
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..words import say
from .cells import TableError, is_number
from .sources import BETWEEN_CELLS

HEAD, TAIL = 150, 50  # rows
RULE = re.compile(r":?-{3,}:?|={3,}")  # a line drawn under a header
TABS, GAPS, SPACES = "\t+", "  +|\t", " "  # any run of them is one separator
SEPARATORS = [";", "\t", "|", ",", "，", TABS, SPACES, GAPS]


class Row(NamedTuple):
    number: int  # as an editor shows it, from 1
    cells: list[str]


class Grid(NamedTuple):
    text: str
    separator: str  # as the file has it
    delimiter: str  # the one character that stands for it in `text`

    @classmethod
    def of(cls, text: str, separator: str) -> "Grid":
        if separator in (TABS, GAPS):
            text = "\n".join(map(str.strip, text.split("\n")))
        if separator in (TABS, GAPS, "，"):
            return cls(re.sub(separator, BETWEEN_CELLS, text), separator, BETWEEN_CELLS)
        return cls(text.replace("\t", " ") if separator == SPACES else text, separator, separator)

    @property
    def packed(self) -> bool:
        """If so, an empty cell leaves no trace."""
        return self.separator in (TABS, GAPS, SPACES)

    def rows(self, text: str, first: int = 1) -> Iterator[Row]:
        """Without the blank and ruled ones."""
        reader = csv.reader(io.StringIO(text), delimiter=self.delimiter, skipinitialspace=True)
        number = first
        try:
            for cells in reader:
                if any(self.swallows_rows(cell) for cell in cells if "\n" in cell):
                    raise csv.Error
                cells = [cell.strip() for cell in cells if cell or not self.packed or cells[-1]]
                if not all(map(RULE.fullmatch, filter(None, cells))):
                    yield Row(number, cells)
                number = first + reader.line_num
        except csv.Error:
            raise unclosed(number) from None

    def swallows_rows(self, cell: str) -> bool:
        """A quoted cell may span lines, but not lines that look like rows of the table."""
        later = [line.split(self.delimiter) for line in cell.split("\n")[1:]]
        return any(len(parts) > 1 and any(map(is_number, parts)) for parts in later)

    def ends(self) -> list[Row]:
        rows = list(islice(self.rows(self.text[:300_000]), HEAD))
        text = self.text.rstrip(f'\n "{self.delimiter}')
        tail = "\n".join(self.text[max(0, len(text) - 100_000) :].split("\n")[1:])
        first = self.text.count("\n") - tail.count("\n") + 1
        last = tail[: len(tail) - len(self.text) + len(text)].split("\n")
        skipped = max(0, len(last) - TAIL)
        with contextlib.suppress(TableError):  # it may begin inside a quoted cell
            ending = self.rows(tail.split("\n", skipped)[-1], first + skipped)
            rows += (
                [row for row in ending if row.number > rows[-1].number] if len(rows) == HEAD else []
            )
        return rows


def unclosed(number: int) -> TableError:
    return TableError(say("table.unclosed", number=number))


def _fitness(sample: str, separator: str) -> tuple[int, int, float]:
    """How well a separator cuts the sample into equal rows that hold numbers."""
    rows, grid = [], Grid.of(sample, separator)
    with contextlib.suppress(TableError):
        for row in grid.rows(grid.text) if grid.delimiter in grid.text else []:
            rows.append(row.cells)
    widths = Counter(map(len, rows))
    width = max(widths.keys() - {1}, key=widths.__getitem__, default=0)
    numbers = [sum(map(is_number, row)) for row in rows if len(row) == width]
    alone = sum(is_number(row[0]) for row in rows if len(row) == 1)
    if widths[1] > widths[width] and alone >= sum(map(bool, numbers)):
        return 0, 0, 0
    # Spaces also occur inside cells, so they have to do clearly better than a real separator.
    share = sum(numbers) / max(len(rows) * width, 1) * (0.7 if separator in (SPACES, GAPS) else 1)
    return sum(map(bool, numbers)), len(numbers), share


def find_separator(text: str, decimal: str | None) -> str:
    sample = "\n".join([line for line in text[:100_000].split("\n") if line.strip()][:80])
    fitness = {separator: _fitness(sample, separator) for separator in SEPARATORS}
    if max(fitness[";"][0], fitness["\t"][0]) >= max(1, fitness[SPACES][0] - 2):
        del fitness[SPACES]  # the words of a title can make spaces look a little better
    best = (
        max(fitness, key=fitness.__getitem__) if any(map(any, fitness.values())) else BETWEEN_CELLS
    )
    pairs = [word for word in sample.split() if re.fullmatch(r"-?\d+,\d+", word)]
    one_name = "," not in sample.split("\n")[0]
    if best == "," and one_name and len(pairs) == sample.count(",") and decimal != ".":
        if decimal is None:
            raise TableError(
                say("table.one_column_or_two", pairs=pairs[0], advice=say("table.name_the_mark"))
            )
        return BETWEEN_CELLS
    return best
