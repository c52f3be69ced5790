"""The built book: its files, its Python, and what a reader does with it in Chromium.

These are in one file because they share one build, and pytest gives each process whole files.
"""

import gzip
import html
import io
import json
import re
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import nbformat
import pypdf
import pytest
from bookbuild import ROOT, fetch, notebooks
from bookbuild.pages import Page, find_pages
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import edukmeans as ek
from edukmeans.course import COURSE
from edukmeans.practice.hints import solution_code

PAGES = find_pages()
LESSONS = {path: page for path, page in PAGES.items() if path.parent.name in ("notebooks", "zh")}
LESSONS = {path: page for path, page in LESSONS.items() if path.suffix == ".ipynb"}
LESSON = "notebooks/02_kmeans_step_by_step.html"
EXERCISE = "notebooks/exercises/07_gmm_step_by_step.html"
# Python waits to be wanted, which spares a test that does not need it the download.
METERED = "Object.defineProperty(navigator, 'connection', { value: { saveData: true } })"
WRONG_E_STEP = "def e_step(X, mixture):\n    return np.exp(ek.log_joint(X, mixture))"


def parsed(site, page):
    return BeautifulSoup((site / f"{page.address}.html").read_text("utf-8"), "html.parser")


def button(parent, name):
    return parent.get_by_role("button", name=name, exact=True)


def task(page, name):
    return page.locator(f"[data-task={name}]")


def write(cell, code):
    cell.locator(".cm-content").focus()
    cell.page.keyboard.press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)


def code_of(cell):
    return "\n".join(cell.locator(".cm-line").all_text_contents())


def stepper(page, arithmetic="Arithmetic"):
    return page.locator("edukmeans-player", has=button(page, arithmetic)).first


# The files


def test_every_link_and_anchor_exists_and_nothing_loads_from_outside(site):
    texts = {path: path.read_text("utf-8") for path in site.rglob("*.html")}
    links = [
        (path, tag, urlsplit(html.unescape(address)))
        for path, text in texts.items()
        for tag, address in re.findall(r'<(\w+)\b[^<>]*? (?:href|src)="([^"]*)"', text)
    ]
    assert len(texts) > 60 and len(links) > 3000
    for path, tag, link in links:
        if link.scheme:
            assert tag == "a" or link.scheme == "data", (path, link)
            continue
        target = (path.parent / unquote(link.path)).resolve() if link.path else path
        assert target.is_file() and target.is_relative_to(site), (path, link)
        assert not link.fragment or f'id="{unquote(link.fragment)}"' in texts[target], (path, link)


def test_the_reference_has_every_public_name_with_its_docstring(site):
    page = (site / "docs/api.html").read_text("utf-8")
    public = {name: getattr(ek, name) for name in dir(ek) if not name.startswith("_")}
    names = [name for name, it in public.items() if "edukmeans" in getattr(it, "__module__", "")]
    names += [f"datasets.{name}" for name in ek.datasets.__all__ if name.islower()]
    assert len(names) > 50
    assert [name for name in names if not re.search(rf'id="edukmeans[\w.]*\.{name}"', page)] == []
    assert ek.assign.__doc__.splitlines()[0] in page
    assert "n_clusters" in parsed(site, Page("en", "docs/api")).find(id="edukmeans.KMeans").text


def test_python_is_at_most_11_mb_and_its_licences_are_shipped(site):
    sizes = [len(gzip.compress(path.read_bytes(), 6)) for path in site.glob("_python/*/*")]
    assert 5e6 < sum(sizes) <= 11e6
    names = re.findall(r"={80}\n(.+)\n={80}", (site / "licences.txt").read_text("utf-8"))
    for name in ["pyodide", "python", "numpy", "mistune", "pygments", "mathjax", "furo"]:
        assert any(each.startswith(name) for each in names), name
    assert any(each.startswith("@codemirror/view") for each in names)


def test_every_picture_has_a_description(site):
    for page in LESSONS.values():
        article = parsed(site, page).article
        descriptions = [image["alt"] for image in article.select("img")]
        descriptions += [stand_in.text for stand_in in article.select("edukmeans-player > p")]
        for text in descriptions:
            assert len(text) > 8 and not re.search(r"\.png|<Figure", text), page


