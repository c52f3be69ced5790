"""Wrong versions of EM's steps, each with what to tell a learner whose results match it."""

from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..core import em, gmm
from ..core.em import log_joint, log_sum_exp
from ..core.gmm import Mixture, log_gaussian
from ..core.loop import alternate
from ..fitting.arrays import Floats, Points
from .judge import Mistake, gives

LOG_2PI = np.log(2 * np.pi)


def _density(X: Points, mean: Floats, in_exponent: Floats, in_determinant: Floats) -> Floats:
    correction = np.linalg.slogdet(in_exponent)[1] - np.linalg.slogdet(in_determinant)[1]
    return log_gaussian(X, mean, in_exponent) + correction / 2


DENSITIES: dict[str, list[Any]] = {
    "You used the variance as the standard deviation. The covariance holds σ² already, so do not "
    "square it again.": [
        lambda X, mean, S: log_gaussian(X, mean, S @ S),
        lambda X, mean, S: log_gaussian(X, mean, np.diag(S.diagonal() ** 2)),
        lambda X, mean, S: _density(X, mean, S @ S, S),
        lambda X, mean, S: _density(X, mean, S, S @ S),
    ],
    "The exponent uses Σ where it needs the inverse of Σ: (x − μ)ᵀ Σ⁻¹ (x − μ).": [
        lambda X, mean, S: _density(X, mean, np.linalg.inv(S), S)
    ],
    "The determinant is missing from the density. Its log has the term −½ log det Σ.": [
        lambda X, mean, S: _density(X, mean, S, np.eye(len(S)))
    ],
    "The 2π term is missing or short. The log density has −½ d log 2π, "
    "where d counts the columns.": [
        lambda X, mean, S: log_gaussian(X, mean, S) + len(S) * LOG_2PI / 2,
        lambda X, mean, S: log_gaussian(X, mean, S) + (len(S) - 1) * LOG_2PI / 2,
    ],
    "The density ignores the entries off Σ's diagonal. Use the whole matrix.": [
        lambda X, mean, S: log_gaussian(X, mean, np.diag(S.diagonal()))
    ],
}


def _with_density(finish: Any, density: Any, X: Points, mixture: Mixture) -> Any:
    return finish(np.transpose([np.log(w) + density(X, mean, S) for w, mean, S in zip(*mixture)]))


def _density_mistakes(finish: Any) -> list[Mistake]:
    """The same mistakes, made inside a step that does `finish` to log(prior × density)."""
    return [
        mistake
        for message, versions in DENSITIES.items()
        for mistake in gives(message, *(partial(_with_density, finish, each) for each in versions))
    ]


def _joint(X: Points, mixture: Mixture) -> Floats:
    return np.exp(log_joint(X, mixture))


def _unweighted(mixture: Mixture) -> Mixture:
    return mixture._replace(weights=np.ones(len(mixture.weights)))


def _shares(table: Floats, axis: int | None) -> Floats:
    return table / table.sum(axis=axis, keepdims=True)


def _shifted_by(pick: Any, A: Floats) -> list[float]:
    return [pick(row) + np.log(np.exp(row - pick(row)).sum()) for row in A]


LOG_GAUSSIAN = [
    *(mistake for message, versions in DENSITIES.items() for mistake in gives(message, *versions)),
    *gives(
        "That is the density itself. Return its log.", lambda *given: np.exp(log_gaussian(*given))
    ),
    *gives(
        "The density underflowed to 0 before you took its log. Work out the log directly, "
        "with no exp.",
        lambda *given: np.log(np.exp(log_gaussian(*given))),
    ),
]

LOG_SUM_EXP = [
    *gives(
        "exp underflowed or overflowed. Subtract each row's own largest entry before exp, and add "
        "it back after log.",
        lambda A: np.log(np.exp(A).sum(axis=1)),
        lambda A: A.max() + np.log(np.exp(A - A.max()).sum(axis=1)),
    ),
    *gives(
        "You subtracted each row's largest entry, but did not add it back.",
        lambda A: log_sum_exp(A) - A.max(axis=1),
    ),
    *gives(
        "exp overflowed. It is the row's largest entry that you must subtract.",
        *(partial(_shifted_by, pick) for pick in (np.min, np.mean, lambda row: row[0])),
    ),
    *gives("You summed along the wrong axis. Use axis=1.", lambda A: log_sum_exp(A.T)),
]

