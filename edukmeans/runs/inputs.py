"""Turn what a user passes into clean arrays, or say what is wrong, where, and what to do."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..words import listed, say
from .arrays import Floats, Labels, Points, row_blocks

# A float reaches from 1e-308 to 1e308, and sums of squares must stay well inside that.
LARGEST = 1e100
SMALLEST_RANGE = 1e-100
LARGEST_EXACT_INTEGER = 2**53  # A float has 53 binary digits.
# What is typed to six decimals, or worked out in float32, is accepted.
TOTAL_TOLERANCE = 1e-6  # for probabilities that must add up to 1
COVARIANCE_TOLERANCE = 1e-5  # relative to the variances


class NotANumberError(ValueError, TypeError):
    """A cell holds something other than a number."""


def column_names(X: Any) -> tuple[str, ...] | None:
    """The names that a DataFrame or Series carries. pandas' default 0, 1, ... are not names."""
    columns = getattr(X, "columns", None)
    if isinstance(columns, tuple):
        return columns  # the built-in data's, which keep their translations
    names = [getattr(X, "name", None)] if columns is None else list(columns)
    if names == [None] or names == list(range(len(names))):
        return None
    return tuple(str(name) for name in names)


def as_points(X: Any, name: str = "X", copy: bool = True, missing_allowed: bool = False) -> Points:
    """An (n, d) array of finite floats. A copy is stored column by column. 1-D is one column."""
    table = _as_table(X, name)
    if table.dtype.kind not in "biuf":
        table = _as_numbers(X, table, name)
    points = table
    if copy or table.dtype != float:
        points = np.empty(table.shape, order="F")
        for rows in row_blocks(*table.shape):  # Changing the order is quicker a block at a time.
            points[rows] = table[rows]

    size = _length(points)  # No value is larger, and it is NaN if any value is.
    if not size <= LARGEST:
        _refuse_bad_values(X, points, name, missing_allowed)
    if table.dtype.kind in "iu" and size > LARGEST_EXACT_INTEGER:
        for column in range(table.shape[1]):
            if len(np.unique(points[:, column])) < len(np.unique(table[:, column])):
                raise ValueError(say("input.too_long", column=column, name=name))
    return points


@np.errstate(all="ignore")
def _length(points: Points) -> float:
    """The root of the sum of all the squares. It takes a quarter of the time of min and max."""
    values = points.ravel(order="K")
    return float(values @ values) ** 0.5


def _place(X: Any, row: int, column: int) -> str:
    names = column_names(X)
    return say("input.place", row=row, column=names[column] if names else int(column))


def _refuse_bad_values(X: Any, points: Points, name: str, missing_allowed: bool) -> None:
    is_bad = np.abs(points) > LARGEST
    if not missing_allowed:
        is_bad |= np.isnan(points)
    if not is_bad.any():
        return
    row, column = np.argwhere(is_bad)[0]
    value = points[row, column]
    key = "input.too_large"
    if not np.isfinite(value):
        key = "input.missing" if np.isnan(value) else "input.infinite"
    raise ValueError(
        say(key, name=name, value=value, where=_place(X, row, column), largest=LARGEST)
    )


def _as_numbers(X: Any, table: np.ndarray, name: str) -> Points:
    if table.dtype.kind in "US":  # One text in a list makes numpy turn every number into text.
        table = np.array(X, dtype=object).reshape(table.shape)
    numbers = np.empty(table.shape)
    for (row, column), value in np.ndenumerate(table):
        try:
            numbers[row, column] = _as_number(value)
        except (TypeError, ValueError, OverflowError) as error:
            place = _place(X, row, column)
            message = say("input.not_a_number", name=name, value=value, place=place, error=error)
            raise NotANumberError(message) from None
    return numbers


