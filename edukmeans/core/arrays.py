"""Names for the arrays that the steps pass around, and a way to walk their rows in blocks.

Throughout, n counts points (index i), k counts clusters (index j) and d counts columns.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Points: TypeAlias = NDArray[np.float64]  # one row for each point or center
Labels: TypeAlias = NDArray[np.intp]  # one cluster number, 0 to k − 1, for each point

BLOCK_CELLS = 2**16  # a table of this many numbers fits in a processor's cache


def row_blocks(n: int, width: int) -> list[slice]:
    """Cut n rows into blocks, so that a table with `width` numbers for each row stays small."""
    size = max(1, BLOCK_CELLS // width)
    return [slice(start, start + size) for start in range(0, n, size)]


def by_blocks(step: Callable[..., NDArray[Any]], X: Points, other: Any, k: int) -> NDArray[Any]:
    """The same as step(X, other), for a step that treats each row by itself."""
    parts = [step(X[rows], other) for rows in row_blocks(len(X), k)]
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
