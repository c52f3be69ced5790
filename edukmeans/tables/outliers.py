"""Rows that lie far from the others. A far group is a cluster, but a lone far row gets none."""

import numpy as np

from ..runs.arrays import Floats, Points

STAND_INS = [sign * (10**digits - 1) for digits in range(2, 8) for sign in (1, -1)]  # 99, −999, ...
FEWEST_ROWS = 12  # a smaller table does not show what is usual
OUTER_PART = 20  # At most one row in so many is far,
OUTER_PART_OF_FEW = 10  # or one in so many,
FEW_FAR_ROWS = 3  # up to this count, since even a class list can have a few typing mistakes.
FAR = 3  # times as far out as the others. On a Gaussian column, that is 6 standard deviations.
SMALLEST_GROUP = 3
COMPARED = 25  # with so many rows on each side in order of distance, which keeps the time linear


def are_stand_ins(values: Floats) -> np.ndarray:
    """A number such as −999 means "unknown" if it is far outside the range of the other values."""
    suspects = np.isin(values, STAND_INS)
    others = values[~suspects & ~np.isnan(values)]
    if len(others) < max(FEWEST_ROWS, 3 * suspects.sum()) or np.ptp(others) == 0:
        return np.zeros(len(values), dtype=bool)
    outside_by = np.maximum(others.min() - values, values - others.max())
    return suspects & (outside_by > np.ptp(others))


def most_far_rows(n: int) -> int:
    return max(1, n // OUTER_PART, min(n // OUTER_PART_OF_FEW, FEW_FAR_ROWS))


def offsets(X: Points) -> Points:
    """From each column's median, in units of its range without the outer values."""
    outer = most_far_rows(len(X)) / max(len(X) - 1, 1)
    low, middle, high = np.quantile(X, [outer, 0.5, 1 - outer], axis=0)
    return (X - middle) / np.where(high > low, high - low, np.inf)


def far_rows(offsets: Points) -> tuple[list[int], list[int]]:
    """The far rows that are alone, and those that are in groups.

    Distances go by the column that differs most. A far row's companions are within half of its
    own distance from the middle. Rows in a long tail have companions too, but a group is twice as
    far out as the row that comes before it.
    """
    distances = np.abs(offsets).max(axis=1)
    outer = distances.argsort()[-most_far_rows(len(offsets)) - 1 :]
    usual = distances[outer[0]]
    if len(offsets) < FEWEST_ROWS or usual == 0:
        return [], []
    alone: list[int] = []
    grouped: list[int] = []
    set_apart = False
    for place, row in enumerate(outer):
        if distances[row] > FAR * usual:
            set_apart |= distances[row] > 2 * distances[outer[place - 1]]
            others = offsets[outer[max(0, place - COMPARED) : place + COMPARED]]
            near = np.abs(others - offsets[row]).max(axis=1) < distances[row] / 2
            if near.sum() < SMALLEST_GROUP:
                alone.append(row)
            elif set_apart:
                grouped.append(row)
    return alone, grouped
