"""Which columns are measurements, and which would only mislead a clustering."""

import re
from collections.abc import Container, Iterable
from itertools import count, pairwise

import numpy as np
import pandas as pd

from ..words import say
from . import derived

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
LABEL = re.compile(
    r"\b(target|labels?|class(es)?|cluster|group|segment|species|variety|cultivar|diagnosis|outcome)"
    r"( \d+| id)?$|^(类别|标签|分类|簇|品种)$"
)
CATEGORY = re.compile(
    r"\b(sex|gender|race|type|category|region|site|status|channel|origin)$|"
    r"(性别|类型|地区|班级)$"
)
RATING = re.compile(r"\b(rating|score|satisf|stars)|评分|得分|分数|满意")
RANK = re.compile(r"\b(rank|ranking|position|place|percentile)\b|排名|名次")
AMOUNT = re.compile(
    r"income|salary|price|cost|spend|amount|revenue|sales|balance|popul|收入|金额|价"
)
OUR_OWN = re.compile(r"cluster(_\d+)? (distance|probability)(_\d+)?")  # two names, side by side
DATE_TEXT = (
    r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}.*|"
    r".*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W+\d+.*"
)
ANSWERS = {
    **dict.fromkeys(["yes", "y", "true", "是", "有", "对"], 1),
    **dict.fromkeys(["no", "n", "false", "否", "无", "没有", "不是", "错"], 0),
}
MOST_CODES = 7
MOST_NAMED_CODES = 30  # in a column that is named like a category


def free_name(name: str, taken: Container[object]) -> str:
    """The name or, if that is taken, name_2, name_3, ..."""
    numbered = (f"{name}_{n}" if n > 1 else name for n in count(1))
    return next(each for each in numbered if each not in taken)


def unique_names(names: Iterable[str]) -> list[str]:
    """One that is empty goes by its place, in English so that saved files agree."""
    taken: dict[str, None] = {}
    for c, name in enumerate(names):
        taken[free_name(name or say("axis.column", "en", c=c), taken)] = None
    return list(taken)


def is_named(pattern: re.Pattern[str], name: str) -> bool:
    """The pattern sees 'CustomerID' as 'customer id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\x00-\x7f])(?=[A-Za-z])|[_.]", " ", name)
    return bool(pattern.search(spaced.lower().strip()))


def answers_as_numbers(column: pd.Series) -> pd.Series:
    """Yes and no as 1 and 0. Any other column stays as it is."""
    if column.dtype.kind not in "bO":
        return column
    words = column.dropna().astype(str).str.strip().str.casefold()
    if not words.isin(ANSWERS).all():
        return column
    return words.map(ANSWERS).reindex(column.index).astype(float)


def reason_to_leave_out(name: str, column: pd.Series) -> str | None:
    """What shows in the column by itself. The catalogue's section `reason` has the words."""
    present = column.dropna()
    if present.empty:
        return "empty"
    if column.dtype.kind in "Mm":
        return "dates"
    if column.dtype.kind not in "iuf":
        texts = present.head(200).astype(str)
        if texts.str.fullmatch(DATE_TEXT, case=False).all():
            return "dates"
        return "id" if is_named(ID, name) or texts.str.isdigit().all() else "text"
    values = np.unique(present.to_numpy(float))
    if len(values) == 1:
        return "constant"
    if is_named(DATE, name) and values[0] > 10_000:  # as a spreadsheet or a clock counts them
        return "dates"
    if _is_whole(present):
        distinct = len(values) == len(present)
        is_phone = is_named(PHONE, name) and values[0] >= 1e6
        if is_phone or is_named(ID, name) or (distinct and is_named(ID_IF_DISTINCT, name)):
            return "id"
        if distinct and _counts_the_rows(name, values):
            return "row_number"
        is_year = is_named(YEAR, name) and 1800 <= values[0] <= values[-1] <= 2200
        is_month = is_named(MONTH, name) and _are_yyyymmdd(100 * values + 1)
        if is_year or is_month or _are_yyyymmdd(values):
            return "dates"
    return "mostly_missing" if 2 * len(present) < len(column) else None


def _is_whole(column: pd.Series) -> bool:
    return bool((column.dropna() % 1 == 0).all())


def _counts_the_rows(name: str, values: np.ndarray) -> bool:
    """Whether these sorted whole numbers nearly fill their range, or are evenly spaced."""
    n = len(values)
    if n < 30 and re.fullmatch(r"(?i)[xyz][ _.]?\d?", name):  # a small example, typed by hand
        return False
    long_enough = n >= 8 or (values[0] in (0, 1) and values[-1] <= n)
    return bool(long_enough and (np.ptp(values) < 1.1 * n or np.ptp(np.diff(values)) == 0))


def _are_yyyymmdd(values: np.ndarray) -> bool:
    dates = pd.Series(values[:200]).map("{:.0f}".format)
    return bool(dates.str.fullmatch(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])").all())


