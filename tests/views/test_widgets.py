import numpy as np
import pytest
from numpy.testing import assert_allclose

import edukmeans as ek

FIVE = ek.datasets.five_points()


def test_stepper_goes_forward_and_back():
    stepper = ek.stepper(ek.run_kmeans(FIVE, 2, FIVE[[1, 2]]))
    panel, controls = stepper.panels[0], stepper.transport
    start = bytes(panel.image.value)
    assert controls.back.disabled
    controls.next.click()
    assert "J = 40" in panel.caption.value and "aria-current=step><b>2" in panel.steps.value
    panel.details.selected_index = 0
    assert "def assign" in panel.code.outputs[0]["data"]["text/markdown"]
    panel.point.value, panel.details.selected_index = 4, 1
    assert "| 4 | $(5, 2)$" in panel.arithmetic.outputs[0]["data"]["text/markdown"]
    panel.details.selected_index = None
    controls.back.click()
    assert bytes(panel.image.value) == start


def test_side_by_side_and_a_new_start():
    X = ek.datasets.blobs(60)
    short, long = ek.run_kmeans(X, 3, max_iter=1), ek.run_gmm(X, 3, covariance_type="diag")
    stepper = ek.stepper(short, long, titles=["<i>", "b"])
    stepper.transport.go(999)
    assert [panel.frame for panel in stepper.panels] == [short[-1], long[-1]]
    assert "&lt;i&gt;" in stepper.panels[0].steps.value and stepper.transport.next.disabled
    stepper.restart.click()
    assert stepper.transport.slider.value == 0
    assert (stepper.runs[1][0].centers != long[0].centers).any()
    assert stepper.runs[1].settings["covariance_type"] == "diag"


def test_playground_without_a_mouse():
    playground = ek.playground(FIVE, k=2)
    for center in [(0, 1), (5, 1)]:
        assert playground.go[0].disabled
        playground.add.click()
        playground.xy[0].value, playground.xy[1].value = center
    assert "J = 6<" in playground.caption.value  # 1 + 1 + 2 + 1 + 1
    for button, algorithm in zip(playground.go, ["kmeans", "gmm"]):
        button.click()
        run = playground.below.children[0].runs[0]
        assert run.algorithm == algorithm
        assert_allclose(run[0].centers, [(0, 1), (5, 1)], atol=1e-9)
    playground.k.value = 1
    assert len(playground.centers) == 1
    pictures = set()
    for _, name in playground.choice.options[1:]:
        playground.choice.value = name
        pictures.add(playground.pad.jpeg)
    assert len(pictures) == 6 and len(playground.centers) == 0


def test_gaussian_sliders_reach_the_best_fit():
    X = np.random.default_rng(0).normal(size=(50, 2)) @ [[1, 1], [0, 2]]
    sliders = ek.figures.GaussianSliders(X)
    for slider, value in zip(sliders.sliders, [*X.mean(0), *X.std(0), np.corrcoef(X.T)[0, 1]]):
        slider.value = value
    L = f"{ek.run_gmm(X, 1)[-1].log_likelihood:.1f}".replace("-", "−")
    assert sliders.caption.value.count(L) == 2


def test_bound_stepper_climbs():
    X, mixture = ek.datasets.seven_points(), ek.Mixture([0.5, 0.5], [-1, -1], [4, 4])
    stepper = ek.figures.BoundStepper(X, mixture, component=1)
    assert stepper.means[1] == pytest.approx(X.mean())  # twins share every point equally
    L = [ek.log_likelihood(X, mixture._replace(means=[-1, mean])) for mean in stepper.means]
    assert len(L) > 3 and (np.diff(L) > 0).all()
    stepper.transport.go(1)
    assert "touches it" in stepper.caption.value
