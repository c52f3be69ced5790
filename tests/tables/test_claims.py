"""`cluster` claims only what it has shown. Each fault has a file in hard/, and a twin made here.

NAME.labels has the group that was planted in each row of NAME.csv.
"""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from scipy.stats import norm

import edukmeans as ek
from edukmeans.tables.columns import reasons_to_leave_out
from edukmeans.tables.gaps import count_gaps, neighbours

HARD = Path(__file__).parent / "hard"


def around(rng, places, sizes, sd=1):
    """Points, and the group of each."""
    groups = np.repeat(range(len(places)), sizes)
    X = np.array(places, dtype=float)[groups]
    return pd.DataFrame(rng.normal(X, sd)).add_prefix("m"), groups


def tiny_clear_groups(rng):
    return around(rng, [[0, 0], [40, 5], [15, 50]], [2, 3, 2])


def skewed_groups(rng):
    logs, groups = around(rng, [[0, 2], [2, 4.5], [4.2, 7]], [100, 60, 30], 0.35)
    return np.exp(logs), groups


def yes_no(rng):
    groups = rng.integers(3, size=150)
    chances = np.where(np.arange(15) % 3 == groups[:, None], 0.92, 0.08)
    return pd.DataFrame(rng.random(chances.shape) < chances).add_prefix("q"), groups


def yes_no_words(rng):
    table, groups = yes_no(rng)
    return table.map({True: "是", False: "否"}.get), groups


def yes_no_beside_one_number(rng):
    table, groups = yes_no(rng)
    return table.astype(int).assign(height=rng.normal(170, 8, 150)), groups


def small_counts_dropped(rng):
    groups = np.repeat([0, 1], 60)
    counts = rng.binomial(2, 0.4, (120, 2)) + np.array([[0, 1], [5, 6]])[groups]
    table = pd.DataFrame(counts, columns=["children", "rooms"])
    return table.assign(age=rng.normal(40, 9, 120), rent=rng.normal(900, 80, 120)), groups


def marks_with_totals(rng):
    marks, groups = around(rng, [[85, 80, 55], [55, 60, 88]], [25, 25], 6)
    marks = marks.round()
    total = marks.sum(axis=1)
    marks.insert(0, "all", total)
    return marks.assign(mean=(total / 3).round(1), Rank=total.rank(ascending=False)), groups


def extreme_row_wrong_cluster(rng):
    table, groups = around(rng, [[90, 200], [30, 3000]], [70, 40], [15, 60])
    table.loc[110] = [95, 168_472]
    return table, np.append(groups, 1)


def the_file_and_its_twin(twin):
    path = HARD / f"{twin.__name__}.csv"
    yield path, np.loadtxt(path.with_suffix(".labels"))
    yield twin(np.random.default_rng(0))


@pytest.mark.parametrize(
    "twin",
    [
        tiny_clear_groups,
        skewed_groups,
        yes_no_words,
        yes_no_beside_one_number,
        small_counts_dropped,
        marks_with_totals,
        extreme_row_wrong_cluster,
    ],
)
def test_planted_groups_are_found_and_called_clear(twin):
    for source, groups in the_file_and_its_twin(twin):
        found = ek.cluster(source)
        assert (found.k, found.evidence.grade) == (len(set(groups)), "clear")
        labelled = found.labels.notna().to_numpy()
        assert labelled[:-1].all()
        assert ek.adjusted_rand_index(found.labels[labelled], groups[labelled]) > 0.9
        if twin is extreme_row_wrong_cluster:
            assert not labelled[-1] and "far from all the others" in str(found)


WITHOUT_GROUPS = {
    "skewed_noise": lambda rng: rng.exponential(size=(250, 2)) ** 1.3,
    "rating_noise": lambda rng: 1 + rng.binomial(4, [0.15, 0.8, 0.2, 0.85, 0.1], (200, 5)),
    "even_trend": lambda rng: np.linspace(0, 50, 200)[:, None] + rng.normal(size=(200, 2)),
    "one_far_row": lambda rng: np.vstack([rng.normal(20, 2, (70, 3)), [40, 38, 41]]),
}


