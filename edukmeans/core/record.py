"""The record of a run: one frame for each half-step.

A frame stores its parameters only. Labels and responsibilities are worked out again when you
ask for them, so a long run takes hardly more memory than its data.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeVar, overload

import numpy as np

from . import gmm, kmeans
from .arrays import Floats, Labels, Points, by_blocks, row_blocks
from .gmm import Mixture
from .inputs import as_points, column_names


class Event(NamedTuple):
    """Something out of the ordinary in a frame."""

    kind: str  # "empty", "collapse", or for your own steps "departs", "worse", "failed"
    clusters: tuple[int, ...] = ()
    step: str = ""
    detail: str = ""


class Data(NamedTuple):
    """A run's own read-only copy of the points, with the names that came with them."""

    X: Points
    columns: tuple[str, ...] | None
    index: Any  # a DataFrame's row labels, or None

    @classmethod
    def of(cls, X: Any) -> "Data":
        if isinstance(X, cls):
            return X
        points = as_points(X)
        points.flags.writeable = False
        return cls(points, column_names(X), X.index if hasattr(X, "iloc") else None)


@dataclass(eq=False, repr=False)
class Frame:
    """The state after one half-step."""

    run: "Run[Any]"
    index: int
    events: list[Event] = field(default_factory=list, kw_only=True)
    stored: Any = field(default=None, kw_only=True)  # what a learner's assign or e_step returned

    PHASES: ClassVar[tuple[str, str]]

    @property
    def iteration(self) -> int:
        return (self.index + 1) // 2

    @property
    def phase(self) -> str:
        return self.PHASES[(self.index + 1) % 2] if self.index else "init"

    @property
    def is_update(self) -> bool:
        return self.phase in ("recompute", "m")

    @property
    def assignment(self) -> Any:
        """The frame that assigned the points: this one or, for an update, the one before."""
        return self.run[self.index - 1] if self.is_update else self

    def __repr__(self) -> str:
        return f"<frame {self.index}: iteration {self.iteration}, {self.phase}>"


@dataclass(eq=False, repr=False)
class KMeansFrame(Frame):
    """No point has a cluster at the start, so there `labels` and `objective` are None."""

    centers: Points

    PHASES = ("assign", "recompute")

    @property
    def labels(self) -> Labels | Any:
        source = self.assignment
        if self.index == 0 or source.stored is not None:
            return source.stored
        return by_blocks(kmeans.assign, self.run.X, source.centers, self.run.k)

    @cached_property
    def objective(self) -> float | Any:
        return total_inertia(self.run.X, self.labels, self.centers) if self.index else None

    @property
    def distances(self) -> Floats:
        """From each point to its own center, as this frame has it."""
        return np.linalg.norm(self.run.X - self.centers[self.labels], axis=1)

    @property
    def changed(self) -> Labels:
        """The rows that this half-step moved from one cluster to another."""
        if self.phase != "assign" or self.iteration == 1:
            return np.array([], dtype=np.intp)
        return np.flatnonzero(self.labels != self.run[self.index - 1].labels)


@dataclass(eq=False, repr=False)
class MixtureFrame(Frame):
    """At the start, `responsibilities`, `labels` and `lower_bound` are None."""

    mixture: Mixture
    log_likelihood: float

    PHASES = ("e", "m")

    @property
    def centers(self) -> Points:
        return self.mixture.means

    @property
    def responsibilities(self) -> Floats | Any:
        source = self.assignment
        if self.index == 0 or source.stored is not None:
            return source.stored
        return by_blocks(gmm.e_step, self.run.X, source.mixture, self.run.k)

    @property
    def labels(self) -> Labels | Any:
        return self.responsibilities.argmax(axis=1) if self.index else None

    @cached_property
    def lower_bound(self) -> float | Any:
        if self.index == 0:
            return None
        X, resp = self.run.X, self.responsibilities
        blocks = row_blocks(len(X), self.run.k)
        return sum(gmm.lower_bound(X[rows], resp[rows], self.mixture) for rows in blocks)


def total_inertia(X: Points, labels: Labels, centers: Points) -> float:
    return sum(kmeans.inertia(X[rows], labels[rows], centers) for rows in row_blocks(*X.shape))


AnyFrame = TypeVar("AnyFrame", bound=Frame, covariant=True)


class Run(Sequence[AnyFrame]):
    """A sequence of frames: the start, then assignment and update in turn."""

    def __init__(self, data: Data, k: int, algorithm: str, settings: dict[str, Any]) -> None:
        self.data, self.k, self.algorithm = data, k, algorithm
        self.settings = settings  # the keyword arguments that made this run
        self.frames: list[AnyFrame] = []
        self.converged = False

    @overload
    def __getitem__(self, index: int) -> AnyFrame: ...
    @overload
    def __getitem__(self, index: slice) -> list[AnyFrame]: ...
    def __getitem__(self, index: int | slice) -> AnyFrame | list[AnyFrame]:
        return self.frames[index]

    def __len__(self) -> int:
        return len(self.frames)

    @property
    def X(self) -> Points:
        return self.data.X

    @property
    def columns(self) -> tuple[str, ...]:
        return self.data.columns or tuple(f"column {c}" for c in range(self.X.shape[1]))

    @property
    def updates(self) -> int:
        return (len(self) - 1) // 2

    @property
    def collapsed(self) -> tuple[int, ...]:
        """The components that the last M-step left on the covariance floor."""
        events = self[2 * self.updates].events
        return next((event.clusters for event in events if event.kind == "collapse"), ())

    def __repr__(self) -> str:
        n, d = self.X.shape
        last: Any = self[-1]
        name = "k-means" if self.algorithm == "kmeans" else "Gaussian mixture"
        ending = "Converged" if self.converged else "Stopped without converging"
        lines = [
            f"{name} with k = {self.k} on {_count(n, 'point')} in {_count(d, 'column')}",
            f"{ending} after {_count(self.updates, 'update')} ({_count(len(self), 'frame')}).",
        ]
        if self.algorithm == "gmm":
            weights = ", ".join(f"{weight:.3f}" for weight in last.mixture.weights)
            lines.append(f"Log-likelihood = {last.log_likelihood:.6g}; weights {weights}")
        elif last.index:
            sizes = ", ".join(map(str, np.bincount(last.labels, minlength=self.k)))
            lines.append(f"J = {last.objective:.6g}; cluster sizes {sizes}")
        firsts: dict[str, str] = {}
        for frame in self:
            for kind, clusters, step, detail in frame.events:
                what = _EVENTS[kind].format(j=", ".join(map(str, clusters)), step=step, why=detail)
                firsts.setdefault(kind, f"Frame {frame.index}: {what}")
        return "\n".join([lines[0], *firsts.values(), *lines[1:]])  # trouble comes first


_EVENTS = {
    "empty": "cluster {j} had no points, and was restarted.",
    "collapse": "component {j} collapsed onto the covariance floor.",
    "departs": "your {step} departs from the right step. {why}",
    "worse": "the fit got worse, which the right steps never allow. {why}",
    "failed": "your {step} stopped the run. {why}",
}


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
