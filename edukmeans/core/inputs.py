"""Turn what a user passes into clean arrays, or say what is wrong, where, and what to do."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np

from .arrays import Floats, Labels, Points, row_blocks

LARGEST, SMALLEST_RANGE = 1e100, 1e-100  # so that sums of squares stay inside a float


class NotANumberError(ValueError, TypeError):
    """A cell holds something other than a number."""


def column_names(X: Any) -> tuple[str, ...] | None:
    """The names that a DataFrame or Series carries. pandas' default 0, 1, ... are not names."""
    columns = getattr(X, "columns", None)
    names = [getattr(X, "name", None)] if columns is None else list(columns)
    if names == [None] or names == list(range(len(names))):
        return None
    return tuple(str(name) for name in names)


def as_points(X: Any, name: str = "X") -> Points:
    """A new (n, d) array of finite floats, stored column by column. 1-D input is one column."""
    raw = _as_table(X, name)
    names = column_names(X)

    def place(row: int, column: int) -> str:
        return f"row {row}, column {names[column]!r}" if names else f"row {row}, column {column}"

    if raw.dtype.kind not in "biuf":
        raw = np.array(X, dtype=object).reshape(raw.shape) if raw.dtype.kind in "US" else raw
        numbers = np.empty(raw.shape)
        for (row, column), value in np.ndenumerate(raw):
            try:
                numbers[row, column] = _as_number(value)
            except (TypeError, ValueError, OverflowError) as error:
                raise NotANumberError(
                    f"{name} has {value!r} in {place(row, column)}, which is not a number "
                    f"({error}). Leave that column out or convert it to numbers."
                ) from None
        raw = numbers
    points = np.empty(raw.shape, order="F")
    for rows in row_blocks(*raw.shape):  # changing the order is quicker a block at a time
        points[rows] = raw[rows]
    largest = max(-points.min(), points.max())
    if not largest <= LARGEST:
        row, column = np.argwhere(~(np.abs(points) <= LARGEST))[0]
        value, where = points[row, column], place(row, column)
        if np.isfinite(value):
            raise ValueError(
                f"{name} has {value:g} in {where}, past the limit of {LARGEST:g}. "
                "Rescale that column."
            )
        what = "a missing value (NaN)" if np.isnan(value) else f"an infinite value ({value})"
        raise ValueError(f"{name} has {what} in {where}. Drop that row or fill it in.")
    if raw.dtype.kind in "iu" and largest > 2**53:
        for column in range(raw.shape[1]):
            if len(np.unique(points[:, column])) < len(np.unique(raw[:, column])):
                raise ValueError(
                    f"Column {column} of {name} has whole numbers too long for a float to tell "
                    "apart. Subtract the column's minimum first."
                )
    return points


def _as_table(X: Any, name: str) -> np.ndarray:
    if hasattr(X, "toarray"):
        raise TypeError(f"{name} is sparse, and sparse input is not supported. Use .toarray().")
    if np.ma.is_masked(X):
        X = X.astype(float).filled(np.nan)
    try:
        raw = np.asarray(X)
    except ValueError:
        lengths = [np.size(row) for row in X]
        row = next((i for i, length in enumerate(lengths) if length != lengths[0]), 0)
        raise ValueError(
            f"Row {row} of {name} has {lengths[row]} values, but row 0 has {lengths[0]}. "
            "Give every row the same columns, with one number in each."
        ) from None
    if raw.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold real numbers.")
    if raw.ndim not in (1, 2):
        raise ValueError(
            f"{name} must be a table with one row for each point, but it is "
            f"a {type(X).__name__} of shape {raw.shape}. Reshape it to (n, d)."
        )
    if len(raw) == 0:
        raise ValueError(f"{name} has no rows. Pass at least one point.")
    if raw.size == 0:
        raise ValueError(
            f"{name} has 0 feature(s) (shape={raw.shape}) while a minimum of 1 is required. "
            "Pass at least one column."
        )
    return raw.reshape(len(raw), -1)


def _as_number(value: Any) -> float:
    if value is None or type(value).__name__ == "NAType":  # pandas' missing value
        return np.nan
    if isinstance(value, str | bytes):
        raise TypeError("it is text")
    if isinstance(value, np.datetime64 | np.timedelta64):
        raise TypeError("it is a date or a duration")
    return float(value)


