"""KMeans and GaussianMixture: restarts around the loops, in scikit-learn's spelling."""

import inspect
import sys
import warnings
from typing import Any, Self

import numpy as np

from ..core import em, kmeans
from ..words import listed, say
from . import inputs, starts
from .arrays import Floats, Labels, Points, in_blocks
from .covariances import COVARIANCE_TYPES, compact, parameter_count
from .floor import Floor
from .progress import progress
from .record import CentersFrame, Data, Frame, MixtureFrame, Run
from .runs import run_gmm, run_kmeans, scaled_kmeans


class FitWarning(UserWarning):
    """The fit reached max_iter, or kept a collapsed component."""


class NotFittedError(ValueError, AttributeError):
    """The estimator was used before `fit`."""


class _Estimator:
    """What scikit-learn's Pipeline, clone and GridSearchCV ask of an estimator."""

    run_: Run[Frame]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        for name, value in params.items():
            setattr(
                self, inputs.as_choice(name, say("estimator.parameter"), self.get_params()), value
            )
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(defaults[name].default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags, TransformerTags  # only scikit-learn calls this

        clusters = isinstance(self, KMeans)
        return Tags(
            estimator_type="clusterer" if clusters else "density_estimator",
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags() if clusters else None,
        )

    def _keep(self, run: Run[Frame]) -> None:
        self.run_, self.n_features_in_ = run, run.X.shape[1]
        vars(self).pop("feature_names_in_", None)
        if run.data.columns:
            self.feature_names_in_ = np.array(run.data.columns, dtype=object)
        if not run.converged:
            message = say("estimator.not_converged", updates=run.updates)
            warnings.warn(message, FitWarning, stacklevel=3)

    def _last_frame(self) -> Any:
        if not hasattr(self, "run_"):
            # Code that has loaded scikit-learn expects to catch that library's error.
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
            raise error(say("estimator.not_fitted", name=type(self).__name__))
        return self.run_[-1]

    def _points(self, X: Any) -> Points:
        """X as an array, if it has the columns that were fitted."""
        fitted, names = self._last_frame().run.data.columns, inputs.column_names(X)
        if fitted and names and names != fitted:
            raise ValueError(say("estimator.other_columns", names=list(names), fitted=list(fitted)))
        points = inputs.as_points(X)
        if points.shape[1] != self.n_features_in_:
            raise ValueError(
                say(
                    "estimator.column_count",
                    d=points.shape[1],
                    name=type(self).__name__,
                    fitted=self.n_features_in_,
                )
            )
        return points


class KMeans(_Estimator):
    """k-means from `n_init` starts, keeping the run with the least J as `run_`.

    `init` is "k-means++" (the greedy kind), "random", or a table of centers, which is run once.

    >>> KMeans(2, random_state=0).fit([[1], [2], [8], [9]]).inertia_
    1.0
    """

    run_: Run[CentersFrame]

    def __init__(
        self,
        n_clusters: int = 8,
        init: Any = "k-means++",
        n_init: int = 10,
        max_iter: int = 300,
        random_state: Any = None,
    ) -> None:
        self.n_clusters, self.init, self.n_init = n_clusters, init, n_init
        self.max_iter, self.random_state = max_iter, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        data = Data.of(X)
        k = inputs.as_cluster_count(self.n_clusters, data.X, "n_clusters")
        n_init = inputs.as_count(self.n_init, "n_init")
        max_iter = inputs.as_count(self.max_iter, "max_iter")
        rng, named = inputs.as_generator(self.random_state), isinstance(self.init, str)
        runs = []
        for _ in progress(range(n_init if named else 1), say("work.start")):
            greedy = named and self.init == "k-means++"
            init = starts.greedy_centers(data.X, k, rng) if greedy else self.init
            runs.append(run_kmeans(data, k, init, rng, max_iter))
        best = min(runs, key=lambda run: run[-1].objective)
        self.cluster_centers_, self.labels_ = best[-1].centers.copy(), best[-1].labels
        self.inertia_ = best[-1].objective
        self.n_iter_ = min(best[-1].iteration, max_iter)
        self._keep(best)
        return self

    def predict(self, X: Any) -> Labels:
        """The nearest center to each row."""
        points = self._points(X)
        return in_blocks(kmeans.assign, self.run_.k)(points, self.cluster_centers_)

    def transform(self, X: Any) -> Floats:
        """The distance, not squared, from each row to each center."""
        points = self._points(X)
        return np.sqrt(kmeans.squared_distances(points, self.cluster_centers_))

    def score(self, X: Any, y: Any = None) -> float:
        """−J, so that higher is better."""
        return -kmeans.inertia(self._points(X), self.predict(X), self.cluster_centers_)

    def fit_predict(self, X: Any, y: Any = None) -> Labels:
        return self.fit(X).labels_

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        return self.fit(X).transform(X)


class GaussianMixture(_Estimator):
    """EM from `n_init` k-means starts, keeping the most likely run as `run_`.

    A collapsed component has a huge likelihood and no meaning, so a run without one is preferred.
    """

    run_: Run[MixtureFrame]

    def __init__(
        self,
        n_components: int = 1,
        covariance_type: str = "full",
        tol: float = 1e-6,
        n_init: int = 5,
        max_iter: int = 1000,
        random_state: Any = None,
    ) -> None:
        self.n_components, self.covariance_type, self.tol = n_components, covariance_type, tol
        self.n_init, self.max_iter, self.random_state = n_init, max_iter, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        data = Data.of(X)
        n, k = len(data.X), inputs.as_cluster_count(self.n_components, data.X, "n_components")
        kind = inputs.as_choice(self.covariance_type, "covariance_type", COVARIANCE_TYPES)
        n_init = inputs.as_count(self.n_init, "n_init")
        max_iter = inputs.as_count(self.max_iter, "max_iter")
        rng, floor = inputs.as_generator(self.random_state), Floor(data.X, kind)
        runs: dict[bytes, Run[MixtureFrame]] = {}
        for _ in progress(range(n_init), say("work.start")):
            init = starts.mixture_of_clusters(scaled_kmeans(floor, k, rng), floor)
            clusters = np.unique(init.means, axis=0).tobytes()
            if clusters not in runs:  # the same clusters would lead to the same fit
                runs[clusters] = run_gmm(data, k, init, rng, max_iter, self.tol, kind)
        sound = [run for run in runs.values() if not run.collapsed] or list(runs.values())
        highest = max(run[-1].log_likelihood for run in sound)
        best = next(run for run in sound if run[-1].log_likelihood >= highest - 1e-9 * n)

        weights, means, covariances = best[-1].mixture
        self.weights_, self.means_ = weights.copy(), means.copy()
        self.covariances_ = compact(covariances, kind)
        self.converged_, self.n_iter_ = best.converged, best.updates
        self.lower_bounds_ = [frame.log_likelihood / n for frame in best[2::2]]
        self.lower_bound_ = self.lower_bounds_[-1]
        self._keep(best)
        if best.collapsed:
            warnings.warn(
                say("estimator.collapsed", j=listed(best.collapsed)),
                FitWarning,
                stacklevel=2,
            )
        return self

    def _per_row(self, step: Any, X: Any) -> Floats:
        mixture = self._last_frame().mixture
        return in_blocks(step, self.run_.k)(self._points(X), mixture)

    def predict_proba(self, X: Any) -> Floats:
        """The responsibilities: each row's posterior probability of each component."""
        return self._per_row(em.e_step, X)

    def predict(self, X: Any) -> Labels:
        """The most probable component for each row."""
        return self.predict_proba(X).argmax(axis=1)

    def fit_predict(self, X: Any, y: Any = None) -> Labels:
        return self.fit(X).predict(X)

    def score_samples(self, X: Any) -> Floats:
        """log p(x) for each row."""
        return self._per_row(lambda X, mixture: em.log_sum_exp(em.log_joint(X, mixture)), X)

    def score(self, X: Any, y: Any = None) -> float:
        """The log-likelihood per point."""
        return float(self.score_samples(X).mean())

    def sample(self, n_samples: int = 1) -> tuple[Points, Labels]:
        """New points drawn from the mixture, and the component that each came from."""
        mixture, rng = self._last_frame().mixture, inputs.as_generator(self.random_state)
        counts = rng.multinomial(inputs.as_count(n_samples, "n_samples"), mixture.weights)
        labels = np.repeat(np.arange(len(counts)), counts)
        X = rng.standard_normal((len(labels), self.n_features_in_))
        for j, factor in enumerate(np.linalg.cholesky(mixture.covariances)):
            X[labels == j] = mixture.means[j] + X[labels == j] @ factor.T
        return X, labels

    def bic(self, X: Any) -> float:
        """−2L + (free parameters) × log n. Lower is better."""
        logs = self.score_samples(X)
        return float(-2 * logs.sum() + self._parameters() * np.log(len(logs)))

    def aic(self, X: Any) -> float:
        """−2L + 2 × (free parameters). Lower is better."""
        return float(-2 * self.score_samples(X).sum() + 2 * self._parameters())

    def _parameters(self) -> int:
        k, d = self.means_.shape
        return parameter_count(k, d, self.covariance_type)