def test_the_chinese_edition_has_no_english_sentence(site):
    for page in [*PAGES.values(), Page("zh", "search")]:
        if page.lang != "zh" or page.name.endswith("sources"):  # That one has titles of papers.
            continue
        body = parsed(site, page).body
        docstrings = [each.text for each in body.select(".rendered .sd") if ">>>" not in each.text]
        for element in body.select("script, pre, code, .math, .bottom-of-page, em"):
            element.extract()
        names = ["aria-label", "title", "placeholder", "alt"]
        labels = [element.get(name, "") for element in body.find_all() for name in names]
        for text in body.article.extract().stripped_strings:  # It may give a term's English name.
            assert not re.search(r"\b[A-Za-z]+( [a-z]{2,}){4}\b", text), (page, text)
        for text in [*body.stripped_strings, *labels, *docstrings]:
            assert not re.search(r"\b[A-Za-z]{3,} [a-z]{2,}\b", text), (page, text)


# Python, under Pyodide


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: LESSONS[path].address)
def test_every_cell_that_needs_no_pandas_gave_the_saved_numbers(site, path):
    """The build has run the cells under Pyodide, and a kernel has made the saved outputs."""
    document = notebooks.read(path, LESSONS[path])
    elements = parsed(site, document.page).select(".cell")
    assert len(elements) == len(document.cells)
    for cell, element in zip(document.cells, elements):
        if not element.has_attr("data-position"):
            assert "point_table" in cell.saved.source or path.name.startswith("10_")
            assert "ek.quiz" not in cell.saved.source
            assert "pandas" in element.find_previous(class_="notes").text + element.text
        elif "nbval-ignore-output" not in cell.saved.metadata.get("tags", []):
            saved = [
                output.get("text") or output.data["text/plain"]
                for output in cell.saved.outputs
                if output.get("name") == "stdout" or list(output.get("data", [])) == ["text/plain"]
            ]
            printed = [each.text for each in element.select(".printed")]
            assert " ".join(printed).split() == " ".join(saved).split(), cell.saved.source
            pictures = [each for each in cell.saved.outputs if "image/png" in each.get("data", {})]
            assert len(element.select("edukmeans-player")) >= len(pictures), cell.saved.source


def test_every_solution_passes_under_pyodide(site):
    documents = []
    for path in sorted(COURSE.glob("solutions/*.ipynb")):
        document = notebooks.read(path, Page("en", path.stem))
        document.cells = [  # with the check cells, which the book itself leaves out
            notebooks.CodeCell(position, cell)
            for position, cell in enumerate(document.notebook.cells)
            if cell.cell_type == "code" and "check_all" not in cell.source
        ]
        documents.append(document)
    python = next(site.glob("_python/*"))
    for document, results in zip(documents, notebooks.run(documents, fetch.fetched(), python)):
        assert [result["error"] for result in results if "error" in result] == [], document.source
        shown = "".join(result["html"] for result in results)
        assert document.tasks and all(f"{name}: correct" in shown for name in document.tasks)


# An exercise


def test_an_exercise_is_failed_mended_reloaded_downloaded_and_passes_nbval(visit, tmp_path):
    page = visit(EXERCISE)
    e_step = task(page, "e_step")
    e_step.locator(".cm-content").click()
    page.keyboard.type(WRONG_E_STEP.splitlines()[1].strip())
    assert code_of(e_step) == WRONG_E_STEP  # The typing has replaced the stub.
    button(e_step, "Check").click()
    expect(e_step.locator(".verdict.failed")).to_contain_text("e_step: wrong values")
    page.locator("[data-task=e_step] .cm-content").press("Space")
    expect(e_step.locator(".status")).to_contain_text("Changed since this check")
    button(e_step, "Hint").dblclick()
    expect(e_step.locator(".hint:visible")).to_have_count(1)
    expect(e_step.locator(".solution")).to_be_hidden()
    button(e_step, "Solution").click()
    expect(e_step.locator(".solution")).to_contain_text(solution_code("e_step").splitlines()[-1])

    names = page.locator("[data-task]").evaluate_all("all => all.map((e) => e.dataset.task)")
    for name in names:
        write(task(page, name), solution_code(name))
        page.keyboard.press("Shift+Enter")
        expect(task(page, name).locator(".verdict.passed")).to_be_visible()
    own_steps = page.locator("edukmeans-player").last
    own_steps.get_by_role("slider").press("End")
    expect(own_steps.locator(".caption")).to_contain_text("converged")

    page.add_init_script(METERED)
    page.reload()
    expect(page.locator(".sidebar-tree .badge:visible")).to_have_text(
        f"✓ {len(names)}/{len(names)}"
    )
    with page.expect_download() as download:
        button(page, "Download notebook").click()
    notebook = tmp_path / download.value.suggested_filename
    download.value.save_as(notebook)
    nbformat.validate(nbformat.read(notebook, 4))
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "-q", notebook.name]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 0 and " passed" in finished.stdout, finished.stdout
    assert 'ek.check(\\"em\\", em)' in notebook.read_text("utf-8")

    write(e_step, WRONG_E_STEP)  # A pass belongs to the text that passed.
    expect(page.locator(".sidebar-tree .badge:visible")).to_have_text(
        f"{len(names) - 1}/{len(names)}"
    )


