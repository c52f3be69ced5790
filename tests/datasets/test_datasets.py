import numpy as np
import pytest
from sklearn.datasets import load_iris

from edukmeans import datasets


def test_real_data():
    assert (datasets.iris() == load_iris().data).all()
    assert datasets.old_faithful().columns == ("duration", "waiting")
    assert datasets.old_faithful().mean(axis=0) == pytest.approx([3.487783, 70.897059])
    assert datasets.penguins().shape == (342, 4)
    assert list(np.unique(datasets.penguin_species(), return_counts=True)[1]) == [151, 68, 123]


def test_names_follow_the_columns_or_are_dropped():
    X = datasets.old_faithful()
    assert type(X * 2) is np.ndarray and X.T.columns is None
    assert X[:, ::-1].columns == ("waiting", "duration")
    assert X[X[:, 0] > 3].columns == X.columns


@pytest.mark.parametrize("name", ["blobs", "unequal", "stretched", "rings", "uniform"])
def test_generators_are_seeded(name):
    make = getattr(datasets, name)
    assert make(101).shape == (101, 2)
    assert (make(seed=1) == make(seed=1)).all() and (make(seed=1) != make(seed=2)).all()
