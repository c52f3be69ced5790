"""Any file as delimited text: decoded, unpacked, or written out from a workbook's sheet."""

import csv
import datetime
import gzip
import io
import re
import zipfile
import zlib
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import chardet
import openpyxl
import python_calamine

from ..words import listed, say
from .cells import TableError, is_number

MOST_BYTES = 200_000_000
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]
XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how they begin
BETWEEN_CELLS = "\x1f"  # in a sheet's text


class Sheet(NamedTuple):
    name: str
    values: list[list[Any]]  # from cell A1
    raw: bytes

    def cells(self, formulas: bool = False) -> list[tuple[Any, ...]]:
        """The cells of an .xlsx file with their formats, which takes a slower reader."""
        if not self.raw.startswith(XLSX):
            return []
        book = openpyxl.load_workbook(io.BytesIO(self.raw), read_only=True, data_only=not formulas)
        return list(book[self.name].iter_rows(min_row=1, min_col=1))


def read_text(
    path: Path, sheet: str | int | None, encoding: str | None, notes: list[str]
) -> tuple[str, Sheet | None]:
    if not path.is_file():
        raise FileNotFoundError(say("table.no_file", path=path))
    packed = path.suffix.lower() == ".gz"
    most = MOST_BYTES if packed else min(path.stat().st_size, MOST_BYTES)
    try:
        with gzip.open(path) if packed else path.open("rb") as file:
            raw = file.read(most + 1)  # read() reserves as much memory as it is asked for
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise TableError(say("table.not_gzip", name=path.name)) from None
    if len(raw) > MOST_BYTES:
        raise TableError(say("table.too_large", name=path.name, limit=MOST_BYTES // 10**6))
    if raw.startswith((XLSX, XLS)):
        found, text = _sheet(raw, path.name, sheet, notes), io.StringIO()
        writer = csv.writer(text, delimiter=BETWEEN_CELLS, lineterminator="\n")
        writer.writerows(map(_cell_text, row) for row in found.values)
        return text.getvalue(), found
    if sheet is not None:
        raise TableError(say("table.not_a_workbook", name=path.name, sheet=sheet))
    return _decoded(raw, path.name, encoding, notes), None


def _decoded(raw: bytes, name: str, given: str | None, notes: list[str]) -> str:
    encoding = (
        given
        or chardet.detect(raw, include_encodings=ENCODINGS, max_bytes=len(raw) + 1)["encoding"]
    )
    try:
        text = raw.decode(encoding or "utf-8", "strict" if encoding else "replace")
    except (LookupError, UnicodeError) as error:
        raise TableError(
            say("table.wrong_encoding", name=name, encoding=encoding, error=error)
        ) from None
    if not encoding or re.search("[\x00-\x08\x0e-\x19]", text[:10_000]):
        raise TableError(say("table.not_text", name=name))
    if not (given or encoding.lower().startswith("utf") or text.isascii()):
        notes.append(say("table.encoding", encoding=encoding))
    return (
        io.StringIO(text.lstrip("\ufeff"), newline=None).read()
        if "\r" in text
        else text.lstrip("\ufeff")
    )


def _sheet(raw: bytes, name: str, wanted: str | int | None, notes: list[str]) -> Sheet:
    try:
        book = python_calamine.load_workbook(io.BytesIO(raw))
        names, open_sheet = (
            book.sheet_names,
            partial(book.get_sheet_by_name, load_merged_cells=False),
        )
        if wanted is None:
            tops = {each: open_sheet(each).to_python(nrows=60) for each in names}
            shown = [s.name for s in book.sheets_metadata if s.visible == s.visible.Visible]
            chosen = max(
                names, key=lambda each: (each in shown, _is_table(tops[each]), bool(tops[each]))
            )
            if others := [repr(each) for each in names if tops[each] and each != chosen]:
                notes.append(say("table.sheet", chosen=chosen, others=listed(others)))
        else:
            matches = [each for each in names if each.casefold() == str(wanted).casefold()]
            matches += [each for n, each in enumerate(names) if str(n) == str(wanted)]
            if not matches:
                raise TableError(say("table.no_sheet", name=name, wanted=wanted, names=names))
            chosen = matches[0]
        sheet = Sheet(chosen, open_sheet(chosen).to_python(skip_empty_area=False), raw)
    except python_calamine.CalamineError as error:
        raise TableError(say("table.bad_workbook", name=name, error=error)) from None
    if _has_unsaved_formulas(raw):
        filled = {
            (r, c) for r, row in enumerate(sheet.values, 1) for c, v in enumerate(row, 1) if v != ""
        }
        cells = (
            cell for row in sheet.cells(formulas=True) for cell in row if cell.data_type == "f"
        )
        if blank := [cell.coordinate for cell in cells if (cell.row, cell.column) not in filled]:
            notes.append(say("table.formulas", count=len(blank), blank=blank[0]))
    return sheet


def _has_unsaved_formulas(raw: bytes) -> bool:
    if not raw.startswith(XLSX):
        return False
    with zipfile.ZipFile(io.BytesIO(raw)) as parts:
        sheets = (parts.read(name) for name in parts.namelist() if "worksheets/" in name)
        return any(re.search(rb"</f>(?!<v>[^<])", xml) for xml in sheets)


def _is_table(rows: list[list[Any]]) -> bool:
    """A sheet of notes has a number in few of its rows."""
    filled = [list(map(_cell_text, row)) for row in rows if any(cell != "" for cell in row)]
    return sum(any(map(is_number, row)) for row in filled) >= max(2, len(filled) / 2)


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return value.isoformat(" ") if isinstance(value, datetime.datetime) else str(value).strip()
