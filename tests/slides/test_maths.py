"""Maths is set right in every format, or refused by name."""

import io
import json
import re
import unicodedata
from collections import Counter

import numpy as np
import pptx
import pypdfium2
import pytest
from jupyter_driver import CHROMIUM, chromium
from PIL import Image

import edukmeans as ek
from edukmeans import markup
from edukmeans.course import COURSE
from edukmeans.slides.blocks import text_of

ALIGNED = r"\begin{aligned} 11 + 11 &= 2 \\ 3 &< 44 + 44 \end{aligned}"
FURTHER = [
    ALIGNED,
    r"\begin{cases} 1 & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}",
    r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix} \operatorname*{arg\,min}_j \arg\max_j",
    r"\begin{gather} \big\{ x \big\} \not= ||y||^2 \tag{9.1} \\ \text{if $k := j$} \end{gather}",
    r"u + \boxed{\frac{a}{b} = c} + v",
    r"\underbrace{a + b + c + d}_{e} + \bm{\Sigma} + \boldsymbol\mu + \mathcal L",
]


def formulas_of_the_lessons():
    """Each under its TeX. Chinese words in a formula would need a Chinese font."""
    found = {}
    for path in sorted(COURSE.glob("*.ipynb")):
        for cell in json.loads(path.read_bytes())["cells"]:
            if cell["cell_type"] == "markdown":
                for block in markup.parse("".join(cell["source"])):
                    found |= {math.get("alttext"): math for math in block.iter("math")}
    return found | {tex: markup.parse(f"$${tex}$$")[0] for tex in FURTHER}


def deck_of(formulas):
    """The Markdown of each slide, with the formulas that are on it."""
    shown = [tex for tex in formulas if formulas[tex].get("display") == "block"]
    inline = [tex for tex in formulas if tex not in shown]
    for start in range(0, len(shown), 3):
        some = shown[start : start + 3]
        yield "\n\n".join(f"$$\n{tex}\n$$" for tex in some), some
    for start in range(0, len(inline), 24):
        some = inline[start : start + 24]
        lines = [" ; ".join(f"${tex}$" for tex in some[n : n + 4]) for n in range(0, 24, 4)]
        yield "\n\n".join(lines), some


def letters(text):
    return Counter(c for c in unicodedata.normalize("NFKC", text) if c.isalnum())


def test_every_formula_of_the_lessons_is_set_whole_in_all_three_formats(tmp_path):
    formulas = formulas_of_the_lessons()
    slides = list(deck_of(formulas))
    text = "\n\n---\n\n".join(markdown for markdown, _ in slides)
    assert len(formulas) > 300

    pdf = pypdfium2.PdfDocument(ek.export(text, tmp_path / "a.pdf"))
    deck = pptx.Presentation(ek.export(text, tmp_path / "a.pptx"))
    sections = ek.export(text, tmp_path / "a.html").read_text("utf-8").split("<section")[1:]
    for number, (_, texs) in enumerate(slides):
        expected = letters("".join(text_of(formulas[tex]) for tex in texs))
        footer = letters(str(number + 1))
        printed = pdf[number].get_textpage().get_text_bounded()
        assert letters(printed) == expected + footer, texs
        shown = re.sub("<.*?>", "", "<" + sections[number].split("</section>")[0], flags=re.S)
        assert letters(re.sub(r"&\w+;", "", shown)) == expected + footer, texs
        assert not re.search(r"\\|&amp;|&(?!\w+;)", printed + shown), texs

        # In PowerPoint a formula is text, or else in a picture whose alt text has its TeX.
        page = deck.slides[number].element
        described = "".join(page.xpath("//p:pic//@descr"))
        typed = "".join(page.xpath("//a:t/text()"))
        rest = [text_of(formulas[tex]) for tex in texs if f"${tex}$" not in described]
        assert letters("".join(rest)) <= letters(typed + described) and "\\" not in typed, texs


def test_styled_letters_keep_their_style():
    (paragraph,) = markup.parse(r"$\bm\Sigma \boldsymbol{\mu} \mathcal L \mathbb E \mathbf 1$")
    assert text_of(paragraph) == "𝜮𝝁ℒ𝔼𝟏"
    (paragraph,) = markup.parse(r"$\mathrm{E}$")
    assert paragraph.find(".//mi").get("mathvariant") == "normal"


