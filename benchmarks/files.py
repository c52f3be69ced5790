"""Time to write slides and problems, and to read tables. Run: python benchmarks/files.py"""

import contextlib
import io
import tempfile
from functools import partial
from pathlib import Path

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


def reading(folder: Path) -> None:
    heading("`read_table` on 8 columns", "seconds", "÷ `pandas.read_csv`", "peak MB")
    for n in (20_000, 200_000):
        path = folder / "table.csv"
        pd.DataFrame(np.random.default_rng(0).normal(size=(n, 8))).add_prefix("x").to_csv(
            path, index=False, float_format="%.6f"
        )
        read = partial(ek.read_table, path)
        ours, theirs = side_by_side(read, partial(pd.read_csv, path), rounds=3)
        size = f"{n:,} rows, {path.stat().st_size / 1e6:.1f} MB"
        row(size, f"{ours:.1f}", f"{ours / theirs:.0f}", f"{peak_megabytes(read):.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        reading(Path(scratch))
        writing(Path(scratch))