def as_count(value: Any, name: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, but it is {value!r}.")
    return int(value)


def as_tolerance(tol: Any) -> float:
    if not isinstance(tol, Real) or not float(tol) >= 0:
        raise ValueError(f"tol must be a number, 0 or more, but it is {tol!r}.")
    return float(tol)


def as_choice(value: Any, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def as_generator(seed: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(
            f"The seed must be a whole number, 0 or more, or a numpy Generator, not {seed!r}."
        ) from None


def as_cluster_count(k: Any, X: Points, name: str = "k") -> int:
    """k, if X can be divided into that many clusters."""
    k = as_count(k, name)
    ranges = np.ptp(X, axis=0)
    for column in np.flatnonzero((ranges > 0) & (ranges < SMALLEST_RANGE)):
        raise ValueError(
            f"Column {column} of X spans only {ranges[column]:g}, under the limit of "
            f"{SMALLEST_RANGE:g}. Rescale that column."
        )
    if len(set(map(tuple, X[: 4 * k].tolist()))) < k:  # the first few rows usually settle it
        distinct = len(np.unique(X, axis=0))
        if distinct < k:
            raise ValueError(
                f"{name} is {k}, but X has only {distinct} distinct row{'s' * (distinct > 1)} "
                f"(n_samples={len(X)}). Choose {name} ≤ {distinct}."
            )
    return k


def as_centers(centers: Any, d: int, k: int | None = None, name: str = "centers") -> Points:
    points = as_points(centers, name)
    wanted = (k or len(points), d)
    if points.shape != wanted:
        raise ValueError(
            f"{name} has shape {np.shape(centers)}, but it must be ({k or 'k'}, {d}): "
            "one row for each cluster and one column for each column of X."
        )
    return np.ascontiguousarray(points)


def as_labels(labels: Any, n: int, k: int) -> Labels:
    if np.shape(labels) != (n,):
        raise ValueError(
            f"labels has shape {np.shape(labels)}, but it must be ({n},): one for each point."
        )
    values = as_points(labels, "labels")[:, 0]
    for row in np.flatnonzero((values % 1 != 0) | (values < 0) | (values >= k)):
        raise ValueError(
            f"labels has {values[row]:g} in row {row}, but clusters are numbered 0 to {k - 1}."
        )
    return values.astype(np.intp)


def as_covariance(covariance: Any, d: int, name: str, flat_allowed: bool = False) -> Floats:
    matrix = np.array(covariance, dtype=float, ndmin=2)
    if matrix.shape != (d, d):
        raise ValueError(f"{name} has shape {matrix.shape}, but it must be ({d}, {d}).")
    if not np.isfinite(matrix).all():
        raise ValueError(f"{name} holds NaN or infinity. Every entry must be a finite number.")
    sd = np.sqrt(np.abs(matrix.diagonal()))
    if (np.abs(matrix - matrix.T) > 1e-8 * np.outer(sd, sd)).any():
        raise ValueError(f"{name} is not symmetric. Entries [a, b] and [b, a] must be equal.")
    try:
        np.linalg.cholesky(matrix + np.diag(1e-8 * sd**2 + 1e-300) if flat_allowed else matrix)
    except np.linalg.LinAlgError:
        raise ValueError(
            f"{name} is not positive definite. It needs a variance above 0 in every direction."
        ) from None
    return matrix


def mixture_parts(
    mixture: Any, d: int, k: int | None = None, flat_allowed: bool = False
) -> tuple[Floats, Points, Floats]:
    """The weights, means and covariances of a mixture, with their shapes checked."""
    if not isinstance(mixture, tuple | list) or len(mixture) != 3:
        raise ValueError(
            "A mixture has three parts: ek.Mixture(weights, means, covariances). "
            "To start from centers alone, use ek.Mixture.from_centers(centers)."
        )
    means = as_centers(mixture[1], d, k, "means")
    k = len(means)
    weights, covariances = np.array(mixture[0], float), np.array(mixture[2], float)
    if d == 1 and covariances.size == k:  # in one dimension, a list of variances will do
        covariances = covariances.reshape(k, 1, 1)
    for name, part, shape in [("weights", weights, (k,)), ("covariances", covariances, (k, d, d))]:
        if part.shape != shape:
            raise ValueError(f"{name} has shape {part.shape}, but it must be {shape}.")
    if not (np.isfinite(weights).all() and (weights > 0).all()):
        raise ValueError(f"Every weight must be a number above 0, but they are {weights}.")
    for j, covariance in enumerate(covariances):
        as_covariance(covariance, d, f"covariances[{j}]", flat_allowed)
    return weights, means, covariances


def as_mixture_parts(mixture: Any, d: int, k: int | None = None) -> tuple[Floats, Points, Floats]:
    """As `mixture_parts`, and the weights must sum to 1."""
    weights, means, covariances = mixture_parts(mixture, d, k)
    if abs(weights.sum() - 1) > 1e-6:
        raise ValueError(
            f"The weights add up to {weights.sum():.7g}, not 1. Divide them by their sum."
        )
    return weights / weights.sum(), means, covariances


def as_responsibilities(resp: Any, n: int) -> Floats:
    table = as_points(resp, "resp")
    if len(table) != n:
        raise ValueError(
            f"resp has shape {table.shape}, but it must be ({n}, k): one row for each point."
        )
    for row in np.flatnonzero((np.abs(table.sum(axis=1) - 1) > 1e-6) | (table < 0).any(axis=1)):
        raise ValueError(
            f"Row {row} of resp is {table[row]}. Each row must be probabilities that sum to 1."
        )
    return table
