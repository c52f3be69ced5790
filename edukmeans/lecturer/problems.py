"""Exam problems, constructed so that they can be worked on paper."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from ..core import kmeans
from ..core.loop import alternate
from ..files import as_folder, write_new
from ..fitting import inputs
from ..fitting.arrays import Points
from ..fitting.progress import progress
from ..fitting.record import Run
from ..fitting.runs import run_gmm, run_kmeans
from ..scenes.source import GAUSSIAN
from ..words import say
from .exam_paper import Kind, Paper, clusters_and_objective, question, solution

MOST_VARIANTS = 1000
GROUP_SIZES = [(3, 3), (4, 2), (4, 3), (4, 4), (5, 2), (2, 2, 2), (3, 2, 2), (4, 2, 2), (3, 3, 2)]


def _group(size: int, rng: np.random.Generator) -> Points:
    """Whole-number points in a 4 × 4 square, whose mean is a whole or half number."""
    offsets = rng.integers(4, size=(2, 30, size))  # 30 tries for each coordinate
    friendly = 2 * offsets.sum(axis=2) % size == 0
    return np.floor(7 * rng.random(2)) + offsets[[0, 1], friendly.argmax(axis=1)].T


def _kmeans_problem(rng: np.random.Generator) -> Run | None:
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
    updates = islice(alternate(kmeans.KMEANS, X, centers), 1, 8, 2)
    for done, (labels, moved) in enumerate(updates):
        if (2 * moved % 1).any() or len(set(labels)) < len(centers):
            return False
        if not np.diff(np.sort(kmeans.squared_distances(X, centers))).all():
            return False
        if (moved == centers).all():
            return done >= 2
        centers = moved
    return False


def _em_problem(rng: np.random.Generator) -> Run | None:
    X = np.sort(rng.permutation(10)[: rng.integers(4, 7)])
    weight, means = rng.choice([0.25, 0.4, 0.5, 0.6, 0.75]), np.sort(rng.permutation(10)[:2])
    if means[1] - means[0] < 2:
        return None
    run = run_gmm(X, 2, ([weight, 1 - weight], means, rng.choice([1, 2, 4], 2)), max_iter=1)
    smaller_shares, (weights, _, variances) = run[1].responsibilities.min(axis=1), run[2].mixture
    soft = (smaller_shares > 0.1).sum() >= 2 and smaller_shares.min() > 0.001
    return run if soft and weights.min() > 0.2 and variances.min() > 0.7 else None


KINDS = {
    "kmeans": Kind("kmeans", _kmeans_problem, answer=clusters_and_objective),
    "em": Kind("em", _em_problem, given=(GAUSSIAN,), worked=slice(1, 3)),
}


def problems(kind: Kind, seed: int) -> Iterator[Run]:
    """Problems without end. No two have the same points and start, even in another order."""
    rng, seen = inputs.as_generator(seed), set()
    while True:
        if run := kind.make(rng):
            key = tuple(frozenset(map(tuple, rows)) for rows in (run.X, run[0].centers))
            if key not in seen:
                seen.add(key)
                yield run


def write_problems(kind: str, seed: int, variants: int, folder: Path, lang: str = "en") -> None:
    """For each variant, a question and a solution in Markdown, each with its figure."""
    if inputs.as_count(variants, "variants") > MOST_VARIANTS:
        raise ValueError(
            say("export.too_many_variants", variants=variants, most_variants=MOST_VARIANTS)
        )
    folder, chosen = as_folder(folder), KINDS[inputs.as_choice(kind, "kind", KINDS)]
    paper, files = Paper(lang), {}
    numbers = progress(range(1, variants + 1), say("work.problem"))
    for number, run in zip(numbers, problems(chosen, seed)):
        for write, frame in [(question, run[0]), (solution, run[-1])]:
            name = f"{kind}-{number:03}-{write.__name__}"
            files[f"{name}.md"] = write(chosen, run, number, f"{name}.png", lang).encode()
            files[f"{name}.png"] = paper.png(frame)
    write_new(folder, files)
