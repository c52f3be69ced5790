"""Every caption is true, whoever wrote the step."""

import re

import numpy as np
import pytest

import edukmeans as ek
from edukmeans import words
from edukmeans.scenes.present import present

X = ek.datasets.five_points()
FIVE = ek.run_kmeans(X, 2, [[0, 0], [1, 0]])
SEVEN = ek.run_gmm(ek.datasets.seven_points(), 3, ([1 / 3] * 3, [-4, 0, 8], [1, 0.2, 3]))


def scenes(run, lang="en"):
    return list(map(present(run, lang).scene, range(len(run))))


@pytest.mark.parametrize("lang", words.LANGUAGES)
def test_every_frame_has_a_caption_and_its_arithmetic(run, lang):
    for frame, scene in zip(run, scenes(run, lang)):
        worked = str(ek.explain(frame, lang=lang))
        for text in [scene.title, scene.caption, worked]:
            assert not re.search(r"\b(nan|inf|None)\b|<b>", text)
            assert bool(re.search("[\u4e00-\u9fff]", text)) == (lang == "zh")
        assert len(scene.alerts) >= len(frame.events)


def test_captions_give_the_hand_worked_numbers():
    five = scenes(FIVE)
    assert five[2].caption.endswith("J fell from 40 to 15.33.")
    assert five[3].caption == "1 point changed cluster; J fell from 15.33 to 9.778."
    assert "the log-likelihood rose from −28.33 to −14.41" in scenes(SEVEN)[2].caption
    assert [scene.step for scene in five] == [1, 2, 3, 2, 3, 4]


def test_a_wrong_assign_is_not_described_as_the_right_one():
    run = ek.run_kmeans(X, 2, X[:2], 3, assign=lambda *a: ek.squared_distances(*a).argmax(axis=1))
    shown = scenes(run)
    assert not any("nearest" in text for text in [shown[1].caption, present(run).steps[1]])
    assert not any(mark.key.startswith("region") for mark in shown[1].marks)
    assert r"| 0 | $(0, 2)$ | $\mathbf{0}$ | $4$ | 1 |" in str(ek.explain(run[1]))
    assert all("first departs" in scene.alerts[0] for scene in shown[1:])


def test_a_wrong_score_is_kept_apart_from_the_true_sum():
    run = ek.run_kmeans(X, 2, [[0, 0], [1, 0]], inertia=lambda *given: 17)
    worked, last = str(ek.explain(run[1])), scenes(run)[-1]
    assert "J = 4 + 0 + 0 + 16 + 20 = 40" in worked and "function gave $17$" in worked
    assert "J" not in last.caption and "converged" not in last.caption and "faulty" in last.caption


def test_weights_that_do_not_add_up_give_no_likelihood():
    run = ek.run_gmm(X, 2, m_step=lambda X, r: ek.m_step(X, r)._replace(weights=r.sum(0)))
    assert not any("log-likelihood" in scene.caption for scene in scenes(run))


def test_a_collapse_shows_until_the_end():
    run = ek.run_gmm([0, 1, 2, 3, 9], 2, ([0.8, 0.2], [1, 9], [1, 0.1]))
    shown = scenes(run)
    assert all("collapsed" in scene.alerts[0] for scene in shown[2:]) and not shown[1].alerts
    assert "converged" not in shown[-1].caption and "collapsed" in shown[-1].caption


def test_what_is_held_fixed_is_said():
    run = ek.run_gmm(np.arange(9), 2, fixed="weights")
    assert "The weights are held fixed." in scenes(run)[2].caption