def test_an_answer_reaches_a_second_tab_in_chinese_and_a_reset_can_be_undone(visit):
    stored = {"code": "# 上次的答案"}  # in the format of docs/book.md
    first = visit(EXERCISE, script=METERED)
    first.evaluate("text => localStorage['edukmeans:v1:answer:e_step'] = text", json.dumps(stored))
    second = visit(f"zh/{EXERCISE}", script=METERED)
    assert code_of(task(second, "e_step")) == stored["code"]
    write(task(second, "m_step"), "# from the second tab")
    expect(task(first, "m_step")).to_contain_text("from the second tab")

    button(task(first, "m_step"), "Reset").dblclick()
    expect(task(second, "m_step")).to_contain_text("NotImplementedError")
    second.reload()
    button(task(second, "m_step"), "撤销").click()
    expect(task(first, "m_step")).to_contain_text("from the second tab")
    assert code_of(task(first, "e_step")) == stored["code"]


def test_answers_are_loaded_from_a_notebook_and_none_is_lost(visit, tmp_path):
    def load(path):
        with page.expect_file_chooser() as chooser:
            button(page, "Load answers").click()
        chooser.value.set_files(path)

    page = visit(EXERCISE, script=METERED)
    report = page.locator(".notes [role=status]")
    write(task(page, "e_step"), "# my E-step")
    write(task(page, "m_step"), "# my M-step")
    load(ROOT / "README.md")
    expect(report).to_contain_text("is not a Jupyter notebook")
    load(COURSE / "solutions/01_kmeans_by_hand.ipynb")
    expect(report).to_contain_text("has no answer")

    notebook = nbformat.read(COURSE / "exercises/07_gmm_step_by_step.ipynb", 4)
    for cell in notebook.cells:
        if cell.source.startswith("def e_step"):
            cell.source = WRONG_E_STEP
    notebook.cells.append(nbformat.v4.new_code_cell("def helper(): ..."))
    saved_on_windows = nbformat.writes(notebook).replace("\n", "\r\n").encode("utf-8-sig")
    (tmp_path / "mine.ipynb").write_bytes(saved_on_windows)
    load(tmp_path / "mine.ipynb")
    expect(report).to_contain_text(re.compile("Loaded: e_step\\..*not loaded: 1"))
    assert code_of(task(page, "e_step")) == WRONG_E_STEP
    assert code_of(task(page, "m_step")) == "# my M-step"  # which is blank in the file
    load(COURSE / "solutions/07_gmm_step_by_step.ipynb")
    expect(report).to_contain_text("Loaded: e_step, m_step")
    button(task(page, "e_step"), "Undo").click()
    assert code_of(task(page, "e_step")) == "# my E-step"


def test_a_browser_that_keeps_nothing_is_named_and_the_download_still_has_the_answer(visit):
    full = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }"
    page = visit(EXERCISE, script=f"{METERED}; {full}")
    expect(page.locator(".notes")).to_contain_text("This browser is not saving your answers")
    write(task(page, "e_step"), "# hard work")
    expect(task(page, "e_step")).to_contain_text("Not saved")
    with page.expect_download() as download:
        button(page, "Download notebook").click()
    assert "# hard work" in download.value.path().read_text("utf-8")


# A lesson


