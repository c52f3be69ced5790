"""Run the cells of one page, so that each sees the names that the cells above it left.

Every request carries the code of a cell and of all the cells above it. A cell above runs again only
if its code, or some code above it, has changed.
"""

import ast
import contextlib
import io
import json
import linecache
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..players.player import Player
from ..practice.judging import verdict
from ..widgets import host
from ..words import say, set_language
from .outputs import Output, error_html, own_places, verdict_html

# `ek` is there from the start, for a page whose first cell needs a library that the browser lacks.
FIRST_NAMES = {"__name__": "__main__", "ek": sys.modules["edukmeans"]}


@dataclass
class Result:
    """One run of one cell."""

    code: str
    html: str = ""
    names: dict[str, Any] = field(default_factory=dict)  # as the cell left them
    players: list[Player] = field(default_factory=list)
    error: BaseException | None = None
    line: int | None = None  # of the error, if it is in this cell

    def summary(self) -> dict[str, Any]:
        return {"html": self.html, "failed": self.error is not None, "line": self.line}


class Session:
    def __init__(self, lang: str, on_print: Callable[[str], object] = lambda text: None) -> None:
        host.in_book = True
        sys.stdin = io.StringIO()
        set_language(lang)
        self.on_print = on_print
        self.names: dict[str, Any] = {}  # Functions keep this very dict as their globals.
        self.results: list[Result] = []
        self.filenames: set[str] = set()
        self.print_options = np.get_printoptions()

    def handle(self, request: str) -> str:
        """Answer the page. JSON comes in and goes out, and `action` names a method."""
        details = json.loads(request)
        return json.dumps(getattr(self, details.pop("action"))(**details))

    def run(self, cells: list[str]) -> list[dict[str, Any]]:
        """Run the last cell, and give the outputs of all of them."""
        self.catch_up(cells[:-1])
        del self.results[len(cells) - 1 :]
        self.results.append(self._run_next(cells[-1], self.on_print))
        return [result.summary() for result in self.results]

    def check(self, cells: list[str], task: str) -> list[dict[str, Any]]:
        """Run the last cell, and add the checker's verdict on its function to its output."""
        summaries = self.run(cells)
        answer = summaries[-1]
        if not answer["failed"]:
            with self._capturing(self.on_print) as output:
                found = verdict(task, self.names.get(task))
            output.add(verdict_html(found.passed, found.title, found.causes, found.facts))
            answer["html"] += output.html()
            answer.update(passed=found.passed, blank=found.outcome == "blank", line=found.line)
        return summaries

    def ask(self, cells: list[str], player: int, request: str) -> str | None:
        """The answer of one of the last cell's players, or None if the cell made no such player."""
        self.catch_up(cells)
        result = self.results[len(cells) - 1]
        if player >= len(result.players):
            return None
        self._restore(result.names)  # The player may call the reader's own functions.
        with self._capturing():
            return result.players[player].answer(request)

    def catch_up(self, cells: list[str]) -> None:
        """Run those of the cells that have not run as they now stand."""
        for position, code in enumerate(cells):
            if position < len(self.results) and self.results[position].code == code:
                continue
            del self.results[position:]
            self.results.append(self._run_next(code))

    def forget(self) -> None:
        """Start again from the top, which also undoes a change that was made inside an array."""
        self.results.clear()
        np.set_printoptions(**self.print_options)

    def _restore(self, names: dict[str, Any]) -> None:
        self.names.clear()
        self.names.update(names)

    @contextlib.contextmanager
    def _capturing(self, on_print: Callable[[str], object] = lambda text: None) -> Iterator[Output]:
        output: Any = Output(on_print)
        self.names["display"] = output.display
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            yield output

    def _run_next(self, code: str, on_print: Callable[[str], object] = lambda text: None) -> Result:
        self._restore(self.results[-1].names if self.results else FIRST_NAMES)
        # With its lines in this cache, a cell has a source for errors, the checker and ek.source.
        filename = f"<cell {len(self.filenames)}>"
        linecache.cache[filename] = (len(code), None, f"{code}\n".splitlines(True), filename)
        self.filenames.add(filename)

        result = Result(code)
        with self._capturing(on_print) as output:
            try:
                value = evaluate(code, filename, self.names)
                if value is not None:
                    output.display(value)
            except BaseException as error:  # Not even exit() may end the session.
                result.error = error
                lines = []
                for file, number in own_places(error, self.filenames):
                    place = say("book.line" if file == filename else "book.line_above", line=number)
                    lines.append((place, linecache.getline(file, number).strip()))
                    if file == filename:
                        result.line = number
                output.add(error_html(error, lines))
        result.html = output.html()
        result.players = output.players
        result.names = dict(self.names)
        return result


def evaluate(code: str, filename: str, names: dict[str, Any]) -> Any:
    """Run the code. As in Jupyter, its value is its last expression, unless a semicolon ends it."""
    module = ast.parse(code, filename)
    last = module.body[-1] if module.body else None
    if not isinstance(last, ast.Expr) or code.rstrip().endswith(";"):
        exec(compile(module, filename, "exec"), names)
        return None
    module.body.pop()
    exec(compile(module, filename, "exec"), names)
    return eval(compile(ast.Expression(last.value), filename, "eval"), names)
