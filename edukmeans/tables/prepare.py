"""From a table to the points that get clustered, with an account of what was done."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from ..fitting.arrays import Floats
from ..fitting.inputs import column_names
from ..fitting.record import Data
from ..fitting.scores import standardize
from .columns import reason_to_leave_out, unique_names
from .read import Table, read


@dataclass(frozen=True)
class Prepared:
    table: Table
    used: pd.DataFrame  # the chosen columns of the complete rows, in their own units
    complete: np.ndarray  # for each row of the table, whether it is in `used`
    data: Data  # what gets clustered
    units: Floats  # how much of each column is one unit of `data`
    account: list[str]


def _table(source: Any, reading: dict[str, Any]) -> Table:
    if isinstance(source, str | PathLike):
        return read(source, **reading)
    if reading:
        raise TypeError(f"{', '.join(reading)} can be given only with the name of a file.")
    values = pd.DataFrame(source).infer_objects()
    names = column_names(source) or [f"column {c}" for c in range(values.shape[1])]
    values = values.set_axis(unique_names(names), axis="columns")
    has_row_names = values.index.names != [None] or not values.index.equals(
        pd.RangeIndex(len(values))
    )
    return Table(values, values.reset_index(allow_duplicates=True) if has_row_names else values, [])


def _chosen(values: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """The named columns. Letter case is ignored, and 'a,b' names two."""
    known = {name.casefold(): name for name in values.columns} | {
        name: name for name in values.columns
    }
    chosen = {}
    for given in map(str, [columns] if isinstance(columns, str) else columns):
        for part in [given] if given in known or given.casefold() in known else given.split(","):
            name = known.get(part.strip()) or known.get(part.strip().casefold())
            if name is None:
                raise ValueError(
                    f"There is no column {part!r}. The table has {list(values.columns)}."
                )
            chosen[name] = pd.to_numeric(values[name], errors="coerce")
            if values[name].dtype.kind in "Mm" or chosen[name].count() < values[name].count():
                raise ValueError(
                    f"Column {name!r} does not hold numbers, so it cannot be clustered."
                )
    return pd.DataFrame(chosen)


def prepare(source: Any, columns: Sequence[str] | None, scale: bool, **reading: Any) -> Prepared:
    table = _table(source, reading)
    values, account = table.values, []
    if columns is not None and len(columns):
        chosen = _chosen(values, columns)
    else:
        reasons = {name: reason_to_leave_out(name, values[name]) for name in values.columns}
        left_out = ", ".join(f"{name} ({reason})" for name, reason in reasons.items() if reason)
        chosen = values[[name for name, reason in reasons.items() if not reason]]
        if not len(chosen.columns):
            raise ValueError(
                f"No column holds measurements to cluster. The table has: {left_out or 'nothing'}."
            )
        account += [f"Left out: {left_out}."] * bool(left_out)
    complete = chosen.notna().all(axis="columns").to_numpy()
    if not complete.any():
        raise ValueError("Every row lacks a value in one of the columns. Choose fewer columns.")
    used = chosen[complete].astype(float)
    data = Data.of(standardize(used) if scale else used)
    if scale:  # the pictures' axes are no longer in the columns' own units
        data = data._replace(columns=tuple(f"{name} (z-score)" for name in used.columns))
    how = "each standardised to mean 0 and sd 1" if scale else "in their own units"
    account.append(f"Used, {how}: {', '.join(used.columns)}.")
    if not complete.all():
        account.append(
            f"Rows left unlabelled for missing values: {(~complete).sum():,} of {len(values):,}."
        )
    sd = used.std(ddof=0).to_numpy()
    return Prepared(table, used, complete, data, np.where(scale & (sd > 0), sd, 1), account)
