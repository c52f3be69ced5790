"""The search for an edit that passes. Each answer is run as a notebook's cell is."""

import itertools
import linecache
import textwrap

import numpy as np
import pytest

import edukmeans as ek
from edukmeans.practice.judging import verdict
from edukmeans.practice.repair import edits, search
from edukmeans.practice.repair.code import Code

CELL_NUMBERS = itertools.count()


def run_cell(source, namespace):
    source = textwrap.dedent(source).strip() + "\n"
    name = f"<cell {next(CELL_NUMBERS)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), namespace)


def checked(name, *cells, **variables):
    namespace = {"__name__": "__main__", "np": np, "ek": ek, **variables}
    for cell in cells:
        run_cell(cell, namespace)
    return verdict(name, namespace[name])


def test_a_repair_quotes_the_line_as_it_was_written_and_shows_no_other():
    found = checked(
        "soft_assign",
        '''
        def soft_assign(X, centers, beta):
            """A docstring
            of two lines."""
            γ = -beta * ek.squared_distances(X, centers) / 2

            γ = np.exp(γ - γ.max(axis=1)[:, None])
            return γ/γ.sum(axis=1)  # 归一化
        ''',
    )
    assert found.line == 7
    assert found.causes[0].splitlines() == [
        "Line 7: `return γ/γ.sum(axis=1) # 归一化`",
        "`γ.sum(axis=1)` needs `keepdims=True`.",
        "With this change, the check passes.",
    ]


def test_a_mistake_is_found_in_a_helper_from_another_cell():
    found = checked(
        "inertia",
        "def squared(a, b):\n    return np.sum((a + b) ** 2)",
        "def inertia(X, labels, C):\n    return sum(squared(x, C[j]) for x, j in zip(X, labels))",
    )
    assert found.causes[0].startswith("In `squared`, line 2:") and "`a - b`" in found.causes[0]
    assert found.line is None


@pytest.mark.parametrize(
    "name, source, told",
    [
        (
            "assign",
            "def assign(X, C): return np.linalg.norm(X - C, axis=1).argmin(axis=1)",
            "every row from every row",
        ),
        (
            "recompute_centers",
            """
            def recompute_centers(X, labels, centers):
                sums = np.zeros(centers.shape)
                sums[labels] += X
                return sums / np.maximum(np.bincount(labels, minlength=len(sums)), 1)[:, None]
            """,
            "np.add.at",
        ),
        (
            "fill_second",
            """
            def fill_second(X, mean, S):
                filled = X.copy()
                gone = np.isnan(X[:, 1])
                filled[gone][:, 1] = mean[1] + S[0, 1] / S[0, 0] * (X[gone, 0] - mean[0])
                return filled, S[1, 1] - S[0, 1] ** 2 / S[0, 0]
            """,
            "makes a copy",
        ),
        (
            "fit_exponentials",
            "def fit_exponentials(x, resp): return resp.mean(axis=0), len(x) / (x @ resp)",
            "`resp.sum(axis=0)` in place of `len(x)`",
        ),
        (
            "standardize",
            "def standardize(X):\n    sd = X.std(1)\n    return (X - X.mean(1)) / (sd + (sd == 0))",
            "Use `X.std(0)`",
        ),
        (
            "tied_variance",
            "def tied_variance(x, g, m): return ((x[:, None] - m) ** 2).sum() / len(x)",
            "never uses its argument `g`",
        ),
        (
            "scale_like",
            "def scale_like(new, old): return (new - old.mean()) / old.std()",
            "`old.std()` needs `axis=0`",
        ),
        (
            "map_variances",
            """
            def map_variances(X, resp, a, s2):
                N = resp.sum(axis=0)
                return (N * ek.m_step(X, resp).covariances + a * s2) / (N + a)
            """,
            "Add `.ravel()`",
        ),
        (
            "log_bernoulli",
            "def log_bernoulli(X, B): return X @ np.log(B).T + (1 - X) @ np.log(B).T",
            "`1 - B`. It is the one in `(1 - X) @ np.log(B).T`",
        ),
        (
            "tied_variance",
            "def tied_variance(x, g, m): return (g * (x[:, None] - m) ** 2).sum()",
            "/ len(x)`",
        ),
        (
            "kmeans",
            """
            def kmeans(X, centers, max_iter):
                labels = ek.assign(X, centers)
                for _ in range(max_iter):
                    centers = ek.recompute_centers(X, labels, centers)
                    labels = ek.assign(X, centers)
                    old = labels
                    if np.array_equal(old, labels):
                        break
                return centers, labels, ek.inertia(X, labels, centers)
            """,
            "must come after line 6",
        ),
        (
            "random_centers",
            "def random_centers(X, k, rng): return X[rng.choice(k, k, replace=False)]",
            "rng.choice(len(X), k",
        ),
        (
            "log_gaussian",
            """
            def log_gaussian(X, mean, S):
                squares = [(x - mean) @ np.linalg.inv(S) @ (x - mean) for x in X]
                constant = len(mean) * np.log10(2 * np.pi) + np.log10(np.linalg.det(S))
                return -(constant + np.array(squares)) / 2
            """,
            "`np.log(2 * np.pi)` in place of `np.log10(2 * np.pi)`",
        ),
        (
            "assign",
            """
            def assign(X, centers):
                # Comments and blank lines count too.

                labels = []
                for x in X:
                    labels.append(np.argmin(((centers - x) ** 2).sum(axis=1)))
                    return labels
            """,
            "inside the loop of line 5, and belongs after it",
        ),
    ],
)
def test_each_kind_of_edit(name, source, told):
    assert told in " ".join(checked(name, source).causes)


