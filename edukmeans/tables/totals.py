"""Refuse a row that sums up the others. Clustered as a record, it would be a wild outlier."""

import re
from collections import Counter

import pandas as pd

from ..words import say
from .cells import TableError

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


def refuse_labelled_totals(body: pd.DataFrame) -> None:
    """A row's label is its first cell that is filled. `body` is indexed by row number."""
    unlabelled = pd.Series(True, body.index)
    for c in body:
        labels = body[c][unlabelled].dropna()
        if labels.dtype.kind == "O":
            counts = Counter(map(str, labels.tolist()))
            closing = labels[labels.index.isin(body.index[-CLOSING_ROWS:])].astype(str)
            extremes = (
                {"min", "max"} if {"min", "max"} <= set(closing.str.casefold()) else set()
            )  # alone, they are names
            found = [
                x for x in counts if TOTAL.fullmatch(x) and counts[x] <= max(1, len(body) // 4)
            ]
            found += [
                x
                for x in closing
                if counts[x] == 1 and (STATISTIC.fullmatch(x) or x.casefold() in extremes)
            ]
            for row, label in labels[labels.isin(found)].items():
                raise TableError(say("table.totals_label", row=row, label=label, c=c))
        unlabelled &= body[c].isna()
        if not unlabelled.any():
            break


def refuse_unlabelled_totals(values: pd.DataFrame, rows: pd.Index, notes: list[str]) -> None:
    numbers = values.select_dtypes("number")
    totals, telling = numbers.sum(), (numbers != 0).sum() > 3
    for at in (-1, 0) if len(values) >= 5 else ():
        row, has_blank = numbers.iloc[at], values.iloc[at].isna().any()
        others = totals - row
        adds_up = ((row - others).abs() <= 1e-4 * others.abs()) & telling
        if adds_up.sum() >= (1 if has_blank else 2) and 2 * adds_up.sum() >= row.count():
            finding = say("table.sum", row=rows[at], column=adds_up.idxmax())
            if has_blank or len(values) >= CHANCE_ROWS:
                raise TableError(say("table.sum_refused", finding=finding))
            notes.append(say("table.sum_kept", finding=finding))
