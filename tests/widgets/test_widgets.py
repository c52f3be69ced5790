"""The widgets' Python side. test_browser.py drives the real thing."""

import base64
import gc
import gzip
import json
import weakref

import ipywidgets
import numpy as np
import pytest
from numpy.testing import assert_allclose

import edukmeans as ek
from edukmeans.widgets import html, show

FIVE = ek.datasets.five_points()


def sent(widget):
    return json.loads(gzip.decompress(base64.b64decode(show.pack(widget.content()))))


def test_every_run_makes_a_show_and_its_pages(run):
    stepper = ek.stepper(run)
    content = sent(stepper)
    assert list(content["scenes"][0]) == [str(index) for index in range(len(run))][:200]
    for index, scene in enumerate(content["scenes"][0].values()):
        assert "<pre" in content["formulas"][scene["formula"]]
        (page,) = stepper.on_arithmetic(index, 0)["pages"]
        assert "<math" in page and "$$" not in page and "<b>" not in page and "\\" not in page


def test_a_show_carries_what_a_hover_needs():
    content = sent(ek.stepper(ek.run_kmeans(FIVE, 2, FIVE[[1, 2]])))
    scene, tables = content["scenes"][0]["1"], content["tables"]
    distances = tables[scene["distances"]]
    assert tables[scene["colours"]] == {"labels": [0, 0, 1, 1, 1]}
    assert_allclose(np.array(distances["values"])[:, 4] / 10 ** distances["decimals"], [29, 20])
    run = ek.run_gmm(ek.datasets.blobs(3000, 9), 9, max_iter=1)
    content = sent(ek.stepper(run))
    shares = content["tables"][content["scenes"][0]["1"]["colours"]]
    assert shares["order"][0] == run[1].labels.tolist()
    assert_allclose(shares["values"][0], 100 * run[1].responsibilities.max(axis=1), atol=0.5)


def test_a_long_run_carries_its_telling_frames_and_supplies_the_rest():
    stepper = ek.stepper(ek.run_gmm(ek.datasets.uniform(), 2, max_iter=150, tol=0))
    carried = sent(stepper)["scenes"][0]
    assert {"0", "1", "301"} <= set(carried) and len(carried) < 25 and "200" not in carried
    assert stepper.on_scenes(200)["scenes"][0][200]["title"] == "Iteration 100: M-step"


def test_frame_links_to_ordinary_controls():
    stepper, slider, seen = ek.stepper(ek.run_kmeans(FIVE, 2)), ipywidgets.IntSlider(), []
    ipywidgets.dlink((slider, "value"), (stepper, "frame"))
    stepper.observe(lambda change: seen.append(change.new), "frame")
    for slider.value in (2, 99):
        pass
    assert seen == [2, stepper.length - 1]


def test_a_new_start_keeps_the_titles_and_is_the_same_on_both_sides():
    X = ek.datasets.blobs(60)
    hard, soft = ek.run_kmeans(X, 3, X[:3]), ek.run_gmm(X, 3, covariance_type="diag")
    stepper = ek.stepper(hard, soft, titles=["<i>", "b"])
    stepper.frame = 5
    stepper.on_control("restart", True)
    left, right = stepper.runs
    assert stepper.frame == 0 and [view["heading"] for view in sent(stepper)["views"]] == [
        "<i>",
        "b",
    ]
    assert (left[0].centers == right[0].centers).all() and (left[0].centers != X[:3]).any()
    assert (right[-1].mixture.covariances[:, 0, 1] == 0).all()
    assert not sent(ek.stepper(hard, ek.run_kmeans(X, 3, seed=9)))[
        "controls"
    ]  # they would be twins


def test_a_discarded_stepper_is_freed():
    run = ek.run_kmeans(FIVE, 2)
    stepper, gone = ek.stepper(run), weakref.ref(run)
    stepper.content()
    del stepper, run
    gc.collect()
    assert gone() is None


def press(playground, *places, phase="down"):
    playground.on_pointer([(phase, *playground.window.fractions(np.array(p))) for p in places])


def test_the_playground_places_drags_and_steps():
    playground = ek.playground(FIVE, k=2)
    press(playground, (0, 1), (4, 1), (3, 1))  # the third press moves the nearer center
    press(playground, (5, 1), phase="move")
    assert_allclose(playground.centers, [(0, 1), (5, 1)], atol=1e-9)
    assert sent(playground)["scenes"][0]["0"]["title"] == "J = 6"  # 1 + 1 + 2 + 1 + 1
    for button, phase in [("em", "e"), ("kmeans", "assign")]:
        playground.on_control(button, True)
        assert_allclose(playground.runs[0][0].centers, [(0, 1), (5, 1)], atol=1e-9)
        assert playground.runs[0][playground.frame].phase == phase
    playground.frame = 2
    press(playground, (4, 2))  # back to editing, from the centers that were on show
    assert_allclose(playground.centers, [(1 / 3, 2 / 3), (4, 2)], atol=1e-9)
    playground.on_control("k", "1")
    assert len(playground.centers) == 1 and playground.length == 1


def test_the_playground_draws_and_erases_without_touching_the_users_data():
    playground = ek.playground(X := FIVE.copy(), k=1)
    playground.on_control("tool", "draw")
    press(playground, (3, 1))
    assert_allclose(playground.X[5], (3, 1))
    playground.on_control("tool", "erase")
    press(playground, *playground.X)
    playground.on_control("tool", "centers")
    press(playground, (1, 1))
    playground.on_control("kmeans", True)
    assert len(playground.X) == 0 and not playground.runs and (X == FIVE).all()
    assert "Draw some more" in sent(playground)["scenes"][0]["0"]["caption"]
    sizes = set()
    for name, _ in sent(playground)["controls"][0]["options"]:
        playground.on_control("data", name)
        sizes.add(len(sent(playground)["views"][0]["stage"]["points"]) // 2)
    assert sizes == {5, 300, 272, 0}


def test_gaussian_sliders_reach_the_best_fit():
    X = np.random.default_rng(0).normal(size=(50, 2)) @ [[1, 1], [0, 2]]
    sliders = ek.figures.GaussianSliders(X)
    for name, value in zip(sliders.sliders, [*X.mean(0), *X.std(0), np.corrcoef(X.T)[0, 1]]):
        sliders.on_control(name, value)
    L = f"{ek.run_gmm(X, 1)[-1].log_likelihood:.1f}".replace("-", "−")
    assert sent(sliders)["scenes"][0]["0"]["caption"].count(L) == 2


def test_bound_stepper_climbs():
    X, mixture = ek.datasets.seven_points(), ek.Mixture([0.5, 0.5], [-1, -1], [4, 4])
    stepper = ek.figures.BoundStepper(X, mixture, component=1)
    means = stepper.climb.means
    assert means[1] == pytest.approx(X.mean())  # twins share every point equally
    L = [ek.log_likelihood(X, mixture._replace(means=[-1, mean])) for mean in means]
    assert len(L) > 3 and (np.diff(L) > 0).all()
    assert "touches it" in sent(stepper)["scenes"][0]["1"]["caption"]


def test_a_users_text_stays_text_in_html():
    assert "<img" not in html.from_markdown("> <img src=x onerror=alert(1)>")
    assert '"><b>' not in html.player("", b"", '"><b>')
