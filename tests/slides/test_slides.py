import io
import re
import zipfile
from html import escape
from pathlib import Path

import matplotlib.style
import pandas as pd
import pptx
import pypdf
import pypdfium2
import pytest
from matplotlib.figure import Figure
from PIL import EpsImagePlugin, Image
from pptx.opc.constants import RELATIONSHIP_TYPE

import edukmeans as ek
from edukmeans import markup
from edukmeans.cli import main
from edukmeans.exams.problems import write_problems
from edukmeans.scenes.presenter import key_frames
from edukmeans.slides import export
from edukmeans.slides.blocks import text_of
from edukmeans.slides.deck import Deck
from edukmeans.slides.flow import flowed
from edukmeans.slides.script import Script

TITLE = "Q&A <script>: $5_a$"
RUN = ek.run_kmeans(
    pd.DataFrame(ek.datasets.five_points(), columns=["$a_<$", "b&"]), 2, [[0, 0], [1, 0]]
)
SLIDES = 12  # title, algorithm, 3 steps, 6 frames, result


def test_pptx(tmp_path):
    deck = pptx.Presentation(ek.export(RUN, tmp_path / "a.PPTX", title=TITLE))
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9, abs=1e-3)
    slides = {slide.shapes.title.text: slide for slide in deck.slides}
    assert len(slides) == SLIDES and TITLE in slides
    notes = slides["Iteration 2: move the centers"].notes_slide.notes_text_frame.text
    assert "J fell from 9.778 to 5.333" in notes and "center (5, 1)" in notes
    assert "def assign(" in "".join(
        s.text for s in slides["Assign each point"].shapes if s.has_text_frame
    )
    pictures = [s for slide in deck.slides for s in slide.shapes if hasattr(s, "image")]
    assert len(pictures) == 9 and all(p._element.nvPicPr.cNvPr.get("descr") for p in pictures)


def test_pdf(tmp_path):
    pages = pypdf.PdfReader(ek.export(RUN, tmp_path / "a.pdf", title=TITLE)).pages
    assert len(pages) == SLIDES and TITLE in pages[0].extract_text()
    assert "J = 40" in pages[6].extract_text()
    for page in pages:
        assert page.mediabox.width / page.mediabox.height == pytest.approx(16 / 9)
        assert not page.images  # all vector


def test_html(tmp_path):
    text = ek.export(RUN, tmp_path / "a.html", title=TITLE).read_text(encoding="utf-8")
    assert text.count("<section") == SLIDES and escape(TITLE) in text and TITLE not in text
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="([^"]*)', text))


def test_gif(tmp_path):
    with Image.open(ek.export([RUN, RUN], tmp_path / "a.gif", frames=[1, -1])) as gif:
        assert gif.size == (960, 540) and gif.n_frames == 9  # steps are introduced only once


def test_a_long_run_is_thinned_and_only_the_notes_say_so():
    start = ek.Mixture([0.5, 0.5], [2, 6], [9, 9])
    run = ek.run_gmm([0, 1, 2, 3, 4, 5, 9], 2, start, max_iter=40, tol=0)
    event = next(frame.index for frame in run if frame.events)
    kept = key_frames(run)
    assert event > 7 and {0, 1, 2, 6, event, 81} <= set(kept) and len(kept) < 17
    notes = " ".join(slide.notes for slide in Deck("en").of_item(run, None))
    assert sum(map(int, re.findall(r"before this one: (\d+)", notes))) == len(run) - len(kept)


@pytest.mark.parametrize("suffix", export.WRITERS)
def test_only_our_own_untouched_deck_is_replaced(suffix, tmp_path):
    path = ek.export(RUN, tmp_path / f"a{suffix}", frames=[0])
    first = path.read_bytes()
    assert ek.export(RUN, path, frames=[1]).read_bytes() != first
    for work in [first[:200] + b"edit" + first[204:], b"my own deck"]:
        path.write_bytes(work)
        with pytest.raises(FileExistsError, match="overwrite=True"):
            ek.export(RUN, path, frames=[0])
        assert path.read_bytes() == work
    assert len(ek.export(RUN, path, frames=[0], overwrite=True).read_bytes()) > 1000


