"""scikit-learn is the oracle here."""

import copy
import inspect
import pickle
import pickletools

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn import cluster, metrics, mixture
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_clustering, check_estimator

import edukmeans as ek

ESTIMATORS = [ek.KMeans, ek.GaussianMixture]
KINDS = ["full", "tied", "diag", "spherical"]
X = np.asarray(ek.datasets.iris())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_check_estimator(estimator):
    differs = {"check_fit1d": "A 1-D array is one column of data here, not an error."}
    results = check_estimator(estimator(2, n_init=2), expected_failed_checks=differs)
    assert {r["check_name"] for r in results if r["status"] == "xfail"} == set(differs)


def test_check_clustering():
    check_clustering("KMeans", ek.KMeans())


@pytest.mark.parametrize("d", [2, 12])
def test_every_kmeans_iteration_agrees(d):
    data = np.random.default_rng(d).normal(size=(400, d))
    run = ek.run_kmeans(data, 5, data[:5])
    assert run.updates > 5
    for frame in run[3::2]:
        peer = cluster.KMeans(5, init=data[:5], max_iter=frame.iteration - 1, tol=0).fit(data)
        assert_allclose(frame.centers, peer.cluster_centers_, atol=1e-8, rtol=0)
        assert frame.objective == pytest.approx(peer.inertia_, abs=1e-8)
    peer = cluster.KMeans(5, init=data[:5], tol=0).fit(data)
    ours = ek.KMeans(5, data[:5]).fit(data)
    assert ours.n_iter_ == peer.n_iter_
    assert_allclose(ours.transform(data), peer.transform(data))
    assert ours.score(data[:9]) == pytest.approx(peer.score(data[:9]))


def compact(matrices, kind):
    variances = matrices.diagonal(axis1=1, axis2=2)
    return [matrices, matrices[0], variances, variances[:, 0]][KINDS.index(kind)]


def peer_mixture(start, kind, iterations):
    return mixture.GaussianMixture(
        3,
        covariance_type=kind,
        reg_covar=0,
        tol=0,
        max_iter=iterations,
        init_params="random",
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=compact(np.linalg.inv(start.covariances), kind),
    ).fit(X)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_every_em_iteration_agrees(kind):
    model = ek.GaussianMixture(3, kind, random_state=0).fit(X)
    assert model.n_iter_ == len(model.lower_bounds_) >= 3
    for frame in model.run_[2::2]:
        peer = peer_mixture(model.run_[0].mixture, kind, frame.iteration)
        weights, means, covariances = frame.mixture
        assert_allclose(weights, peer.weights_, atol=1e-8, rtol=0)
        assert_allclose(means, peer.means_, atol=1e-8, rtol=0)
        assert_allclose(compact(covariances, kind), peer.covariances_, atol=1e-8, rtol=0)
        assert frame.log_likelihood == pytest.approx(150 * peer.score(X), abs=1e-8)
    for method in ["predict", "predict_proba", "score_samples", "score", "bic", "aic"]:
        assert_allclose(getattr(model, method)(X), getattr(peer, method)(X), atol=1e-8)
    assert model.lower_bound_ == pytest.approx(model.score(X), abs=1e-12)


def test_samples_follow_the_mixture():
    model = ek.GaussianMixture(2, random_state=0).fit(ek.datasets.old_faithful())
    points, labels = model.sample(40_000)
    assert labels.mean() == pytest.approx(model.weights_[1], abs=0.01)
    assert_allclose(points[labels == 1].mean(axis=0), model.means_[1], rtol=0.01)
    assert_allclose(np.cov(points[labels == 1].T), model.covariances_[1], rtol=0.1)


def test_pipeline_grid_search_and_pickle():
    data = ek.datasets.blobs(300)
    pipeline = make_pipeline(StandardScaler(), ek.GaussianMixture(random_state=0))
    grid = {"gaussianmixture__n_components": [1, 2, 3]}
    search = GridSearchCV(pipeline, grid, cv=KFold(3, shuffle=True, random_state=0)).fit(data)
    assert search.best_params_ == {"gaussianmixture__n_components": 3}
    assert (pickle.loads(pickle.dumps(search)).predict(data) == search.predict(data)).all()


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_misuse_is_named(estimator):
    with pytest.raises(ValueError, match="not fitted yet"):
        estimator().predict(X)
    table = pd.DataFrame(X[:, :2], columns=["a", "b"])
    model = estimator(2, random_state=0).fit(table)
    with pytest.raises(ValueError, match="same order"):
        model.predict(table[["b", "a"]])
    with pytest.raises(ValueError, match="has 4 features, but .* 2"):
        model.predict(X)
    with pytest.warns(ek.FitWarning, match="max_iter=1"):
        estimator(6, max_iter=1, random_state=0).fit(ek.datasets.uniform())


@pytest.mark.parametrize("seed", range(6))
def test_scores_agree(seed):
    rng = np.random.default_rng(seed)
    data = rng.normal(size=(900, [2, 9][seed % 2]))
    labels, others = rng.integers(4, size=900), (data[:, 0] > 0).astype(int)
    labels[0], labels[1:400] = 9, others[1:400]  # one point is alone
    assert_allclose(
        ek.silhouette_samples(data, labels), metrics.silhouette_samples(data, labels), atol=1e-8
    )
    assert ek.adjusted_rand_index(labels, others) == pytest.approx(
        metrics.adjusted_rand_score(labels, others)
    )