def share_a_range(numbers: pd.DataFrame) -> bool:
    """Are these small whole numbers on one scale, as survey answers and pixels are?"""
    low, high = numbers.min(), numbers.max()
    spanning = (low == low.min()) & (high == high.max())
    many_span_it = spanning.sum() >= max(2, 0.4 * (high > low).sum())
    small = high.max() - low.min() <= (255 if numbers.shape[1] >= 16 else 20)
    return bool(many_span_it and small and (numbers.fillna(0) % 1 == 0).all(axis=None))


def is_label(name: str, column: pd.Series) -> bool:
    if not is_named(LABEL, name) or (column.dtype.kind == "f" and not _is_whole(column)):
        return False
    return 1 < column.nunique() <= min(100, len(column) / 2)


def name_column(table: pd.DataFrame) -> pd.Series | None:
    """What the rows are called: an index of names, or else a column of names or of IDs."""
    if not pd.api.types.is_numeric_dtype(table.index):
        return table.index.to_series()
    distinct = table.columns[table.astype(str).nunique() > 0.9 * len(table)]
    reasons = {name: reason_to_leave_out(name, table[name]) for name in distinct}
    names = [name for kind in ("text", "id") for name in distinct if reasons[name] == kind]
    return table[names[0]] if names else None


def reasons_to_leave_out(table: pd.DataFrame) -> dict[str, str]:
    """Also what shows only beside the other columns. Those rules never leave out all of them."""
    alone = {name: reason_to_leave_out(name, table[name]) for name in table.columns}
    reasons = {name: reason for name, reason in alone.items() if reason}
    our_own = [b for a, b in pairwise(table.columns) if OUR_OWN.fullmatch(f"{a} {b}")]
    for reason, find in [
        ("label", lambda numbers: [name for name in numbers if is_label(name, numbers[name])]),
        ("our_own", lambda numbers: [name for name in numbers if name in our_own]),
        ("category", _named_categories),
        ("category", _two_valued),
        ("rank", lambda numbers: derived.ranks(numbers, lambda name: is_named(RANK, name))),
        ("category", _codes),
        ("total", derived.totals),
        ("id", lambda numbers: [name for name in numbers if _is_sparse_id(name, numbers)]),
    ]:
        numbers = table.drop(columns=list(reasons))
        if numbers.shape[1] > 1 and len(names := find(numbers)) < numbers.shape[1]:
            reasons.update(dict.fromkeys(names, reason))
    return {name: reasons[name] for name in table.columns if name in reasons}


def _with_few_values(numbers: pd.DataFrame, most: int) -> list[str]:
    """The columns of whole numbers that have so few values, with four rows for each."""
    few = numbers.columns[numbers.nunique() <= min(most, len(numbers) / 4)]
    return [name for name in few if _is_whole(numbers[name])]


def _named_categories(numbers: pd.DataFrame) -> list[str]:
    named = [name for name in numbers.columns if is_named(CATEGORY, name)]
    return _with_few_values(numbers[named], MOST_NAMED_CODES)


def _two_valued(numbers: pd.DataFrame) -> list[str]:
    """Yes/no answers are data when they are most of the table, and so are an image's pixels.

    Adjacent columns of which no row says yes to two are one question, such as its region.
    """
    names = list(numbers.columns[numbers.nunique() == 2]) if len(numbers) >= 8 else []
    questions = 0
    answered = np.ones(len(numbers), dtype=bool)  # so that the first column starts a question
    for name in names:
        yes = (numbers[name] == numbers[name].max()).to_numpy(bool, na_value=False)
        is_new = (yes & answered).any()
        questions += is_new
        answered = yes if is_new else yes | answered
    are_most = questions > numbers.shape[1] - len(names)
    return [] if are_most or (numbers.shape[1] >= 16 and share_a_range(numbers)) else names


def _codes(numbers: pd.DataFrame) -> list[str]:
    """Codes run 1, 2, 3, ... and are used about equally, where counts tail off.

    They are ratings instead if their names say so, or if most columns have so few values.
    """
    names = _with_few_values(numbers, MOST_CODES)
    if len(names) >= 3 or 2 * len(names) > numbers.shape[1]:
        return []
    tallies = {name: numbers[name].value_counts() for name in names if not is_named(RATING, name)}
    return [
        name
        for name, tally in tallies.items()
        if set(tally.index) == set(range(1, len(tally) + 1)) and tally.max() <= 2 * tally.min()
    ]


def _is_sparse_id(name: str, numbers: pd.DataFrame) -> bool:
    """Distinct large numbers, evenly spread, that have nothing to do with the other columns."""
    column = numbers[name].dropna()
    n = len(column)
    if numbers.shape[1] < 3 or n < 30 or column.max() < max(10_000, 10 * n):
        return False
    if is_named(AMOUNT, name) or not _is_whole(column) or column.nunique() < 0.98 * n:
        return False
    values = np.sort(column.to_numpy(float))
    unevenness = np.abs((values - values[0]) / np.ptp(values) - np.linspace(0, 1, n)).max()
    links = numbers.drop(columns=name).corrwith(column).abs()
    # Kolmogorov's test at about 2%, and a test of each correlation at 0.1%.
    return bool(unevenness < 1.5 / n**0.5 and not (links > 3.3 / n**0.5).any())