def test_aligned_lines_meet_at_their_signs_and_a_brace_stretches(needs, tmp_path):
    text = f"$${ALIGNED}$$\n\n$$\\underbrace{{5 + a + b + c + 6}}$$"
    pdf_page = pypdfium2.PdfDocument(ek.export(text, tmp_path / "a.pdf"))[0]
    page = pdf_page.get_textpage()
    boxes = {page.get_text_range(i, 1): page.get_charbox(i) for i in range(page.count_chars())}
    assert boxes["="][0] == pytest.approx(boxes["<"][0], abs=2) and boxes["="][1] > boxes["<"][3]
    ink = np.array(pdf_page.render().to_pil().convert("L")) < 128
    under = ink[round(len(ink) - boxes["5"][1]) + 3 : -40]
    assert under.any(axis=0).sum() > boxes["6"][0] - boxes["5"][0]

    needs(CHROMIUM, "Chromium")
    with chromium() as browser:
        page = browser.new_page()
        page.goto(ek.export(text, tmp_path / "a.html").as_uri())
        page.wait_for_selector("nav")
        box = {c: page.get_by_text(c, exact=True).first.bounding_box() for c in "=<3⏟56"}
    assert box["="]["x"] == pytest.approx(box["<"]["x"], abs=1)
    assert 0 < box["<"]["x"] - box["3"]["x"] < 2 * box["3"]["width"]
    assert box["⏟"]["width"] > box["6"]["x"] - box["5"]["x"]


def test_powerpoint_draws_a_paragraph_that_it_cannot_type(tmp_path):
    text = "## $\\mu_j$\n\nThe $\\frac{1}{N_k}$\n\nand $x_i$\n\n> Say $\\frac12 k$ and $k$"
    (slide,) = pptx.Presentation(ek.export(text, tmp_path / "a.pptx")).slides
    assert slide.element.xpath("//p:pic//@descr") == ["The $\\frac{1}{N_k}$"]
    assert slide.element.xpath("//a:r[a:rPr/@baseline]/a:t/text()") == ["j", "i"]
    assert slide.notes_slide.notes_text_frame.text == "Say $\\frac12 k$ and k"
    with pytest.raises(ValueError, match="in the title"):
        ek.export("## $\\frac12$", tmp_path / "b.pptx")


@pytest.mark.parametrize(
    "tex, part",
    [
        (r"\sigmma^2", r"\sigmma"),
        (r"\text{a \foo}", r"\foo"),
        (r"\color{red} x", r"\color"),
        (r"\href{https://example.org}{c}", r"\href"),
        (r"\begin{tabular} a \end{tabular}", r"\begin{tabular}"),
        ("a & b", "&"),
        (r"\frac{a \\ b}{c}", r"\\"),
        (r"\matrix{a} + b", r"\matrix"),
        (r"a \tag{1} = b", r"\tag"),
        (r"\eqref{a}", r"\eqref"),
        ("i % 2 = 0", "%"),
    ],
)
def test_what_cannot_be_set_is_named_with_its_slide(tex, part, tmp_path):
    text = f"## First\n\n$x$\n\n## Second\n\nSo ${tex}$.\n\n## Third"
    with pytest.raises(ValueError, match=re.escape(f'slide "Second": Cannot set {part} in')):
        ek.export(text, tmp_path / "a.html")


def set_alike(one, other):
    """Do two texts give the same elements, but for the TeX that each formula keeps?"""
    pages = [
        re.sub(' alttext=".*?"', "", markup.from_markdown(t), flags=re.S) for t in (one, other)
    ]
    return pages[0] == pages[1] and "<math" in pages[0]


LINES = r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$"


@pytest.mark.parametrize(
    "pasted, clean",
    [
        (r"\begin{align} a &= b \nonumber \\[2pt] &= c \label{eq:a} \\ \end{align}", LINES),
        ("\\begin{eqnarray*}\na &=& b \\\\ % why\n &=& c\n\\end{eqnarray*}", LINES),
        (r"\begin{equation}\begin{split} a &= b \\ &= c \end{split}\end{equation}", LINES),
        (r"$$a &= b \\ &= c$$", LINES),
        (r"$$a \\ b$$", r"\begin{gather*} a \\ b \end{gather*}"),
        ("So\r\n\\[\r\na\r\n- b\r\n\\]\r\nholds.", "So\n\n$$a - b$$\n\nholds."),
        (r"\(x_i\) and $ y_i $", "$x_i$ and $y_i$"),
        (r"$$\tag{9.1} a = b$$", r"$$a = b \qquad\text{(9.1)}$$"),
        (r"$\text{if $k \ne j$, so}$", r"$\text{if }{k \ne j}\text{, so}$"),
        (r"$a \not= b \not\in \mathbbm{1}$", r"$a \ne b \notin \mathbb{1}$"),
        ("$95%$ and $x^2% why\n$", r"$95\%$ and $x^2$"),
        ("\\renewcommand{\\vec}[1]{\\mathbf{#1}}\n\n$\\vec{y}$", r"${\mathbf{y}}$"),
        ("\\newcommand{\\bx}{\\mathbf{x}} % bold\n\n$\\bx_i$", r"$\mathbf{x}_i$"),
        ("$p = 50% + x$", r"$p = 50\% + x$"),
        ("$$\\newcommand{\\bx}{\\mathbf{x}}$$\n\n$\\bx_i$", r"$\mathbf{x}_i$"),
        ("\\DeclareMathOperator{\\tr}{tr}\n\n$\\tr A$", r"$\operatorname{tr} A$"),
        ("> $$\n> a\n> = b\n> $$", "> $$a = b$$"),
    ],
)
def test_latex_as_it_is_pasted_is_set_like_its_plain_spelling(pasted, clean):
    assert set_alike(pasted, clean)


