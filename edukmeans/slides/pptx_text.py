"""Blocks of text as PowerPoint's paragraphs. Simple inline maths becomes text too."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn
from pptx.util import Pt

from .blocks import plain, web_address

Look = dict[str, str]  # the attributes of a run of text, and its "font" and "link"

BOLD = {"b": "1"}
ITALIC = {"i": "1"}
LOOKS = {
    "strong": BOLD,
    **dict.fromkeys(["h3", "h4", "h5", "h6"], BOLD),
    "em": ITALIC,
    "del": {"strike": "sngStrike"},
    "code": {"font": "Consolas"},
}
# PowerPoint's own offsets, in thousandths of a percent of the type size.
SUBSCRIPT = {"baseline": "-25000"}
SUPERSCRIPT = {"baseline": "30000"}
SCRIPTS = {"msub": [SUBSCRIPT], "msup": [SUPERSCRIPT], "msubsup": [SUBSCRIPT, SUPERSCRIPT]}
MATHS_THAT_IS_TEXT = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", *SCRIPTS}
SPACED_SIGNS = set("=+−≠≔∈≤≥<>×≈∝→∼")
PRIMES = set("′″‴")  # They are raised already.
LINE_BREAK = "\n"
NO_BREAK_SPACE = "\u00a0"

LISTS = ("ul", "ol")
DEEPEST_LEVEL = 8  # PowerPoint has nine levels.
CODE_SIZE = 16  # points
PARAGRAPH_GAP = 12
NUMBER_INDENT = Pt(44)


class Paragraph(NamedTuple):
    node: Element
    kind: str  # "ul", "ol", "pre" for a line of code, or ""
    level: int
    first_number: str = "1"  # of its list


def can_be_text(block: Element) -> bool:
    """PowerPoint's text has one level of subscripts and superscripts, and no other maths."""
    for math in block.iter("math"):
        if math.get("display") == "block":
            return False
        for node in math.iter():
            if node.tag not in MATHS_THAT_IS_TEXT or node.get("class") == "boxed":
                return False
            scripts = node[1:] if node.tag in SCRIPTS else []
            if any(inner.tag in SCRIPTS for script in scripts for inner in script.iter()):
                return False
    return True


def paragraphs(block: Element, level: int = 0) -> Iterator[Paragraph]:
    if block.tag in LISTS:
        for item in block:
            yield Paragraph(item, block.tag, level, block.get("start", "1"))
            for child in item:
                if child.tag in LISTS:
                    yield from paragraphs(child, min(level + 1, DEEPEST_LEVEL))
    elif block.tag == "pre":
        for line in "".join(block.itertext()).split("\n"):
            yield Paragraph(plain("code", line or " "), "pre", 0)
    else:
        yield Paragraph(block, "", 0)


def _on_one_line(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _is_spaced(sign: Element) -> bool:
    if "rspace" in sign.attrib:
        return sign.get("rspace") != "0"
    return sign.text in SPACED_SIGNS


def _runs(node: Element, look: Look) -> Iterator[tuple[str, Look]]:
    """Each stretch of a paragraph's text, with its look."""
    text = _on_one_line(node.text)
    look = look | LOOKS.get(node.tag, {})
    if node.tag == "mi" and len(text) == 1 and "mathvariant" not in node.attrib:
        look |= ITALIC
    if address := web_address(node):
        look |= {"link": address}
    if node.tag == "mspace":
        text = " "
    if node.tag == "br":
        text = LINE_BREAK
    if node.tag == "mo" and "baseline" not in look:
        if text in (",", "det"):
            text += NO_BREAK_SPACE
        elif _is_spaced(node):
            text = NO_BREAK_SPACE + text + NO_BREAK_SPACE

    yield text, look
    for n, child in enumerate(node):
        child_look = look
        if node.tag in SCRIPTS and n > 0 and child.text not in PRIMES:  # The first is the base.
            child_look = look | SCRIPTS[node.tag][n - 1]
        if child.tag not in LISTS:
            yield from _runs(child, child_look)
        yield _on_one_line(child.tail), look


def _set_bullet(settings: Any, paragraph: Paragraph) -> None:
    """A bulleted list keeps the master's bullets. python-pptx has no call for the other kinds."""
    if paragraph.kind == "ol":
        settings.set("marL", str(NUMBER_INDENT * (paragraph.level + 1)))
        settings.set("indent", str(-NUMBER_INDENT))
        numbering = {"type": "arabicPeriod", "startAt": paragraph.first_number}
        settings.append(settings.makeelement(qn("a:buAutoNum"), numbering))
    elif paragraph.kind != "ul":
        settings.set("marL", "0")
        settings.set("indent", "0")
        settings.append(settings.makeelement(qn("a:buNone")))


class Typist(NamedTuple):
    """Writes text on one slide."""

    page: Any
    scale: float  # of every size
    language_tag: str

    def _add_run(self, paragraph: Any, text: str, look: Look, size: float | None) -> None:
        font = paragraph.add_r(text).get_or_add_rPr()
        font.set("lang", self.language_tag)
        for name, value in look.items():
            if name == "font":
                font.get_or_add_latin().typeface = value
            elif name == "link":
                key = self.page.part.relate_to(value, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
                font.add_hlinkClick(key)
            else:
                font.set(name, value)
        if size:
            font.sz = 100 * max(1, round(size * self.scale))

    def write(self, body: Any, blocks: Iterable[Element], size: float | None = None) -> None:
        """Fill the `txBody` element of a shape or cell. With no size, the master's size holds."""
        body.clear_content()
        previous = None
        for paragraph in (each for block in blocks for each in paragraphs(block)):
            element = body.add_p()
            settings = element.get_or_add_pPr()
            settings.lvl = paragraph.level
            if previous is not None:
                continues_code = previous.kind == paragraph.kind == "pre"
                settings.space_before = Pt(0 if continues_code else PARAGRAPH_GAP * self.scale)
            _set_bullet(settings, paragraph)
            size_here = CODE_SIZE if paragraph.kind == "pre" else size
            for text, look in _runs(paragraph.node, {}):
                if text == LINE_BREAK:
                    element.add_br()
                elif text:
                    self._add_run(element, text, look, size_here)
            previous = paragraph
        body.unclear_content()
