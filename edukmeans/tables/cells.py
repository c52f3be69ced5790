"""What one cell holds: a number, in any of the ways that people write one, or nothing."""

import functools
import re
import unicodedata


class TableError(ValueError):
    """The file cannot be read without guessing. The message says where, and what to do."""


MISSING = {
    *["", "na", "n/a", "n.a.", "n.a", "nan", "null", "<na>", "missing", "\\n", "缺失"],
    *["-", "--", "---", "–", "—", "——", "?", "*", ".", "..", "...", "…", "/", "？"],
    *["#n/a", "#na", "#div/0!", "#value!", "#num!", "#ref!", "#null!"],
}
MISSING_NUMBER = MISSING | {"none", "nil", "无", "空", "暂无"}  # in a text column these are words


def _pattern(point: str, groups: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{groups} '’]\d{{3}})+"
    return re.compile(
        rf"[+-]?(?:(?:{whole})(?:\{point}\d*)?|\{point}\d+)(?:[eE][+-]?\d+|%)?", re.ASCII
    )


NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}  # by decimal mark
PLAIN = re.compile(r"-?[0-9]*\.?[0-9]+")
_DECORATION = re.compile(r"[$€£¥]\s*|\s*[$€£¥]|\s+(?=%)|^'")
_ACCOUNTANTS_MINUS = re.compile(r"^\((.*)\)$|^(\d.*)-$")  # (12) and 12-
_SAME_VALUE = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def tidy(cell: str) -> str:
    """Without currency signs, full-width digits, typeset minus signs or accountants' brackets."""
    if PLAIN.fullmatch(cell):
        return cell
    cell = _DECORATION.sub(
        "", unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    )
    return _ACCOUNTANTS_MINUS.sub(r"-\1\2", cell)


@functools.lru_cache(4096)  # the rows at the ends of a file are looked at many times
def is_number(cell: str) -> bool:
    if PLAIN.fullmatch(cell):
        return True
    cell = tidy(cell)
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def is_word(cell: str) -> bool:
    return cell.casefold() not in MISSING_NUMBER and not is_number(cell)


def with_point(tidied: str, decimal: str) -> str:
    """A number as Python and an English Excel write it. A percent sign stays."""
    return tidied.translate(_SAME_VALUE[decimal])
