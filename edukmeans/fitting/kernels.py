"""The computations that take nearly all of the time, arranged for speed.

You can skip this file: each function gives what the formula in its docstring gives. They build
(k, n) tables, because numpy is quick along long rows, and return the (n, k) transpose.
"""

import numpy as np

from .arrays import Floats, Labels, Points

FEW_COLUMNS = 6  # up to here, a pass for each column beats a matrix product


def squared_distances(X: Points, centers: Points) -> Floats:
    """‖x_i − μ_j‖² for every point i and center j. The result is (n, k).

    >>> squared_distances(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0], [1.0, 0.0]]))
    array([[25.,  1.]])
    """
    few = X.shape[1] <= FEW_COLUMNS
    return (_column_by_column if few else _by_matrix_product)(X, centers).T


def _column_by_column(X: Points, centers: Points) -> Floats:
    total = X[:, 0] - centers[:, :1]
    total *= total
    gaps = np.empty_like(total)
    for column in range(1, X.shape[1]):
        np.subtract(X[:, column], centers[:, column, None], out=gaps)
        gaps *= gaps
        total += gaps
    return total


def _by_matrix_product(X: Points, centers: Points) -> Floats:
    """Expand to ‖x‖² − 2x·μ + ‖μ‖², then redo the points for which rounding could matter."""
    x, mu, offsets = X, centers, centers - centers[0]
    if centers[0] @ centers[0] > 10 * np.vdot(offsets, offsets):  # far from the origin
        x, mu = X - centers[0], offsets
    total = (-2 * mu) @ x.T
    x_norms, mu_norms = np.einsum("id,id->i", x, x), np.einsum("jd,jd->j", mu, mu)
    total += x_norms
    total += mu_norms[:, None]

    rounding = 1e-15 * X.shape[1] * (x_norms + mu_norms.max())
    nearest = total.min(axis=0)
    near_tie = (total <= nearest + rounding).sum(axis=0, dtype=np.min_scalar_type(len(mu))) > 1
    doubtful = np.flatnonzero(near_tie | (nearest < 1e8 * rounding))
    if len(doubtful):
        total[:, doubtful] = [((X[doubtful] - center) ** 2).sum(axis=1) for center in centers]
    return total


def row_argmin(table: Floats) -> Labels:
    """table.argmin(axis=1), in a third of the time that numpy takes over many short rows."""
    k = table.shape[1]
    countdown = np.arange(k, 0, -1, dtype=np.min_scalar_type(k))  # so that the first one wins
    is_smallest = table == table.min(axis=1, keepdims=True)
    return (k - (is_smallest * countdown).max(axis=1)).astype(np.intp)