def test_standardize():
    table = pd.DataFrame({"a": [1, 2, 6], "b": 0.1}, index=[7, 8, 9])
    scaled = ek.standardize(table)
    assert_allclose(scaled, StandardScaler().fit_transform(table), atol=1e-12)
    assert list(scaled.index) == [7, 8, 9] and list(scaled.columns) == ["a", "b"]


def test_compare_k_finds_planted_blobs():
    scores = ek.compare_k(ek.datasets.blobs(200, 4), range(1, 7))
    assert scores.best_by_silhouette == scores.best_by_bic == 4
    assert (np.diff(scores.inertia) < 0).all()


@pytest.mark.parametrize("kind", KINDS)
def test_edited_attributes_are_used(kind):
    X = ek.datasets.old_faithful()
    model = ek.GaussianMixture(2, kind, random_state=0).fit(X)
    labels, score = model.predict(X), model.score(X)
    model.weights_, model.means_ = model.weights_[::-1], model.means_[::-1]
    model.covariances_ = model.covariances_ if kind == "tied" else model.covariances_[::-1]
    assert (model.predict(X) == 1 - labels).all() and model.score(X) == pytest.approx(score)
    model.means_ += 1000
    assert model.sample(9)[0].min() > 900
    model.weights_ = [0.9, 0.9]
    with pytest.raises(ValueError, match="add up to 1.8"):
        model.predict(X)


@pytest.mark.parametrize("estimator", [ek.KMeans, ek.GaussianMixture])
def test_a_pickle_holds_no_rows(estimator):
    table = pd.DataFrame(ek.datasets.blobs(90), index=[f"patient{i}" for i in range(90)])
    model = estimator(3, **{"init" if estimator is ek.KMeans else "means_init": table[::30] + 0.1})
    assert len(model.fit(table).run_) == len(copy.deepcopy(model).run_)
    saved = pickle.dumps(model)
    assert b"patient" not in saved and not any(x.tobytes() in saved for x in table.values.ravel())
    names = {text for _, text, _ in pickletools.genops(saved) if "edukmeans" in str(text)}
    assert names == {estimator.__module__}
    loaded = pickle.loads(saved)
    assert (loaded.predict(table) == model.predict(table)).all()
    with pytest.raises(AttributeError, match="loaded from a pickle"):
        _ = loaded.run_


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.filterwarnings("ignore::edukmeans.FitWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_a_given_start_agrees_with_scikit_learn(kind):
    X = np.asarray(ek.datasets.old_faithful())
    precisions = [[np.eye(2) / 9] * 2, np.eye(2) / 9, [[1, 0.1]] * 2, [0.1, 0.2]][KINDS.index(kind)]
    given = {
        "weights_init": [0.3, 0.7],
        "means_init": X[:2],
        "precisions_init": np.array(precisions),
    }
    given |= {"covariance_type": kind, "tol": 0, "max_iter": 2}
    peer = mixture.GaussianMixture(2, reg_covar=0, **given).fit(X)
    assert_allclose(ek.GaussianMixture(2, **given).fit(X).covariances_, peer.covariances_)
    for means in (X[:2], [[3, 70], [99, 999]]):
        alone = ek.GaussianMixture(2, kind, means_init=means).fit(X)
        assert_allclose(alone.run_[0].centers, means)


def test_tables_in_and_out():
    table = pd.DataFrame(ek.datasets.blobs(9), index=range(10, 19), columns=["a", "b"])
    pipeline = make_pipeline(StandardScaler(), ek.KMeans(2)).set_output(transform="pandas")
    distances = clone(pipeline).fit_transform(table)
    assert list(distances) == ["kmeans0", "kmeans1"] and distances.index.equals(table.index)
    polar = ek.standardize(pl.DataFrame(table.to_dict("list")))
    assert polar.columns == ["a", "b"]
    assert_allclose(polar.to_numpy(), ek.standardize(table))
    assert ek.KMeans(2).set_output(transform="polars").fit_transform(polar).shape == (9, 2)


@pytest.mark.parametrize("name, peer", [("KMeans", cluster), ("GaussianMixture", mixture)])
def test_every_other_scikit_learn_option_says_what_we_do_instead(name, peer):
    ours = getattr(ek, name)
    for option in getattr(peer, name)().get_params().keys() - ours().get_params().keys():
        with pytest.raises(TypeError, match=f"no option '{option}'. (?!Its options)"):
            ours(**{option: 1})
    with pytest.raises(ValueError, match="Its options are"):
        ours().set_params(colour="red")


def test_a_function_as_init_is_refused_by_name():
    with pytest.raises(ValueError, match="init cannot be a function"):
        ek.KMeans(2, init=lambda X, k, random_state: X[:k]).fit([1, 2, 3])


def test_equal_labels_are_one_cluster():
    assert ek.adjusted_rand_index([0.0, -0.0, 1.5, 1.5], ["a", "a", "b", "b"]) == 1
    assert ek.adjusted_rand_index(np.array([1, 1.0, "x", "x"], object), [7, 7, -3, -3]) == 1
    for missing in (np.nan, None):
        with pytest.raises(ValueError, match="row 1 is missing"):
            ek.adjusted_rand_index([0.5, missing], [0, 1])


@pytest.mark.parametrize(
    "estimator, first", [(ek.KMeans, "n_clusters"), (ek.GaussianMixture, "n_components")]
)
def test_the_real_signature_and_source_show(estimator, first):
    parameters = inspect.signature(estimator).parameters
    assert list(parameters) == list(estimator().get_params())
    assert next(iter(parameters)) == first
    assert inspect.getsource(estimator).startswith(f"class {estimator.__name__}(")
