"""A column that pandas could not read as it stood, looked at one distinct cell at a time."""

import re

import numpy as np
import pandas as pd

from ..words import say
from .cells import MISSING_NUMBER, NUMBER, TableError, tidy, with_point
from .columns import is_named_like_an_id

CODE = re.compile(r"0\d+|\d{16,}")  # leading zeros, or more digits than a float keeps
WITH_UNIT = re.compile(
    r"-?\d[\d.,]*\s*[^\d\s/:.,-][^\d\s]{0,6}[23]?|(RMB|CNY|USD|EUR|GBP|JPY) ?\d[\d.,]*"
)


class Cells:
    """`cells` is indexed by row number."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        self.name, self.rows = name, cells.index
        self.codes, distinct = pd.factorize(cells.fillna(""))
        self.texts = [text.strip() for text in distinct.tolist()]
        self.tidied = list(map(tidy, self.texts))
        self.missing = np.array([text.casefold() in MISSING_NUMBER for text in self.texts])
        self.reads = {mark: _where(pattern, self.tidied) for mark, pattern in NUMBER.items()}
        self.numbers = self.reads["."] | self.reads[","]
        # The decimal marks under which every one of its numbers can be read.
        self.marks = {mark for mark, reads in self.reads.items() if (reads == self.numbers).all()}

    def count(self, which: np.ndarray) -> int:
        return int(which[self.codes].sum())

    def about(self, key: str, which: np.ndarray, **values: object) -> str:
        """A sentence about the first such cell."""
        at = int(which[self.codes].argmax())
        cell = say("table.cell", row=self.rows[at], text=self.texts[self.codes[at]], name=self.name)
        return say(f"table.{key}", cell=cell, advice=say("table.name_the_mark"), **values)

    def is_numeric(self, notes: list[str]) -> bool:
        words, codes = ~self.numbers & ~self.missing, _where(CODE, self.texts)
        n_numbers, n_words = self.count(self.numbers), self.count(words)
        if codes.any() and all(t.isalnum() or m for t, m in zip(self.texts, self.missing)):
            notes.append(self.about("kept_as_text", codes))
            return False
        if 0 < n_words <= min(n_numbers, max(2, n_numbers / 10)) and not is_named_like_an_id(
            self.name
        ):
            raise TableError(self.about("among_numbers", words))
        if n_words and (
            10 * n_numbers >= n_words or 2 * self.count(_where(WITH_UNIT, self.texts)) > n_words
        ):
            notes.append(self.about("many_words", words))
        return not n_words

    def decimal(
        self, given: str | None, elsewhere: set[str], separator: str, notes: list[str]
    ) -> str:
        """`separator` is "" for a workbook, whose own numbers have points."""
        if len(self.marks) == 1 and (not given or given in self.marks):
            return min(self.marks)
        if len(self.marks) < 2:
            usual = given or max(".,", key=lambda mark: self.count(self.reads[mark]))
            raise TableError(self.about("two_marks", self.numbers & ~self.reads[usual], mark=usual))
        unclear = self.numbers & np.array(["." in text or "," in text for text in self.tidied])
        if given or not unclear.any():
            return given or "."
        commas = any("," in text for text, doubt in zip(self.tidied, unclear) if doubt)
        hundreds = any(len(text) == 3 and text.isdecimal() for text in self.tidied)  # 850, 8.162
        if len(elsewhere) == 1 and (separator or commas):
            return min(elsewhere)
        if separator == "," and commas:
            notes.append(self.about("thousands", unclear))
        elif commas or separator == ";" or (separator == "\t" and hundreds):
            raise TableError(self.about("unclear_mark", unclear))
        return "."

    def values(self, decimal: str) -> np.ndarray:
        plain = [
            with_point(t, decimal) if ok else "nan" for t, ok in zip(self.tidied, self.numbers)
        ]
        values = np.array([float(text.replace("%", "e-2")) for text in plain])
        percent = np.array([text.endswith("%") for text in plain])
        if percent.any() and (bare := self.numbers & ~percent & (values != 0)).any():
            raise TableError(self.about("percentages", min(percent, bare, key=self.count)))
        return values[self.codes]


def _where(pattern: re.Pattern[str], texts: list[str]) -> np.ndarray:
    return np.array([pattern.fullmatch(text) is not None for text in texts])
