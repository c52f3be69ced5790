"""A run on the lecturer's own table, as in `![](run:mine.csv?k=3&model=gmm)`."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from ..algorithms import run_gmm, run_kmeans
from ..estimators.scores import adjusted_rand_index
from ..runs import inputs
from ..runs.record import Run
from ..scenes.present import present
from ..words import say
from .frames import chosen_frames, points_view, run_scene, run_stage
from .slide import Drawing, Screen

RUNS: dict[str, Any] = {"kmeans": run_kmeans, "gmm": run_gmm}
# The dot of a file's suffix tells it from the name of one of the lecture's own runs.
ADDRESS = re.compile(r"(?P<kind>run|frame|points):(?P<file>[^?]*\.[^?]+)(?:\?(?P<options>.*))?")
OPTIONS = ["k", "model", "columns", "sheet", "frames", "init", "seed"]
RANDOM_STARTS = 10
MOST_ROWS_TO_RESTART = 5000  # With more, ten runs of the plain steps would take long.


def clustered(source: Any, k: int | None, model: str, **options: Any) -> tuple[Any, list[str]]:
    """The result of `cluster`, which fits only when asked, and what was done to the table."""
    from ..tables.cluster import cluster  # It loads pandas, which most decks do not need.

    found = cluster(source, k, model, **options)
    account = [*found.prepared.table.notes, *found.prepared.account]
    if k is None:
        if found.k == 1:
            raise ValueError(say("export.no_clusters"))
        account.append(say("export.suggests", k=found.k))
    return found, account


def _whole_number(text: str, name: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise ValueError(say("export.whole_number", name=name, text=text)) from None


def _run_that_ends_well(found: Any, model: str) -> Run:
    """The run behind `cluster`'s result starts near its end, so a random start shows more."""
    data = found.prepared.data
    if len(data.X) > MOST_ROWS_TO_RESTART:
        return found.run
    options = {"covariance_type": found.model.covariance_type} if found.is_mixture else {}
    for seed in range(RANDOM_STARTS):
        run = RUNS[model](data, found.k, "random", seed, **options)
        if adjusted_rand_index(run[-1].labels, found.used_labels) == 1:
            return run
    return found.run


def drawings(kind: str, path: Path, query: str, lang: str) -> tuple[list[Drawing], list[str]]:
    """The pictures that an address asks for, and the account of how the table was prepared."""
    options = dict(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True))  # for k-means++
    inputs.as_names(list(options), say("export.option"), OPTIONS)
    model = inputs.as_choice(options.get("model", "kmeans"), "model", RUNS)
    seed = _whole_number(options.get("seed", "0"), "seed")
    columns = options["columns"].split(",") if "columns" in options else None
    k = _whole_number(options["k"], "k") if "k" in options else None
    found, account = clustered(
        path, 1 if kind == "points" else k, model, columns=columns, sheet=options.get("sheet")
    )
    if kind == "points":
        stage, scene = points_view(found.prepared.data, lang)
        return [Drawing(Screen(stage, lang), scene)], account

    if "init" in options or "seed" in options:
        run = RUNS[model](found.prepared.data, found.k, options.get("init", "random"), seed)
        account.append(say("export.one_run", lang, seed=seed))
    else:
        run = _run_that_ends_well(found, model)
        account.append(say("export.best_fit", lang))
    frames = None if kind == "run" else [-1]
    if "frames" in options:
        frames = [_whole_number(text, "frames") for text in options["frames"].split(",")]
    presenter = present(run, lang)
    screen = Screen(run_stage(presenter, with_curve=kind == "run"), lang)
    scenes = [run_scene(presenter, index) for index in chosen_frames(run, frames)]
    return [Drawing(screen, scene) for scene in scenes], account
