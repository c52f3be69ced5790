"""Slides drawn wholly by matplotlib: PDF and GIF, and the formulas of the other formats."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from ..files import BLANK_SEAL
from ..plots.canvas import encode
from ..plots.style import INK, Style
from . import layout
from .deck import Slide
from .layout import BULLET_GAP, BULLET_INDENT, HEIGHT, LEADING, MONO_WIDTH, WIDTH

GIF_DPI = 960 / WIDTH
FORMULA: dict[str, Any] = {
    "size": 22,
    "parse_math": True,
    "math_fontfamily": "cm",
    "color": INK,
    "ha": "center",
    "va": "center",
}


def formula_png(formula: layout.Formula) -> bytes:
    figure, buffer = Figure(figsize=formula.box[2:], dpi=200), io.BytesIO()
    figure.text(0.5, 0.5, f"${formula.tex}$", **FORMULA)
    figure.savefig(buffer, format="png", transparent=True)
    return buffer.getvalue()


def _pieces(block: layout.Block) -> Iterator[tuple[float, float, str, dict[str, Any]]]:
    """Each line of text: inches from the left, inches down to its baseline, and its look."""
    left, top, width, height = block.box
    if isinstance(block, layout.Formula):
        yield left + width / 2, top + height / 2, f"${block.tex}$", FORMULA
    if isinstance(block, layout.Formula | layout.Figure):
        return
    y, pitch, look = top + block.size / 72, LEADING * block.size / 72, {"size": block.size}
    if isinstance(block, layout.Text):
        extra = {"color": block.colour, "ha": "right" if block.right else "left"}
        bold = block.is_title and block.text.isascii()  # a Chinese font may have no bold
        for n, line in enumerate(
            layout.wrap(
                block.text, width / (layout.BOLD_WIDTH if block.is_title else 1), block.size
            )
        ):
            yield (
                left + width if block.right else left,
                y + n * pitch,
                line,
                look | extra | {"weight": "bold" if bold else "normal"},
            )
    elif isinstance(block, layout.Bullets):
        for n, item in enumerate(block.items, 1):
            yield left, y, f"{n}." if block.numbered else "•", look
            for line in layout.wrap(item, width - BULLET_INDENT, block.size):
                yield left + BULLET_INDENT, y, line, look
                y += pitch
            y += BULLET_GAP * pitch
    else:
        for n, pieces in enumerate(block.lines):
            x = left
            for text, colour in pieces:
                yield (
                    x,
                    y + n * pitch,
                    text,
                    look | {"color": colour, "family": ["DejaVu Sans Mono"]},
                )
                x += len(text) * MONO_WIDTH * block.size / 72


@contextmanager
def _written_on(figure: Figure, slide: Slide, lang: str) -> Iterator[None]:
    """Write a slide's text, in inches from the bottom left of the page that is saved."""
    style = Style(lang, texts=[slide.title, slide.caption, slide.code])
    texts = []
    with style():
        for block in layout.blocks(slide):
            for x, y, text, look in _pieces(block):
                look = look | {"family": [*look.get("family", []), *style.fonts]}
                inches = figure.dpi_scale_trans
                texts.append(figure.text(x, HEIGHT - y, text, transform=inches, **look))
    yield
    for written in texts:
        written.remove()


def _figure_block(slide: Slide) -> layout.Figure | None:
    return next((b for b in layout.blocks(slide) if isinstance(b, layout.Figure)), None)


def _blank(slide: Slide) -> Figure:
    return Figure(figsize=(WIDTH, HEIGHT), facecolor=INK if slide.cover else "white")


def write_pdf(slides: Iterable[Slide], title: str, lang: str) -> bytes:
    buffer = io.BytesIO()
    with PdfPages(
        buffer, metadata={"Title": title, "CreationDate": None, "Producer": BLANK_SEAL}
    ) as pdf:
        for slide in slides:
            if block := _figure_block(slide):  # the picture's own figure, with the page around it
                canvas, draw = block.drawing.canvas, block.drawing.draw
                left, bottom = block.box.left, HEIGHT - block.box.top - block.box.height
                with canvas.showing(draw), _written_on(canvas.figure, slide, lang):
                    pdf.savefig(
                        canvas.figure, bbox_inches=Bbox.from_bounds(-left, -bottom, WIDTH, HEIGHT)
                    )
            else:
                with _written_on(figure := _blank(slide), slide, lang):
                    pdf.savefig(figure)
    return buffer.getvalue()


def write_gif(slides: Iterable[Slide], title: str, lang: str) -> bytes:
    pages, durations = [], []
    for slide in slides:
        buffer = io.BytesIO()
        with _written_on(figure := _blank(slide), slide, lang):
            figure.savefig(buffer, format="raw", dpi=GIF_DPI)
        page = Image.frombytes("RGBA", (960, 540), buffer.getvalue()).convert("RGB")
        if block := _figure_block(slide):
            left, top, width, height = (round(length * GIF_DPI) for length in block.box)
            canvas, draw = block.drawing.canvas, block.drawing.draw
            page.paste(
                canvas.image(draw).resize((width, height), Image.Resampling.LANCZOS), (left, top)
            )
        pages.append(page.quantize())
        durations.append(1000 if slide.cover else 1600 if block else 2500)
    return encode(
        pages[0],
        "gif",
        save_all=True,
        append_images=pages[1:],
        duration=durations,
        loop=0,
        comment=BLANK_SEAL,
    )