def test_a_deck_that_was_saved_again_by_an_editor_is_kept(tmp_path):
    path = ek.export(RUN, tmp_path / "a.pptx", frames=[0])
    deck = pptx.Presentation(path)
    deck.slides[0].shapes.title.text = "Mine"
    deck.save(path)
    command = ["slides", "kmeans", "--frames", "0", "--out", str(path)]
    assert main(command) == 1 and pptx.Presentation(path).slides[0].shapes.title.text == "Mine"
    assert main([*command, "--overwrite"]) == 0


def test_the_users_matplotlib_settings_change_nothing(tmp_path):
    def made(folder):
        folder.mkdir()
        decks = [ek.export(RUN, folder / f"a{s}", frames=[1]) for s in export.WRITERS]
        write_problems("em", 0, 1, folder, "en")
        files = [path for path in sorted(folder.iterdir()) if path.suffix != ".pptx"]
        pictures = [s for page in pptx.Presentation(decks[0]).slides for s in page.shapes]
        blobs = [shape.image.blob for shape in pictures if hasattr(shape, "image")]
        return [ek.plot(RUN)._repr_png_(), *blobs, *(path.read_bytes() for path in files)]

    theirs = {"savefig.bbox": "tight", "text.usetex": True, "savefig.dpi": 33, "font.size": 40}
    with matplotlib.style.context(["dark_background", "ggplot", theirs]):
        with_theirs = made(tmp_path / "theirs")
        assert matplotlib.rcParams["text.usetex"]
    assert with_theirs == made(tmp_path / "plain")


@pytest.mark.parametrize(
    "name, options, message",
    [
        ("a.doc", {}, "must end in .pptx"),
        ("no/a.pdf", {}, "does not exist"),
        ("a.pdf", {"frames": [6]}, "from 0 to 5"),
        ("a.pdf", {"template": "t.pptx"}, "for .pptx only"),
        ("a.pptx", {"template": "t.pptx"}, "no template called"),
        ("a.pptx", {"template": __file__}, "A template is a"),
        ("a.pdf", {"lang": "fr"}, "'en', 'zh'"),
    ],
)
def test_bad_requests_are_named(tmp_path, name, options, message):
    with pytest.raises((ValueError, OSError), match=message):
        ek.export(RUN, tmp_path / name, **options)


def test_a_deck_of_mixed_items_without_code(tmp_path):
    figure = Figure()
    figure.subplots().plot([1, 2])
    text = "## Mine\n\n<b>x</b> #panic() $\\text{<i>y</i>}$\n\n> Say this\n\n## Next\n\n- a"
    items = [text, RUN[3], figure, ek.explain(RUN[2]), RUN]
    made = {s: ek.export(items, tmp_path / f"a{s}", frames=[1], code=False) for s in export.WRITERS}
    pages = [page.extract_text() for page in pypdf.PdfReader(made[".pdf"]).pages]
    assert len(pages) == 10 and "<b>x</b> #panic()" in pages[0] and "def " not in "".join(pages)
    html = made[".html"].read_text("utf-8")
    assert "<b>x" not in html and "<i>y" not in html and "&lt;i&gt;y" in html
    first, _, _, drawn, *_ = pptx.Presentation(made[".pptx"]).slides
    assert first.notes_slide.notes_text_frame.text == "Say this"
    assert any(hasattr(shape, "image") for shape in drawn.shapes)


