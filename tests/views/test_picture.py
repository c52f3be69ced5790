import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

import edukmeans as ek
from edukmeans.views import style
from edukmeans.views.kmeans_scene import regions
from edukmeans.views.mixture_scene import ellipse
from edukmeans.views.picture import Picture


def test_every_frame_draws_on_axes_that_never_move(run):
    picture = Picture(run, dpi=50)
    limits = [ax.axis() for ax in picture.figure.axes]
    images = [picture.image(index).tobytes() for index in range(len(run))]
    assert len(set(images)) == len(run)
    assert picture.image(0).tobytes() == images[0]  # no frame leaves anything behind
    assert [ax.axis() for ax in picture.figure.axes] == limits


def test_plot_labels_its_axes_and_leaves_global_settings_alone():
    before = dict(matplotlib.rcParams)
    table = pd.DataFrame(np.asarray(ek.datasets.iris()), columns=["a", "$b^$", "c", "d"])
    run = ek.run_kmeans(table, 3)
    figure = ek.plot(run[1], columns=["$b^$", 3])
    assert figure._repr_png_().startswith(b"\x89PNG")  # as a formula, "$b^$" would not draw
    assert (figure.axes[0].get_xlabel(), figure.axes[0].get_ylabel()) == ("$b^$", "d")
    assert ek.plot(run).axes[0].get_xlabel() == "principal component 1 (92%)"
    assert dict(matplotlib.rcParams) == before
    with pytest.raises(ValueError, match="no column 'e'"):
        ek.plot(run, columns=["a", "e"])


def test_projection_is_onto_the_principal_components():
    X = np.asarray(ek.datasets.iris())
    points = Picture(ek.run_kmeans(X, 3)).scene.window.points
    assert_allclose(abs(points), abs(PCA(2).fit_transform(X)), atol=1e-9)


def test_regions_hold_exactly_the_points_assigned_to_them():
    rng = np.random.default_rng(0)
    centers, points = rng.random((7, 2)), rng.random((500, 2))
    for j, cell in enumerate(regions(centers, np.zeros(2), np.ones(2))):
        assert (Path(cell).contains_points(points) == (ek.assign(points, centers) == j)).all()


def test_an_ellipse_lies_at_its_number_of_sigmas():
    covariance = np.array([[4, -30], [-30, 900.0]])
    ring = ellipse(np.zeros(2), covariance, 2)
    assert_allclose((ring @ np.linalg.inv(covariance) * ring).sum(axis=1), 4)


@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_has_its_glyphs(needs):
    needs(style.chinese_font(), "a Chinese font")
    run = ek.run_gmm(
        pd.DataFrame(np.asarray(ek.datasets.watermelon()), columns=["密度", "含糖率"]), 2
    )
    assert ek.plot(run)._repr_png_() != ek.plot(run, lang="zh")._repr_png_()


def test_with_no_chinese_font_a_message_says_what_to_install(monkeypatch):
    monkeypatch.setattr(style, "chinese_font", lambda: None)
    with pytest.warns(UserWarning, match="fonts-noto-cjk"):
        ek.plot(ek.run_kmeans([1, 2, 9], 2), lang="zh")
