"""Timing that is fair on a noisy machine: the rivals take turns, and each keeps its median."""

import statistics
import time
import tracemalloc
from collections.abc import Callable


def side_by_side(*rivals: Callable[[], object], rounds: int = 7) -> list[float]:
    """Median seconds for each rival, after one round that is not counted."""
    seconds: list[list[float]] = [[] for _ in rivals]
    for _ in range(rounds + 1):
        for rival, taken in zip(rivals, seconds):
            time.sleep(0.15)  # lets the other's worker threads stop spinning
            repeats, start = 0, time.perf_counter()
            while not repeats or time.perf_counter() - start < 0.1:
                rival()
                repeats += 1
            taken.append((time.perf_counter() - start) / repeats)
    return [statistics.median(taken[1:]) for taken in seconds]


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
