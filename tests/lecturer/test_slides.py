import re
from html import escape

import matplotlib.style
import pandas as pd
import pptx
import pypdf
import pytest
from PIL import Image

import edukmeans as ek
from edukmeans.cli import main
from edukmeans.lecturer import export, layout
from edukmeans.lecturer.deck import Deck
from edukmeans.lecturer.lecture import lecture
from edukmeans.lecturer.problems import write_problems
from edukmeans.plots import style
from edukmeans.scenes.presenter import telling_frames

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
    assert len(pictures) == 10 and all(p._element.nvPicPr.cNvPr.get("descr") for p in pictures)


def test_pdf(tmp_path):
    pages = pypdf.PdfReader(ek.export(RUN, tmp_path / "a.pdf", title=TITLE)).pages
    assert len(pages) == SLIDES and TITLE in pages[0].extract_text()
    assert "$a_<$" in pages[5].extract_text() and "J = 40" in pages[5].extract_text()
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


def test_a_long_run_is_thinned_and_says_so():
    start = ek.Mixture([0.5, 0.5], [2, 6], [9, 9])
    run = ek.run_gmm([0, 1, 2, 3, 4, 5, 9], 2, start, max_iter=40, tol=0)
    event = next(frame.index for frame in run if frame.events)
    kept = telling_frames(run)
    assert event > 7 and {0, 1, 2, 6, event, 81} <= set(kept) and len(kept) < 17
    corners = " ".join(slide.corner for slide in Deck("en").frames(run))
    assert sum(map(int, re.findall(r"(\d+) skipped", corners))) == len(run) - len(kept)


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
        write_problems("em", 0, 1, folder)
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
        ("a.pdf", {"lang": "fr"}, "'en', 'zh'"),
    ],
)
def test_bad_requests_are_named(tmp_path, name, options, message):
    with pytest.raises((ValueError, OSError), match=message):
        ek.export(RUN, tmp_path / name, **options)


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_lecture_fits_its_pages_in_large_type(lang, needs, tmp_path):
    needs(lang == "en" or style.chinese_font(), "a Chinese font")
    slides = lecture(lang)
    for block in (block for slide in slides for block in layout.blocks(slide)):
        left, top, width, height = block.box
        assert left + width <= layout.WIDTH and top + height <= layout.HEIGHT
        assert getattr(block, "size", 99) >= 13, block
    export.write_slides(slides, tmp_path / "a.pdf", lang, overwrite=False)
    assert 38 <= len(pypdf.PdfReader(tmp_path / "a.pdf").pages) <= 44