def _as_table(X: Any, name: str) -> np.ndarray:
    if hasattr(X, "toarray"):
        raise TypeError(say("input.sparse", name=name))
    if np.ma.is_masked(X):
        X = X.astype(float).filled(np.nan)
    try:
        raw = np.asarray(X)
    except ValueError:
        lengths = [np.size(row) for row in X]
        row = next((i for i, length in enumerate(lengths) if length != lengths[0]), 0)
        raise ValueError(
            say("input.ragged", row=row, name=name, count=lengths[row], first=lengths[0])
        ) from None
    if raw.dtype.kind == "c":
        raise ValueError(say("input.complex", name=name))
    if raw.ndim not in (1, 2):
        raise ValueError(
            say("input.not_a_table", name=name, type=type(X).__name__, shape=raw.shape)
        )
    if len(raw) == 0:
        raise ValueError(say("input.no_rows", name=name))
    if raw.size == 0:
        raise ValueError(say("input.no_columns", name=name, shape=raw.shape))
    return raw.reshape(len(raw), -1)


def _as_number(value: Any) -> float:
    if value is None or type(value).__name__ == "NAType":  # pandas' missing value
        return np.nan
    if isinstance(value, str | bytes):
        raise TypeError(say("input.is_text"))
    if isinstance(value, np.datetime64 | np.timedelta64):
        raise TypeError(say("input.is_a_date"))
    return float(value)


def check_shape(values: np.ndarray, wanted: tuple[int, ...], name: str) -> None:
    if values.shape != wanted:
        raise ValueError(say("input.shape", name=name, shape=values.shape, wanted=wanted))