def test_pptx_takes_its_look_from_the_masters(tmp_path):
    with zipfile.ZipFile(ek.export(RUN, tmp_path / "a.pptx")) as parts:
        main_part = parts.read("ppt/presentation.xml")
        slides = [parts.read(f"ppt/slides/slide{n + 1}.xml") for n in range(SLIDES)]
    assert b"</p:sldMasterIdLst><p:notesMasterIdLst>" in main_part and b"4x3" not in main_part
    for xml in slides:
        assert b"srgbClr" not in xml and b'idx="1"' in xml and b'type="slidenum"' in xml


def test_pptx_keeps_text_and_formulas_in_their_order(tmp_path):
    (slide,) = pptx.Presentation(ek.export("## T\n\na\n\n$$x$$\n\nb", tmp_path / "a.pptx")).slides
    downwards = sorted(slide.shapes, key=lambda shape: shape.top)
    assert [getattr(shape, "text", "x") for shape in downwards] == ["T", "a", "x", "b", "1"]


def test_a_potx_template_gives_its_masters_but_not_its_slides(dark_template, tmp_path):
    with zipfile.ZipFile(dark_template) as given, zipfile.ZipFile(tmp_path / "t.potx", "w") as potx:
        for name in given.namelist():
            potx.writestr(name, given.read(name).replace(b"presentation.main", b"template.main"))
    path = ek.export("## A\n\n$$x^2$$", tmp_path / "a.pptx", template=tmp_path / "t.potx")
    (slide,) = (deck := pptx.Presentation(path)).slides
    assert deck.slide_width / deck.slide_height == 4 / 3
    formula = next(shape.image for shape in slide.shapes if hasattr(shape, "image"))
    pixels = Image.open(io.BytesIO(formula.blob)).convert("RGBA").getcolors(10**6)
    assert {colour[:3] for _, colour in pixels if colour[3] > 128} == {(255, 255, 255)}


def test_nothing_of_a_templates_slides_is_left(tmp_path):
    template = pptx.Presentation()
    old = template.slides.add_slide(template.slide_layouts[1])
    old.shapes.title.text = template.core_properties.subject = "Secret"
    for page in (template.slide_master, template.slide_layouts[1]):
        page.shapes[0].click_action.target_slide = old
    template.part.part_related_by(RELATIONSHIP_TYPE.VIEW_PROPS).relate_to(
        old.part, RELATIONSHIP_TYPE.SLIDE
    )
    template.save(tmp_path / "t.pptx")
    path = ek.export("## New", tmp_path / "a.pptx", template=tmp_path / "t.pptx")
    with zipfile.ZipFile(path) as parts:
        names = parts.namelist()
        assert len(set(names)) == len(names) and "docProps/thumbnail.jpeg" not in names
        assert not [name for name in names if re.search(b"Secret|hlinksldjump", parts.read(name))]


def test_markdown_opens_only_bitmaps_in_its_own_folder_and_none_in_notes(tmp_path, monkeypatch):
    (folder := tmp_path / "talk").mkdir()
    monkeypatch.chdir(folder)
    for path in (tmp_path / "private.png", folder / "mine.png"):
        Image.new("RGB", (4, 4)).save(path)
    (folder / "link.png").symlink_to(tmp_path / "private.png")
    for name in ("../private.png", tmp_path / "private.png", "link.png", "%2E%2E/private.png"):
        with pytest.raises(ValueError, match="outside the folder"):
            ek.export(f"![]({name})", "a.html")

    Image.new("RGB", (4, 4)).save("script.png", format="EPS")
    monkeypatch.setattr(EpsImagePlugin, "Ghostscript", lambda *_, **__: pytest.fail("It was run."))
    with pytest.raises(ValueError, match="Cannot read the picture"):
        ek.export("![](script.png)", "a.html")

    for text, pictures in [("![](mine.png)", 1), ("> ![](mine.png)", 0)]:
        assert ek.export(f"## A\n\n{text}", "a.html").read_text("utf-8").count("<img ") == pictures


