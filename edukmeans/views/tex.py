"""Numbers, points, matrices and tables, written for Markdown with maths."""

import math
import re
from collections.abc import Iterable

import numpy as np

from ..core.arrays import Floats, Points
from . import words


def number(value: float, digits: int = 4) -> str:
    text = words.number(value, digits).replace("−", "-")
    # The outer braces keep a table from breaking the line inside the number.
    return re.sub(r"([\d.]+)e\+?(-?)0*(\d+)", r"{\1 \\cdot 10^{\2\3}}", text)


def exp(log_value: float) -> str:
    """e to the given power, even where a float would be 0."""
    if abs(log_value) < 600:
        return number(math.exp(log_value), 3)
    exponent, rest = divmod(log_value / math.log(10), 1)
    return rf"{{{10**rest:.2f} \cdot 10^{{{exponent:.0f}}}}}"


def bracketed(text: str) -> str:
    return f"({text})" if text.startswith("-") else text


def added(terms: list[str]) -> str:
    return " + ".join(terms).replace("+ -", "- ")


def matrix(values: Floats) -> str:
    if values.size == 1:
        return number(values.item())
    rows = r" \\ ".join(" & ".join(map(number, row)) for row in values)
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


def table(header: list[str], lines: Iterable[list[str]]) -> str:
    return "\n".join(
        "| " + " | ".join(row) + " |" for row in [header, [":-:"] * len(header), *lines]
    )


class PointWriter:
    """Writes coordinates with enough decimals for each column's spread, whatever its offset."""

    def __init__(self, X: Points) -> None:
        spreads = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.abs(X[0]))
        self.decimals = [max(0, 3 - math.floor(math.log10(spread or 1))) for spread in spreads]

    def cells(self, point: Floats) -> list[str]:
        return [words.fixed(x, places).replace("−", "-") for x, places in zip(point, self.decimals)]

    def __call__(self, point: Floats) -> str:
        cells = self.cells(point)
        return cells[0] if len(cells) == 1 else "(" + ", ".join(cells) + ")"
