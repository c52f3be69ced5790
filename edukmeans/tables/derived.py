"""Columns that were worked out from others. Clustering on them would count the same thing twice."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from .scaling import rounding_step

ROWS = 300  # a formula holds in every row, so the first ones are enough to find it
ROWS_PER_PART = 3  # with fewer, a column can fit the others by chance
MOST_PARTS = 60  # this bounds the time on a wide table
LARGEST = 1e150  # its square is still a float. A missing value is not below it either.
NEGLIGIBLE = 0.1  # standard deviations of the column that is being explained
FOLLOWS = 0.9  # the rank correlation. A rank within each class follows the marks only roughly.


def totals(numbers: pd.DataFrame) -> list[str]:
    """The sums and averages of other columns, which may be weighted and rounded.

    Each column is fitted by least squares to those kept before it. An exact fit is an equation,
    and the column that stands alone on one side of it is the total.
    """
    numbers = numbers.astype(float)
    numbers = numbers[(numbers.abs() < LARGEST).all(axis="columns")].head(ROWS)
    kept: list[str] = []
    found: list[str] = []
    for name, column in numbers.items():
        if len(kept) > min(MOST_PARTS, len(numbers) / ROWS_PER_PART - 2):
            break
        parts = numbers[kept]
        weights = np.linalg.lstsq(parts, column)[0]
        error = np.abs(parts.to_numpy() @ weights - column).max()
        negligible = NEGLIGIBLE * column.std()
        rounding = max(rounding_step(column.to_numpy()), negligible / 100)
        kept.append(str(name))
        if error < min(rounding, 2 * negligible):
            effects = weights * parts.std()
            added, subtracted = (effects.index[sign * effects > negligible] for sign in (1, -1))
            if len(subtracted) == 0 or len(added) == 1:
                found.append(added[0] if len(subtracted) else kept[-1])
                kept.remove(found[-1])
    return found


def ranks(numbers: pd.DataFrame, is_called_a_rank: Callable[[str], bool]) -> list[str]:
    """The ranks by another column, or by the sum of the others."""
    is_own_rank = (numbers == numbers.rank(method="min")).all()  # 1, 2, 2, 4, ...
    suspects = [name for name in numbers.columns if is_called_a_rank(name) or is_own_rank[name]]
    if not suspects:
        return []
    others = numbers.drop(columns=suspects)
    orders = np.column_stack([others, others.sum(axis="columns")]).astype(float)
    table = pd.DataFrame(np.column_stack([numbers[suspects].astype(float), orders]))
    links = table.corr("spearman").abs().to_numpy()[: len(suspects), len(suspects) :]
    return [name for name, row in zip(suspects, links) if (row > FOLLOWS).any()]