def test_a_pdf_sets_each_part_of_a_formula_in_its_place(tmp_path):
    formula = (
        r"$$x_1 + x^2 + x_3^4 + \frac{5}{6} + \sum_7^8 + \begin{pmatrix} 9 \\ 0 \end{pmatrix}$$"
    )
    text = pypdfium2.PdfDocument(ek.export(formula, tmp_path / "a.pdf"))[0].get_textpage()
    heights = {}
    for i in range(text.count_chars()):
        heights.setdefault(text.get_text_range(i, 1), text.get_charbox(i)[1])
    assert all(heights[low] < heights[high] for low, high in ["12", "34", "65", "78", "09"])


def test_powerpoint_lowers_subscripts_and_raises_superscripts(tmp_path):
    path = ek.export("## T\n\n$a_b$ $c^d$ $e_f^g$ **h** *i*", tmp_path / "a.pptx")
    runs = pptx.Presentation(path).slides[0].shapes[1].element.xpath(".//a:r")
    heights = {run.text: int(run.rPr.get("baseline", 0)) for run in runs}
    assert [text for text in heights if heights[text] < 0] == ["b", "f"]
    assert [text for text in heights if heights[text] > 0] == ["d", "g"]
    assert [run.text for run in runs if run.rPr.get("b")] == ["h"]


def test_links_numbers_and_the_footer_survive(tmp_path):
    template = pptx.Presentation()
    template.slide_master.placeholders[3].text = "COMP 101"
    template.save(tmp_path / "t.pptx")
    text = "## T\n\n1. [a](https://example.org/?a=1&b=2)\n2. [b](notes.txt)\n\n$$x$$\n\n3. c"
    (slide,) = pptx.Presentation(
        ek.export(text, tmp_path / "a.pptx", template=tmp_path / "t.pptx")
    ).slides
    assert slide.element.xpath("//a:buAutoNum/@startAt") == ["1", "1", "3"]
    indices = [shape.placeholder_format.idx for shape in slide.placeholders]
    assert len(set(indices)) == len(indices) == 5
    assert "COMP 101" in [shape.text for shape in slide.placeholders]
    links = [link.target_ref for link in slide.part.rels.values() if link.is_external]
    (page,) = pypdf.PdfReader(ek.export(text, tmp_path / "a.pdf")).pages
    assert links == [each["/A"]["/URI"] for each in page["/Annots"]]
    assert links == ["https://example.org/?a=1&b=2"] and re.search(r"3\.\s*c", page.extract_text())


def test_our_chinese_theme_font_has_no_serifs(tmp_path):
    with zipfile.ZipFile(ek.export("## 一", tmp_path / "a.pptx", lang="zh")) as parts:
        fonts = re.findall(rb'script="Hans" typeface="(.*?)"', parts.read("ppt/theme/theme1.xml"))
    assert fonts == [b"Microsoft YaHei"] * 2


@pytest.fixture
def beside_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(ek.datasets.blobs(60, 3), columns=["u", "v"]).assign(name="x")
    table.to_csv("my data.csv", index=False)


def test_a_run_on_the_lecturers_own_file(beside_a_table):
    def slides(address):
        return Script(Path(), "en").slides(f"## T\n\n![](<{address}>)")

    steps = slides("run:my data.csv?k=2&init=k-means++")
    assert [slide.continues for slide in steps[:3]] == [False, True, True]
    assert "J = " in text_of(steps[1].body[0]) and "name" in steps[0].notes
    assert set(steps[-1].pictures[0].picture.scene.labels) == {0, 1}
    (last,) = slides("frame:my data.csv?model=gmm")
    assert last.pictures[0].picture.scene.shares.shape == (60, 3) and "k = 3" in last.notes
    first, *_, last = (
        each.pictures[0].picture.scene for each in slides("run:my data.csv?model=gmm")
    )
    assert first.curve[0].text != last.curve[0].text  # It does not start at its end.
    assert len(slides("frame:my data.csv?k=3&frames=0,-1&columns=v,u")) == 2
    for address, cause in [
        ("run:my data.csv?K=3", "'k', 'model'"),
        ("run:my data.csv?k=three", "whole number"),
        ("run:../my data.csv", "outside the folder"),
        ("run:iris?k=3", "name a table file"),
    ]:
        with pytest.raises(ValueError, match=f'On the slide "T": .*{cause}'):
            slides(address)


