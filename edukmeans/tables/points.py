"""A run's result, point by point."""

from typing import Any

import pandas as pd

from ..core.record import Frame, Run
from .columns import free_name


def point_table(run: Run[Any] | Frame) -> pd.DataFrame:
    """Each point's coordinates and cluster, with its distance to the center or responsibilities.

    It describes a run's last frame, or the frame that you pass. A DataFrame's index is kept.
    """
    frame: Any = run[-1] if isinstance(run, Run) else run
    if not isinstance(frame, Frame) or frame.index == 0:
        raise ValueError("point_table needs a run, or any of its frames after the start.")
    return _table(frame)


def _table(frame: Any) -> pd.DataFrame:
    run, results = frame.run, {"cluster": frame.labels}
    if run.algorithm == "kmeans":
        results["distance"] = frame.distances
    else:
        results |= {f"responsibility_{j}": resp for j, resp in enumerate(frame.responsibilities.T)}
    return with_columns(pd.DataFrame(run.X, run.data.index, list(run.columns)), results)


def with_columns(table: pd.DataFrame, results: dict[str, Any]) -> pd.DataFrame:
    """The table with more columns. A name that is taken becomes name_2, so nothing is lost."""
    table = table.copy()
    for name, values in results.items():
        table[free_name(name, table.columns)] = values
    return table