@pytest.mark.parametrize(
    "text, formulas",
    [
        ("Pay $40 for $x_i$.", ["x_i"]),
        ("From $5 to $10, or $5-$10.", []),
        ("It is 5$ or 6$.\n\nIt is US$ 5 or US$ 6.", []),
        (r"Pay $40 for \(x\), or $y$.", ["x", "y"]),
        (r"It costs $10, \$3. And $x$ is.", ["x"]),
        ("单价$40，其中$x$是数量", ["x"]),
        (r"取$k=$3即可，$\mu_1$、$\mu_2$为均值", ["k=", r"\mu_1", r"\mu_2"]),
        (r"$\times$2, and $5$ or $6$", [r"\times", "5", "6"]),
        (r"\$a\$, see \[12\], `$b$` and ![$c$](d.png)", []),
        ("```\n$$\n```\n\n    df$x + df$y", []),
        ("| a | b |\n|---|---|\n| $p(z|x)$ | $|S|$ |", ["p(z|x)", "|S|"]),
    ],
)
def test_a_formula_is_told_from_prices_code_and_the_bars_of_a_table(text, formulas):
    blocks = markup.parse(text)
    assert [math.get("alttext") for block in blocks for math in block.iter("math")] == formulas
    page = markup.as_html(blocks)
    assert not re.search("ek(formula|maths)", page) and ("<td>" in page) == text.startswith("|")


@pytest.mark.parametrize("opening", ["$$", r"\begin{align}"])
def test_a_formula_that_is_never_closed_swallows_no_slide(opening, tmp_path):
    text = f"## A\n\n{opening}\na = b\n\n## B\n\n> secret\n\n$$c = d$$"
    with pytest.raises(ValueError, match=re.escape(f'"A": A formula begins with {opening}, but')):
        ek.export(text, tmp_path / "a.html")


def test_big_delimiters_escaped_signs_and_limits():
    (math,) = markup.parse(r"$$\Big\lVert \big\{ \text{50\% a\_b} \max_\theta$$")
    assert text_of(math) == "‖{50%\N{NO-BREAK SPACE}a_bmaxθ"
    assert math.find(".//munder/mo").text == "max"


@pytest.mark.parametrize(
    "tex", [r"\frac{m_a}{m_{y_j} - 1}", r"\sqrt{x^{a^{b^2}}}", r"\hat w_{j_q}", r"\boxed{a}"]
)
def test_powerpoints_picture_of_a_paragraph_cuts_nothing_off(tex, tmp_path):
    (slide,) = pptx.Presentation(ek.export(f"So ${tex}$", tmp_path / "a.pptx")).slides
    (picture,) = (shape for shape in slide.shapes if hasattr(shape, "image"))
    opacity = np.array(Image.open(io.BytesIO(picture.image.blob)).getchannel("A"))
    assert opacity.any() and not opacity[[0, -1]].any()


def test_powerpoint_spaces_a_subtraction_but_not_a_negation_and_keeps_primes_large(tmp_path):
    (slide,) = pptx.Presentation(ek.export("$f''(x) - 1 = -(-2)$", tmp_path / "a.pptx")).slides
    typed = "".join(slide.element.xpath("//a:r/a:t/text()")).replace("\N{NO-BREAK SPACE}", " ")
    assert typed == "f″(x) − 1 = −(−2)" and not slide.element.xpath("//@baseline")


def test_aligned_lines_space_a_subtraction_but_not_a_negation():
    (math,) = markup.parse(r"\begin{align} a &= f(-x) - 1 \\ &- b \\ &\quad - c \end{align}")
    signs = [sign for sign in math.iter("mo") if sign.text == "−"]
    assert [sign.get("rspace") == "0" for sign in signs] == [True, False, False, False]
