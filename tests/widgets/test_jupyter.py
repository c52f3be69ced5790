"""The player in real JupyterLab and Chromium: with a kernel, without one, and exported as HTML."""

import re
import subprocess
import sys

import nbformat
import pytest
from jupyter_driver import command, lab_server, open_notebook, write_notebook
from player_driver import PlayerOnPage
from playwright.sync_api import expect

SET_UP = """import edukmeans as ek, ipywidgets as w
X = ek.datasets.five_points()
run = ek.run_kmeans(X, 2, X[[1, 2]])"""
LONG = "ek.stepper(ek.run_gmm(ek.datasets.uniform(), 2, max_iter=150, tol=0))"
ERRORS = re.compile("Error|not found|Loading widget|renderer")
LAPTOP = {"width": 1366, "height": 650}  # what a browser leaves of a screen of 1366 × 768


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="module")
def address(browser, folder, tmp_path_factory):
    elsewhere = str(tmp_path_factory.mktemp("elsewhere"))
    theirs = {  # a user's own settings must not hide the course
        "ServerApp": {"root_dir": elsewhere, "preferred_dir": elsewhere},
        "FileContentsManager": {"root_dir": elsewhere},
    }
    with lab_server(folder, config=theirs) as address:
        yield address


@pytest.fixture
def notebook(browser, address, folder, request):
    """Opens a new notebook with the given cells, and runs it. No script may fail."""
    pages = []
    failures = []

    def opened(*cells, **options):
        name = f"{request.node.name}.ipynb"
        if cells:
            write_notebook(folder / name, SET_UP, *cells)
        pages.append(page := open_notebook(browser, address, name, run=False, **options))
        page.on("pageerror", lambda error: "static/lab" in error.stack or failures.append(error))
        if cells:
            command(page, "notebook:run-all-cells")
        return page

    yield opened
    if not pages[-1].is_closed():
        command(pages[-1], "notebook:shutdown-kernel")
    for page in pages:
        page.close()
    assert not failures


def select_cell(page, n):
    page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {n}")


def run_cell(page, n):
    select_cell(page, n)
    command(page, "notebook:run-cell")


def reopen_with_a_new_kernel(page, opener):
    expect(page.locator(".ek-bridge")).to_have_count(0)
    command(page, "docmanager:save")
    command(page, "notebook:shutdown-kernel")
    page.close()
    return opener()


def plays_by_itself(player):
    """All that must work with no kernel, on the run in SET_UP."""
    player.canvas.press("Home")
    player.press("Next")
    expect(player.caption).to_contain_text("J = 40")
    player.canvas.press("ArrowUp")
    expect(player.tip).to_have_text(re.compile(r"point 4 · cluster 1.*029\.0.*120\.0"))
    player.press("Formula and code")
    expect(player.panels).to_contain_text("def assign")
    expect(player.panels.locator("math").first).to_be_visible()
    player.press("Play")
    expect(player.caption).to_contain_text("Iteration 2")
    expect(player.page.get_by_text(ERRORS).locator("visible=true")).to_have_count(0)


def asks_for_python(player):
    expect(player.note).to_contain_text("run the notebook's cells from the top")
    expect(player.button("Arithmetic")).to_be_hidden()


def test_the_stepper_explains_and_survives_a_restart(notebook):
    page = notebook("ek.stepper(run)")
    player = PlayerOnPage(page)
    player.press("New random start")
    player.press("Arithmetic")
    expect(player.panels.locator("math").first).to_be_visible()
    run_cell(page, 1)
    expect(page.locator(".ek-bridge")).to_have_count(0)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    plays_by_itself(player)
    asks_for_python(player)
    expect(page.locator(".jupyter-widgets-disconnected:visible")).to_have_count(0)


