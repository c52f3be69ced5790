"""Tasks that ask for numbers: worked by hand, or predicted before running anything.

The questions are in notebooks/solutions. The answers here are worked out by the real steps.
"""

from functools import partial
from typing import Any

import numpy as np

from .. import datasets
from ..core.gmm import Mixture
from ..fitting import public as steps
from ..fitting.covariances import parameter_count
from ..fitting.runs import run_gmm, run_kmeans
from ..fitting.scores import silhouette_samples
from .judge import Compare, Mistake, Task, gives

FOUR = [[1, 1], [3, 1], [5, 5], [7, 3]]
PAIR = Mixture(np.array([0.25, 0.75]), np.array([[0.0], [3.0]]), np.ones((2, 1, 1)))
TOLERANCE = 0.006  # two correct decimals are enough


def if_answer(value: Any, message: str) -> list[Mistake]:
    return gives(message, partial(np.array, value), tolerance=TOLERANCE)


def pencil(right: Any, parts: dict[str, list[Mistake]], *hints: str) -> Task:
    return Task(Compare(right, parts, tolerance=TOLERANCE), hints)


def _first_update() -> Any:
    return run_kmeans(FOUR, 2, FOUR[:2])[2]


def _ratios_of_J() -> list[float]:
    X = np.array(FOUR)
    plain, *changed = (run_kmeans(Y, 2, Y[:2])[-1].objective for Y in (X, X + 100, X * 10))
    return [J / plain for J in changed]


def _change_in_L() -> float:
    metres, centimetres = (run_gmm(unit * np.arange(10), 1)[-1].log_likelihood for unit in (1, 100))
    return centimetres - metres


def _twins() -> Any:
    return run_gmm([0, 1, 9, 10], 2, Mixture.from_centers([2, 2]))[-1].centers.ravel()


def _gap() -> float:
    twins = Mixture.from_centers([0, 0])._replace(weights=np.array([0.9, 0.1]))  # so γ = π
    return steps.log_likelihood([1], twins) - steps.lower_bound([1], [[0.5, 0.5]], twins)


def _bounds() -> list[float]:
    run = run_gmm(datasets.seven_points(), 2, Mixture.from_centers([0, 1]))
    values = [run[2].lower_bound, run[3].lower_bound, run[1].log_likelihood, run[4].lower_bound]
    return np.argsort(values).tolist()


