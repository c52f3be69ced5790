import numpy as np
import pandas as pd
import pytest

import edukmeans as ek
from edukmeans import datasets


def crash(X, labels, centers):
    raise KeyError("<b>$oops$</b>")


RUNS = {
    "kmeans small": lambda: ek.run_kmeans(datasets.five_points(), 2, [[0, 0], [1, 0]]),
    "kmeans empty": lambda: ek.run_kmeans([1, 1, 7, 7, 9], 3, [20, -2, 18]),
    "kmeans wide": lambda: ek.run_kmeans(datasets.iris(), 3, "k-means++", max_iter=2),
    "kmeans large": lambda: ek.run_kmeans(datasets.uniform(21_000), 14, max_iter=1),
    "kmeans one point": lambda: ek.run_kmeans([[1.7e9, 0]], 1),
    "kmeans crashed": lambda: ek.run_kmeans(datasets.blobs(30), 3, recompute_centers=crash),
    "kmeans wild": lambda: ek.run_kmeans(
        datasets.blobs(30), 3, max_iter=2, recompute_centers=lambda X, _, c: c * -1e20
    ),
    "gmm plane": lambda: ek.run_gmm(datasets.blobs(900), 3, max_iter=2),
    "gmm wide": lambda: ek.run_gmm(datasets.penguins(), 3, "kmeans", 0, 2, 0, "diag"),
    "gmm collapse": lambda: ek.run_gmm([0, 1, 2, 3, 9], 2, ([0.8, 0.2], [1, 9], [1, 0.1])),
    "gmm empty": lambda: ek.run_gmm(np.arange(50), 2, ([0.5, 0.5], [25, 1e4], [99, 1]), max_iter=2),
    "gmm constant": lambda: ek.run_gmm(pd.DataFrame({"$a$": [1, 2, 8, 9], "b": 5}), 2, max_iter=2),
}


@pytest.fixture(params=RUNS, scope="module")
def run(request):
    return RUNS[request.param]()
