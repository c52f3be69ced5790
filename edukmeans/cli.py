"""The `edukmeans` command: arguments in, messages out."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path


def lab(folder: Path, options: list[str]) -> int:
    from .course import copy_course
    from .lab import open_lab

    copied = copy_course(folder)
    print(f"The course is in {folder} ({len(copied)} new files; none overwritten).", flush=True)
    return open_lab(folder, options)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    folder = words.pop(1) if words[1:] and not words[1].startswith("-") else "edukmeans-course"
    return lab(Path(folder), words[1:])