@pytest.mark.parametrize("name", WITHOUT_GROUPS)
def test_one_cloud_is_not_called_groups(name):
    for source in (HARD / f"{name}.csv", WITHOUT_GROUPS[name](np.random.default_rng(0))):
        found = ek.cluster(source)
        assert found.evidence.grade in ("segments", "noise") and not found.has_clusters
        assert "groups" not in str(found).splitlines()[0]
        if name == "one_far_row":
            assert re.search("gets no cluster: .* in row (59|70), column", str(found))


def test_segments_are_called_a_division_and_still_get_labels():
    found = ek.cluster(HARD / "even_trend.csv")
    assert found.evidence.grade == "segments" and found.labels.nunique() == found.k == 2
    assert re.match("This may be one continuous cloud.*convenient division", str(found))


def test_some_gaps_but_not_all_make_overlapping_groups():
    found = ek.cluster(HARD / "five_segments.csv")
    assert 0 < found.evidence.gaps[found.k - 1] < found.k - 1
    assert found.evidence.grade == "overlapping" and found.has_clusters


@pytest.mark.parametrize(
    "rows",
    [
        [[1.23, 1.01], [1.51, 1.34], [30.42, 28.07], [30.15, 28.66]],
        [[1, 5.1], [2, 4], [1.5, 6], [30, 5], [31, 4.2], [30.5, 6.1]],
    ],
)
def test_a_few_rows_far_apart_are_clear(rows):
    found = ek.cluster(rows)
    assert (found.k, found.evidence.grade) == (2, "clear")


def test_a_gap_is_where_the_middle_is_emptier_and_not_fuller():
    def gaps(ends, middle):
        X = np.repeat([-0.4, 0, 0.49, 0.51, 1, 1.4], [10, ends, middle, middle, ends, 10])
        return count_gaps(X[:, None], (X > 0.5).astype(int))

    assert [gaps(100, 5), gaps(100, 50), gaps(100, 150)] == [1, 0, 0]


@pytest.mark.parametrize("seed", range(5))
def test_neighbours_are_the_minimum_spanning_tree(seed):
    centers = np.random.default_rng(seed).normal(size=(9, 3))
    theirs = zip(*minimum_spanning_tree(cdist(centers, centers)).nonzero())
    assert set(map(frozenset, neighbours(centers))) == set(map(frozenset, theirs))


@pytest.mark.parametrize("n, far, k", [(1000, 15, None), (1000, 15, 2), (30_000, 6, None)])
def test_a_far_group_is_a_cluster_however_small_a_part_of_the_rows(n, far, k):
    table, groups = around(np.random.default_rng(0), [[0, 0], [40, 0]], [n - far, far])
    found = ek.cluster(table, k)
    assert found.evidence.grade == "clear" and list(found.labels) == list(groups)


@pytest.mark.parametrize(
    "places, sizes",
    [
        (np.outer([0, 40], np.eye(10)[0]), [985, 15]),
        ([[0, 0], [6, 0], [0, 6], [200, 0]], [120, 100, 80, 4]),
    ],
)
def test_a_far_group_is_found_among_many_columns_and_hides_no_other_group(places, sizes):
    table, groups = around(np.random.default_rng(0), places, sizes)
    found = ek.cluster(table)
    assert found.k == len(sizes) and ek.adjusted_rand_index(found.labels, groups) > 0.95


@pytest.mark.parametrize("typos", [[[1000, 1000], [-1000, 500]], [[90, 0], [900, 0], [0, 700]]])
def test_a_few_typing_mistakes_in_a_class_list_hide_no_groups(typos):
    table, groups = around(np.random.default_rng(0), [[0, 0], [10, 10]], [15, 15])
    found = ek.cluster(np.vstack([table, typos]))
    assert found.evidence.grade == "clear" and found.labels[30:].isna().all()
    assert ek.adjusted_rand_index(found.labels[:30].to_numpy(int), groups) == 1


