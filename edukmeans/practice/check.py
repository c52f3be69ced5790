"""`ek.check` and `ek.check_all`."""

import sys

from ..runs.arrays import Step
from ..words import say
from .hints import hints
from .judging import first_failure, quietly, verdict
from .own_tasks import task_named


class CheckFailed(AssertionError):
    causes: list[str]

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [str(self)]


def _print(text: str) -> None:
    """Redirected output on Windows has a code page, which may lack the language's characters."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def check(name: str, function: Step) -> None:
    """Try your function for the named task. If it is wrong, an AssertionError says how.

    The error's `causes` is a list of sentences.

    >>> def inertia(X, labels, centers):
    ...     return ((X - centers[labels]) ** 2).sum()
    >>> ek.check("inertia", inertia)
    inertia: correct.
    """
    __tracebackhide__ = True  # for pytest
    task_named(name)
    if not callable(function):
        raise TypeError(say("check.not_a_function", name=name))
    found = verdict(name, function)
    if found.passed:
        _print(found.title)
        return
    message = str(found)
    if hints(name):
        message += "\n" + say("check.hint", name=name)
    error = CheckFailed(message)
    error.causes = found.causes
    raise error


def check_all(*names: str) -> None:
    """Print whether your function of each name passes its task. It never fails.

    >>> def hand_objective():
    ...     return 40
    >>> ek.check_all("hand_objective")
    hand_objective        wrong values
    0 of 1 tasks pass.
    """
    answers = sys._getframe(1).f_globals
    outcomes = {}
    for name in names:
        task_named(name)
        outcomes[name] = "absent"
        if callable(answers.get(name)):
            with quietly():
                wrong = first_failure(name, answers[name])
            outcomes[name] = wrong.outcome if wrong else "correct"
    for name, outcome in outcomes.items():
        _print(f"{name:<21} {say(f'outcome.{outcome}')}")
    _print(say("check.tally", count=list(outcomes.values()).count("correct"), of=len(outcomes)))
