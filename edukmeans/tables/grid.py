"""A file as rows of text cells, before anything is known about what they mean."""

import contextlib
import csv
import datetime
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
import python_calamine

from ..fitting.progress import progress
from ..words import say
from .cells import NAME_THE_MARK, TableError, is_number

MOST_BYTES = 200_000_000
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .xls
TABS, SPACES = "tabs", "spaces"  # any run of them is one separator
RULE = re.compile(r":?-{3,}:?|={3,}")  # a line drawn under a header
SEPARATORS = [";", "\t", "|", ",", "，", TABS, SPACES]


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it, from 1
    cells: list[str]


class Grid(NamedTuple):
    rows: list[Row]  # without the blank ones
    separator: str  # "" for a workbook, or for a single column
    notes: list[str]


def read_grid(
    path: Path, sheet: str | int | None, encoding: str | None, decimal: str | None
) -> Grid:
    if not path.is_file():
        raise FileNotFoundError(f"There is no file called {path}. Check its name and folder.")
    packed = path.suffix.lower() == ".gz"
    most = MOST_BYTES if packed else min(path.stat().st_size, MOST_BYTES)
    try:
        with gzip.open(path) if packed else path.open("rb") as file:
            raw = file.read(most + 1)  # read() reserves as much memory as it is asked for
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise TableError(f"{path.name} is damaged, or is not a gzip file.") from None
    if len(raw) > MOST_BYTES:
        limit = f"{MOST_BYTES // 10**6} MB"
        raise TableError(f"{path.name} is past the limit of {limit}. Save a sample of its rows.")
    if raw.startswith(WORKBOOK_STARTS):
        grid = _workbook(raw, path.name, sheet)
    elif sheet is not None:
        raise TableError(f"{path.name} is not a workbook, so it has no sheet {sheet!r}.")
    else:
        grid = _delimited(_text(raw, path.name, encoding), decimal)
    if not grid.rows:
        raise TableError(f"{path.name} is empty.")
    return grid


def _text(raw: bytes, name: str, encoding: str | None) -> str:
    text: object
    if encoding:
        try:
            text = raw.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise TableError(f"{name} cannot be read as {encoding}: {error}.") from None
    else:  # best first, except that the library ranks UTF-8 with a lone "−" or "€" too low
        readings = charset_normalizer.from_bytes(raw, cp_isolation=ENCODINGS, threshold=1)
        text = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if text is None or re.search("[\x00-\x08\x0e-\x19]", str(text)):
        raise TableError(
            f"{name} is not a text table or a workbook. Save it as CSV or .xlsx, "
            f"or name its encoding."
        )
    return str(text).lstrip("\ufeff")


def _split(text: str, separator: str) -> Iterator[Row]:
    lines: Iterator[str] = io.StringIO(text, newline=None)
    if separator == SPACES:
        lines = (" ".join(line.split()) + "\n" for line in lines)
    elif separator == TABS:
        lines = (re.sub("\t+", "\t", line.strip()) + "\n" for line in lines)
    delimiter = {SPACES: " ", TABS: "\t", "": "\x01"}.get(separator, separator)
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            if reader.line_num > start and any(_swallows_rows(cell, delimiter) for cell in cells):
                raise csv.Error
            cells = [cell.strip() for cell in cells]
            if not all(map(RULE.fullmatch, filter(None, cells))):  # neither blank nor ruled
                yield Row(start, cells)
            start = reader.line_num + 1
    except csv.Error:
        raise TableError(
            f'Row {start} opens a quotation mark (") that is not closed. Close it or remove it.'
        ) from None


def _swallows_rows(cell: str, delimiter: str) -> bool:
    """A quoted cell may span lines, but not lines that look like rows of the table."""
    later = [line.split(delimiter) for line in cell.split("\n")[1:]]
    return any(len(parts) > 1 and any(map(is_number, parts)) for parts in later)


def _fitness(sample: str, separator: str) -> tuple[int, int, float]:
    """How well a separator cuts the sample into equal rows that hold numbers."""
    rows = []
    with contextlib.suppress(TableError):
        for row in islice(_split(sample, separator), 1000):
            rows.append(row.cells)
    widths = Counter(map(len, rows))
    width = max(widths.keys() - {1}, key=widths.__getitem__, default=0)
    numbers = [sum(map(is_number, row)) for row in rows if len(row) == width]
    if widths[1] > widths[width] and sum(is_number(row[0]) for row in rows if len(row) == 1) >= sum(
        map(bool, numbers)
    ):
        return 0, 0, 0
    # Spaces also occur inside cells, so they have to do clearly better than a real separator.
    share = sum(numbers) / max(len(rows) * width, 1) * (0.7 if separator == SPACES else 1)
    return sum(map(bool, numbers)), len(numbers), share


def _separator(sample: str, decimal: str | None) -> str:
    fitness = {separator: _fitness(sample, separator) for separator in SEPARATORS}
    if max(fitness[";"][0], fitness["\t"][0]) >= max(1, fitness[SPACES][0] - 2):
        del fitness[SPACES]  # the words of a title can make spaces look a little better
    best = max(fitness, key=fitness.__getitem__) if any(map(any, fitness.values())) else ""
    one_name = "," not in sample.lstrip().split("\n")[0].split("\r")[0]
    pairs = [line for line in sample.split() if re.fullmatch(r"-?\d+,\d+", line)]
    if best == "," and one_name and len(pairs) == sample.count(",") and decimal != ".":
        if decimal is None:
            raise TableError(
                f"The rows, such as {pairs[0]!r}, could be one column with decimal commas or two "
                f"columns. {NAME_THE_MARK}"
            )
        return ""
    return best


def _delimited(text: str, decimal: str | None) -> Grid:
    separator = _separator(text[:100_000], decimal)
    return Grid(list(progress(_split(text, separator), say("work.row"))), separator, [])


def _workbook(raw: bytes, name: str, sheet: str | int | None) -> Grid:
    try:
        book = python_calamine.load_workbook(io.BytesIO(raw))
        names, open_sheet = (
            book.sheet_names,
            partial(book.get_sheet_by_name, load_merged_cells=False),
        )
        if sheet is None:
            used = [each for each in names if open_sheet(each).height]
            chosen, others = (used or names)[0], used[1:]
        else:
            matches = [each for each in names if each.casefold() == str(sheet).casefold()]
            matches += [each for n, each in enumerate(names) if str(n) == str(sheet)]
            if not matches:
                raise TableError(f"{name} has no sheet {sheet!r}. Its sheets are {names}.")
            chosen, others = matches[0], []
        values = open_sheet(chosen).to_python(skip_empty_area=False)
    except python_calamine.CalamineError as error:
        raise TableError(
            f"{name} cannot be opened as a workbook ({error}). Save it again as .xlsx or CSV."
        ) from None
    rows = [Row(n, list(map(_cell_text, row))) for n, row in enumerate(values, 1)]
    notes = [f"Read the sheet {chosen!r}, and not {', '.join(map(repr, others))}."] * bool(others)
    return Grid([row for row in rows if any(row.cells)], "", notes)


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return value.isoformat(" ") if isinstance(value, datetime.datetime) else str(value).strip()
