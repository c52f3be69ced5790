"""Run a learner's function on small cases, and say what is wrong with the first one that fails."""

import contextlib
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..core.gmm import Mixture
from ..fitting.arrays import Step
from ..fitting.own_code import Crashed, call_own


class Wrong(Exception):
    """The verdict, such as "wrong shape", and then the lines that explain it."""


class Case:
    """Arguments by name. A note marks a special case, and says what is special about it."""

    def __init__(self, note: str = "", **arguments: Any) -> None:
        self.note = note
        self.arguments = {
            name: np.array(value, dtype=int if name == "labels" else float)
            if isinstance(value, list)
            else value
            for name, value in arguments.items()
        }
        self.values = tuple(self.arguments.values())

    def __str__(self) -> str:
        shown: dict[str, Any] = {}
        for name, value in self.arguments.items():
            shown |= value._asdict() if isinstance(value, Mixture) else {name: value}
        lines = [f"    {name} = {written(value)}" for name, value in shown.items() if name != "rng"]
        return (
            "\n".join([f"On this input, {self.note}:" if self.note else "On this input:", *lines])
            if lines
            else ""
        )


def written(value: Any, nan: str = "nan") -> str:
    if np.ndim(value):
        return "[" + ", ".join(written(each, nan) for each in value) + "]"
    return nan if np.isnan(value) else f"{value:.6g}"


def attempt(function: Step, case: Case) -> Any:
    """The function's result, unless it is missing, crashed or changed its input."""
    try:
        result, given = call_own(function, case.values)
    except Crashed as crash:
        if not isinstance(crash.__cause__, NotImplementedError):
            raise Wrong("crashed", str(crash), str(case)) from None
        result = ...
    if result is ...:
        raise Wrong(
            "not attempted",
            "Put your answer in place of `raise NotImplementedError()`, run that cell, "
            "and check again.",
        )
    for (name, before), after in zip(case.arguments.items(), given):
        pairs = zip(before, after) if isinstance(before, Mixture) else [(before, after)]
        if name != "rng" and not all(np.array_equal(a, b) for a, b in pairs):
            raise Wrong(
                "changed its input",
                f"Your function changed `{name}`, which its caller still needs. Make a copy, or "
                "build a new array, and change that.",
            )
    if result is None:
        raise Wrong(
            "returned nothing", "Your function ended without a result. Is its `return` missing?"
        )
    if (
        isinstance(result, np.ndarray)
        and "rng" in case.arguments
        and np.shares_memory(result, given[0])
    ):
        raise Wrong(
            "wrong values",
            "Your centers are a view of X, not a copy, so moving a center would change the data. "
            "Add .copy().",
        )
    return result


def as_numbers(value: Any, name: str) -> np.ndarray:
    try:
        if not isinstance(value, str):
            return np.array(value, dtype=float)
    except (TypeError, ValueError):
        pass
    raise Wrong(
        "wrong shape", f"{name} must be numbers, in rows of equal length, but it is {value!r:.120}."
    )


class Mistake(NamedTuple):
    """`fits(got, *arguments)` says whether one part of a result shows this mistake."""

    message: str  # may use {total}, the sum of what the learner returned
    fits: Callable[..., Any]


def gives(message: str, *wrong_versions: Step, tolerance: float = 1e-5) -> list[Mistake]:
    """A mistake that is known by its result: the learner's equals that of a wrong version."""

    def same_as(version: Step) -> Callable[..., bool]:
        def fits(got: np.ndarray, *arguments: Any) -> bool:
            theirs = np.asarray(version(*arguments), dtype=float)
            return got.shape == theirs.shape and np.allclose(
                got, theirs, tolerance, tolerance, equal_nan=True
            )

        return fits

    return [Mistake(message, same_as(version)) for version in wrong_versions]


@dataclass
class Compare:
    """Holds a function to the right answers. In those, NaN stands for any finite number."""

    right: Step
    parts: dict[str, list[Mistake]]  # each thing that is returned, with its known mistakes
    cases: Sequence[Case] = (Case(),)
    tolerance: float = 1e-5
    unpack: Callable[[Any], Any] = lambda result: result

    def __call__(self, function: Step) -> None:
        for case in self.cases:
            results = self._results(function, case)
            for part, expected in self._results(self.right, case).items():
                got = results[part]
                if got.shape != expected.shape:
                    verdict = "wrong shape"
                    wanted = f"shape {expected.shape}" if expected.ndim else "one number"
                    facts = [f"Expected {wanted} for {part}, but got shape {got.shape}."]
                    if len(self.parts) > 1:
                        facts.append(f"The order to return is: {', '.join(self.parts)}.")
                else:
                    close = np.isclose(got, expected, 1e-5, self.tolerance)
                    close |= np.isnan(expected) & np.isfinite(got)
                    if close.all():
                        continue
                    verdict, facts = "wrong values", _contrast(part, got, expected, close, case)
                raise Wrong(verdict, self._diagnose(function, part, case, got), str(case), *facts)

    def _results(self, function: Step, case: Case) -> dict[str, np.ndarray]:
        result = self.unpack(attempt(function, case))
        if len(self.parts) == 1:
            result = [result]
        elif not isinstance(result, tuple | list) or len(result) != len(self.parts):
            raise Wrong("wrong shape", f"Return {len(self.parts)} things: {', '.join(self.parts)}.")
        results = {part: as_numbers(value, part) for part, value in zip(self.parts, result)}
        variances = results.get("covariances", np.empty(0))
        if variances.ndim == 1 and variances.size and case.values[0].shape[1] == 1:
            results["covariances"] = variances.reshape(-1, 1, 1)  # as np.cov gives for one column
        return results

    def _diagnose(self, function: Step, part: str, failed: Case, got: np.ndarray) -> str:
        """A cause is named only if it also explains the results on every ordinary case."""
        evidence = [(failed, got)]
        for case in self.cases:
            if not case.note and case is not failed:
                with contextlib.suppress(Wrong):
                    evidence.append((case, self._results(function, case)[part]))
        with np.errstate(all="ignore"):
            for mistake in self.parts[part]:
                if all(mistake.fits(result, *case.values) for case, result in evidence):
                    return textwrap.fill(mistake.message.format(total=f"{got.sum():.3g}"), 96)
        return ""


def _contrast(part: str, got: Any, expected: Any, close: Any, case: Case) -> list[str]:
    if not case.values:  # a pencil exercise: the expected value would give it away
        at = "".join(f"[{i}]" for i in np.argwhere(~close)[0])
        return [f"{part}{at} = {written(got[~close][0])} is not right."]
    wanted = written(expected, nan="any")
    return [f"expected {part} = {wanted}", f"     got {part} = {written(got)}"]


class Task(NamedTuple):
    verify: Callable[[Step], None]  # raises Wrong
    hints: tuple[str, ...]
