"""`ek.check`, `ek.check_all`, `ek.hint` and `ek.solution`."""

import contextlib
import io
import json
import re
import sys
from collections import Counter

from ..course import COURSE
from ..fitting.arrays import Step
from ..fitting.inputs import as_choice
from ..scenes.source import Markdown
from . import code_tasks, pencil_tasks, start_tasks
from .judge import Wrong

TASKS = code_tasks.TASKS | start_tasks.TASKS | pencil_tasks.TASKS
_hints_given: Counter[str] = Counter()


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [str(self)]


def check(name: str, function: Step) -> None:
    """Try your function for the named task. If it is wrong, an AssertionError says how."""
    __tracebackhide__ = True  # for pytest
    task = TASKS[as_choice(name, "The task's name", sorted(TASKS))]
    if not callable(function):
        raise TypeError(f'Pass the function itself, with no brackets: ek.check("{name}", {name}).')
    try:
        task.verify(function)
    except Wrong as wrong:
        verdict, *lines = wrong.args
        lines = [f"{name}: {verdict}.", *filter(None, lines), f'For a hint, run ek.hint("{name}").']
    else:
        print(f"{name}: correct.")
        return
    raise CheckFailed("\n".join(lines))


def check_all(*names: str) -> None:
    """One line for each task: how the notebook's function of that name fares. It never fails."""
    answers, verdicts = sys._getframe(1).f_globals, {}
    for name in names:
        task = TASKS[as_choice(name, "The task's name", sorted(TASKS))]
        if not callable(answers.get(name)):
            verdicts[name] = "not run yet: run the cell that has your answer"
            continue
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                task.verify(answers[name])
            verdicts[name] = "correct"
        except Wrong as wrong:
            verdicts[name] = wrong.args[0]
    for name, verdict in verdicts.items():
        print(f"{'✓' if verdict == 'correct' else '✗'} {name:<22}{verdict}")
    print(f"{list(verdicts.values()).count('correct')} of {len(verdicts)} tasks pass.")


def hint(name: str) -> Markdown:
    """The next hint for a task. Call it again for another."""
    hints = TASKS[as_choice(name, "The task's name", sorted(TASKS))].hints
    given = _hints_given[name] % len(hints)
    _hints_given[name] += 1
    last = given + 1 == len(hints)
    more = (
        f'If you are still stuck, run `ek.solution("{name}")`.'
        if last
        else "Run this again for the next."
    )
    return Markdown(f"**Hint {given + 1} of {len(hints)}.** {hints[given]}\n\n{more}")


def solution(name: str) -> Markdown:
    """A model answer to a task, as it stands in the course's solution notebooks."""
    as_choice(name, "The task's name", sorted(TASKS))
    cell = next(
        cell
        for path in (COURSE / "solutions").glob("*.ipynb")
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == name
    )
    code = re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", "".join(cell["source"]))
    return Markdown(f"```python\n{code.rstrip()}\n```")
