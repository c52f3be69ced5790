"""A run's result, point by point."""

from typing import Any

import pandas as pd

from ..fitting.record import Frame, Run
from ..words import say
from .columns import free_name


def point_table(run: Run | Frame) -> pd.DataFrame:
    """Each point's coordinates and cluster, with its distance to the center or responsibilities.

    It describes a run's last frame, or the frame that you pass. A DataFrame's index is kept.
    """
    frame = run[-1] if isinstance(run, Run) else run
    if not isinstance(frame, Frame) or frame.index == 0:
        raise ValueError(say("view.needs_a_later_frame"))
    points = pd.DataFrame(frame.run.X, frame.run.data.index, list(frame.run.columns))
    return with_columns(points, {"cluster": frame.labels, **frame.results()})


def with_columns(table: pd.DataFrame, results: dict[str, Any]) -> pd.DataFrame:
    """The table with more columns. A name that is taken becomes name_2, so nothing is lost."""
    table = table.copy()
    for name, values in results.items():
        table[free_name(name, table.columns)] = values
    return table