def test_an_evenly_used_rating_is_no_coded_category():
    table, _ = around(np.random.default_rng(0), [[0, 0]], [100])
    table["Rating"] = table["满意度"] = np.arange(100) % 5 + 1
    table["满意度"] = np.sort(table["满意度"])
    assert reasons_to_leave_out(table) == {}
    assert reasons_to_leave_out(table.rename(columns={"Rating": "shop"})) == {"shop": "category"}


def test_stand_ins_for_unknown_are_named_and_counted_by_rows():
    table, _ = around(np.random.default_rng(0), [[10, 10], [22, 12], [15, 24]], [30, 30, 30])
    table.loc[[4, 35, 36, 37, 70], "m0"] = table.loc[4, "m1"] = -999
    found = ek.cluster(table)
    assert found.k == 3 and list(table.index[found.labels.isna()]) == [4, 35, 36, 37, 70]
    assert "5 rows have values far" in str(found) and "−999 in row 4, column 'm0'" in str(found)


@pytest.mark.parametrize("seed", range(2))
def test_rows_are_with_their_nearest_center_and_every_count_and_average_agrees(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"spend": rng.lognormal(5, 1.5, 150), "age": rng.normal(40, 9, 150)})
    table.loc[3, "age"] = 400
    table.loc[9, "spend"] = np.nan
    found = ek.cluster(table, k=3)
    files = found.files()
    saved = pd.read_csv(io.BytesIO(files["labelled.csv"])).dropna()
    assert set(table.index) - set(saved.index) == {3, 9}

    points = np.column_stack([np.log(saved.spend), saved.age])
    centers = np.column_stack([np.log(found.centers.spend), found.centers.age])
    distances = cdist(points / points.std(axis=0), centers / points.std(axis=0))
    assert list(distances.argmin(axis=1)) == list(saved.cluster)
    assert_allclose(distances.min(axis=1), saved.distance, rtol=1e-5)

    clusters = saved.groupby("cluster")
    assert list(clusters.size()) == list(found.sizes) == list(np.bincount(found.run[-1].labels))
    page = re.sub("<[^>]*>|[▲▼]", " ", files["report.html"].decode())
    for text in (str(found), page):
        for name, values in [("rows", found.sizes), ("spend", clusters.spend.mean())]:
            shown = re.search(rf"(?m)^ *{name}((?: +[\d.]+){{3}})", text)[1]
            assert_allclose(np.array(shown.split(), float), values, rtol=1e-3)


def test_a_mixtures_probabilities_and_log_likelihood_are_those_of_the_rows_that_it_used():
    table, _ = around(np.random.default_rng(0), [[0], [5]], [30, 20])
    found = ek.cluster(table.reindex(range(55)), k=2, model="gmm", scale=False)
    model = found.model
    sds = np.sqrt(model.covariances_).ravel()
    densities = model.weights_ * norm.pdf(table, model.means_.ravel(), sds)
    assert_allclose(found.table.probability[:50], densities.max(axis=1) / densities.sum(axis=1))
    assert f"log-likelihood = {np.log(densities.sum(axis=1)).sum():.3f}" in str(found)


def test_the_account_prints_the_eight_best_silhouettes():
    found = ek.cluster(HARD / "twelve_groups.csv")
    printed = dict(re.findall(r"(?m)^ *(\d+) +(0\.\d{3}) +\d+ of", str(found)))
    best = sorted(zip(found.evidence.scores[1:], found.evidence.ks[1:]))[-8:]
    assert printed == {str(k): f"{score:.3f}" for score, k in best}


def test_rounding_blurs_a_column_of_logarithms_only_by_its_own_step():
    table, _ = skewed_groups(np.random.default_rng(0))
    table *= 1000
    exact, rounded = ek.cluster(table).evidence, ek.cluster(table.round()).evidence
    assert rounded.scores[2] == pytest.approx(exact.scores[2], abs=0.005)


def test_logarithms_are_announced_and_scale_false_takes_none():
    table, groups = skewed_groups(np.random.default_rng(0))
    assert "logarithms first, because they are skewed: m0, m1." in str(ek.cluster(table))
    raw = ek.cluster(table, k=2, scale=False)
    assert "logarithms" not in str(raw)
    assert_allclose(raw.run.X, table)


