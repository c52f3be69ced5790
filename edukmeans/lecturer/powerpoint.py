"""Slides as PowerPoint, with text that can be edited."""

import io
import zipfile
from collections.abc import Iterable
from typing import Any

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.util import Emu, Inches, Pt

from ..files import BLANK_SEAL
from ..plots.canvas import encode
from ..plots.style import INK
from ..words import say
from . import layout
from .deck import Slide
from .pages import formula_png

SCALE = 7.5 / layout.HEIGHT  # PowerPoint's wide page is 13⅓ × 7½ inches
TITLE_ONLY = 5  # among the layouts of python-pptx's template


def _place(box: layout.Box) -> list[Emu]:
    return [Emu(Inches(length * SCALE)) for length in box]


def _paragraphs(
    shape: Any, box: layout.Box, lines: list[list[tuple[str, str]]], size: float, lang: str
) -> Any:
    shape.left, shape.top, shape.width, shape.height = _place(box)
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size, frame.vertical_anchor = (
        True,
        MSO_AUTO_SIZE.NONE,
        MSO_ANCHOR.TOP,
    )
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    for n, pieces in enumerate(lines):
        paragraph = frame.add_paragraph() if n else frame.paragraphs[0]
        paragraph.alignment, paragraph.line_spacing = (
            PP_ALIGN.LEFT,
            Pt(size * SCALE * layout.LEADING),
        )
        for text, colour in pieces:
            run = paragraph.add_run()
            run.text, run.font.size, run.font.name = text, Pt(int(size * SCALE)), "Arial"
            run.font.color.rgb = RGBColor.from_string(colour[1:])
            run.font._element.set("lang", say("language.tag", lang))
    return frame.paragraphs


def _add(page: Any, block: layout.Block, lang: str) -> None:
    if isinstance(block, layout.Formula | layout.Figure):
        if isinstance(block, layout.Formula):
            png, description = formula_png(block), block.tex
        else:
            png, description = (
                encode(block.drawing.canvas.image(block.drawing.draw), "png"),
                block.description,
            )
        picture = page.shapes.add_picture(io.BytesIO(png), *_place(block.box))
        picture._element.nvPicPr.cNvPr.set("descr", "".join(filter(str.isprintable, description)))
        return
    is_title = isinstance(block, layout.Text) and block.is_title
    shape = page.shapes.title if is_title else page.shapes.add_textbox(*_place(block.box))
    if isinstance(block, layout.Text):
        lines = [[(line, block.colour)] for line in block.text.split("\n")]
        for paragraph in _paragraphs(shape, block.box, lines, block.size, lang):
            paragraph.alignment = PP_ALIGN.RIGHT if block.right else PP_ALIGN.LEFT
            paragraph.runs[0].font.bold = is_title
    elif isinstance(block, layout.Bullets):
        indent = Inches(layout.BULLET_INDENT * SCALE)
        mark = (
            ("a:buAutoNum", {"type": "arabicPeriod"})
            if block.numbered
            else ("a:buChar", {"char": "•"})
        )
        for paragraph in _paragraphs(
            shape, block.box, [[(item, INK)] for item in block.items], block.size, lang
        ):
            paragraph.space_after = Pt(block.size * SCALE * layout.LEADING * layout.BULLET_GAP)
            properties = paragraph._p.get_or_add_pPr()  # python-pptx has no call for bullets
            properties.attrib.update({"marL": str(indent), "indent": str(-indent)})
            properties.append(properties.makeelement(qn(mark[0]), mark[1]))
    else:
        for paragraph in _paragraphs(shape, block.box, block.lines, block.size, lang):
            for run in paragraph.runs:
                run.font.name = "Courier New"


def write_pptx(slides: Iterable[Slide], title: str, lang: str) -> bytes:
    deck: Any = pptx.Presentation()
    wide = Inches(layout.WIDTH * SCALE)
    for template in [*deck.slide_layouts, deck.slide_master]:  # so that added slides are wide too
        for shape in template.placeholders:
            if shape._element.spPr.xfrm is not None:
                shape.left, shape.width = (
                    x * wide // deck.slide_width for x in (shape.left, shape.width)
                )
    deck.slide_width = wide
    properties = deck.core_properties
    properties.title = "".join(filter(str.isprintable, title))[:255]
    properties.author = properties.last_modified_by = properties.comments = ""
    for slide in slides:
        page = deck.slides.add_slide(deck.slide_layouts[TITLE_ONLY])
        if slide.cover:
            page.background.fill.solid()
            page.background.fill.fore_color.rgb = RGBColor.from_string(INK[1:])
        for block in layout.blocks(slide):
            _add(page, block, lang)
        page.notes_slide.notes_text_frame.text = f"{slide.caption}\n{slide.notes}".strip()
    buffer = io.BytesIO()
    deck.save(buffer)
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.comment = BLANK_SEAL.encode()
    return buffer.getvalue()
