"""Read each printed question, solve it with plain Python, and compare with the printed solution."""

import math
import re
from fractions import Fraction

import pytest

from edukmeans.lecturer.exam_paper import Paper
from edukmeans.lecturer.problems import write_problems


def numbers(text):
    return [Fraction(number) for number in re.findall(r"-?\d+\.?\d*", text)]


def values_of(symbol, text):
    return [
        numbers(value)
        for value in re.findall(rf"\\{symbol}_{{\d}}(?:\^2)? = (\(.*?\)|[-\d.]+)", text)
    ]


def papers(kind, folder, monkeypatch):
    monkeypatch.setattr(Paper, "png", lambda self, frame: b"")  # figures have their own test
    write_problems(kind, 7, 200, folder)
    questions = [path.read_text("utf-8") for path in sorted(folder.glob("*question.md"))]
    assert len({question.split("\n", 1)[1].split("![")[0] for question in questions}) == 200
    for question, path in zip(questions, sorted(folder.glob("*solution.md")), strict=True):
        row = next(line for line in question.splitlines() if line.startswith("| $x_i$"))
        yield (
            [numbers(cell) for cell in row.split("|")[2:-1]],
            question,
            *path.read_text("utf-8").split("## Working"),
        )


def test_kmeans_problems(tmp_path, monkeypatch):
    for points, question, answer, working in papers("kmeans", tmp_path, monkeypatch):
        centers, history = values_of("mu", question), []
        assert 6 <= len(points) <= 8 and all(x.denominator == 1 for point in points for x in point)
        while len(history) < 2 or history[-1] != history[-2]:
            table = [[(x - a) ** 2 + (y - b) ** 2 for a, b in centers] for x, y in points]
            assert all(len(set(row)) == len(row) for row in table)  # no ties
            history.append([row.index(min(row)) for row in table])
            groups = [
                [i for i, label in enumerate(history[-1]) if label == j]
                for j in range(len(centers))
            ]
            centers = [
                [sum(points[i][c] for i in group) / len(group) for c in (0, 1)] for group in groups
            ]
            assert all(x.denominator <= 2 for center in centers for x in center)
        assert len(history) - 1 in (2, 3) and history[0] != history[1]
        assert values_of("mu", answer) == centers
        assert [numbers(row) for row in re.findall(r"^\| \d \|(.*)", answer, re.M)] == groups
        assert numbers(answer.split("J = ")[1])[0] == sum(map(min, table))
        winners = re.findall(r"mathbf.*\| (\d)[^|]*\|$", working, re.M)
        assert list(map(int, winners)) == sum(history, [])


def test_em_problems(tmp_path, monkeypatch):
    for points, question, answer, working in papers("em", tmp_path, monkeypatch):
        xs = [float(x) for (x,) in points]
        start, printed = (
            [[float(v) for (v,) in values_of(s, text)] for s in ("pi", "mu", "sigma")]
            for text in (question, answer)
        )
        joint = [
            [w * math.exp(-((x - m) ** 2) / (2 * v)) / math.sqrt(v) for w, m, v in zip(*start)]
            for x in xs
        ]
        resp = [[p / sum(row) for p in row] for row in joint]
        assert 4 <= len(xs) <= 6 and sum(min(row) > 0.1 for row in resp) >= 2
        for i, (a, b) in enumerate(resp):
            assert f"| {i} | ${xs[i]:g}$ | {a:.3f} | {b:.3f} |" in working
        for j, gamma in enumerate(zip(*resp)):
            mean = sum(g * x for g, x in zip(gamma, xs)) / sum(gamma)
            variance = sum(g * (x - mean) ** 2 for g, x in zip(gamma, xs)) / sum(gamma)
            assert [part[j] for part in printed] == pytest.approx(
                [sum(gamma) / len(xs), mean, variance], abs=1e-3, rel=1e-3
            )


@pytest.mark.parametrize("kind", ["kmeans", "em"])
def test_a_seed_gives_the_same_files_and_edits_are_safe(kind, tmp_path):
    write_problems(kind, 1, 1, tmp_path)
    write_problems(kind, 1, 2, tmp_path)  # would refuse if problem 1 came out differently
    figures = {path.read_bytes() for path in tmp_path.glob("*.png")}
    assert len(figures) == 4 and all(figure.startswith(b"\x89PNG") for figure in figures)
    (edited := tmp_path / f"{kind}-001-question.md").write_text("my wording")
    with pytest.raises(FileExistsError, match="nothing was written"):
        write_problems(kind, 1, 3, tmp_path)
    assert edited.read_text() == "my wording" and len(list(tmp_path.iterdir())) == 8