def test_a_drawing_is_saved_with_its_notebook_and_exported_with_it(notebook, browser, folder):
    page = notebook("ek.stepper(run)", "playground = ek.playground(X, 2)\nplayground")
    playground = PlayerOnPage(page, 1)
    playground.press("Draw")
    playground.canvas.click()
    expect(page.locator(".ek-drawing")).to_have_count(1)
    expect(page.locator(".ek-bridge")).to_have_count(0)
    command(page, "docmanager:save")
    page.close()
    page = notebook()  # The kernel is still there, so the link comes back.
    expect(PlayerOnPage(page, 1).caption).to_contain_text("6 so far")
    PlayerOnPage(page).press("Arithmetic")
    expect(PlayerOnPage(page).panels.locator("math").first).to_be_visible()

    page = reopen_with_a_new_kernel(page, notebook)  # Each new tab has an empty localStorage.
    playground = PlayerOnPage(page, 1)
    playground.press("Points as code")
    expect(playground.element.locator("textarea")).to_have_value(re.compile(r"2\], \[2\.\d+, "))
    command(page, "notebook:run-all-cells")
    expect(playground.element.locator("optgroup option")).to_contain_text(["n = 6"])

    (path,) = folder.glob("test_a_drawing*.ipynb")
    subprocess.run([sys.executable, "-m", "nbconvert", "--to", "html", path], check=True)
    for scripts in (True, False):
        page = browser.new_page(java_script_enabled=scripts, offline=True)
        page.goto(path.with_suffix(".html").as_uri())
        expect(page.locator("[data-key] img:visible")).to_have_count(0 if scripts else 2)
        if scripts:
            plays_by_itself(PlayerOnPage(page))
        page.close()


def test_a_lesson_that_was_run_and_saved_reopens_with_no_error(browser, address, folder):
    name = "02_kmeans_step_by_step.ipynb"
    page = open_notebook(browser, address, name)
    page = reopen_with_a_new_kernel(page, lambda: open_notebook(browser, address, name, run=False))
    cells = nbformat.read(folder / name, 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.output_type == "error"]
    assert not [kind for output in outputs for kind in output.get("data", ()) if "widget" in kind]
    select_cell(page, next(n for n, cell in enumerate(cells) if "ek-output" in str(cell)))
    player = PlayerOnPage(page)
    player.press("Next")
    expect(player.caption).to_contain_text("Iteration 1")
    asks_for_python(player)
    expect(page.locator(".jp-OutputArea").get_by_text(ERRORS)).to_have_count(0)
    command(page, "notebook:shutdown-kernel")
    page.close()


def test_the_lessons_plain_ipywidgets_example_works_when_pasted(notebook, folder):
    cells = nbformat.read(folder / "02_kmeans_step_by_step.ipynb", 4).cells
    (listing,) = re.findall(
        "```python\n(import ipywidgets.*?)```", "".join(c.source for c in cells), re.S
    )
    page = notebook(listing)
    picture = page.locator(".jp-OutputArea-output img")
    first = picture.get_attribute("src")
    page.locator(".widget-readout").fill("2")
    page.keyboard.press("Enter")
    expect(picture).not_to_have_attribute("src", first)


def test_a_shipped_lesson_plays_before_it_is_run(browser, address, folder):
    page = open_notebook(browser, address, "01_kmeans_by_hand.ipynb", run=False)
    lesson = nbformat.read(folder / "01_kmeans_by_hand.ipynb", 4)
    select_cell(page, next(n for n, cell in enumerate(lesson.cells) if "ek-output" in str(cell)))
    plays_by_itself(PlayerOnPage(page))
    active = "id => jupyterapp.isPluginActivated(`@jupyterlab/apputils-extension:${id}`)"
    assert page.evaluate(active, "notification") and not page.evaluate(active, "announcements")
    command(page, "notebook:shutdown-kernel")
    page.close()


def test_an_untrusted_lesson_shows_its_still(browser, address, folder):
    lesson = nbformat.read(folder / "00_start_here.ipynb", 4)
    lesson.cells[0].source += " Changed."
    nbformat.write(lesson, folder / "untrusted.ipynb")
    page = open_notebook(browser, address, "untrusted.ipynb", run=False)
    expect(page.locator(".jp-OutputArea img:visible")).to_have_count(2)
    assert not "".join(page.locator(".jp-OutputArea-output").all_inner_texts()).strip()
    command(page, "notebook:shutdown-kernel")
    page.close()


