"""Which columns are measurements, and which would only mislead a clustering."""

import re
from collections.abc import Container
from itertools import count

import numpy as np
import pandas as pd

ID = re.compile(
    r"\b(id|uid|uuid|code|zip|zipcode|postcode|phone|(customer|user|student|patient|order|product|item)id)\b"
    r"|编号|序号|学号|工号|代码|编码|号码|邮编|电话|身份证"
)
ID_IF_DISTINCT = re.compile(
    r"\b(no|nr|num|number|index|idx|key|serial|row|rownames)$|^unnamed|[#号]$"
)
DATE = re.compile(r"\b(date|datetime|timestamp)\b|日期")
YEAR = re.compile(r"\b(year|yr)$|^(年份?|年度)$")
DATE_TEXT = (
    r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}.*|"
    r".*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W+\d+.*"
)


def free_name(name: str, taken: Container[object]) -> str:
    """The name or, if that is taken, name_2, name_3, ..."""
    return next(each for n in count(1) if (each := f"{name}_{n}" if n > 1 else name) not in taken)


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
    if DATE.search(words):
        return "dates"
    if np.isfinite(values).all() and not (values % 1).any():
        distinct, n = len(values) == len(present), len(present)
        counts_rows = np.ptp(values) < 1.1 * n or np.ptp(np.diff(values)) == 0
        if ID.search(words) or (distinct and ID_IF_DISTINCT.search(words)):
            return "an ID"
        if distinct and counts_rows and (n >= 8 or (values[0] in (0, 1) and values[-1] <= n)):
            return "an ID or row number"
        if YEAR.search(words) and (abs(values - 2000) <= 200).all() or _are_yyyymmdd(values):
            return "dates"
    return "mostly missing" if 2 * len(present) < len(column) else None


def _are_yyyymmdd(values: np.ndarray) -> bool:
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    return bool(((abs(year - 2000) <= 100) & (abs(month - 6.5) < 6) & (abs(day - 16) < 16)).all())
