"""The ready lecture, which follows the course's 90-minute route."""

from dataclasses import replace
from typing import Any

from .. import datasets
from ..core.gmm import Mixture
from ..fitting.record import Data, Run
from ..fitting.runs import run_gmm, run_kmeans
from ..fitting.scores import standardize
from ..plots.figures import bare_points
from ..scenes.source import FORMULAS, GAUSSIAN
from ..scenes.window import Window
from .deck import Deck, Drawing, Screen, Slide

MIXTURE = r"p(x) = \sum_j \, \pi_j \, \mathcal{N}(x \mid \mu_j, \Sigma_j)"
CLIMB = r"L_{\mathrm{old}} = B_{\mathrm{old}} \leq B_{\mathrm{new}} \leq L_{\mathrm{new}}"


def _points_alone(data: Data, lang: str) -> Drawing:
    stage, scene = bare_points(Window(data, lang))
    return Drawing(Screen(stage, lang), scene)


def lecture(lang: str) -> list[Slide]:
    deck = Deck(lang)

    def words(key: str) -> str:
        return deck.say(f"lecture.{key}")

    def text(key: str, *formulas: str) -> Slide:
        return Slide(words(key), bullets=words(f"{key}_text").split("\n"), formulas=formulas)

    def ending(key: str, run: Run) -> Slide:
        (last,) = deck.frames(run, [-1], steps=False)
        return replace(last, title=words(key), caption=words(f"{key}_text"), corner="")

    def geyser(X: Any) -> Data:
        return Data.of(X)._replace(columns=(words("eruptions"), words("waiting")))

    five, blobs, long = datasets.five_points(), datasets.blobs(450, 9), datasets.stretched()
    minutes, scaled = geyser(datasets.old_faithful()), geyser(standardize(datasets.old_faithful()))
    seven = run_gmm(datasets.seven_points(), 3, ([1 / 3] * 3, [-4, 0, 8], [1, 0.2, 3]))
    three = datasets.three_gaussians()
    classroom = run_gmm(three, 3, Mixture.from_centers(run_kmeans(three, 3)[-1].centers))
    corners = run_kmeans(scaled, 2, [[-1.5, 1.5], [1.5, -1.5]])
    return [
        Slide(words("title"), words("subtitle"), cover=True),
        Slide(words("question"), words("question_text"), drawing=_points_alone(minutes, lang)),
        *deck.algorithm(corners),
        *deck.frames(run_kmeans(five, 2, five[[1, 2]]), "all", words("five")),
        text("stops"),
        *deck.frames(corners, [1, 2, 5, 7, -1], deck.say("data.old_faithful")),
        ending("bad", run_kmeans(blobs, 9, seed=0)),
        ending("good", run_kmeans(blobs, 9, seed=1)),
        text("cures", *FORMULAS["plus_plus_centers"]),
        ending("round", run_kmeans(long, 3)),
        text("gaussian", GAUSSIAN),
        text("mixture", MIXTURE),
        *deck.algorithm(seven),
        *deck.frames(seven, [0, 1, 2, 3, -1], words("seven")),
        *deck.frames(classroom, [0, 1, 2, -1], words("three")),
        *deck.frames(run_gmm(minutes, 2), [-1], words("geyser")),
        ending("long", run_gmm(long, 3)),
        text("climbs", CLIMB),
        text("keep"),
    ]
