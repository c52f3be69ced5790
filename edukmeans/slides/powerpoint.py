"""Slides as PowerPoint. Text goes in placeholders, and takes its look from the masters."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from PIL import Image
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.util import Inches, Pt

from .. import markup
from ..files import BLANK_SEAL
from ..words import say
from .blocks import as_plain_text, column_letters, letters, rows_of
from .masters import (
    BODIES,
    TITLES,
    WIDE_PAGE,
    list_notes_master,
    open_masters,
    placeholders,
    text_colour,
)
from .pptx_text import CODE_SIZE, Typist, can_be_text, paragraphs
from .printed import BLOCK_PPI, block_pngs
from .slide import CONTENT, LAYOUTS, Box, Slide

# Sizes are in points, on a wide page. `Writer.scale` carries them over to a template's page.
TYPE_SIZE = 22  # beside a picture or a formula
TABLE_SIZE = 19
GAP = 6  # between a text, a formula and a table
ZOOM = TYPE_SIZE / 20  # blocks.typ sets its type in 20 points.
# These are multiples of the type size. They only estimate, since PowerPoint lays the text out.
LETTER_WIDTH = 0.56
LINE_HEIGHT = 1.25
CODE_LINE_HEIGHT = 1.2
ROW_HEIGHT = 1.9

SPARE_INDEX = 1000  # above those of a layout's placeholders
LONGEST_TITLE = 255  # python-pptx's limit for a document property
NUMBER_FIELD = {"id": "{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}", "type": "slidenum"}


def _is_exhibit(block: Element) -> bool:
    """A table or a picture of maths, which cannot go in a placeholder's text."""
    return block.tag == "table" or not can_be_text(block)


def _parts(blocks: Iterable[Element]) -> list[list[Element]]:
    """Each exhibit alone, and each stretch of text between them."""
    parts: list[list[Element]] = []
    for are_exhibits, group in groupby(blocks, _is_exhibit):
        stretch = list(group)
        parts += [[block] for block in stretch] if are_exhibits else [stretch]
    return parts