def test_with_no_seed_a_run_ends_where_cluster_does(tmp_path):
    """From seed 0, plain k-means ends in a local minimum on these nine groups."""
    table = pd.DataFrame(ek.datasets.blobs(180, 9), columns=["u", "v"])
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        table[:50].to_excel(book, sheet_name="old", index=False)
        table.to_excel(book, sheet_name="new", index=False)
    text = "![](frame:a.xlsx?k=9&sheet=new)\n\n---\n\n![](frame:a.xlsx?k=9&sheet=new&seed=0)"
    best, seeded = Script(tmp_path, "en").slides(text)
    groups = [each // 20 for each in range(180)]
    assert ek.adjusted_rand_index(best.pictures[0].picture.scene.labels, groups) > 0.95
    assert ek.adjusted_rand_index(seeded.pictures[0].picture.scene.labels, groups) < 0.95
    assert "Of several runs" in best.notes and "one run" in seeded.notes


def test_habits_from_other_tools(beside_a_table):
    Path("figs").mkdir()
    Image.new("RGB", (40, 30)).save("figs/my pic.png")
    front_matter = '---\r\ntitle: "Groups"\r\nauthor: A. B.\r\ntheme: x\r\n---\r\n'
    text = front_matter + "## T\n\n1、初始化\n2、分配\n\n![](figs\\my pic.png)\n\n```\n1、a\n```"
    cover, slide = Script(Path(), "en").slides(text)
    assert cover.cover and cover.title == "Groups" and list(map(text_of, cover.body)) == ["A. B."]
    steps, code = slide.body
    assert [item.text for item in steps] == ["初始化", "分配"] and text_of(code) == "1、a"
    assert len(slide.pictures) == 1


@pytest.mark.parametrize(
    "habit, markdown",
    [
        ("% a comment\nText %% private\nnote %%", "Text"),
        ("%%%%\n%% one\nText\n%% two\n%%%%\nMore", "Text\nMore"),
        ("Text\n%%\n## Hidden\n\nprivate\n%%", "Text"),
        ("7 %% 2\n\n9 %% 4", "7 \\%\\% 2\n\n9 \\%\\% 4"),
        ("%% private\nnote\n%%\nText", "Text"),
        ("One%%private\n%% two", "One two"),
        ("Text %% ask about `k` here %%", "Text"),
        ("% old: `k = 3` was wrong\nText", "Text"),
        ("```math\na = b\n```", "$$a = b$$"),
        ("one<br>two", "one  \ntwo"),
        ("![[my pic.png|200]]", "![](<my pic.png>)"),
        ('<img src="my pic.png" style="zoom:50%;" />', "![](<my pic.png>)"),
        ("```python\n%%time\n% a\n%%\n```", "~~~python\n%%time\n% a\n%%\n~~~"),
        ("\n    ## T\n    Text\n", "## T\nText"),
    ],
)
def test_a_habit_gives_the_slide_of_its_markdown(habit, markdown, tmp_path):
    Image.new("RGB", (40, 30)).save(tmp_path / "my pic.png")
    (one,), (other,) = (Script(tmp_path, "en").slides(text) for text in (habit, markdown))
    assert (one.title, one.pictures) == (other.title, other.pictures)
    assert markup.as_html(one.body) == markup.as_html(other.body)


@pytest.mark.parametrize(
    "text, cause",
    [
        (r"As in\eqref{eq:a}.", r"\eqref{eq:a} is LaTeX outside a formula"),
        ("\\begin{itemize}\n\\item a\n\\end{itemize}", r"\begin{itemize} is LaTeX outside"),
        (r"均值\mu", r"\mu is LaTeX outside"),
        (r"The mean $\mu_k is here, and $\sigma$ there.", r"\sigma is LaTeX outside"),
        ("$\theta + \frac12$", "write r before the string"),
    ],
)
def test_latex_that_would_be_shown_as_typed_is_refused(text, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        Script(Path(), "en").slides(text)


@pytest.mark.parametrize(
    "text, shown",
    [
        ("Keep `p`% of the rows", "Keep p% of the rows"),
        ("- ```\n  7 %% 2 %% 3\n  ```", "7 %% 2 %% 3"),
        ("- a\n  ```\n  7 %% 2 %% 3\n  ```", "7 %% 2 %% 3"),
        ("3、4、5 都可以", "3、4、5 都可以"),
    ],
)
def test_what_only_resembles_a_habit_is_shown_whole(text, shown):
    (slide,) = Script(Path(), "en").slides(text)
    assert shown in text_of(slide.body[0])


def test_a_path_and_code_may_have_backslashes():
    (slide,) = Script(Path(), "en").slides(r"Open C:\data\mine.csv, and type `\mu`.")
    assert text_of(slide.body[0]) == r"Open C:\data\mine.csv, and type \mu."


def test_powerpoint_keeps_a_line_break(tmp_path):
    (slide,) = pptx.Presentation(ek.export("one  \ntwo\nthree", tmp_path / "a.pptx")).slides
    assert "one\vtwo three" in [shape.text_frame.text for shape in slide.shapes]


def test_an_explanations_closing_remark_gets_no_slide_of_its_own():
    last = flowed(ek.explain(ek.run_gmm(ek.datasets.old_faithful(), 2)[2]).text)[-1]
    assert len(last.body) > 1


def test_a_table_with_uneven_rows_is_refused():
    with pytest.raises(ValueError, match='"T": A table needs the same number of cells'):
        Script(Path(), "en").slides("## T\n\n| a | b |\n|---|---|\n| 1 | 2 | 3 |")


def test_two_pictures_stand_side_by_side(beside_a_table):
    Image.new("RGB", (40, 30)).save("a.png")
    text = "## T\n\n![one](a.png) ![two](<points:my data.csv>)\n\nText"
    (slide,) = pptx.Presentation(ek.export(text, "a.pptx")).slides
    left, right = (shape for shape in slide.shapes if hasattr(shape, "image"))
    assert left.left + left.width < right.left and left.image.size == (40, 30)
    html = ek.export(text, "a.html").read_text("utf-8")
    assert re.findall(r'<img style="left:(\d+)%[^>]*alt="(\w+)"', html) == [
        ("4", "one"),
        ("51", "two"),
    ]
    (page,) = pypdf.PdfReader(ek.export(text, "a.pdf")).pages
    assert len(page.images) == 1  # The plot is a vector picture.


@pytest.mark.parametrize(
    "item, message",
    [
        (3, "slides of a int"),
        ([], "nothing"),
        ("$$x^$$", "formula"),
        ("![](a.png) ![](a.png) ![](a.png)", "up to 2"),
        ("![](absent.png)", "absent.png"),
        ("## a\n" * 501, "limit of 500"),
    ],
    ids=range(6),
)
def test_bad_items_are_named(tmp_path, item, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ek.export(item, tmp_path / "a.html")


@pytest.mark.parametrize("frames", [[0, 1], [1]])
def test_a_runs_deck_has_the_formula_of_its_score_once(frames, tmp_path):
    run = ek.run_gmm(ek.datasets.seven_points(), 2)
    page = ek.export(run, tmp_path / "a.html", frames=frames).read_text("utf-8")
    assert page.count('alttext="L = ') == 1
