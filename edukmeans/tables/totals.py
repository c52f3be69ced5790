"""Refuse a row that sums up the others. Clustered as a record, it would be a wild outlier."""

import re
from collections import Counter

import pandas as pd

from .cells import TableError
from .grid import Row

TOTAL = re.compile(
    r"((grand |sub-? ?)?totals?|sum|summe|gesamt|(总|合|小|共)\s*计|总和|汇总|全国)\W*(\(.*\))?",
    re.I,
)
STATISTIC = re.compile(
    r"((class |overall )?(average|avg|mean|median)|std\.? ?(dev)?|minimum|maximum|mittelwert|"
    r"durchschnitt|.{0,3}平均.?|均值|中位数|标准差|最[大小高低][值分])\W*",
    re.I,
)
CLOSING_ROWS = 8
CHANCE_ROWS = 10  # in a smaller table, a row can equal the sum of the others by chance


def refuse_labelled_totals(body: list[Row]) -> None:
    labels = [next(filter(None, row.cells)) for row in body]
    counts = Counter(labels)
    closing = [label.casefold() for label in labels[-CLOSING_ROWS:]]
    extremes = {"min", "max"} if {"min", "max"} <= set(closing) else set()  # alone, they are names
    for n, (row, label) in enumerate(zip(body, labels)):
        total = TOTAL.fullmatch(label) and counts[label] <= max(1, len(body) // 4)
        closes = n >= len(body) - CLOSING_ROWS and counts[label] == 1
        if total or (closes and (STATISTIC.fullmatch(label) or label.casefold() in extremes)):
            raise TableError(
                f"Row {row.number} has {label!r} in column {row.cells.index(label)}, so it looks "
                "like a totals row. Delete it or, if it is a real record, rename it."
            )


def refuse_unlabelled_totals(values: pd.DataFrame, rows: list[int], notes: list[str]) -> None:
    numbers = values.select_dtypes("number")
    for at in (-1, 0) if len(values) >= 5 else ():
        row, has_blank = numbers.iloc[at], values.iloc[at].isna().any()
        others = numbers.sum() - row
        adds_up = ((row - others).abs() <= 1e-4 * others.abs()) & ((numbers != 0).sum() > 3)
        if adds_up.sum() >= (1 if has_blank else 2) and 2 * adds_up.sum() >= row.count():
            finding = (
                f"Row {rows[at]} holds the sum of the other rows in column {adds_up.idxmax()!r}"
            )
            if has_blank or len(values) >= CHANCE_ROWS:
                raise TableError(f"{finding}, so it looks like a totals row. Delete it.")
            notes.append(f"{finding}. It was kept: delete it if it is a totals row.")
