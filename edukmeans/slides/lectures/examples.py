"""The runs that the lecture shows and quotes."""

from typing import Any

import numpy as np

from ... import datasets
from ...algorithms import run_coins, run_gmm, run_kmeans
from ...core.gmm import Mixture
from ...datasets.named import NamedArray
from ...estimators.scores import silhouette, standardize
from ...figures.lessons import Climb
from ...runs.record import Frame, Run

RESTARTS = 40
KMEANS_KS = np.arange(1, 9)
MIXTURE_KS = np.arange(1, 7)
LOOSE_TOL = 1e-4  # The larger fits stop early, so that the lecture builds quickly.


def _coloured_like(model: Run, run: Run) -> Run:
    """The same k-means run, with each cluster numbered like the model's that is most like it."""
    overlaps = np.zeros((run.k, run.k))
    np.add.at(overlaps, (model[-1].labels, run[-1].labels), 1)
    overlaps /= overlaps.sum(axis=0)
    start = run[0].centers.copy()
    for _ in range(run.k):
        new, old = np.unravel_index(overlaps.argmax(), overlaps.shape)
        start[new] = run[0].centers[old]
        overlaps[new, :] = -1  # Each number is given out once.
        overlaps[:, old] = -1
    return run_kmeans(run.data, run.k, start)


def _penguins() -> dict[str, Run]:
    """Bills in metres against flippers in millimetres, and both standardised."""
    birds: Any = datasets.penguins()[:, [0, 2]]
    bill, flipper = birds.columns
    raw = NamedArray(birds / [1000, 1], [bill.in_unit("metres"), flipper])
    scaled = run_kmeans(standardize(birds), 3, "k-means++")
    return {"raw": _coloured_like(scaled, run_kmeans(raw, 3, "k-means++")), "scaled": scaled}


def _best_kmeans(X: Any, k: int) -> Frame:
    ends = [run_kmeans(X, k, "k-means++", seed)[-1] for seed in range(6)]
    return min(ends, key=lambda frame: frame.score)


def _with_fixed_variance(X: Any, variance: float) -> Run:
    start = [0.5, 0.5], [-1, 2], [variance, variance]
    return run_gmm(X, 2, start, max_iter=1, fixed=("weights", "covariances"))


def _em_after(run: Run) -> Run:
    """EM, from the centers at which a run of k-means ended."""
    return run_gmm(run.data, run.k, Mixture.from_centers(run[-1].centers), tol=LOOSE_TOL)


class Examples:
    """`runs` has the names by which the lecture's Markdown asks for them."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        five = datasets.five_points()
        seven = datasets.seven_points()
        nine = datasets.blobs(450, 9)
        four = datasets.blobs(200, 4)
        long = datasets.stretched()
        geyser = datasets.old_faithful()

        self.restarts = {
            init: [run_kmeans(nine, 9, init, seed) for seed in range(RESTARTS)]
            for init in ("random", "k-means++")
        }
        bad, good = self.restarts["random"][:2]
        self.good_em = _em_after(good)

        self.by_k = [_best_kmeans(four, k) for k in KMEANS_KS.tolist()]
        self.silhouettes = [silhouette(four, end.labels) for end in self.by_k[1:]]
        mixtures = [run_gmm(four, k, "kmeans", tol=LOOSE_TOL) for k in MIXTURE_KS.tolist()]
        self.likelihoods = np.array([run[-1].log_likelihood for run in mixtures])
        # A component has 2 numbers in its mean, 3 in its covariance matrix, and a weight. The
        # weights add up to 1, so one of them is not free.
        parameters = (2 + 3 + 1) * MIXTURE_KS - 1
        self.bics = -2 * self.likelihoods + parameters * np.log(len(four))

        self.climb = Climb(seven, ([0.5, 0.5], [-1, -2.5], [4, 4]), 1, lang)
        self.limits = {variance: _with_fixed_variance(seven, variance) for variance in (4, 1, 0.1)}
        self.runs: dict[str, Run] = {
            "geyser": run_kmeans(geyser, 2),
            "five": run_kmeans(five, 2, five[[1, 2]]),
            "corners": run_kmeans(standardize(geyser), 2, [[-1.5, 1.5], [1.5, -1.5]]),
            "bad": bad,
            "good": _coloured_like(bad, good),
            "four": self.by_k[3].run,
            **_penguins(),
            "long": run_kmeans(long, 3),
            "hard": run_kmeans(seven, 2, [-1, 2]),
            "seven": run_gmm(seven, 2, ([0.5, 0.5], [-1, 2], [4, 4])),
            "uneven": run_gmm(seven, 2, ([0.5, 0.5], [-3, 0], [4, 4]), max_iter=1),
            "geyser_em": run_gmm(geyser, 2, "kmeans", seed=1),  # Long eruptions stay blue.
            "one": run_gmm(geyser, 1),
            "long_em": run_gmm(long, 3),
            "bad_em": _em_after(bad),
            "collapse": run_gmm(seven, 2, ([0.85, 0.15], [0.5, 2], [9, 0.25])),
            "narrow": self.limits[0.1],
            "coins": run_coins([5, 9, 8, 4, 7], 2, 10, ([0.5, 0.5], [0.6, 0.5]), fixed="weights"),
        }
