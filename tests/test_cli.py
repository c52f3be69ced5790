import os
import sys
from pathlib import Path

import pytest

import edukmeans as ek
from edukmeans.cli import main
from edukmeans.course import copy_course
from edukmeans.lab import lab_command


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
    assert "后验概率" in Path("exam/em-002-question.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "words, cause",
    [
        ("cluster absent.csv", "no file called absent.csv"),
        ("cluster points.txt -k 99", "only 19 distinct rows"),
        ("cluster points.txt -k 0", "k must be"),
        ("slides kmeans --out a.doc", "must end in"),
        ("slides kmeans --data irs --out a.pdf", "neither a file nor"),
        ("problem em --variants 5000 --out exam", "limit of 1000"),
        ("problem em --out points.txt", "is a file"),
    ],
)
def test_a_users_error_is_one_line(words, cause, capsys):
    assert main(words.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_copying_the_course_never_overwrites():
    copied = copy_course(Path("course"))
    assert Path("course/exercises/01_kmeans_by_hand.ipynb") in copied
    copied[0].write_text("my work")
    copied[1].unlink()
    assert copy_course(Path("course")) == [copied[1]] and copied[0].read_text() == "my work"


def test_lab_listens_on_loopback_and_passes_options_on(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000, raising=False)
    command = lab_command(["--port", "9999"])
    assert command[:6] == [sys.executable, "-m", "jupyterlab", "--port", "9999", "--ip=127.0.0.1"]
    assert "--allow-root" not in command and not any("token" in word for word in command)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert "--allow-root" in lab_command([]) and "--ip=127.0.0.1" not in lab_command(["--ip=::1"])