def test_a_cell_runs_after_those_above_and_can_fail_be_stopped_and_be_reset(visit):
    page = visit(LESSON)
    cell = page.locator(".cell:has(.printed)").nth(1)
    output = cell.locator(".output")
    original_code = code_of(cell)
    original_output = output.inner_text()
    write(cell, "print(X.shape)\nX[99]")
    expect(cell).to_contain_text("from before your change")
    button(cell, "Run").click()
    expect(output).to_contain_text(re.compile(r"\(19, 2\).*IndexError.*Line 2: X\[99\]"))
    expect(cell.locator(".faulty")).to_have_text("X[99]")

    write(cell, "print('begun')\nwhile True: pass")
    button(cell, "Run").dblclick()
    expect(output).to_have_text("begun")
    button(cell, "Stop").click()
    expect(output).to_contain_text(re.compile("begun.*Stopped", re.DOTALL))
    button(cell, "Reset").click()
    expect(output).to_have_text(original_output)
    assert code_of(cell) == original_code


def test_a_cell_above_shows_its_new_output_and_its_error_is_pointed_out(visit):
    page = visit(LESSON)
    above = page.locator(".cell").nth(0)
    below = page.locator(".cell").nth(1)
    write(above, "print('changed')\n1 / 0")
    write(below, "6 * 7")
    button(below, "Run").click()
    expect(below.locator(".output")).to_contain_text(re.compile("above this one has an error.*42"))
    expect(above.locator(".output")).to_contain_text(re.compile("changed.*ZeroDivisionError"))


def test_on_a_phone_python_waits_to_be_wanted_and_answers_a_tap_made_while_it_loads(visit, host):
    page = visit(f"zh/{LESSON}", phone=True)
    player = stepper(page, "计算过程")
    button(player, "下一步").tap()
    expect(player.locator(".caption")).to_contain_text("迭代")
    assert not any("/_python/" in path for path, _ in host.log)

    host.python_may_load.clear()
    button(player, "计算过程").tap()
    expect(page.locator(".strip")).to_contain_text("正在加载 Python")
    host.python_may_load.set()
    expect(player.locator("table").first).to_be_visible()
    before = player.evaluate("player => JSON.stringify(player.show.views[0].scenes[0])")
    button(player, "重新随机初始化").tap()
    changed = "([player, before]) => JSON.stringify(player.show.views[0].scenes[0]) !== before"
    page.wait_for_function(changed, arg=[player.element_handle(), before])
    assert not re.search("[A-Za-z]{3}", "".join(page.get_by_role("button").all_inner_texts()))


def test_if_python_cannot_start_no_dead_button_is_left_and_it_can_be_tried_again(visit, host):
    host.refused = ".wasm"
    page = visit("playground.html")
    expect(page.locator(".notes")).to_contain_text("Python could not start (HTTP 503)")
    expect(page.locator("edukmeans-player button:visible")).to_have_count(0)
    host.refused = ""
    button(page.locator(".notes"), "Try again").click()
    player = page.locator("edukmeans-player")
    player.locator("canvas").first.click()
    expect(player.locator(".caption")).to_contain_text("1 of 3")
    expect(button(player, "Full screen")).to_be_visible()


def test_from_disk_a_lesson_steps_and_downloads_and_says_why_it_runs_no_code(visit):
    page = visit(LESSON, from_disk=True)
    expect(page.locator(".notes")).to_contain_text("opened from disk")
    player = page.locator("edukmeans-player", has=button(page, "Next")).first
    button(player, "Next").click()
    expect(player.locator(".caption")).to_contain_text("Iteration 1")
    labels = set(page.locator("article button:visible").all_inner_texts())
    assert labels == {"Download notebook", "Back", "Next", "Play", "Formula and code"}
    with page.expect_download() as download:
        button(page, "Download notebook").click()
    saved = nbformat.read(COURSE / download.value.suggested_filename, 4)
    downloaded = nbformat.read(download.value.path(), 4)
    assert [cell.source for cell in downloaded.cells] == [cell.source for cell in saved.cells]


def test_tab_passes_through_an_editor_until_the_reader_works_in_it(visit, host):
    host.python_may_load.clear()
    page = visit(LESSON)
    cell = page.locator(".cell").first
    original = code_of(cell)
    cell.locator(".cm-content").focus()
    page.keyboard.press("Tab")
    expect(button(cell, "Run")).to_be_focused()
    for key in ["Shift+Tab", "End", "Tab", "Escape", "Tab"]:
        page.keyboard.press(key)
    expect(button(cell, "Run")).to_be_focused()
    assert code_of(cell) == f"    {original}"


