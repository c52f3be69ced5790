"""Markdown and Jinja templates, for every page, player and slide.

Markdown becomes a tree of XHTML and MathML. A browser draws that tree as it is, and the PDF and
PowerPoint writers each set it in their own way. This module also runs under Pyodide, so it uses
only libraries written in Python, and only the Python lexer of Pygments.
"""

import base64
import functools
import html
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

import mistune
import pygments
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from .maths.finding import PLACEHOLDER, Formula, FormulaError, take_out_formulas
from .maths.mathml import from_tex
from .words import say

if TYPE_CHECKING:
    import jinja2
    from markupsafe import Markup

# The characters that XML 1.0 forbids (section 2.2 of its specification).
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A formula's placeholder changes its name in running text. In code or an address, it is no formula.
TO_BE_SET = "ekmaths{}x"
AS_WRITTEN = re.compile(PLACEHOLDER.format(r"(\d+)"))
IN_TEXT = re.compile(TO_BE_SET.format(r"(\d+)"))
# Markdown's bold may not end between a punctuation mark and a letter, as **注意：**初始值 does.
# So a filler of letters stands there while the text is parsed.
BOLD_BESIDE_PUNCTUATION = re.compile(
    r"(?<=[，。：；！？、）”’】》])(?=\*\*)|(?<=\*\*)(?=[（“‘【《])|(?<=\))(?=\*\*[一-鿿])"
)
FILLER = "ekfillerx"


def png_url(png: bytes) -> str:
    """A picture as an address that needs no file."""
    return "data:image/png;base64," + base64.b64encode(png).decode()


@functools.cache
def _templates() -> "jinja2.Environment":
    import jinja2  # The book's Python has no Jinja, and never fills in a template.

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("edukmeans"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["png"] = png_url
    return environment


def render(template: str, /, **values: Any) -> "Markup":
    """Fill in a file of templates/. Every value that is not `Markup` is escaped."""
    from markupsafe import Markup

    return Markup(_templates().get_template(template).render(**values))


class _Renderer(mistune.HTMLRenderer):
    def block_code(self, code: str, info: str | None = None) -> str:
        if info != "python":
            return f'<pre class="text">{html.escape(code.rstrip())}</pre>'
        coloured = pygments.highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
        return f'<pre class="python">{coloured.rstrip()}</pre>'

    def text(self, text: str) -> str:
        return AS_WRITTEN.sub(TO_BE_SET.format(r"\1"), super().text(text))

    def linebreak(self) -> str:
        return "<br />"

    def inline_html(self, html: str) -> str:
        """A table's cell has no other way to break a line."""
        return self.linebreak() if re.fullmatch("<br ?/?>", html) else super().inline_html(html)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        description = html.unescape(re.sub("<.*?>", "", text))
        description = IN_TEXT.sub(PLACEHOLDER.format(r"\1"), description)
        address = url.replace("&amp;", "&")  # mistune 3.0 has already escaped it.
        return tostring(Element("img", src=address, alt=description), encoding="unicode")


_MARKDOWN = mistune.create_markdown(renderer=_Renderer(), plugins=["table", "strikethrough"])


def clean(text: str) -> str:
    """The text without the control characters that XML cannot hold."""
    return NOT_IN_XML.sub("", text)


def _as_mathml(formula: Formula, markdown: str) -> str:
    try:
        if formula.tex is None:
            raise FormulaError(say("export.unclosed_formula", opening=formula.source))
        return from_tex(formula.tex, formula.is_displayed, formula.definitions)
    except FormulaError as error:
        error.text_before = markdown[: formula.start]
        raise


def parse(markdown: str) -> list[Element]:
    """The blocks of a Markdown text. Comments are dropped, and other HTML but <br> stays text."""
    markdown = clean(markdown).replace("\r\n", "\n")
    text, formulas = take_out_formulas(markdown)
    page = str(_MARKDOWN(BOLD_BESIDE_PUNCTUATION.sub(FILLER, text))).replace(FILLER, "")
    for number, formula in enumerate(formulas):
        if formula.is_displayed:
            placeholder = TO_BE_SET.format(number)
            page = page.replace(f"<p>{placeholder}</p>", placeholder)
    page = AS_WRITTEN.sub(lambda found: html.escape(formulas[int(found[1])].source), page)
    page = IN_TEXT.sub(lambda found: _as_mathml(formulas[int(found[1])], markdown), page)
    try:
        return list(fromstring(f"<div>{page}</div>"))
    except ParseError as error:
        raise ValueError(say("export.markdown", error=error)) from None


def parse_line(markdown: str) -> Element:
    """One line of Markdown as a span, for a label or a button."""
    (span,) = parse(markdown)
    span.tag = "span"
    span.tail = None
    return span


def as_html(blocks: Iterable[Element]) -> str:
    """Parsed blocks as HTML."""
    return "".join(tostring(block, encoding="unicode", method="html") for block in blocks)


def from_markdown(markdown: str) -> str:
    """HTML with MathML, which browsers draw themselves. Any HTML in the text stays text."""
    return as_html(parse(markdown))