class Writer:
    """Adds slides to the masters. Its boxes are in PowerPoint's own units."""

    def __init__(self, template: Path | None, lang: str) -> None:
        self.deck, self.cover, self.content = open_masters(template)
        self.lang = lang
        self.drawn: dict[Element, bytes] = {}
        width, height = WIDE_PAGE
        self.scale = min(self.deck.slide_width / width, self.deck.slide_height / height)

    def typist(self, page: Any) -> Typist:
        return Typist(page, self.scale, say("language.tag", self.lang))

    def box(self, part: Box) -> Box:
        """A part of the page, carried over into the room that the layout gives its body."""
        room = placeholders(self.content, BODIES)[0]
        across = room.width / CONTENT.width
        down = room.height / CONTENT.height
        return Box(
            left=room.left + (part.left - CONTENT.left) * across,
            top=room.top + (part.top - CONTENT.top) * down,
            width=part.width * across,
            height=part.height * down,
        )

    def picture(self, page: Any, png: bytes, box: Box, description: str) -> None:
        """As large as fits, in the middle of the box."""
        width, height = Image.open(io.BytesIO(png)).size
        zoom = min(box.width / width, box.height / height)
        left = box.left + (box.width - zoom * width) / 2
        top = box.top + (box.height - zoom * height) / 2
        place = map(int, [left, top, zoom * width, zoom * height])
        shape = page.shapes.add_picture(io.BytesIO(png), *place)
        shape.element.nvPicPr.cNvPr.set("descr", markup.clean(description))

    def height(self, block: Element, width: float) -> float:
        if block in self.drawn:
            pixels = Image.open(io.BytesIO(self.drawn[block])).height
            return Inches(ZOOM * pixels / BLOCK_PPI) * self.scale
        if block.tag == "table":
            return len(rows_of(block)) * Pt(ROW_HEIGHT * TABLE_SIZE) * self.scale
        if block.tag == "pre":
            lines_and_margin = len(list(paragraphs(block))) + 1
            return lines_and_margin * Pt(CODE_LINE_HEIGHT * CODE_SIZE) * self.scale
        letters_in_a_line = width / (Pt(LETTER_WIDTH * TYPE_SIZE) * self.scale)
        # A paragraph has its full lines, a last line, and half a line of space.
        lines = sum(letters(each.node) // letters_in_a_line + 1.5 for each in paragraphs(block))
        lines += len(block.findall(".//br"))
        return lines * Pt(LINE_HEIGHT * TYPE_SIZE) * self.scale

    def table(self, page: Any, block: Element, box: Box, squeeze: float) -> None:
        rows = rows_of(block)
        widths = column_letters(block)
        shape = page.shapes.add_table(len(rows), len(widths), *map(int, box))
        for column, width in zip(shape.table.columns, widths):
            column.width = int(box.width * width / sum(widths))
        # PowerPoint shrinks no table, and a cell that wraps would push it over what lies below.
        size_that_fits = box.width / sum(widths) / (Pt(LETTER_WIDTH) * self.scale)
        size = min(TABLE_SIZE * squeeze, size_that_fits)
        texts = [cell for row in rows for cell in row]
        for body, text in zip(shape.element.xpath(".//a:tc/a:txBody"), texts):
            self.typist(page).write(body, [text], size)
        for cell in shape.table.iter_cells():
            cell.text_frame.paragraphs[0].alignment = PP_ALIGN.CENTER
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            cell.margin_left = cell.margin_right = 0

    def text(self, page: Any, blocks: Sequence[Element], box: Box | None = None) -> None:
        """With no box, the text has the layout's own place and type size."""
        is_the_first = not placeholders(page, BODIES)
        page.shapes.clone_placeholder(placeholders(page.slide_layout, BODIES)[0])
        shape = page.shapes[-1]
        if not is_the_first:  # It needs an index of its own, and then takes the master's look.
            shape.element.ph.attrib.update(
                {"type": "body", "idx": str(SPARE_INDEX + shape.shape_id)}
            )
        frame = shape.text_frame
        frame.auto_size = MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE
        if box:
            shape.left, shape.top, shape.width, shape.height = map(int, box)
            frame.vertical_anchor = MSO_ANCHOR.MIDDLE
        self.typist(page).write(shape.element.txBody, blocks, TYPE_SIZE if box else None)

    def body(self, page: Any, slide: Slide) -> None:
        """Texts, formulas and tables, one under another in the middle of their box."""
        room = self.box(LAYOUTS[slide.layout].text)
        if not any(map(_is_exhibit, slide.body)):
            self.text(page, slide.body, room if slide.pictures else None)
            return
        parts = _parts(slide.body)
        gap = Pt(GAP) * self.scale
        heights = [gap + sum(self.height(block, room.width) for block in part) for part in parts]
        squeeze = min(1, room.height / sum(heights))
        top = room.top + (room.height - squeeze * sum(heights)) / 2
        for part, height in zip(parts, heights):
            box = Box(room.left, top, room.width, squeeze * (height - gap))
            first = part[0]
            if first in self.drawn:
                self.picture(page, self.drawn[first], box, as_plain_text(first))
            elif first.tag == "table":
                self.table(page, first, box, squeeze)
            else:
                self.text(page, part, box)
            top += squeeze * height

    def slide_number(self, page: Any) -> None:
        """A field, in the layout's own place for it if there is one."""
        if given := placeholders(page.slide_layout, (PP_PLACEHOLDER.SLIDE_NUMBER,)):
            page.shapes.clone_placeholder(given[0])
            shape = page.shapes[-1]
        else:
            corner = self.deck.slide_width - Pt(60), self.deck.slide_height - Pt(32)
            shape = page.shapes.add_textbox(*corner, Pt(56), Pt(28))
        shape.text_frame.text = str(len(self.deck.slides))
        (run,) = shape.element.xpath(".//a:r")
        run.tag = qn("a:fld")
        run.attrib.update(NUMBER_FIELD)

    def footer(self, page: Any) -> None:
        """The template's footer, which a slide shows only if it has a copy of its own."""
        kinds = (PP_PLACEHOLDER.FOOTER,)
        in_the_layout = placeholders(page.slide_layout, kinds)
        in_the_master = placeholders(page.slide_layout.slide_master, kinds)
        texts = [shape.text_frame.text for shape in in_the_layout + in_the_master]
        if in_the_layout and any(texts):
            page.shapes.clone_placeholder(in_the_layout[0])
            page.shapes[-1].text_frame.text = next(filter(None, texts))

    def add(self, slide: Slide, pngs: list[bytes]) -> None:
        if not can_be_text(slide.title_block):
            raise ValueError(say("export.title_formula", title=slide.title))
        page = self.deck.slides.add_slide(self.cover if slide.cover else self.content)
        title = placeholders(page, TITLES)[0]
        title.text_frame.auto_size = MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE
        self.typist(page).write(title.element.txBody, [slide.title_block])
        for shape in list(page.placeholders):
            if not (shape.has_text_frame and shape.text_frame.text):
                shape.element.getparent().remove(shape.element)
        for box, png, illustration in zip(LAYOUTS[slide.layout].pictures, pngs, slide.pictures):
            self.picture(page, png, self.box(box), illustration.description)
        if slide.body:
            self.body(page, slide)
        self.footer(page)
        self.slide_number(page)
        notes = page.notes_slide.notes_text_frame
        if notes is not None:
            notes.text = markup.clean(slide.notes)

    def draw_maths(self, slides: Iterable[Slide]) -> None:
        """Make a picture of each block that cannot be text. Typst sets them all at once."""
        widths = {}
        for slide in slides:
            room = self.box(LAYOUTS[slide.layout].text)
            for block in slide.body:
                if not can_be_text(block):
                    widths[block] = room.width / Pt(1) / (self.scale * ZOOM)
        pngs = block_pngs(list(widths.items()), text_colour(self.content), self.lang)
        self.drawn = dict(zip(widths, pngs))


def write_pptx(
    slides: Iterable[Slide], title: str, lang: str, template: Path | None = None
) -> bytes:
    writer = Writer(template, lang)
    painted = [(slide, [each.png() for each in slide.pictures]) for slide in slides]
    writer.draw_maths(slide for slide, _ in painted)
    for slide, pngs in painted:
        writer.add(slide, pngs)
    list_notes_master(writer.deck)
    properties = writer.deck.core_properties
    properties.title = markup.clean(title)[:LONGEST_TITLE]
    properties.last_modified_by = ""
    buffer = io.BytesIO()
    writer.deck.save(buffer)
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.comment = BLANK_SEAL.encode()
    return buffer.getvalue()
