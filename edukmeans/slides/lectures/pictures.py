"""The pictures that were drawn for the lecture. Their offsets and limits were chosen by eye.

`![](picture:elbow)` calls `elbow`. Lecturers' edited copies use these names, so they must stay.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import datasets
from ...estimators.kmeans import KMeans
from ...scenes import decorations
from ...scenes.axes import HIDDEN, axis
from ...scenes.marks import Axis, Mark, Panel, Scene, Stage, View
from ...scenes.present import present
from ...scenes.window import Window
from ...words import number, say
from ..frames import HEADROOM, keyed, points_view, run_scene, run_stage, without_bound
from .examples import KMEANS_KS, MIXTURE_KS, RESTARTS, Examples

PICTURES: dict[str, Callable[[Examples], View]] = {}
DASH = (4, 2.5)
ANOMALY = (2.0, 85.0)  # minutes of eruption, and of waiting
KNOWN_ERUPTION = 4.8


def picture(draw: Callable[[Examples], View]) -> Callable[[Examples], View]:
    PICTURES[draw.__name__] = draw
    return draw


def _line(x: Any, y: Any, colour: int | str = 0, width: float = 2.4, **look: Any) -> Mark:
    return Mark("", "line", np.column_stack([x, y]), colour, width=width, **look)


def _dots(
    x: Any, y: Any, colour: int | str = 0, size: float = 8, layer: int = 5, **look: Any
) -> Mark:
    return Mark("", "symbols", np.column_stack([x, y]), colour, size=size, layer=layer, **look)


def _label(xy: Any, text: str, colour: int | str = "ink", **look: Any) -> Mark:
    return Mark("", "text", xy, colour, text=text, size=14, layer=8, **look)


def _density(x: Any, mean: Any, variance: Any) -> Any:
    return np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


def _graph(x: Axis, y: Axis, *marks: Mark) -> View:
    return View(Stage.without_points(Panel(x, y, HEADROOM)), Scene(keyed(marks)))


def _against_k(name: str, ks: Any, values: Any, ringed: int | None = None) -> View:
    values = np.array(values)
    margin = np.ptp(values) / 10
    chosen = ks == ringed
    return _graph(
        axis("k", 0.5, ks[-1] + 0.5, most=9, whole=True),
        axis(name, values.min() - margin, values.max() + margin),
        _line(ks, values),
        _dots(ks, values),
        _dots(ks[chosen], values[chosen], "accent", 20, hollow=True, edge="accent", width=2),
    )


def _on_points(examples: Examples, name: str, *marks: Mark) -> View:
    view = points_view(examples.runs[name].data, examples.lang)
    view.scene.marks += keyed(marks)
    return view


def _on_frame(examples: Examples, name: str, index: int, *marks: Mark) -> View:
    presenter = present(examples.runs[name], examples.lang)
    scene = run_scene(presenter, index)
    scene.marks += keyed(marks)
    return View(run_stage(presenter, with_curve=False), scene)


# Part 1


def _photograph(pixels: Any) -> View:
    height, width, _ = pixels.shape
    stage = Stage.without_points(Panel(HIDDEN, HIDDEN, 0), shape=height / width)
    return View(stage, Scene([Mark("photograph", "image", [(0, 0), (1, 1)], pixels=pixels)]))


@picture
def cat(examples: Examples) -> View:
    return _photograph(datasets.chelsea())


@picture
def cat_in_four_colours(examples: Examples) -> View:
    photo = datasets.chelsea()
    model = KMeans(4).fit(photo.reshape(-1, 3))
    colours = model.cluster_centers_.round().astype(np.uint8)
    return _photograph(colours[model.labels_].reshape(photo.shape))


@picture
def two_kinds(examples: Examples) -> View:
    view = _on_points(examples, "geyser")
    minutes = view.stage.points[:, 0]
    view.scene.labels = (minutes < 3).astype(int)
    return view


@picture
def distance(examples: Examples) -> View:
    (x0, y0), (x1, y1) = examples.runs["five"].X[[2, 4]]
    view = _on_points(
        examples,
        "five",
        _line([x0, x1], [y0, y1], "accent"),
        _line([x0, x1, x1], [y0, y0, y1], "muted", width=1.5, dash=DASH),
        _label([(x0 + x1) / 2, y0], f"{x1:g} − {x0:g} = {x1 - x0:g}", offset=(0, -14)),
        _label(
            [x1, (y0 + y1) / 2], f"{y1:g} − {y0:g} = {y1 - y0:g}", align="right", offset=(-6, -6)
        ),
    )
    for mark in view.scene.marks:
        if mark.key == "row4":  # Below its point, the dashes would run through this number.
            mark.offset = (0, 15)
    return view


@picture
def mean(examples: Examples) -> View:
    x = examples.runs["five"].X[2:, 0]
    places = np.linspace(0, 7, 80)
    costs = ((places[:, None] - x) ** 2).sum(axis=1)
    lowest = x.mean(), len(x) * x.var()
    return _graph(
        axis(say("lecture.center", examples.lang), 0, 7, most=9),
        axis(say("lecture.cost", examples.lang), 0, 55),
        _line(places, costs, 1),
        _dots(*lowest, "ink", size=10),
        _label(lowest, f"{say('lecture.mean', examples.lang)} = {x.mean():.2f}", offset=(0, -18)),
    )


# Part 2


def _final_scores(examples: Examples, init: str) -> list[float]:
    return sorted(run[-1].score for run in examples.restarts[init])


@picture
def restarts(examples: Examples) -> View:
    scores = _final_scores(examples, "random")
    return _graph(
        axis(say("lecture.starts", examples.lang), 0, RESTARTS + 1, most=9),
        axis(say("lecture.final", examples.lang), 0, 1.25 * max(scores)),
        _dots(np.arange(1, RESTARTS + 1), scores, size=7),
    )


@picture
def both_starts(examples: Examples) -> View:
    view = restarts(examples)
    top = view.stage.main.y.high
    scores = _final_scores(examples, "k-means++")
    random = say("lecture.random", examples.lang)
    view.scene.marks = keyed(
        [
            *view.scene.marks,
            _dots(np.arange(1, RESTARTS + 1), scores, 1, size=5, shape="square"),
            _label([2, 0.95 * top], f"● {random}", 0, align="left", tint=-0.3),
            _label([2, 0.87 * top], "■ k-means++", 1, align="left", tint=-0.3),
        ]
    )
    return view


@picture
def first_center(examples: Examples) -> View:
    run = examples.runs["five"]
    center = run.X[1]
    marks = decorations.centers(Window(run.data), run.X[[1]])
    offsets = {0: (12, 17), 2: (18, -36), 3: (-14, 17), 4: (-14, 17)}
    for i, offset in offsets.items():
        x = run.X[i]
        D2 = ((x - center) ** 2).sum()
        marks.append(_line([center[0], x[0]], [center[1], x[1]], "faint", width=1.2, layer=1))
        marks.append(_label(x, f"D(x)² = {number(D2)}", "accent", offset=offset))
    return _on_points(examples, "five", *marks)


@picture
def elbow(examples: Examples) -> View:
    scores = [end.score for end in examples.by_k]
    return _against_k(say("lecture.final", examples.lang), KMEANS_KS, scores, ringed=4)


@picture
def neighbours(examples: Examples) -> View:
    X = examples.runs["five"].X
    labels = examples.runs["five"][-1].labels
    marks = [
        _label((1.4, 2.6), say("lecture.a", examples.lang), 0, tint=-0.3),
        _label((3.4, -0.9), say("lecture.b", examples.lang), 1, tint=-0.3),
    ]
    offsets = {0: (22, 4), 1: (-9, 11), 3: (20, 11), 4: (-14, 12)}
    for i, offset in offsets.items():
        ends = X[[2, i]]
        marks.append(_line(ends[:, 0], ends[:, 1], int(labels[i])))
        marks.append(_label(ends.mean(axis=0), f"{np.linalg.norm(X[2] - X[i]):.2f}", offset=offset))
    view = _on_points(examples, "five", *marks)
    view.scene.labels = labels
    return view


@picture
def silhouette(examples: Examples) -> View:
    ks = KMEANS_KS[1:]
    best = ks[np.argmax(examples.silhouettes)]
    return _against_k(say("axis.silhouette", examples.lang), ks, examples.silhouettes, best)


@picture
def species(examples: Examples) -> View:
    """Each species has the colour of the cluster that holds most of it on a later slide."""
    names = np.asarray(datasets.penguin_species())
    clusters = examples.runs["scaled"][-1].labels
    colours = {name: np.bincount(clusters[names == name]).argmax() for name in set(names)}
    view = _on_points(examples, "raw")
    view.scene.labels = np.array([colours[name] for name in names])
    return view


# Part 3


@picture
def pies(examples: Examples) -> View:
    stage, scene = _on_frame(examples, "seven", 1)
    line = stage.main._replace(y=Axis("", -1, 1, []), headroom=0)
    return View(stage._replace(main=line, dot_size=28, shape=0.2), Scene([], shares=scene.shares))


@picture
def bell(examples: Examples) -> View:
    x = np.linspace(-7, 8, 200)
    marks = []
    for j, (mu, variance) in enumerate([(-2, 1), (2, 4)]):
        peak = mu, _density(mu, mu, variance)
        marks.append(_line(x, _density(x, mu, variance), j))
        marks.append(_label(peak, f"μ = {number(mu)}, σ² = {variance}", offset=(20 * j, 14)))
    y = axis(say("axis.density", examples.lang), 0, 0.46)
    return _graph(axis("x", -7, 8, most=9), y, *marks)


@picture
def two_bells(examples: Examples) -> View:
    x = np.linspace(-7, 8, 200)
    y = axis(say("axis.density", examples.lang), 0, 0.22)
    points = examples.runs["seven"].X.ravel()
    marks = [_line([at, at], [0, y.high], "faint", width=0.8, layer=1) for at in points]
    for j, (mu, variance) in enumerate([(-1, 4), (points.mean(), points.var())]):
        marks.append(_line(x, _density(x, mu, variance), j))
        marks.append(_dots(points, _density(points, mu, variance), j))
    marks.append(_dots(points, np.zeros(len(points)), "ink", outside=True))
    return _graph(axis("x", -7, 8, most=9), y, *marks)


@picture
def heights(examples: Examples) -> View:
    start: Any = examples.runs["seven"][0].mixture
    joint = start.weights * _density(0, start.means.ravel(), start.covariances.ravel())
    stem = _line([0, 0], [0, joint.max()], "ink", width=1.5)
    dots = [_dots([0], [y], j, size=11, layer=7, edge="ink") for j, y in enumerate(joint)]
    return _on_frame(examples, "seven", 0, stem, *dots)


@picture
def moved(examples: Examples) -> View:
    run = examples.runs["seven"]
    old = run[0].centers[0].item()
    new = run[2].centers[0].item()
    return _on_frame(
        examples,
        "seven",
        1,
        _line([new, new], [0, 0.13], "accent", dash=DASH),
        _line([old, new], [0.02, 0.02], "accent"),
        _dots([new], [0.02], "accent", shape="left"),
    )


def _on_the_geyser(examples: Examples, *marks: Mark) -> View:
    """The fitted Gaussians over pale points, so that what is added stands out."""
    stage, scene = _on_frame(examples, "geyser_em", -1)
    ellipses = [mark for mark in scene.marks if mark.kind == "ellipse"]
    main = stage.main._replace(headroom=HEADROOM)
    return View(stage._replace(main=main), Scene([*ellipses, *keyed(marks)]))


@picture
def new_points(examples: Examples) -> View:
    mixture: Any = examples.runs["geyser_em"][-1].mixture
    rng = np.random.default_rng(0)
    marks = []
    for j, count in enumerate(rng.multinomial(60, mixture.weights)):
        drawn = rng.multivariate_normal(mixture.means[j], mixture.covariances[j], count)
        marks.append(_dots(drawn[:, 0], drawn[:, 1], j, size=7, edge="ink", width=0.6))
    return _on_the_geyser(examples, *marks)


@picture
def anomaly(examples: Examples) -> View:
    return _on_the_geyser(examples, _dots(*ANOMALY, "accent", size=13, shape="diamond"))


@picture
def missing(examples: Examples) -> View:
    """A point whose wait is missing lies somewhere on a line. The dot is its conditional mean."""
    mixture: Any = examples.runs["geyser_em"][-1].mixture
    offsets = KNOWN_ERUPTION - mixture.means[:, 0]
    variances = mixture.covariances[:, 0, 0]
    joint = mixture.weights * _density(offsets, 0, variances)
    waits = mixture.means[:, 1] + mixture.covariances[:, 0, 1] / variances * offsets
    line = _line([KNOWN_ERUPTION] * 2, [0, 200], "accent", dash=DASH)
    dot = _dots(KNOWN_ERUPTION, np.average(waits, weights=joint), "accent", size=13)
    return _on_the_geyser(examples, line, dot)


# Part 4


@picture
def likelihood(examples: Examples) -> View:
    panel = examples.climb.stage.main
    marks = without_bound([*panel.marks, *examples.climb.scene(0).marks])
    return _graph(panel.x, panel.y, *marks)


@picture
def jensen(examples: Examples) -> View:
    u = np.linspace(0.6, 10, 100)
    ends = np.array([1, 9])
    middle = ends.mean()
    log_of_mean = np.log(middle)
    mean_of_logs = np.log(ends).mean()
    return _graph(
        axis("u", 0, 10, most=9),
        axis("log u", -0.5, 2.6),
        _line(u, np.log(u), "muted"),
        _line(ends, np.log(ends), "accent", dash=DASH),
        _dots(ends, np.log(ends), "muted"),
        _dots([middle], [log_of_mean], "ink"),
        _dots([middle], [mean_of_logs], "accent"),
        _label([middle, log_of_mean], f"{log_of_mean:.2f}", offset=(-14, 15)),
        _label([middle, mean_of_logs], f"{mean_of_logs:.2f}", "accent", offset=(14, -15)),
    )


@picture
def loose(examples: Examples) -> View:
    """A lower bound whose q is not the posterior, so that it stays below L."""
    climb = examples.climb
    scene = climb.scene(0)
    scene.marks.append(climb.bound_mark("loose", np.tile([0.8, 0.2], (len(climb.X), 1))))
    return View(climb.stage, scene)


@picture
def best_fits(examples: Examples) -> View:
    return _against_k(say("axis.L", examples.lang), MIXTURE_KS, examples.likelihoods)


@picture
def bic(examples: Examples) -> View:
    return _against_k("BIC", MIXTURE_KS, examples.bics, MIXTURE_KS[examples.bics.argmin()])