def test_shift_enter_leaves_the_player_in_view_and_keys_stay_in_it(notebook):
    page = notebook("ek.stepper(run)", "# a tall cell" + "\n" * 60, viewport=LAPTOP)
    player = PlayerOnPage(page)
    old_key = player.element.get_attribute("data-key")
    select_cell(page, 1)
    command(page, "notebook:run-cell-and-select-next")
    expect(player.element).not_to_have_attribute("data-key", old_key)
    expect(player.canvas).to_be_in_viewport(ratio=0.99)
    expect(player.button("Next")).to_be_in_viewport(ratio=0.99)
    for part in ["canvas.curve", ".caption"]:
        select_cell(page, 0)
        player.element.locator(part).click()
        for key in ["Home", "ArrowRight", "ArrowRight", "ArrowLeft", "m", "d", "d", "b"]:
            page.keyboard.press(key)
        expect(player.caption).to_contain_text("Iteration 1: assign")
    assert page.locator(".jp-Cell").count() == page.locator(".jp-CodeCell").count() == 3


def test_python_supplies_frames_follows_a_link_and_lets_go(notebook):
    linked = """slider, stepper = w.IntSlider(max=5), ek.stepper(run)
w.link((slider, "value"), (stepper, "frame"))
w.VBox([slider, stepper])"""
    count = "print('open:', len(w.Widget.get_manager_state()['state']))"
    page = notebook(linked, LONG, count, viewport={"width": 1366, "height": 1700})
    player, long = PlayerOnPage(page), PlayerOnPage(page, 1)
    player.button("Next").dblclick()
    expect(page.locator(".widget-readout")).to_have_text("2")
    page.locator(".widget-readout").fill("4")
    page.keyboard.press("Enter")
    expect(player.caption).to_contain_text("Iteration 2: move")

    long.element.get_by_role("slider").fill("200")
    expect(long.caption).to_contain_text("Iteration 100: M-step")
    long.press("Play")
    long.press("New random start")
    expect(long.element.get_by_role("slider")).to_have_value("0")
    expect(long.button("Play")).to_be_visible()

    printed = page.locator(".jp-OutputArea pre", has_text="open:")
    run_cell(page, 3)
    open_widgets = printed.inner_text()
    run_cell(page, 2)
    PlayerOnPage(page, 1).press("Next")
    expect(page.locator(".ek-bridge")).to_have_count(0)
    run_cell(page, 3)
    expect(printed).to_have_text(open_widgets)


def test_it_fits_a_laptop_and_follows_the_theme(notebook):
    cells = [
        "ek.stepper(ek.run_kmeans(ek.datasets.penguins(), 5))",
        "ek.stepper(run, ek.run_gmm(X, 2))",
        "ek.playground()",
        "ek.figures.GaussianSliders(ek.datasets.old_faithful())",
    ]
    page = notebook(*cells, viewport=LAPTOP, device_scale_factor=2)
    room = page.locator(".jp-Notebook").locator("..").bounding_box()["height"]
    for n in (3, 2, 1, 0):
        select_cell(page, n + 1)
        player = PlayerOnPage(page, n)
        assert player.element.bounding_box()["height"] < room
    assert player.canvas.evaluate("c => c.width / c.clientWidth") == 2
    is_cut = "parts => parts.some(part => part.scrollWidth > part.clientWidth)"
    assert not page.locator(".slider span").evaluate_all(is_cut)

    player.press("Next")
    player.press("Arithmetic")
    expect(player.panels.locator("table")).to_be_in_viewport(ratio=0.99)
    assert not player.panels.locator("table, .formula").evaluate_all(is_cut)
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(player.caption).to_have_css("color", "rgb(230, 233, 238)")
    command(page, "apputils:change-theme", theme="JupyterLab Light")


def test_two_views_of_a_photograph_share_its_choices_and_lose_no_press(notebook):
    page = notebook("photograph = ek.figures.photograph()\nphotograph", "photograph")
    views = page.locator("[data-show][data-key]")
    views.last.locator("select").select_option("6")
    expect(views.first.locator("select")).to_have_value("6")

    command(page, "docmanager:save")
    page.close()
    views = notebook().locator("[data-show][data-key]")  # The kernel still has k = 6.
    expect(views.first.locator("select")).to_be_visible()
    for _ in range(9):
        views.first.get_by_role("button", name="Next").click()
    views.page.wait_for_function(
        """() => [...document.querySelectorAll("[data-show][data-key]")].every(
            (view) => view.carries(view.frame) && !view.requests.waiting.length)"""
    )
    assert views.evaluate_all("(views) => views.map((view) => view.frame)") == [9, 9]
