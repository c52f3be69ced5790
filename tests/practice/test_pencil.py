"""Answers that are numbers. The wrong ones were worked out with a calculator, by a wrong method."""

import numpy as np
import pytest
from sklearn.metrics import silhouette_samples

from edukmeans.practice.judging import verdict
from edukmeans.practice.pencil import Pencil
from edukmeans.practice.tasks import TASKS
from edukmeans.practice.tasks.pencil_kmeans import shares

PENCILS = {name: task for name, task in TASKS.items() if isinstance(task, Pencil)}


def answered(name, answer):
    return verdict(name, lambda: answer)


@pytest.mark.parametrize(
    "name, answer",
    [
        ("hand_responsibility", [0.6, 0.4]),
        ("hand_coin_shares", [0.353, 0.647]),
        ("hand_coin_refit", [0.5, 0.753]),
        ("hand_gap", 0.51),
        ("hand_responsibility", np.array([[0.6], [0.4]])),
        ("hand_bic", 1000 + 17 * 4.61),
        ("predict_gain", 1.5 * 25 - 0.67 * 36),
        ("hand_objective", [16]),
        ("hand_refit", np.array([0.67, 1.5, 3.75])),
        ("hand_silhouette", silhouette_samples([[0], [2], [4], [9], [11]], [0, 0, 0, 1, 1])[2]),
    ],
)
def test_an_honest_form_of_a_right_answer_passes(name, answer):
    assert answered(name, answer).passed


@pytest.mark.parametrize(
    "name, answer, told",
    [
        ("hand_refit", (0.67, 1.5, 1.94), "standard deviation"),
        ("hand_refit", (2, 1.5, 3.75), "the count N"),
        ("hand_refit", (1.5, 3.75, 0.67), "order is mean, variance, weight"),
        ("hand_responsibility", [0.4, 0.6], "reverse order"),
        ("hand_responsibility", [59.9, 40.1], "percentage"),
        ("hand_responsibility", [0.7, 0.7], "add up to 1.4"),
        ("hand_objective", 32, "twice"),
        ("hand_objective", 40, "initial centers"),
        ("hand_distances", [[0, 4, 32, 40], [4, 0, 20, 20]], "transposed"),
        ("hand_density", 6.05, "used as σ"),
        ("hand_density", 1.24, "rounded during the working"),
        ("hand_odds", [0, 0, 0.1, 0.9], "too few decimals"),
        ("predict_gain", 12.3, "2/3 is rounded"),
        ("predict_likelihood", -4.61, "one point"),
        ("hand_bic", 1082.89, "only k − 1"),
        ("predict_order", [2, 1, 0, 3], "E-step raises"),
    ],
)
def test_a_slip_is_named(name, answer, told):
    found = answered(name, answer)
    assert not found.passed and told in " ".join(found.causes)


def test_neither_of_two_slips_that_give_one_number_is_claimed():
    warning, first, second = answered("hand_bic", 1034).causes
    assert "cannot tell" in warning
    assert "base 10" in first and "AIC" in second


def test_the_right_number_is_not_shown():
    text = str(answered("hand_distances", [[0, 4], [4, 0], [16, 20], [40, 20]]))
    assert "table[2][0] = 16 is not right. The other" in text and "32" not in text


@pytest.mark.parametrize("name", PENCILS)
def test_every_slip_is_refused(name):
    task = PENCILS[name]
    for part, slips in task.parts.items():
        for key, answers in slips.items():
            for answer in [*answers, *(np.round(each, 2) for each in answers)]:
                parts = list((task.expected | {part: answer}).values())
                assert not answered(name, parts if len(parts) > 1 else parts[0]).passed, key


@pytest.mark.parametrize(
    "name, answer",
    [
        # No weights, and distances that are not squared.
        ("hand_responsibility", np.round(shares(np.exp(-0.5), np.exp(-1)), 2)),
        # Each weight times the bias, whatever the flips.
        ("hand_coin_shares", shares(0.25 * 0.8, 0.75 * 0.5)),
        # The first and the last trial count whole.
        ("hand_coin_refit", (0.5, (9 + 6) / 20)),
        # q itself.
        ("hand_gap", 0.5),
    ],
)
def test_a_wrong_method_that_comes_close_is_refused(name, answer):
    assert not answered(name, answer).passed