E_STEP = [
    *gives(
        "The weights are left out. Multiply each density by its π_j before you normalise.",
        lambda X, m: em.e_step(X, _unweighted(m)),
    ),
    *gives(
        "Your rows are not normalised: they are still prior × density. "
        "Divide each row by its total.",
        _joint,
        lambda X, m: np.exp(log_joint(X, m) - log_joint(X, m).max(axis=1, keepdims=True)),
    ),
    *gives(
        "You normalised over the points. It is each row that must sum to 1: use axis=1.",
        lambda X, m: _shares(_joint(X, m), 0),
        lambda X, m: _shares(_joint(X, m), None),
        lambda X, m: _shares(
            np.exp(log_joint(X, m) - log_joint(X, m).max(axis=1, keepdims=True)), 0
        ),
    ),
    *gives(
        "Your answers are hard 0s and 1s, as in k-means. Keep the probabilities: no argmax.",
        lambda X, m: np.eye(len(m.weights))[em.e_step(X, m).argmax(axis=1)],
    ),
    *gives(
        "Your table is transposed. Give a row to each point and a column to each component.",
        lambda X, m: em.e_step(X, m).T,
    ),
    *gives(
        "For the far point every density underflowed to 0, and you divided 0 by 0. Stay in logs, "
        "and "
        "subtract each row's largest entry before exp.",
        lambda X, m: _shares(_joint(X, m), 1),
        lambda X, m: np.nan_to_num(_shares(_joint(X, m), 1)),
    ),
    *gives(
        "These are the logs of the responsibilities. Finish with exp.",
        lambda X, m: np.log(em.e_step(X, m)),
    ),
    *_density_mistakes(lambda logs: np.exp(logs - log_sum_exp(logs)[:, None])),
]

LIKELIHOOD = [
    *gives(
        "That is the sum of log responsibilities. They were divided by p(x), the very thing that "
        "the likelihood measures. Add up the logs of the rows' totals, from before normalising.",
        lambda X, m: np.log(em.e_step(X, m)).sum(),
        lambda X, m: np.log(em.e_step(X, m).max(axis=1)).sum(),
        lambda X, m: 0,
    ),
    *gives(
        "The log and a sum are swapped. Sum over the components, then take the log, then sum over "
        "the points.",
        lambda X, m: log_joint(X, m).sum(),
        lambda X, m: (log_joint(X, _unweighted(m)) @ m.weights).sum(),
        lambda X, m: np.log(_joint(X, m).sum()),
        lambda X, m: log_sum_exp(log_joint(X, m).T).sum(),
    ),
    *gives(
        "The weights are left out. Multiply each density by its π_j before you add them.",
        lambda X, m: em.log_likelihood(X, _unweighted(m)),
    ),
    *gives(
        "The far point's density underflowed to 0, whose log is −inf. Stay in logs, "
        "with log_sum_exp.",
        lambda X, m: np.log(_joint(X, m).sum(axis=1)).sum(),
    ),
    *gives(
        "That is the mean over the points. Return the total.",
        lambda X, m: em.log_likelihood(X, m) / len(X),
    ),
    *gives("The sign is reversed. Return L, not −L.", lambda X, m: -em.log_likelihood(X, m)),
    *_density_mistakes(lambda logs: log_sum_exp(logs).sum()),
]


def _covariances(about: Any = None, weighted: bool = True, over: Any = None) -> Any:
    """An M-step for Σ that centers on `about(X, means, j)` and divides by `over(gamma)`."""

    def version(X: Points, resp: Floats) -> list[Floats]:
        means, matrices = gmm.m_step(X, resp).means, []
        for j, gamma in enumerate(resp.T):
            deviations = X - (about(X, means, j) if about else means[j])
            scatter = (deviations.T * (gamma if weighted else 1)) @ deviations
            matrices.append(scatter / (over or np.sum)(gamma))
        return matrices

    return version