def as_count(value: Any, name: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(say("input.count", name=name, least=least, value=value))
    return int(value)


def as_tolerance(tol: Any) -> float:
    if not isinstance(tol, Real) or not float(tol) >= 0:
        raise ValueError(say("input.tol", tol=tol))
    return float(tol)


def as_choice(value: Any, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(
            say("input.choice", name=name, choices=listed(map(repr, choices)), value=value)
        )
    return value


def as_names(values: Any, name: str, choices: Collection[str]) -> tuple[str, ...]:
    """One of the choices, or several."""
    several = isinstance(values, tuple | list | set)
    return tuple(as_choice(value, name, choices) for value in (values if several else [values]))


def as_generator(seed: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(say("input.seed", seed=seed)) from None


def as_cluster_count(k: Any, X: Points, name: str = "k") -> int:
    """k, if X can be divided into that many clusters."""
    k = as_count(k, name)
    may_be_narrow = np.abs(X[-1] - X[0]) < SMALLEST_RANGE  # The other columns span enough.
    if may_be_narrow.any():
        spans = np.ptp(X[:, may_be_narrow], axis=0)
        for column, span in zip(np.flatnonzero(may_be_narrow), spans):
            if 0 < span < SMALLEST_RANGE:
                raise ValueError(
                    say("input.too_narrow", column=column, span=span, smallest_range=SMALLEST_RANGE)
                )
    # The first few rows usually settle it. Adding 0.0 turns −0.0 into 0.0.
    first_rows = {row.tobytes() for row in X[: 4 * k] + 0.0}
    if len(first_rows) < k:
        distinct = len(np.unique(X, axis=0))
        if distinct < k:
            raise ValueError(
                say("input.too_few_distinct", name=name, k=k, count=distinct, n=len(X))
            )
    return k


def as_centers(centers: Any, d: int, k: int | None = None, name: str = "centers") -> Points:
    points = as_points(centers, name)
    wanted = (k or len(points), d)
    if points.shape != wanted:
        raise ValueError(
            say("input.centers_shape", name=name, shape=np.shape(centers), k=k or "k", d=d)
        )
    return np.ascontiguousarray(points)


def as_labels(labels: Any, n: int, k: int) -> Labels:
    if np.shape(labels) != (n,):
        raise ValueError(say("input.labels_shape", shape=np.shape(labels), n=n))
    values = as_points(labels, "labels")[:, 0]
    is_bad = (values % 1 != 0) | (values < 0) | (values >= k)
    if is_bad.any():
        row = is_bad.argmax()
        raise ValueError(say("input.label_range", value=values[row], row=row, last=k - 1))
    return values.astype(np.intp)


def as_covariance(covariance: Any, d: int, name: str, flat_allowed: bool = False) -> Floats:
    matrix = np.array(covariance, dtype=float, ndmin=2)
    check_shape(matrix, (d, d), name)
    if not np.isfinite(matrix).all():
        raise ValueError(say("input.not_finite", name=name))
    sd = np.sqrt(np.abs(matrix.diagonal()))
    if (np.abs(matrix - matrix.T) > COVARIANCE_TOLERANCE * np.outer(sd, sd)).any():
        raise ValueError(say("input.not_symmetric", name=name))
    ridge = np.diag(COVARIANCE_TOLERANCE * sd**2 + np.finfo(float).tiny) if flat_allowed else 0
    try:
        np.linalg.cholesky(matrix + ridge)  # It succeeds only for a positive definite matrix.
    except np.linalg.LinAlgError:
        raise ValueError(say("input.not_positive", name=name)) from None
    return matrix


def as_weights(weights: Any, k: int, any_total: bool = False) -> Floats:
    values = np.array(weights, float)
    check_shape(values, (k,), "weights")
    if not (np.isfinite(values).all() and (values > 0).all()):
        raise ValueError(say("input.weight_range", values=values))
    if any_total:
        return values
    if abs(values.sum() - 1) > TOTAL_TOLERANCE:
        raise ValueError(say("input.weight_total", total=values.sum()))
    return values / values.sum()


def as_mixture_parts(
    mixture: Any, d: int, k: int | None = None, lenient: bool = False
) -> tuple[Floats, Points, Floats]:
    """Weights, means and covariances. If `lenient`, any total weight and flat shapes will do."""
    if not isinstance(mixture, tuple | list) or len(mixture) != 3:
        raise ValueError(say("input.mixture_parts"))
    means = as_centers(mixture[1], d, k, "means")
    k = len(means)
    weights = as_weights(mixture[0], k, any_total=lenient)
    covariances = np.array(mixture[2], float)
    if d == 1 and covariances.size == k:  # in one dimension, a list of variances will do
        covariances = covariances.reshape(k, 1, 1)
    check_shape(covariances, (k, d, d), "covariances")
    for j, covariance in enumerate(covariances):
        as_covariance(covariance, d, f"covariances[{j}]", lenient)
    return weights, means, covariances


def as_coins_parts(coins: Any, d: int, k: int | None = None) -> tuple[Floats, Floats]:
    if not isinstance(coins, tuple | list) or len(coins) != 2:
        raise ValueError(say("input.coins_parts"))
    biases = as_centers(coins[1], d, k, "biases")
    impossible = biases[(biases < 0) | (biases > 1)]
    if len(impossible):
        raise ValueError(say("input.bias_range", bias=impossible[0]))
    return as_weights(coins[0], len(biases)), biases


def as_sample_weight(weights: Any, n: int) -> Floats | None:
    if weights is None:
        return None
    values = np.full(n, weights) if np.isscalar(weights) else np.asarray(weights)
    check_shape(values, (n,), "sample_weight")
    values = as_points(values, "sample_weight")[:, 0]
    if values.min() < 0 or not values.any():
        raise ValueError(say("input.sample_weight"))
    return values


def as_score(score: Any) -> float:
    if np.ndim(score) or not np.isfinite(score):
        raise ValueError(say("input.one_number", score=score))
    return float(score)


def as_responsibilities(resp: Any, n: int) -> Floats:
    table = as_points(resp, "resp")
    if len(table) != n:
        raise ValueError(say("input.resp_shape", shape=table.shape, n=n))
    is_bad = (np.abs(table.sum(axis=1) - 1) > TOTAL_TOLERANCE) | (table < 0).any(axis=1)
    if is_bad.any():
        row = is_bad.argmax()
        raise ValueError(say("input.resp_row", row=row, values=table[row]))
    return table