def test_a_skewed_column_with_zeros_is_shifted_by_its_least_step():
    counts = np.random.default_rng(0).lognormal(1.5, 1.3, 200).round()
    found = ek.cluster(pd.DataFrame({"orders": counts}), k=1)
    assert counts.min() == 0
    assert_allclose(found.centers.orders, np.expm1(np.log1p(counts).mean()))


def test_one_mistyped_value_does_not_make_a_column_skewed():
    account = str(ek.cluster(HARD / "one_typo.csv"))
    assert "900 in row 7, column 'spend'" in account and "logarithms" not in account


def test_a_degree_of_longitude_at_sixty_north_is_half_a_degree_of_latitude():
    corners = pd.DataFrame({"lat": [59.5, 60.5, 59.5, 60.5], "lon": [9.5, 9.5, 10.5, 10.5]})
    north, east = np.ptp(ek.cluster(corners, k=1).run.X, axis=0)
    assert east / north == pytest.approx(0.5)


def test_a_small_remainder_of_complete_rows_gets_no_verdict():
    with pytest.raises(ValueError, match=r"171 of the 180 rows .* q7 \(40\), q1 \(35\)"):
        ek.cluster(HARD / "scattered_blanks.csv")
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=["a", "b", "c"])
    table.loc[:9, "a"] = table.loc[10:20, "c"] = np.nan
    with pytest.raises(ValueError, match=r"are in: c \(11\), a \(10\)\."):
        ek.cluster(table, k=2)
    assert ek.cluster(table, k=2, columns=["a", "b"]).sizes.sum() == 30


@pytest.mark.parametrize(
    "derive, reason",
    [
        (lambda t: t.a + t.b, "total"),
        (lambda t: (0.3 * t.a + 0.7 * t.c).round(1), "total"),
        (lambda t: t.b.round(-1).rank(method="min"), "rank"),
        (lambda t: t.a + t.b + np.random.default_rng(1).normal(0, 1, len(t)), None),
        (lambda t: 400 - t.a - t.b - t.c, None),
        (lambda t: np.random.default_rng(1).poisson(1.2, len(t)), None),
    ],
)
@pytest.mark.parametrize("place", [0, 3])
def test_what_is_worked_out_from_other_columns_is_left_out(derive, reason, place):
    marks = np.random.default_rng(0).normal(70, 10, (60, 3)).round(1)
    table = pd.DataFrame(marks, columns=["a", "b", "c"])
    table.insert(place, "new", derive(table))
    assert reasons_to_leave_out(table) == ({"new": reason} if reason else {})


def test_a_rank_by_something_else_is_a_measurement():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"world rank": rng.integers(1, 200, 30), "goals": rng.normal(size=30)})
    assert reasons_to_leave_out(table) == {}


def test_the_report_marks_high_and_low_and_names_the_typical_rows():
    table = pd.DataFrame(
        {
            "name": ["Ann", "Bob", "<i>Cy", "Dee", "Eve", "Fay", "Gus"],
            "mass": [1.0, 2.1, 3.0, 4.4, 40.0, 41.2, 43.0],
            "age": [5.0, 5.0, 5.1, 5.1, 5.0, 5.1, 5.05],
        }
    )
    page = ek.cluster(table, k=2, scale=False).files()["report.html"].decode()
    assert "mass</th><td>2.625 ▼</td><td>41.4 ▲</td>" in page
    assert "age</th><td>5.05</td><td>5.05</td>" in page
    assert "<li>cluster 0: &lt;i&gt;Cy, Bob, Ann</li><li>cluster 1: Fay, Eve, Gus</li>" in page


def test_typical_rows_go_by_their_row_in_the_file_when_they_have_no_names(tmp_path):
    (path := tmp_path / "a.csv").write_text("mass\nNA\n1.0\n2.1\n3.0\n40.5\n")
    assert "cluster 0: row 4, row 5, row 3\ncluster 1: row 6" in str(ek.cluster(path, k=2))
