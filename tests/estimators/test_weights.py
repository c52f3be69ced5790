"""`sample_weight`: a row counts as that many copies of itself."""

import re

import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose
from sklearn import cluster
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import edukmeans as ek

KINDS = ["full", "tied", "diag", "spherical"]
pytestmark = pytest.mark.filterwarnings("ignore::edukmeans.FitWarning")
VALUES = [*range(14, 37), 40]
COUNTS = [
    1,
    9,
    16,
    50,
    85,
    128,
    146,
    125,
    91,
    30,
    35,
    24,
    30,
    29,
    39,
    41,
    29,
    30,
    26,
    17,
    12,
    3,
    3,
    1,
]


@pytest.mark.parametrize("n", [200, 30_000])
def test_sample_weight_agrees_with_scikit_learn(n):
    X, weights = ek.datasets.blobs(n, 4), np.random.default_rng(0).exponential(size=n).round(1)
    start = X[:: n // 4]
    ours = ek.KMeans(4, start).fit(X, sample_weight=weights)
    peer = cluster.KMeans(4, init=start, tol=0).fit(X, sample_weight=weights)
    assert_allclose(ours.cluster_centers_, peer.cluster_centers_)
    assert ours.run_[-1].objective == pytest.approx(peer.inertia_) == -ours.score(X, None, weights)
    searched = ek.KMeans(4, n_init="auto", random_state=0).fit(X, sample_weight=weights)
    assert searched.inertia_ == pytest.approx(peer.inertia_)


def test_a_frequency_table():
    model = ek.GaussianMixture(2, tol=1e-12, random_state=0).fit(VALUES, sample_weight=COUNTS)
    order = model.means_.ravel().argsort()
    assert_allclose(model.weights_[order], [0.689, 0.311], atol=6e-4)
    assert_allclose(model.means_.ravel()[order], [19.858, 28.647], atol=6e-4)
    assert_allclose(model.covariances_.ravel()[order], [3.664, 10.346], atol=6e-4)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("d", [2, 30])
def test_a_weighted_mixture_is_that_of_the_repeated_rows(kind, d):
    rng = np.random.default_rng(d)
    X = rng.normal(size=(400, d)) + 2 * rng.integers(2, size=(400, 1))
    counts = rng.integers(4, size=400)
    copies = X.repeat(counts, axis=0)
    options = {"covariance_type": kind, "means_init": [[0] * d, [2] * d]}
    weighted = ek.GaussianMixture(2, **options).fit(X, sample_weight=counts)
    repeated = ek.GaussianMixture(2, **options).fit(copies)
    for name in ["weights_", "means_", "covariances_", "lower_bounds_"]:
        assert_allclose(getattr(weighted, name), getattr(repeated, name), atol=1e-9)
    for method in ["score", "bic", "aic"]:
        value = getattr(weighted, method)(X, sample_weight=counts)
        assert value == pytest.approx(getattr(repeated, method)(copies))
    for ours, frame in zip(weighted.run_[1:], repeated.run_[1:], strict=True):
        assert ours.log_likelihood == pytest.approx(frame.log_likelihood)
        assert ours.lower_bound == pytest.approx(frame.lower_bound)


def test_a_weighted_run_shows_the_steps_that_give_its_frames():
    table = pd.DataFrame({"age": [*VALUES, 99]}, index=range(100, 125))
    run = ek.GaussianMixture(2, random_state=0).fit(table, sample_weight=[*COUNTS, 0]).run_
    assert run.columns == ("age",) and run.data.index.tolist() == list(range(100, 124))
    refitted = run.steps.update.function(run.X, run[1].responsibilities)
    for shown, recorded in zip(refitted, run[2].mixture):
        assert_allclose(shown, recorded)
    assert run.steps.score.function(run.X, run[1].mixture) == pytest.approx(run[1].log_likelihood)


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("estimator, score", [(ek.KMeans, "12"), (ek.GaussianMixture, "-7.873")])
def test_a_weighted_run_is_described_by_its_weighted_formulas(estimator, score, lang, tmp_path):
    """The mean is 1 and the variance 3. So J = 3 × 1 + 9, and L = −2 log 6π − 2."""
    run = estimator(1).fit([0, 4], sample_weight=[3, 1]).run_
    arithmetic = str(ek.explain(run[2], lang=lang))
    assert r"\mu_{0} = 1" in arithmetic and "w_i" in arithmetic
    assert arithmetic.endswith(f"= {score}$$")

    deck = ek.export(run, tmp_path / "a.html", lang=lang).read_text("utf-8")
    prose = "".join(re.findall("<section.*?</section>", deck, re.DOTALL)) + arithmetic
    assert "w_i" in prose and not re.search("[Yy]our|你", prose)


@pytest.mark.parametrize("estimator", [ek.KMeans, ek.GaussianMixture])
def test_metadata_routing(estimator):
    X = np.asarray(ek.datasets.blobs(60))
    weights = np.arange(60.0)
    scaled = StandardScaler().fit_transform(X)
    alone = estimator(3, random_state=0)
    with sklearn.config_context(enable_metadata_routing=True):
        scaler = StandardScaler().set_fit_request(sample_weight=False)
        pipeline = make_pipeline(scaler, estimator(3, random_state=0))
        assert pipeline.fit(X).score(X) == pytest.approx(alone.fit(scaled).score(scaled))
        with pytest.raises(ValueError, match="not explicitly set as requested"):
            pipeline.fit(X, sample_weight=weights)

        pipeline[-1].set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
        routed = clone(pipeline).fit(X, sample_weight=weights).score(X, sample_weight=weights)
    alone.fit(scaled, sample_weight=weights)
    assert routed == pytest.approx(alone.score(scaled, sample_weight=weights))


def test_the_weighted_mean_of_equal_rows_is_that_row():
    model = ek.KMeans(2, init=[0, 5]).fit([0.1, 0.1, 0.1, 4, 7], sample_weight=[1, 1, 1, 2, 1])
    assert model.run_[-1].centers.ravel().tolist() == [0.1, 5]


@pytest.mark.parametrize("seed", range(8))
def test_weighted_kmeans_ends_where_its_plain_replay_does(seed):
    rng = np.random.default_rng(seed)
    n = [200, 4000][seed % 2]
    X = rng.integers(5, size=(n, [8, 20][seed // 4])) / 10
    start = X[:5].copy()
    start[0] += 99 * (seed % 3 == 0)  # Its cluster will be empty.
    model = ek.KMeans(5, start, max_iter=8).fit(X, sample_weight=rng.integers(4, size=n))
    assert model.run_[-1].stored is None  # No frame was added to reach the answer.
    assert (model.run_[-1].labels == model.labels_).all()
