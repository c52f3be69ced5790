"""The course and the HTML slides, in real JupyterLab and Chromium."""

import pytest
from jupyter_driver import CHROMIUM, chromium, lab_server, open_notebook
from playwright.sync_api import expect

import edukmeans as ek


@pytest.fixture(scope="module")
def browser(needs):
    needs(CHROMIUM, "chromium on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    elsewhere = str(tmp_path_factory.mktemp("elsewhere"))
    theirs = {  # a user's own settings must not hide the course
        "ServerApp": {"root_dir": elsewhere, "preferred_dir": elsewhere},
        "FileContentsManager": {"root_dir": elsewhere},
    }
    with lab_server(tmp_path_factory.mktemp("course"), config=theirs) as address:
        yield address


def test_nobody_is_asked_about_jupyters_news(browser, address):
    page = open_notebook(browser, address, "00_start_here.ipynb", run=False)
    active = "id => jupyterapp.isPluginActivated(`@jupyterlab/apputils-extension:${id}`)"
    assert page.evaluate(active, "notification") and not page.evaluate(active, "announcements")
    expect(page.get_by_text("Jupyter news")).to_have_count(0)
    page.close()


def pixels(image):
    return image.evaluate("""async (img) => {
        await img.decode();
        const canvas = Object.assign(document.createElement("canvas"), {width: 300, height: 150});
        canvas.getContext("2d").drawImage(img, 0, 0, 300, 150);
        return canvas.toDataURL();
    }""")


def test_next_and_back_change_the_picture_and_caption(browser, address):
    page = open_notebook(browser, address, "02_kmeans_step_by_step.ipynb")
    stepper = page.locator(".ek-live").first
    caption, picture = stepper.locator(".ek-caption"), stepper.locator(".ek-picture")
    expect(caption).to_contain_text("The start")
    start = pixels(picture)
    stepper.get_by_role("button", name="Next").click()
    expect(caption).to_contain_text("J = 202.7")
    assert pixels(picture) != start
    stepper.get_by_role("button", name="Back").click()
    expect(caption).to_contain_text("The start")
    assert pixels(picture) == start
    stepper.locator(".widget-play button").first.click()
    expect(caption).to_contain_text("has converged")
    still = page.locator(".jp-CodeCell:has(.ek-live) .jp-RenderedImage").first
    expect(still).to_be_attached()
    expect(still).to_be_hidden()
    page.close()


def test_a_lesson_that_was_not_run_shows_its_pictures(browser, address):
    page = open_notebook(browser, address, "00_start_here.ipynb", run=False)
    expect(page.locator(".jp-RenderedImage img:visible")).to_have_count(2)
    expect(page.locator(".jp-OutputArea").last).not_to_contain_text("Error")
    page.close()


def test_placing_and_dragging_a_center_changes_j(browser, address):
    page = open_notebook(browser, address, "03_starts_matter.ipynb")
    playground = page.locator(".ek-live:has(.ek-pad)")
    pad, J = playground.locator(".ek-pad"), playground.locator(".ek-caption b")
    pad.click(position={"x": 200, "y": 350})
    expect(playground).to_contain_text("1 of 3")
    placed, box = J.inner_text(), pad.bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 350)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 60, box["y"] + 100, steps=12)  # off the picture
    page.mouse.up()
    page.wait_for_function(
        "x => x.value > 18", arg=playground.get_by_label("x", exact=True).element_handle()
    )
    assert float(J.inner_text()[4:]) > float(placed[4:])
    pad.click(position={"x": 200, "y": 350})  # the release was heard, so this is a new center
    expect(playground).to_contain_text("2 of 3")
    page.close()


def test_the_html_deck_steps_by_keyboard_and_asks_for_nothing(browser, tmp_path):
    run = ek.run_kmeans(ek.datasets.five_points(), 2, [[0, 0], [1, 0]])
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file := ek.export(run, tmp_path / "deck.html").as_uri())
    for key, title in [
        ("ArrowRight", "k-means: the algorithm"),
        ("PageDown", "The objective J"),
        ("ArrowLeft", "k-means: the algorithm"),
        ("End", "The result"),
        ("Home", "k-means"),
        ("p", "The objective J"),
    ]:
        page.keyboard.press(key)
        expect(page.locator("h2:visible")).to_have_text(title)
    page.keyboard.press("f")
    page.wait_for_selector("#deck:fullscreen")
    assert [url for url in requests if not url.startswith("data:")] == [file]
    page.close()