WEIGHTS_OVER_K = (
    "Your weights add up to {total}: it looks as if you divided N_j by k. "
    "Divide by the number of points."
)
M_STEP = {
    "weights": [
        *gives(WEIGHTS_OVER_K, lambda X, resp: resp.sum(axis=0) / resp.shape[1]),
        *gives(
            "Your weights add up to {total}: they are still the counts N_j. "
            "Divide by the number of points.",
            lambda X, resp: resp.sum(axis=0),
        ),
    ],
    "means": [
        *gives(
            "Your means are unweighted. Multiply each point by its responsibility before you add.",
            lambda X, resp: [X.mean(axis=0)] * resp.shape[1],
            lambda X, resp: X.sum(axis=0) / resp.sum(axis=0)[:, None],
            lambda X, resp: gmm.m_step(X, np.eye(resp.shape[1])[resp.argmax(axis=1)]).means,
        ),
        *gives(
            "The weighted sums were divided by n. Divide each by its own N_j.",
            lambda X, resp: resp.T @ X / len(X),
        ),
        *gives("These are the weighted sums. Divide each by its N_j.", lambda X, resp: resp.T @ X),
    ],
    "covariances": [
        *gives(
            "Your covariances are unweighted. Multiply each point's (x − μ)(x − μ)ᵀ by its "
            "responsibility.",
            _covariances(weighted=False),
            _covariances(weighted=False, over=len),
            lambda X, resp: [np.atleast_2d(np.cov(X.T))] * resp.shape[1],
            lambda X, resp: [np.atleast_2d(np.cov(X.T, bias=True))] * resp.shape[1],
        ),
        *gives(
            "The covariances were divided by n. Divide each by its own N_j.", _covariances(over=len)
        ),
        *gives(
            "You divided by N_j − 1, or by np.cov's version of it. "
            "Maximum likelihood divides by N_j.",
            _covariances(over=lambda gamma: gamma.sum() - 1),
            _covariances(over=lambda gamma: gamma.sum() - gamma @ gamma / gamma.sum()),
        ),
        *gives(
            "The covariances are about the wrong mean. Subtract each component's own new mean, "
            "μ_j.",
            _covariances(about=lambda X, means, j: X.mean(axis=0)),
            _covariances(about=lambda X, means, j: 0),
            _covariances(about=lambda X, means, j: means[0]),
            _covariances(about=lambda X, means, j: means[-1]),
        ),
        *gives(
            "You have the diagonal only. The outer product (x − μ)(x − μ)ᵀ fills the whole matrix.",
            lambda X, resp: gmm.m_step(X, resp).covariances * np.eye(X.shape[1]),
            lambda X, resp: gmm.m_step(X, resp).covariances.diagonal(axis1=1, axis2=2),
        ),
    ],
}


def plain_em(X: Points, mixture: Mixture, rounds: int) -> Mixture:
    return next(islice(alternate(em.em(gmm.m_step), X, mixture), 2 * rounds, None))[1]


def _after_em(mistake: Mistake) -> Mistake:
    return mistake._replace(fits=lambda got, X, *rest: mistake.fits(got, X, plain_em(X, *rest)))


WHOLE = {
    "weights": [
        *gives(
            WEIGHTS_OVER_K,
            lambda X, m, rounds: plain_em(X, m, rounds).weights * len(X) / len(m.weights),
        ),
        *gives(
            "Every round started from the first mixture. Feed each M-step's result to the next "
            "E-step.",
            lambda X, m, rounds: plain_em(X, m, 1).weights,
        ),
        *gives("You did one round too few.", lambda X, m, n: plain_em(X, m, n - 1).weights),
        *gives("You did one round too many.", lambda X, m, n: plain_em(X, m, n + 1).weights),
    ],
    "means": [],
    "covariances": [],
    "L": [
        *map(_after_em, LIKELIHOOD),
        *gives(
            "That L belongs to the mixture before the last M-step. Work it out after the loop.",
            lambda X, m, rounds: em.log_likelihood(X, plain_em(X, m, rounds - 1)),
        ),
    ],
}
IGNORES_ARGUMENT = gives(
    "predict ignores its argument: it returns the labels of the X that was fitted.",
    lambda X, *rest: em.e_step(X, plain_em(X, *rest)).argmax(axis=1),
)

LOWER_BOUND = [
    *gives(
        "That is Q, the expectation alone. The bound also has the term −Σ q log q.",
        lambda X, resp, m: (resp * log_joint(X, m)).sum(),
    ),
    *gives(
        "That is the log-likelihood, which equals the bound only straight after an E-step. Use "
        "`resp` as given.",
        lambda X, resp, m: em.log_likelihood(X, m),
    ),
    *gives(
        "0 × log 0 gave NaN. Such a term counts as 0, so leave out the entries where q is 0.",
        lambda X, resp, m: (resp * (log_joint(X, m) - np.log(resp))).sum(),
    ),
]
