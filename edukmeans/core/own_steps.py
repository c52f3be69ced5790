"""Run a learner's own steps inside the real loop, and note where they go wrong."""

import copy
import inspect
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from . import gmm, inputs, kmeans
from .record import Event, Run

Step = Callable[..., Any]


class StepFailed(ValueError):
    """A learner's step crashed, or returned something that the next step cannot use."""

    def __init__(self, step: str, why: str) -> None:
        super().__init__(f"Your {step} stopped the run. {why}")
        self.event = Event("failed", step=step, detail=why)


def describe_crash(error: BaseException, function: Step) -> str:
    """The error, with the last line that ran in the learner's own function."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    stack = traceback.extract_tb(error.__traceback__)
    own = [line for line in stack if code and line.filename == code.co_filename]
    where = f" at line {own[-1].lineno}: {own[-1].line}" if own else ""
    return f"{type(error).__name__} ({str(error).strip()}){where}"


class OwnSteps:
    """The steps of one run: the learner's where given, and the package's otherwise."""

    def __init__(self, run: Run[Any], given: dict[str, Step | None]) -> None:
        self.run = run
        self.given = {name: step for name, step in given.items() if step is not None}
        self.pending: list[Event] = []
        self.departed = False
        for name, step in self.given.items():
            if not callable(step):
                raise TypeError(f"{name} must be a function. Write {name}=mine, with no brackets.")

    def get(self, name: str, ours: Step) -> Step:
        return (lambda *args: self._call(name, args)) if name in self.given else ours

    def overrule(self, name: str, ours: Any, *args: Any) -> Any:
        """What the learner's step makes of `args` or, if there is none, our result."""
        return self._call(name, args) if name in self.given else ours

    def keep(self, name: str, result: Any) -> Any:
        """A learner's step may not give the same answer twice, so its result has to be stored."""
        return result if name in self.given else None

    def record(self, frame: Any) -> None:
        self.run.frames.append(frame)
        if not self.given:
            return
        frame.events += self.pending
        self.pending = []
        if frame.index < 2:
            return
        before = self.run[-2]
        if self.run.algorithm == "kmeans":
            name, old, new, sign = "J", before.objective, frame.objective, 1
        else:
            name, old, new, sign = "L", before.log_likelihood, frame.log_likelihood, -1
        if sign * (new - old) > 1e-9 * abs(old):
            frame.events.append(Event("worse", detail=f"{name} changed by {new - old:+.5g}"))

    @contextmanager
    def watching(self) -> Iterator[None]:
        """If a step fails, end the run there and leave the reason in its last frame."""
        try:
            yield
        except StepFailed as failure:
            if not self.run.frames:
                raise
            self.run[-1].events += [*self.pending, failure.event]

    def _call(self, name: str, args: tuple[Any, ...]) -> Any:
        function = self.given[name]
        try:
            with np.errstate(all="ignore"):
                result = function(*copy.deepcopy(args))
        except Exception as error:
            raise StepFailed(name, describe_crash(error, function)) from None
        if result is None:
            raise StepFailed(name, "It returned None. Is its `return` missing?")
        try:
            result = self._usable(name, result)
        except (TypeError, ValueError) as error:
            finding = str(error).split(". ")[0]  # the advice that follows is meant for data
            raise StepFailed(name, finding.removesuffix(".") + ".") from None
        if not self.departed and (difference := _difference(name, args, result)):
            self.departed = True
            self.pending.append(Event("departs", step=name, detail=difference))
        return result

    def _usable(self, name: str, result: Any) -> Any:
        (n, d), k = self.run.X.shape, self.run.k
        if name == "assign":
            return inputs.as_labels(result, n, k)
        if name == "m_step":  # a flat covariance can be right: the floor comes next
            return gmm.Mixture(*inputs.mixture_parts(result, d, flat_allowed=True))
        if name == "e_step":
            resp = inputs.as_points(result, "resp")
            if resp.shape != (n, k):
                raise ValueError(f"resp has shape {resp.shape}, but it must be ({n}, {k}).")
            if resp.min() < 0 or not resp.any():
                span = f"{resp.min():.3g} to {resp.max():.3g}"
                raise ValueError(f"resp must hold probabilities, but it runs from {span}.")
            return resp
        if name in ("inertia", "log_likelihood"):
            if np.ndim(result) or not np.isfinite(result):
                raise ValueError(f"It must return one finite number, not {result!r:.60}.")
            return float(result)
        return inputs.as_centers(result, d, k)


def _difference(name: str, args: tuple[Any, ...], got: Any) -> str:
    """The first place where a result differs from the right one, or "" if there is none."""
    X = args[0]
    if name in ("random_centers", "plus_plus_centers"):  # random, so there is no one answer
        fine = len(np.unique(got, axis=0)) == len(got) and all((c == X).all(1).any() for c in got)
        return "" if fine else "The centers are not k distinct rows of X."
    right = getattr(kmeans if hasattr(kmeans, name) else gmm, name)(*args)
    sd = X.std(axis=0)
    if name == "m_step":
        if len(got.weights) != len(right.weights):
            raise StepFailed(name, "It must return one component for each column of resp.")
        if abs(got.weights.sum() - 1) > 1e-6:
            return f"The weights add up to {got.weights.sum():.4g}, not 1."
        parts: list[Any] = list(zip(right._fields, got, right, (1, sd, np.outer(sd, sd))))
    elif name == "recompute_centers":  # any center will do for an empty cluster
        used = np.isin(np.arange(len(got)), args[1])[:, None]
        parts = [("centers", np.where(used, got, right), right, sd)]
    else:
        label = {"assign": "labels", "e_step": "resp"}.get(name, name)
        parts = [(label, np.asarray(got), np.asarray(right), 1 if name == "e_step" else 0)]
    for label, mine, theirs, size in parts:
        rounding = 1e-6 * size + (1e-12 if mine.ndim else 1e-8) * np.abs(theirs)
        for at in map(tuple, np.argwhere(np.abs(mine - theirs) > rounding)):
            place = f"[{', '.join(map(str, at))}]" if at else ""
            return f"{label}{place} = {mine[at]:.6g}, but the right step gives {theirs[at]:.6g}."
    return ""