TASKS = {
    "hand_distances": pencil(
        lambda: steps.squared_distances(FOUR, FOUR[:2]),
        {
            "table": [
                *if_answer(
                    steps.squared_distances(FOUR, FOUR[:2]) ** 0.5,
                    "These are the distances. Leave them squared.",
                ),
                *if_answer(
                    [[0, 2], [2, 0], [8, 6], [8, 6]], "Square each difference before you add them."
                ),
            ]
        },
        "Each entry is (difference across)² + (difference up)².",
        "The third row starts with (5 − 1)² + (5 − 1)².",
    ),
    "hand_centers": pencil(
        lambda: _first_update().centers,
        {
            "centers": if_answer(
                [[1, 1], [15, 9]], "That is the sum of the points. Divide by their count."
            )
        },
        "The smallest entry in each row of your table gives that point's cluster.",
        "Cluster 1 has three points. Average them one column at a time.",
    ),
    "hand_objective": pencil(
        lambda: _first_update().objective,
        {
            "J": [
                *if_answer(
                    40, "You used distances to the previous centers. Measure to the new ones."
                ),
                *if_answer(12, "You reassigned the points. Keep the labels from task 1 for now."),
                *if_answer(4 + 8**0.5, "You added unsquared distances. J adds their squares."),
            ]
        },
        "There is one term for each point: its squared distance to its own new center.",
    ),
    "hand_odds": pencil(
        lambda: (
            (squares := steps.squared_distances([0, 1, 3, 6], [0, 1]).min(axis=1)) / squares.sum()
        ),
        {
            "probabilities": [
                *if_answer(
                    [0, 0, 2 / 7, 5 / 7], "Your odds follow the distance D. They must follow D²."
                ),
                *if_answer([0, 0, 4, 25], "These are the values of D². Divide them by their sum."),
            ]
        },
        "D is the distance to the nearer of the two centers.",
        "For the point at 3, D² = (3 − 1)².",
    ),
    "predict_units": pencil(
        _ratios_of_J,
        {"ratios": if_answer([1, 10], "Distances grow 10 times, but J adds squared distances.")},
        "Does moving every point and center together change any distance?",
    ),
    "hand_silhouette": pencil(
        lambda: silhouette_samples([0, 2, 4, 9, 11], [0, 0, 0, 1, 1])[2],
        {
            "s": [
                *if_answer(
                    4 / 6, "a averages over the cluster's other points: divide by 2, not 3."
                ),
                *if_answer(27 / 37, "The silhouette uses plain distances, not squared ones."),
            ]
        },
        "a is the mean of the distances from 4 to 0 and to 2.",
        "b is the mean of the distances from 4 to 9 and to 11.",
    ),
    "hand_density": pencil(
        lambda: np.exp(steps.log_gaussian([2.2], 2, 0.04)[0]),
        {
            "density": if_answer(
                0, "You used the variance as the standard deviation. Here σ = √0.04."
            )
        },
        "σ = 0.2, so the point is exactly one σ from the mean.",
        "A density above 1 is allowed.",
    ),
    "predict_likelihood": pencil(
        _change_in_L,
        {
            "change": [
                *if_answer(
                    0,
                    "The fit is the same, but a density is probability per unit of length, "
                    "and the unit has changed.",
                ),
                *if_answer(-np.log(100), "That is the change for one point, and there are ten."),
                *if_answer(10 * np.log(100), "Right size, wrong sign: the densities get smaller."),
            ]
        },
        "The same probability is spread over 100 times as many units.",
        "Each density is divided by 100. What does that do to its natural log?",
    ),
    "hand_responsibility": pencil(
        lambda: steps.e_step([1], PAIR)[0],
        {
            "shares": [
                *if_answer(
                    [0.818, 0.182], "The weights are left out. Multiply each density by its π_j."
                ),
                *if_answer(
                    [0.0605, 0.0405], "These are prior × density. Divide each by their total."
                ),
            ]
        },
        "The two densities at x = 1 are 0.242 and 0.054.",
        "Multiply each by its weight, then divide by the sum of the two products.",
    ),
    "hand_refit": pencil(
        lambda: [
            part[0].item() for part in steps.m_step([0, 2, 6], [[1, 0], [0.75, 0.25], [0.25, 0.75]])
        ],
        {
            "weight": if_answer(
                1, "It looks as if you divided N by k. Divide by the number of points."
            ),
            "mean": if_answer(1, "The weighted sum was divided by n. Divide it by N."),
            "variance": if_answer(7.5, "The weighted sum of squares must be divided by N."),
        },
        "N is the sum of the three responsibilities.",
        "The mean is Σ γx / N. The variance is Σ γ(x − mean)² / N.",
    ),
    "predict_twins": pencil(
        _twins,
        {
            "means": if_answer(
                [0.5, 9.5], "That is the best answer, but can EM reach it? Work out one E-step."
            )
        },
        "What are the responsibilities when two Gaussians are the same?",
        "If every responsibility is ½, the weighted mean is the plain mean.",
    ),
    "hand_gap": pencil(
        _gap,
        {
            "gap": [
                *if_answer(
                    -0.511, "The ratio is upside down: it is q / γ. A gap is never negative."
                ),
                *if_answer(0.368, "q and γ have changed places. Each log is weighted by q."),
                *if_answer(0.222, "That is a base-10 log. Use the natural log."),
            ]
        },
        "The gap is Σ q log(q / γ), with one term for each Gaussian.",
        "The first term is 0.5 log(0.5 / 0.9), which is negative.",
    ),
    "predict_order": pencil(
        _bounds,
        {"order": []},
        "After an E-step, the bound equals L.",
        "Each half-step raises the bound, so put the four in the order in which they happen.",
    ),
    "hand_bic": pencil(
        lambda: 2 * 500 + parameter_count(3, 2, "full") * np.log(100),
        {
            "BIC": [
                *gives(
                    "The weights sum to 1, so only k − 1 of them are free.",
                    lambda: 1000 + 18 * np.log(100),
                    tolerance=1e-4,
                ),
                *gives(
                    "A covariance matrix is symmetric, so it has 3 free numbers, not 4.",
                    lambda: 1000 + 20 * np.log(100),
                    tolerance=1e-4,
                ),
            ]
        },
        "Count the free weights, the means' coordinates, and the covariances' distinct entries.",
        "That makes 2 + 6 + 9.",
    ),
}