def test_a_repair_of_one_part_says_that_another_mistake_remains():
    found = checked(
        "fit_exponentials",
        "def fit_exponentials(x, resp): return resp.sum(axis=0), len(x) / (x @ resp)",
    )
    assert "`resp.mean(axis=0)` in place of `resp.sum(axis=0)`" in found.causes[0]
    assert "another remains" in found.causes[0] and "check passes" not in found.causes[0]


def test_an_edit_that_only_stops_a_break_from_running_is_no_repair():
    found = checked(
        "kmeans",
        """
        def kmeans(X, centers, max_iter):
            for step in range(max_iter):
                centers = ek.recompute_centers(X, ek.assign(X, centers), centers)
                if step == 0:
                    break
            labels = ek.assign(X, centers)
            return centers, labels, ek.inertia(X, labels, centers)
        """,
    )
    assert found.line is None and "that of one iteration" in found.causes[0]


def test_moving_an_if_is_no_repair():
    source = """
    def standardize(X):
        sd = X.std(axis=0)
        if sd == 0:
            sd = 1
        return (X - X.mean(axis=0)) / sd
    """
    assert checked("standardize", source).causes[0].startswith("ValueError")


def test_an_argument_does_not_replace_what_was_computed_from_it():
    source = """
    def m_step(X, resp):
        N = resp.sum(axis=0)
        means = resp.T @ X / N[:, None]
        covariances = []
        for j in range(len(N)):
            weighted = resp[:, [j]] * (X - means[j])
            covariances.append(weighted.T @ weighted / N[j])
        return N / len(X), means, covariances
    """
    assert "`X.T`" not in " ".join(checked("m_step", source).causes)


def test_an_edit_that_fits_only_the_given_cases_is_no_repair():
    ek.task("doubled", lambda X: 2 * X, [[[2, 0]], [[2, 2], [0, 2], [2, 0]]])  # 2 × 2 is 2²
    assert "`2 * X`" in checked("doubled", "def doubled(X): return X").causes[0]


NOISY = """
def inertia(X, labels, centers):
    seen.append(len(X))
    print("checking")
    return ((X + centers[labels]) ** 2).sum()
"""


def test_the_search_prints_nothing_and_leaves_the_learners_variables_alone(capsys):
    seen = []
    assert checked("inertia", NOISY, seen=seen).line == 4
    assert capsys.readouterr().out == "checking\n"
    assert len(seen) < 10  # the cases, and none of the edits


def test_code_that_writes_a_file_is_never_run_in_an_edited_form(tmp_path):
    source = """
    def inertia(X, labels, centers):
        with open(path, "a") as file:
            file.write("x")
        return ((X + centers[labels]) ** 2).sum()
    """
    assert checked("inertia", source, path=str(tmp_path / "log")).line is None
    assert len((tmp_path / "log").read_text()) < 10


def test_no_edit_puts_a_list_inside_itself():
    def assign(X, centers):
        labels, sizes = [], [0] * len(centers)
        for x in X:
            label = np.argmax(((centers - x) ** 2).sum(axis=1))
            sizes[label] = len(x)
            labels.append(label)
        return np.array(labels)

    code = Code.of(assign)
    sources = [edit.source for kind in edits.LIKELY for edit in edits.safe(kind, code)]
    assert any("labels.append((x))" in source for source in sources)
    for dangerous in ("append((labels))", "label = (labels)", "sizes[label] = (sizes)"):
        assert not any(dangerous in source for source in sources)


def test_a_crash_that_no_edit_repairs_is_still_reported():
    source = "def log_likelihood(X, mixture): return sum(w.size[3] for w, m, S in zip(*mixture))"
    found = checked("log_likelihood", source)
    assert found.outcome == "crashed" and found.causes[0].startswith("TypeError")


def test_the_search_ends_when_its_time_is_used_up(monkeypatch):
    monkeypatch.setattr(search, "SECONDS", 0)
    found = checked("inertia", NOISY, seen=[])
    assert found.outcome == "values" and found.line is None
