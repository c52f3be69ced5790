"""The `edukmeans` command: arguments in, messages out. Each command loads only what it needs."""

import argparse
import io
import itertools
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from . import datasets
from .core.loop import run_gmm, run_kmeans
from .files import as_folder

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


def lab(args: argparse.Namespace) -> int:
    from .course import copy_course
    from .lab import open_lab

    folder = as_folder(args.folder)
    added, updated, kept = copy_course(folder)
    for mine, newer in kept.items():
        print(f"{mine} has your changes, so it was kept. A newer version is at {newer}.")
    print(f"The course is in {folder} ({len(added)} added, {len(updated)} updated).", flush=True)
    return open_lab(folder, args.passed_on)


def slides(args: argparse.Namespace) -> int:
    from .views.slides.export import destination, export, write_slides
    from .views.slides.lecture import lecture

    path = destination(args.out, args.overwrite)
    if args.kind == "lecture":
        if any(getattr(args, name) is not None for name in ("data", "k", "init", "frames")):
            raise ValueError(
                "The lecture has its own data. Use `slides kmeans` or `slides gmm` to choose."
            )
        write_slides(lecture(args.lang), path, args.lang, args.overwrite)
    else:
        loop: Any = run_kmeans if args.kind == "kmeans" else run_gmm
        run = loop(*_points_and_k(args), args.init or "random", args.seed)
        frames = args.frames and ("all" if args.frames == ["all"] else args.frames)
        export(run, path, frames=frames, lang=args.lang, overwrite=args.overwrite)
    print(f"Wrote {path}")
    return 0


def _points_and_k(args: argparse.Namespace) -> tuple[Any, int]:
    from .tables.cluster import cluster

    name, k = args.data or "old_faithful", args.k
    if name in DATA_SETS:
        source, reading = getattr(datasets, name)(), {}
        k = DATA_SETS[name] if k is None else k
        scale = args.scale and args.kind == "kmeans" and name in ("old_faithful", "penguins")
        if not (scale or args.columns):
            return source, k
    elif Path(name).suffix or Path(name).exists():
        source, reading, scale = name, _reading(args), args.scale
    else:
        raise ValueError(f"{name!r} is neither a file nor one of: {', '.join(DATA_SETS)}.")
    found = cluster(source, k, args.kind, args.columns, scale, args.seed, **reading)
    print(*found.prepared.table.notes, *found.prepared.account, sep="\n")
    if k is None:
        if not found.has_clusters:
            raise ValueError("No real clusters were found. Give -k to divide the rows anyway.")
        print(f"The evidence suggests k = {found.k}.")
    return found.prepared.data, found.k


def problem(args: argparse.Namespace) -> int:
    from .practice.problems import write_problems

    write_problems(args.kind, args.seed, args.variants, args.out, args.lang)
    print(f"Wrote questions 1 to {args.variants}, and their solutions, in {args.out}")
    return 0


def cluster(args: argparse.Namespace) -> int:
    from .tables.cluster import cluster

    out = args.out and as_folder(args.out)
    result = cluster(
        args.file, args.k, args.model, args.columns, args.scale, args.seed, **_reading(args)
    )
    print(result, flush=True)
    fresh = (Path(f"{args.file.stem}-clusters{f'-{n}' * (n > 1)}") for n in itertools.count(1))
    folder = result.save(out or next(path for path in fresh if not path.exists()))
    print(f"\nWrote labelled.csv and report.html in {folder}")
    return 0


def _reading(args: argparse.Namespace) -> dict[str, Any]:
    return {"sheet": args.sheet, "encoding": args.encoding, "decimal": args.decimal}


def frame(text: str) -> int | str:
    return text if text == "all" else int(text)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="edukmeans", description="Learn and teach k-means and EM, step by step.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(action: Any, summary: str) -> argparse.ArgumentParser:
        made = commands.add_parser(action.__name__, help=summary, description=summary)
        made.set_defaults(action=action)
        return made

    open_course = command(lab, "Copy the course to a folder and open it. Options go to JupyterLab.")
    open_course.add_argument(
        "folder", nargs="?", type=Path, default=Path("edukmeans-course"), metavar="DIR"
    )

    deck = command(slides, "Write slides of a run, or the ready lecture.")
    deck.add_argument("kind", choices=["kmeans", "gmm", "lecture"])
    deck.add_argument("--out", required=True, metavar="FILE", help=".pptx, .pdf, .html or .gif")
    deck.add_argument("--data", help=f"your own file, or one of: {', '.join(DATA_SETS)}")
    deck.add_argument(
        "--init", help="random (the default), k-means++ (for kmeans) or kmeans (for gmm)"
    )
    deck.add_argument("--frames", nargs="+", type=frame, metavar="N", help="frame numbers, or all")
    deck.add_argument("--overwrite", action="store_true", help="replace a file that was edited")

    exam = command(problem, "Write exam problems with worked solutions.")
    exam.add_argument("kind", choices=["kmeans", "em"])
    exam.add_argument("--variants", type=int, default=1, metavar="N")
    exam.add_argument("--out", type=Path, required=True, metavar="DIR")

    own = command(cluster, "Cluster a spreadsheet, and write labelled.csv and report.html.")
    own.add_argument("file", type=Path, metavar="FILE")
    own.add_argument("--model", choices=["kmeans", "gmm"], default="kmeans")
    own.add_argument("--out", type=Path, metavar="DIR", help="default: a new folder, FILE-clusters")

    for each in (deck, own):
        each.add_argument("-k", type=int, help="the number of clusters")
        each.add_argument("--columns", nargs="+", metavar="NAME", help="use exactly these columns")
        each.add_argument(
            "--no-scale", dest="scale", action="store_false", help="do not standardise"
        )
        each.add_argument("--sheet", help="a workbook's sheet, by name or by number from 0")
        each.add_argument("--encoding", help="a text file's encoding, such as big5")
        each.add_argument(
            "--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,"
        )
    for each in (deck, exam, own):
        each.add_argument("--seed", type=int, default=0, metavar="S")
    for each in (deck, exam):
        each.add_argument("--lang", choices=["en", "zh"], default="en")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words, passed_on = list(sys.argv[1:] if argv is None else argv) or ["--help"], []
    if words[0] == "lab" and not {"-h", "--help"} & set(words):
        ours = 2 if words[1:] and not words[1].startswith("-") else 1
        words, passed_on = words[:ours], words[ours:]
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows code page may lack Chinese
        sys.stdout.reconfigure(errors="backslashreplace")
    args = _parser().parse_args(words, argparse.Namespace(passed_on=passed_on))
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
            return args.action(args)
    except (ValueError, OSError) as error:
        print(f"edukmeans: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
