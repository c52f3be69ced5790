"""Slides from Markdown: `#` starts a cover, `##` a slide, and a quotation is speaker notes."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from PIL import Image, ImageOps

from .. import markup
from ..maths.finding import FormulaError
from ..plots.canvas import encode
from ..words import say, sentences
from . import own_data
from .as_typed import as_markdown
from .blocks import as_plain_text, plain, text_of
from .slide import Drawing, Illustration, Slide

# Given a picture's address, a gallery returns its frames, or none if the address is not its own.
Gallery = Callable[[str], list[Drawing]]
# The line under a table's header. It is left in a paragraph if the rows differ in length.
TABLE_RULE = re.compile(r"^[ :|-]*(?:-:? *\||\| *:?-)[ :|-]*$", re.MULTILINE)
# It has braces after it, or else is not in the middle of a path such as C:\data.
LATEX_COMMAND = re.compile(r"\\[a-zA-Z]+\{[^{}\n]{0,20}\}?|(?<![\w:.\\])\\[a-zA-Z]+", re.ASCII)
MOST_SLIDES = 500
MOST_PICTURES = 2  # on one slide
LARGEST_PICTURE = (2400, 2400)  # pixels
# Pillow chooses a reader by a file's content, and its reader of PostScript runs another program.
PICTURE_FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"]


def _inside(folder: Path, name: str) -> Path:
    """A file in the folder or below it. A text from somebody else can reach no further."""
    path = Path(os.path.realpath(folder / name.replace("\\", "/")))
    if not path.is_relative_to(folder.resolve()):
        raise ValueError(say("export.outside", name=name, folder=folder.resolve()))
    return path


def _as_png(path: Path) -> bytes:
    """A picture's pixels, and none of the other data in its file."""
    try:
        with Image.open(path, formats=PICTURE_FORMATS) as image:
            image.thumbnail(LARGEST_PICTURE)
            return encode(ImageOps.exif_transpose(image).convert("RGBA"), "png")
    except (OSError, Image.DecompressionBombError):
        raise ValueError(say("export.picture", path=path)) from None


def _take_images(block: Element) -> list[tuple[str, str]]:
    """The address and description of each image in the block, which loses them."""
    images = []
    for image in list(block.iter("img")):
        images.append((unquote(image.attrib.pop("src")), image.attrib.pop("alt")))
        image.tag = "span"
    return images


def _prose(node: Element) -> str:
    """Its text, outside code and formulas."""
    if node.tag in ("math", "code", "pre"):
        return " "
    return (node.text or "") + "".join(_prose(child) + (child.tail or "") for child in node)


def _refuse_what_was_not_read(block: Element) -> None:
    """Markdown shows whatever it does not understand as it was typed."""
    text = _prose(block)
    if TABLE_RULE.search(text):
        raise ValueError(say("export.ragged_table"))
    if command := LATEX_COMMAND.search(text):
        raise ValueError(say("export.latex_in_prose", command=command[0]))


def _text_of_step(
    body: list[Element], shown: list[Illustration], n: int, count: int
) -> list[Element]:
    """A numbered list with an item for each step captions them. With no text, a run does."""
    if count == 1:
        return body
    if len(body) == 1 and body[0].tag == "ol" and len(body[0]) == count:
        caption = body[0][n]
        caption.tag = "div"
        return [caption]
    if not body and len(shown) == 1 and isinstance(shown[0].picture, Drawing):
        scene = shown[0].picture.scene
        return [plain("p", sentences([scene.caption, *scene.alerts], shown[0].picture.screen.lang))]
    return body


class Script:
    """Makes the slides of a text whose files are in `folder`."""

    def __init__(self, folder: Path, lang: str, gallery: Gallery = lambda address: []) -> None:
        self.folder = folder
        self.lang = lang
        self.gallery = gallery

    def _frames(self, address: str) -> tuple[list[Drawing] | list[bytes], list[str]]:
        """An image's frames, and what the speaker should know about them."""
        if found := own_data.ADDRESS.fullmatch(address):
            path = _inside(self.folder, found["file"])
            return own_data.drawings(found["kind"], path, found["options"] or "", self.lang)
        if drawings := self.gallery(address):
            return drawings, []
        if address.startswith(("run:", "frame:", "points:", "picture:")):
            raise ValueError(say("export.address", address=address))
        return [_as_png(_inside(self.folder, address))], []

    def _steps(self, heading: Element, blocks: list[Element]) -> Iterator[Slide]:
        """A slide has a step for each frame of its pictures."""
        _refuse_what_was_not_read(heading)
        title = as_plain_text(heading)
        images, body, notes = [], [], []
        for block in blocks:
            if block.tag == "blockquote":  # Notes are text. A picture in them is never opened.
                notes += [as_plain_text(paragraph) for paragraph in block]
                continue
            _refuse_what_was_not_read(block)
            images += _take_images(block)
            if text_of(block):
                body.append(block)
        if len(images) > MOST_PICTURES:
            raise ValueError(say("export.too_many_pictures", most=MOST_PICTURES))

        sequences = []
        for address, description in images:
            frames, account = self._frames(address)
            sequences.append([Illustration(frame, description or title) for frame in frames])
            notes += [line for line in account if line not in notes]
        count = max(map(len, sequences), default=1)
        for n in range(count):
            shown = [frames[min(n, len(frames) - 1)] for frames in sequences]
            yield Slide(
                title,
                _text_of_step(body, shown, n, count),
                shown,
                notes="\n".join(notes),
                cover=heading.tag == "h1" and not shown,
                continues=n > 0,
                heading=heading,
            )

    def slides(self, text: str) -> list[Slide]:
        groups: list[list[Element]] = []
        for block in _parsed(as_markdown(text)):
            if block.tag in ("h1", "h2", "hr") or not groups:
                groups.append([])
            if block.tag != "hr":
                groups[-1].append(block)
        if len(groups) > MOST_SLIDES:
            raise ValueError(say("export.too_many_slides", count=len(groups), most=MOST_SLIDES))
        slides: list[Slide] = []
        for blocks in filter(None, groups):
            heading = blocks.pop(0) if blocks[0].tag in ("h1", "h2") else Element("h2")
            _take_images(heading)
            try:
                slides += self._steps(heading, blocks)
            except ValueError as error:
                raise _on_slide(as_plain_text(heading), error) from None
        return slides


def _on_slide(title: str, error: ValueError) -> ValueError:
    return ValueError(say("export.on_slide", title=title, error=error)) if title else error


def _parsed(text: str) -> list[Element]:
    try:
        return markup.parse(text)
    except FormulaError as error:
        titles = re.findall(r"^##? +(.*)", error.text_before, re.MULTILINE)
        raise _on_slide(titles[-1].strip() if titles else "", error) from None
