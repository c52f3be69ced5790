from pathlib import Path

import pytest

import edukmeans as ek
from edukmeans.cli import main


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("points.txt").write_text("\n".join(f"{x}\t{y}" for x, y in ek.datasets.nineteen_points()))


def test_cluster_writes_a_new_folder_each_time(capsys):
    for folder in ["points-clusters", "points-clusters-2"]:
        assert main(["cluster", "points.txt", "-k", "4", "--no-scale"]) == 0
        assert "J = 55.774" in capsys.readouterr().out
        assert sorted(path.name for path in Path(folder).iterdir()) == [
            "labelled.csv",
            "report.html",
        ]


@pytest.mark.parametrize(
    "words, expected",
    [
        ("kmeans --init k-means++ --seed 3", "n = 272 points, d = 2, k = 2"),
        ("gmm --data iris -k 2 --init kmeans", "n = 150 points, d = 4, k = 2"),
        ("kmeans --data points.txt -k 4", "n = 19 points, d = 2, k = 4"),
    ],
)
def test_slides(words, expected):
    assert main(["slides", *words.split(), "--frames", "0", "-1", "--out", "a.html"]) == 0
    assert expected in Path("a.html").read_text(encoding="utf-8")


@pytest.mark.filterwarnings("ignore")
def test_problem():
    assert main(["problem", "em", "--variants", "2", "--lang", "zh", "--out", "exam"]) == 0
    assert "响应度" in Path("exam/em-002-question.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "words, cause",
    [
        ("cluster absent.csv", "no file called absent.csv"),
        ("cluster points.txt -k 99", "only 19 distinct rows"),
        ("cluster points.txt -k 0", "k must be"),
        ("slides kmeans --out a.doc", "must end in"),
        ("slides kmeans --data irs --out a.pdf", "neither a file nor"),
        ("slides lecture --part 5 --out a.pdf", "no part 5"),
        ("slides lecture --part 2 --out a.md", "has the whole lecture"),
        ("slides kmeans --part 1 --out a.pdf", "for the lecture"),
        ("slides lectur --out a.pdf", "is not kmeans"),
        ("exam --variants 5000 --out exam", "limit of 1000"),
        ("exam --questions em --lessons 1 2 --out exam", "These lessons do: 6"),
        ("exam --lessons 99 --out exam", "no questions on lesson 99"),
        ("exam --seed -1 --out exam", "seed must be"),
        (f"exam --title {'x' * 81} --out exam", "title is too long"),
        ("quiz --out bank.txt", "must end in .xml"),
        ("quiz --variants 0 --out bank.xml", "variants must be"),
        ("problem em --variants 5000 --out exam", "limit of 1000"),
        ("problem em --out points.txt", "is a file"),
        ("problem em --out paper.pdf", "writes a folder"),
        ("cluster points.txt --out result.CSV", "writes a folder"),
        ("lab lesson.ipynb", "writes a folder"),
    ],
)
def test_a_users_error_is_one_line(words, cause, capsys):
    assert main(words.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
