"""With Chinese chosen, no sentence is half English."""

import re

import numpy as np
import pytest

import edukmeans as ek
from edukmeans.practice.tasks import TASKS

ENGLISH = re.compile(r"\b[A-Za-z]{2,} [a-z]{2,} [a-z]{2,}\b|\b(the|your|is|of|and)\b", re.I)


def is_chinese(text):
    prose = re.sub(r"`[^`]*`|\$[^$]*\$", "", str(text))
    return re.search("[一-鿿]", prose) and not ENGLISH.search(prose)


def test_the_default_reaches_views_summaries_hints_and_errors():
    ek.set_language("zh")
    run = ek.run_gmm(ek.datasets.old_faithful(), 2)
    texts = [run, ek.explain(run[1]), ek.plot(run).get_suptitle(), ek.stepper(run).still()[1]]
    texts += [ek.compare_k(run.X, [1, 2]), *map(ek.hint, TASKS)]
    with pytest.raises(ValueError) as caught:
        ek.run_kmeans([[1, np.nan], [2, 3]], 1)
    assert [text for text in [*texts, caught.value] if not is_chinese(text)] == []
    assert "E-step" in str(ek.explain(run[1], lang="en"))


@pytest.mark.parametrize("name", TASKS)
@pytest.mark.parametrize("answer", [lambda *_: 7, lambda *_: None, lambda *_: np.ones((2, 2))])
def test_the_checker(name, answer):
    ek.set_language("zh")
    with pytest.raises(AssertionError) as caught:
        ek.check(name, answer)
    assert is_chinese(caught.value)


@pytest.mark.parametrize(
    "step", [lambda X, c, C: C + 1, lambda X, c, C: C * np.nan, lambda *_: None, lambda *_: {}[0]]
)
def test_a_flag_follows_the_views_language_and_not_the_runs(step):
    run = ek.run_kmeans(ek.datasets.blobs(30), 3, max_iter=2, recompute_centers=step)
    flags = [line for frame in run for line in str(ek.explain(frame, lang="zh")).split("\n> ")[1:]]
    assert flags and all(is_chinese(flag.split("lambda")[0]) for flag in flags)


def test_a_chinese_heading_stands_over_its_column():
    ek.set_language("zh")
    heading, row = repr(ek.compare_k([1, 2, 8, 9], [2])).splitlines()[:2]
    assert "轮廓系数" in heading and len(heading) + 4 == len(
        row
    )  # each of the four takes two places


def test_an_unknown_language_changes_nothing():
    with pytest.raises(ValueError, match="'en', 'zh', not 'fr'"):
        ek.set_language("fr")
    assert "Converged" in str(ek.run_kmeans([1, 2], 1))
