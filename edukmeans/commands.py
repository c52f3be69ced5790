"""What each `edukmeans` command does with its arguments. Each loads only the modules it needs."""

import itertools
from argparse import Namespace
from pathlib import Path
from typing import Any

from . import datasets
from .estimators.scores import standardize
from .files import as_folder, write_new, write_whole
from .words import say

IN_MIXED_UNITS = {"old_faithful", "penguins"}  # k-means needs these standardised.
DATA_SETS = {  # with the k that suits each
    "old_faithful": 2,
    "five_points": 2,
    "seven_points": 3,
    "nineteen_points": 4,
    "watermelon": 3,
    "three_gaussians": 3,
    "iris": 3,
    "penguins": 3,
    "blobs": 3,
    "unequal": 3,
    "stretched": 3,
    "rings": 2,
    "uniform": 3,
}


def lab(args: Namespace) -> int:
    from .course import copy_course, edition
    from .lab import open_lab

    folder = edition(as_folder(args.folder), args.lang)
    added, updated, kept = copy_course(folder, args.lang)
    for mine, newer in kept.items():
        print(say("cli.kept", mine=mine, newer=newer))
    print(say("cli.course", folder=folder, added=len(added), updated=len(updated)), flush=True)
    return open_lab(folder, args.passed_on)


def _reading(args: Namespace) -> dict[str, Any]:
    return {"sheet": args.sheet, "encoding": args.encoding, "decimal": args.decimal}


def _prepared(args: Namespace, source: Any, k: int | None, **options: Any) -> tuple[Any, int]:
    from .slides.own_data import clustered

    found, account = clustered(source, k, args.kind, columns=args.columns, **options)
    print(*account, sep="\n")
    return found.prepared.data, found.k


def _points_and_k(args: Namespace) -> tuple[Any, int]:
    name = args.data or "old_faithful"
    if name in DATA_SETS:
        X = getattr(datasets, name)()
        k = DATA_SETS[name] if args.k is None else args.k
        scale = args.scale and args.kind == "kmeans" and name in IN_MIXED_UNITS
        if args.columns:
            return _prepared(args, X, k, scale=scale)
        return standardize(X) if scale else X, k
    if Path(name).suffix or Path(name).exists():
        return _prepared(args, name, args.k, scale=args.scale, **_reading(args))
    raise ValueError(say("cli.unknown_data", name=name, data_sets=", ".join(DATA_SETS)))


def _slides_of_a_run(args: Namespace) -> Path:
    from .slides.export import destination, export
    from .slides.own_data import RUNS

    if args.part is not None:
        raise ValueError(say("cli.part_of_lecture"))
    path = destination(args.out, args.overwrite)
    X, k = _points_and_k(args)
    return export(
        RUNS[args.kind](X, k, args.init or "random", args.seed),
        path,
        frames="all" if args.frames == ["all"] else args.frames,
        lang=args.lang,
        code=args.code,
        template=args.template,
        overwrite=args.overwrite,
    )


def _copy_of_the_lecture(args: Namespace) -> Path:
    from .slides.lecture import text_path

    if args.part is not None:
        raise ValueError(say("cli.copy_is_whole"))
    path = Path(args.out).expanduser()
    text = text_path(args.lang).read_bytes()
    if args.overwrite:
        write_whole(path, text)
    else:
        write_new(path.parent, {path.name: text})
    return path


def _slides_of_a_text(args: Namespace, text: Path | None) -> Path:
    from .slides.export import destination, write_slides
    from .slides.lecture import lecture

    path = destination(args.out, args.overwrite)
    encoding = args.encoding if text and args.encoding else "UTF-8"
    slides = lecture(args.lang, args.part, text, encoding)
    write_slides(slides, path, args.lang, args.overwrite, args.template)
    return path


def slides(args: Namespace) -> int:
    is_own_text = args.kind.lower().endswith(".md")
    if args.kind in ("kmeans", "gmm"):
        path = _slides_of_a_run(args)
    elif args.kind != "lecture" and not is_own_text:
        raise ValueError(say("cli.kind", kind=args.kind))
    elif any(option is not None for option in (args.data, args.k, args.init, args.frames)):
        raise ValueError(say("cli.lecture_has_data"))
    elif is_own_text:
        path = _slides_of_a_text(args, Path(args.kind).expanduser())
    elif args.out.lower().endswith(".md"):
        path = _copy_of_the_lecture(args)
    else:
        path = _slides_of_a_text(args, None)
    print(say("cli.wrote", path=path))
    return 0


def problem(args: Namespace) -> int:
    from .exams.problems import write_problems

    write_problems(args.kind, args.seed, args.variants, args.out, args.lang)
    print(say("cli.wrote_problems", variants=args.variants, out=args.out))
    return 0


def exam(args: Namespace) -> int:
    from .exams.exam import write_exam

    write_exam(
        args.seed,
        args.variants,
        args.out,
        args.lang,
        kinds=args.questions,
        lessons=args.lessons,
        title=args.title,
        size=args.paper,
    )
    print(say("cli.wrote_exam", out=args.out))
    return 0


def quiz(args: Namespace) -> int:
    from .exams.moodle import write_moodle

    write_moodle(
        args.seed, args.variants, args.out, args.lang, kinds=args.questions, lessons=args.lessons
    )
    print(say("cli.wrote_quiz", out=args.out))
    return 0


def _unused_folder(name: str) -> Path:
    """The name itself, or else the first of name-2, name-3, and so on that does not exist."""
    names = itertools.chain([name], (f"{name}-{n}" for n in itertools.count(2)))
    return next(Path(each) for each in names if not Path(each).exists())


def cluster(args: Namespace) -> int:
    from .tables.cluster import cluster

    out = as_folder(args.out) if args.out else None
    result = cluster(
        args.file, args.k, args.model, args.columns, args.scale, args.seed, **_reading(args)
    )
    print(result, flush=True)
    folder = result.save(out or _unused_folder(f"{args.file.stem}-clusters"))
    names = sorted(path.name for path in folder.glob("labelled.*"))
    print(say("cli.wrote_results", names=", ".join(names), folder=folder))
    return 0
