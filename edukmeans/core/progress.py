"""One self-erasing status line on stderr, for work that outlasts a short wait."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

PATIENCE, REFRESH = 2.0, 0.25  # seconds before the line appears, and between its updates


class _Line:
    def __init__(self) -> None:
        self.due, self.width = time.monotonic() + PATIENCE, 0
        self.parts: list[str] = []

    def update(self, depth: int, text: str) -> None:
        self.parts[depth:] = [text]
        if time.monotonic() >= self.due:
            line = ", ".join(self.parts)
            self.width = max(self.width, len(line))
            print("\r" + line.ljust(self.width), end="", file=sys.stderr, flush=True)
            self.due = time.monotonic() + REFRESH


_current: ContextVar[_Line | None] = ContextVar("progress", default=None)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Gives a function that reports where the work is. Nested uses share one line."""
    line = _current.get() or _Line()
    token, depth = _current.set(line), len(line.parts)
    try:
        yield lambda text: line.update(depth, text)
    finally:
        _current.reset(token)
        del line.parts[depth:]
        if _current.get() is None and line.width:
            print("\r" + " " * line.width + "\r", end="", file=sys.stderr, flush=True)
