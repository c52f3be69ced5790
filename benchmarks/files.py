"""Time to write slides and exams, and to read tables. Run: python benchmarks/files.py"""

import contextlib
import io
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from timing import heading, peak_megabytes, row, side_by_side

import edukmeans as ek
from edukmeans.cli import main


def command(*words: object) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        assert main(list(map(str, words))) == 0


def writing(folder: Path) -> None:
    heading("work", "seconds")
    suffixes = [".pptx", ".pdf", ".html", ".gif"]
    decks = [partial(command, "slides", "lecture", "--out", folder / f"a{s}") for s in suffixes]
    for suffix, seconds in zip(suffixes, side_by_side(*decks, rounds=3)):
        row(f"the lecture as {suffix}", f"{seconds:.1f}")
    kinds = ["kmeans", "em"]
    exams = [
        partial(command, "problem", kind, "--variants", 200, "--out", folder) for kind in kinds
    ]
    for kind, seconds in zip(kinds, side_by_side(*exams, rounds=1)):
        row(f"200 `{kind}` problems", f"{seconds:.0f}")
    (seconds,) = side_by_side(
        partial(command, "exam", "--variants", 120, "--out", folder), rounds=1
    )
    row("120 exam papers, with solutions and key", f"{seconds:.0f}")


def reading(folder: Path) -> None:
    heading("`read_table` on 8 columns", "ms", "÷ `pandas.read_csv`", "peak MB")
    german: dict[str, Any] = {"sep": ";", "decimal": ","}
    for n, kind in [
        (20_000, "numbers"),
        (200_000, "numbers"),
        (200_000, "mixed"),
        (200_000, "decimal commas"),
    ]:
        rng, path = np.random.default_rng(0), folder / "table.csv"
        table = pd.DataFrame(rng.normal(size=(n, 8))).add_prefix("x")
        if kind == "mixed":
            table["x0"], table["x1"] = [f"name {i}" for i in range(n)], rng.integers(99, size=n)
            table.loc[::7, "x7"] = np.nan
        options = german if "commas" in kind else {}
        table.to_csv(path, index=False, float_format="%.6f", na_rep="NA", **options)
        read = partial(ek.read_table, path)
        ours, theirs = side_by_side(read, partial(pd.read_csv, path, **options), rounds=3)
        size = f"{n:,} rows, {path.stat().st_size / 1e6:.1f} MB, {kind}"
        row(size, f"{ours * 1e3:.0f}", f"{ours / theirs:.1f}", f"{peak_megabytes(read):.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        reading(Path(scratch))
        writing(Path(scratch))
