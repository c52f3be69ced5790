import re
from string import Formatter

import pytest

import edukmeans as ek
from edukmeans.views import words
from edukmeans.views.captions import alerts, caption, step_number

FIVE = ek.run_kmeans(ek.datasets.five_points(), 2, [[0, 0], [1, 0]])
SEVEN = ek.run_gmm(ek.datasets.seven_points(), 3, ([1 / 3] * 3, [-4, 0, 8], [1, 0.2, 3]))


def test_both_languages_are_complete():
    tables = [words.steps, words.widgets, words.board, words.slides, words.problems]
    assert len(words.WORDS) == sum(len(table.WORDS) for table in tables)  # no key twice
    for key, (english, chinese) in words.WORDS.items():
        fields = [
            {part[1] for part in Formatter().parse(text)} - {None} for text in (english, chinese)
        ]
        assert fields[0] == fields[1], key
        assert english.count("\n") == chinese.count("\n"), key
        assert re.search("[\u4e00-\u9fff]", chinese) or key == "name.J", key


@pytest.mark.parametrize("lang", words.LANGUAGES)
def test_every_frame_has_a_caption_and_its_arithmetic(run, lang):
    for frame in run:
        text = " ".join(
            [caption(frame, lang), *alerts(frame, lang), str(ek.explain(frame, lang=lang))]
        )
        assert not re.search(r"\b(nan|inf|None)\b", text)
        assert bool(re.search("[\u4e00-\u9fff]", text)) == (lang == "zh")
        assert len(alerts(frame, lang)) == len(frame.events)
        assert "<b>" not in str(ek.explain(frame))


def test_captions_give_the_hand_worked_numbers():
    assert caption(FIVE[2], "en").endswith("J fell from 40 to 15.33.")
    assert caption(FIVE[3], "en") == "1 point changed cluster; J fell from 15.33 to 9.778."
    assert "the log-likelihood rose from −28.33 to −14.41" in caption(SEVEN[2], "en")
    assert [step_number(frame) for frame in FIVE] == [1, 2, 3, 2, 3, 4]


def test_a_small_change_gets_enough_digits_and_rounding_gets_none():
    assert words.before_and_after(-1130.2641, -1130.2639) == {
        "old": "−1130.2641",
        "new": "−1130.2639",
    }
    assert words.before_and_after(0.3, 0.1 + 0.2) == {"old": "0.3", "new": "0.3"}


def test_kmeans_arithmetic():
    assert r"| 4 | $(5, 2)$ | $29$ | $\mathbf{20}$ | 1 |" in str(ek.explain(FIVE[1]))
    assert "J = 4 + 0 + 0 + 16 + 20 = 40" in str(ek.explain(FIVE[1]))
    assert r"\frac{(11, 2)}{3} = (3.667, 0.6667)" in str(ek.explain(FIVE[2]))
    assert "0 (was 1)" in str(ek.explain(FIVE[3]))


def test_em_arithmetic():
    assert "| 2 | $-1$ | 0.057 | 0.943 | 0.000 |" in str(ek.explain(SEVEN[1]))
    assert r"0.333 \times 0.0732 = 0.0244" in str(ek.explain(SEVEN[1]))
    assert r"\frac{2.057}{7} = 0.2939" in str(ek.explain(SEVEN[2]))


def test_large_data_shows_the_rows_asked_for():
    frame = ek.run_kmeans(ek.datasets.old_faithful(), 2)[1]
    assert re.findall(r"^\| (\d+) \|", str(ek.explain(frame, [200, 7])), re.M) == ["200", "7"]
    with pytest.raises(ValueError, match="from 0 to 271"):
        ek.explain(frame, 272)


def test_a_large_offset_keeps_its_digits():
    assert "$1700000002.5$" in str(ek.explain(ek.run_kmeans([1.7e9, 1.7e9 + 2.5], 1)[1]))
