"""Exam problems, constructed so that they can be worked on paper."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ..core import inputs, kmeans
from ..core.arrays import Points
from ..core.kernels import squared_distances
from ..core.loop import run_gmm, run_kmeans
from ..core.progress import progress
from ..core.record import Run
from ..files import as_folder, write_new
from ..views.exam_paper import Paper, question, solution

MOST_VARIANTS = 1000
GROUP_SIZES = [(3, 3), (4, 2), (4, 3), (4, 4), (5, 2), (2, 2, 2), (3, 2, 2), (4, 2, 2), (3, 3, 2)]


def _group(size: int, rng: np.random.Generator) -> Points:
    """Whole-number points in a 4 × 4 square, whose mean is a whole or half number."""
    offsets = rng.integers(4, size=(2, 30, size))  # 30 tries for each coordinate
    friendly = 2 * offsets.sum(axis=2) % size == 0
    return np.floor(7 * rng.random(2)) + offsets[[0, 1], friendly.argmax(axis=1)].T


def _kmeans_problem(rng: np.random.Generator) -> Run[Any] | None:
    sizes = GROUP_SIZES[rng.integers(len(GROUP_SIZES))]
    X, k = rng.permutation(np.vstack([_group(size, rng) for size in sizes])), len(sizes)
    if len(set(map(tuple, X.tolist()))) < len(X):
        return None
    for _ in range(12):  # the end is friendly by construction; look for a friendly way there
        start = X[np.sort(rng.permutation(len(X))[:k])]
        if _suits_a_pencil(X, start):
            run = run_kmeans(X, k, start)
            return run if np.bincount(run[-1].labels).min() > 1 else None
    return None


def _suits_a_pencil(X: Points, centers: Points) -> bool:
    """Two or three updates, with whole or half centers, no tie and no empty cluster."""
    for updates in range(4):
        labels = kmeans.assign(X, centers)
        moved = kmeans.recompute_centers(X, labels, centers)
        if (2 * moved % 1).any() or len(set(labels)) < len(centers):
            return False
        if not np.diff(np.sort(squared_distances(X, centers))).all():
            return False
        if (moved == centers).all():
            return updates >= 2
        centers = moved
    return False


def _em_problem(rng: np.random.Generator) -> Run[Any] | None:
    X = np.sort(rng.permutation(10)[: rng.integers(4, 7)])
    weight, means = rng.choice([0.25, 0.4, 0.5, 0.6, 0.75]), np.sort(rng.permutation(10)[:2])
    if means[1] - means[0] < 2:
        return None
    run = run_gmm(X, 2, ([weight, 1 - weight], means, rng.choice([1, 2, 4], 2)), max_iter=1)
    smaller_shares, (weights, _, variances) = run[1].responsibilities.min(axis=1), run[2].mixture
    soft = (smaller_shares > 0.1).sum() >= 2 and smaller_shares.min() > 0.001
    return run if soft and weights.min() > 0.2 and variances.min() > 0.7 else None


def problems(kind: str, seed: int) -> Iterator[Run[Any]]:
    """Problems without end. No two have the same points and start, even in another order."""
    make = (
        _kmeans_problem
        if inputs.as_choice(kind, "kind", ("kmeans", "em")) == "kmeans"
        else _em_problem
    )
    rng, seen = inputs.as_generator(seed), set()
    while True:
        if run := make(rng):
            key = tuple(frozenset(map(tuple, rows)) for rows in (run.X, run[0].centers))
            if key not in seen:
                seen.add(key)
                yield run


def write_problems(kind: str, seed: int, variants: int, folder: Path, lang: str = "en") -> None:
    """For each variant, a question and a solution in Markdown, each with its figure."""
    if inputs.as_count(variants, "variants") > MOST_VARIANTS:
        raise ValueError(f"{variants} variants is past the limit of {MOST_VARIANTS}.")
    folder = as_folder(folder)
    paper, files = Paper("kmeans" if kind == "kmeans" else "gmm", lang), {}
    with progress() as report:
        for number, run in enumerate(islice(problems(kind, seed), variants), 1):
            report(f"Problem {number} of {variants}")
            for write, frame in [(question, run[0]), (solution, run[-1])]:
                name = f"{kind}-{number:03}-{write.__name__}"
                files[f"{name}.md"] = write(run, number, f"{name}.png", lang).encode()
                files[f"{name}.png"] = paper.png(frame)
    write_new(folder, files)