def test_a_lecturers_lesson_needs_no_translation_and_has_its_picture_and_table(visit, site):
    page = visit("notebooks/mine.html")
    for picture in ["Our lab", "Pasted"]:
        assert page.get_by_alt_text(picture).evaluate("image => image.naturalWidth") == 3
    expect(page.locator("mjx-container svg")).to_be_visible()
    cell = page.locator(".cell")
    expect(cell.locator(".output")).to_have_text("21.0")
    write(cell, code_of(cell).replace("sum", "max"))
    button(cell, "Run").click()
    expect(cell.locator(".output")).to_have_text("6.0")
    assert not list(site.rglob("marks.csv"))


def test_the_self_test_begins_when_it_is_wanted_and_not_with_a_question_from_the_build(visit):
    page = visit("self-test.html", script=METERED)
    expect(page.locator("edukmeans-player")).to_have_count(0)
    button(page, "Load Python and begin").click()
    expect(page.locator("edukmeans-player").locator("strong").first).to_contain_text("Question 1")
    expect(button(page, "Load Python and begin")).to_be_hidden()


def test_the_self_test_keeps_its_question_through_a_reload(visit):
    page = visit("self-test.html")
    quiz = page.locator("edukmeans-player")
    button(page, "Next question").click()
    expect(quiz.locator("strong").first).to_contain_text("Question 2")
    question = quiz.locator(".prose").first.inner_text()
    page.reload()
    expect(quiz.locator("strong").first).to_contain_text("Question 2")
    assert quiz.locator(".prose").first.inner_text() == question


# Finding one's way


def test_the_first_page_moves_by_itself(visit):
    page = visit("index.html", from_disk=True)
    expect(page.locator("edukmeans-player .caption")).to_contain_text("Iteration 2")


@pytest.mark.parametrize(
    "search, lesson, marked",
    [
        ("search.html?q=silhouette", "04_", "silhouette"),
        ("search.html?q=centroid", "0", "centroid"),
        ("search.html?q=kmeans%2B%2B", "03_", "k-means++"),
        ("search.html?q=centre", "0", "center"),
        ("zh/search.html?q=质心", "0", "质心"),
        ("zh/search.html?q=期望最大化", "", "期望"),
        ("zh/search.html?q=拉格朗日乘子", "", "拉格"),
    ],
)
def test_a_search_shows_an_excerpt_and_lands_on_its_section(visit, search, lesson, marked):
    page = visit(search, script=METERED)
    first = page.locator("#results li").first
    expect(first.locator("mark").first).to_contain_text(marked, ignore_case=True)
    assert first.locator("a").get_attribute("href").startswith(f"notebooks/{lesson}")
    first.locator("a").click()
    expect(page.locator(":target")).to_contain_text(marked, ignore_case=True)
    expect(page.locator(":target > :is(h1, h2, h3)")).to_be_in_viewport()


@pytest.mark.parametrize("top", ["", "zh/"])
def test_the_reference_page_prints_on_two_sides(visit, top):
    page = visit(f"{top}notebooks/reference.html")
    page.evaluate("async () => { await MathJax.startup.promise }")
    assert len(pypdf.PdfReader(io.BytesIO(page.pdf(format="Letter"))).pages) == 2


def test_the_language_switch_keeps_the_section(visit):
    page = visit(LESSON, script=METERED)
    page.locator(".toc-tree a:visible").nth(3).click()
    heading = page.locator("article h2").nth(3)
    page.wait_for_function("e => e.getBoundingClientRect().top < 100", arg=heading.element_handle())
    page.locator(".sidebar-top").get_by_role("link", name="中文").click()
    page.wait_for_url(re.compile("/zh/"))
    expect(heading).to_be_in_viewport()


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_no_page_is_too_wide_and_every_formula_and_picture_is_drawn(visit, lang):
    page = visit("search.html", script=METERED)
    top = page.url.removesuffix("search.html")
    for each in PAGES.values():
        if each.lang != lang or "exercises/" in each.name and lang != "en":
            continue
        page.set_viewport_size({"width": 360, "height": 800})
        page.goto(f"{top}{each.address}.html")
        page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        page.locator("edukmeans-player").evaluate_all("all => Promise.all(all.map(p => p.ready))")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, each
        assert page.locator("mjx-container").count() == page.locator(".math").count(), each
        assert page.locator("[data-mjx-error]").count() == 0, each
        prose = "".join(page.locator("article p:not(.cell p)").all_inner_texts())
        assert each.name.startswith("docs") or not re.search(r"\$|\*\*|:-:|。。", prose), each
        page.set_viewport_size({"width": 1366, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 1366, each
