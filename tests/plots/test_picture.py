import io

import matplotlib
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import edukmeans as ek
from edukmeans.plots import style
from edukmeans.plots.picture import Picture
from edukmeans.scenes.present import present

BLUE, ORANGE = (0, 114, 178), (230, 159, 0)


def test_every_frame_draws_on_axes_that_never_move(run):
    presenter = present(run)
    picture, scenes = Picture(presenter.stage, dpi=50), list(map(presenter.scene, range(len(run))))
    limits = [ax.axis() for ax in picture.figure.axes]
    images = [picture.image(scene).tobytes() for scene in scenes]
    assert len(set(images)) == len(run)
    assert picture.image(scenes[0]).tobytes() == images[0]  # no frame leaves anything behind
    assert [ax.axis() for ax in picture.figure.axes] == limits


def colours_at(frame, places):
    presenter = present(frame.run)
    picture = Picture(presenter.stage)
    image = picture.image(presenter.scene(frame.index))
    pixels = picture.figure.axes[0].transData.transform(places)
    return np.array([image.getpixel((int(x), int(image.height - y))) for x, y in pixels])


@pytest.mark.parametrize("make", [ek.run_kmeans, ek.run_gmm])
@pytest.mark.parametrize("n", [20, 200])
def test_points_are_painted_in_their_clusters_colours(make, n):
    X = np.vstack([ek.datasets.blobs(n, 2), [[-2, 3.5], [8, 3.5]]])
    centers = [[0, 0], [6, 0]]
    frame = make(X, 2, centers if make is ek.run_kmeans else ek.Mixture.from_centers(centers))[1]
    assert np.abs(colours_at(frame, X[-2:] + 0.02) - [BLUE, ORANGE]).max() < 3


def test_a_gaussians_ellipse_is_painted_where_it_is():
    X = [[-9, -6], [9, 6], [0, 5]]
    frame = ek.run_gmm(X, 1, ([1], [[0, 0]], [np.diag([9, 4])]))[0]
    on, off = colours_at(frame, [(3, 0), (0, -2), (-3, 0)]), colours_at(frame, [(4.5, 0), (0, -3)])
    assert (on[:, 0] < 80).all() and (off == 255).all()


def test_a_photograph_keeps_all_of_its_colours():
    photo = ek.datasets.chelsea()
    shown = Image.open(io.BytesIO(ek.figures.images({"cat": photo})._repr_png_()))
    seen = {colour for _, colour in shown.getcolors(10**6)}
    assert set(map(tuple, photo.reshape(-1, 3).tolist())) <= seen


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
