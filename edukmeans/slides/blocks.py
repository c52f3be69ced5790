"""Make and measure blocks: the XHTML elements that `markup.parse` gives."""

import copy
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

from ..markup import clean
from ..words import text_width

CELL_MARGIN = 2  # letters


def plain(tag: str, text: str) -> Element:
    """A block whose text is not read as Markdown."""
    block = Element(tag)
    block.text = clean(text)
    return block


def list_of(tag: str, texts: Iterable[str]) -> Element:
    """A list, "ul" or "ol", of plain texts."""
    block = Element(tag)
    block.extend([plain("li", text) for text in texts])
    return block


def add_child(
    parent: Element, tag: str, blocks: Iterable[Element] = (), /, **attributes: object
) -> Element:
    """Give `parent` a new child that holds these blocks, and return the child."""
    child = SubElement(parent, tag, {name: clean(str(text)) for name, text in attributes.items()})
    child.extend(list(blocks))
    return child


def text_of(block: Element) -> str:
    return "".join(block.itertext()).strip()


def as_plain_text(block: Element) -> str:
    """Text for where no formula can be set. One with a fraction or a script is given as TeX."""
    block = copy.deepcopy(block)
    for math in list(block.iter("math")):
        if any(len(node) for node in math.iter() if node.tag not in ("math", "mrow")):
            math.text = f"${math.attrib['alttext']}$"
            del math[:]
    return text_of(block)


def web_address(node: Element) -> str | None:
    """Where a link leads, if that is a web page or an e-mail address."""
    address = node.get("href", "")
    return address if address.startswith(("https://", "http://", "mailto:")) else None


def rows_of(table: Element) -> list[Element]:
    return table.findall("*/tr")


def letters(block: Element) -> int:
    """The length of a text, in which a Chinese character, or a sign with its spaces, is two."""
    text = text_of(block)
    return text_width(text) + sum(map(text.count, "=×+,"))


def column_letters(table: Element) -> list[int]:
    """The length of each column's longest cell, with a margin."""
    return [CELL_MARGIN + max(map(letters, column)) for column in zip(*rows_of(table))]
