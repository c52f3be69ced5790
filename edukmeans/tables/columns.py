"""Which columns are measurements, and which would only mislead a clustering."""

import re
from collections.abc import Container, Iterable
from itertools import count

import numpy as np
import pandas as pd

ID = re.compile(
    r"^id\b|\b(id|uid|uuid|sku|qq|zip|zipcode|postcode|(?<!of )code)\W*$|"
    r"^(customer|user|student|patient|order|product|item)id$|"
    r"(编号|序号|学号|工号|代码|编码|号码|邮编|身份证号?)\W*$"
)
ID_IF_DISTINCT = re.compile(
    r"\b(no|nr|num|number|index|idx|key|serial|row|rownames|roll|respondent)$|^unnamed|[#号]$"
)
PHONE = re.compile(r"phone|mobile|\btel\b|电话|手机|联系方式")
DATE = re.compile(r"(?<!to )\b(date|datetime|timestamp)$|^date\b|日期$")
YEAR = re.compile(r"(?<!per )\b(year|yr)$|^年$|(年份|年度)$")
MONTH = re.compile(r"\b(month|period)$|(年月|月份)$")
DATE_TEXT = (
    r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}.*|"
    r".*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W+\d+.*"
)


def free_name(name: str, taken: Container[object]) -> str:
    """The name or, if that is taken, name_2, name_3, ..."""
    return next(each for n in count(1) if (each := f"{name}_{n}" if n > 1 else name) not in taken)


def unique_names(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    for name in names:
        taken[free_name(name, taken)] = None
    return list(taken)


def _words(name: str) -> str:
    """'CustomerID' as 'customer id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\x00-\x7f])(?=[A-Za-z])|[_.]", " ", name)
    return spaced.lower().strip()


def is_named_like_an_id(name: str) -> bool:
    return bool(ID.search(_words(name)))


def reason_to_leave_out(name: str, column: pd.Series) -> str | None:
    present, words = column.dropna(), _words(name)
    if present.empty:
        return "empty"
    if column.dtype.kind in "Mm":
        return "dates"
    if column.dtype.kind not in "iuf":
        texts = present.head(200).astype(str)
        if texts.str.fullmatch(DATE_TEXT, case=False).all():
            return "dates"
        return "an ID" if ID.search(words) or texts.str.isdigit().all() else "text"
    values = np.unique(present.to_numpy(float))
    if len(values) == 1:
        return "constant"
    if DATE.search(words) and values[0] > 10_000:  # as a spreadsheet or a clock counts them
        return "dates"
    if np.isfinite(values).all() and not (values % 1).any():
        distinct, n = len(values) == len(present), len(present)
        if ID.search(words) or (distinct and ID_IF_DISTINCT.search(words)):
            return "an ID"
        if PHONE.search(words) and values[0] >= 1e6:
            return "an ID"
        coordinate = n < 30 and re.fullmatch(r"[xyz] ?\d?", words)  # a small typed example
        counts_rows = np.ptp(values) < 1.1 * n or np.ptp(np.diff(values)) == 0
        long_enough = n >= 8 or (values[0] in (0, 1) and values[-1] <= n)
        if distinct and counts_rows and long_enough and not coordinate:
            return "an ID or row number"
        is_year = YEAR.search(words) and (abs(values - 2000) <= 200).all()
        is_month = MONTH.search(words) and _are_yyyymmdd(100 * values + 1)
        if is_year or is_month or _are_yyyymmdd(values):
            return "dates"
    return "mostly missing" if 2 * len(present) < len(column) else None


def _are_yyyymmdd(values: np.ndarray) -> bool:
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    return bool(((abs(year - 2000) <= 100) & (abs(month - 6.5) < 6) & (abs(day - 16) < 16)).all())
