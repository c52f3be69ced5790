"""The player as HTML, and the pages of maths and code that it shows."""

import base64
import functools
import hashlib
import json
import re
from pathlib import Path
from typing import Any

import jinja2
import mistune
import pygments
from latex2mathml.converter import convert
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

PLAYER = Path(__file__).parent / "player"
IMPORT = re.compile(r'^import .* from "\./(\w+)\.js";\n', re.MULTILINE)
TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("edukmeans"), autoescape=True, undefined=jinja2.StrictUndefined
)
TEMPLATES.filters["png"] = lambda png: "data:image/png;base64," + base64.b64encode(png).decode()


@functools.cache
def script(entry: str) -> str:
    """A module with the ones that it imports put before it, since an output can load no files."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        text = (PLAYER / f"{name}.js").read_text(encoding="utf-8")
        for needed in IMPORT.findall(text):
            add(needed)
        modules.setdefault(name, IMPORT.sub("", text))

    add(entry)
    style = json.dumps((PLAYER / "player.css").read_text(encoding="utf-8"))
    code = re.sub(r"^ +", "", "".join(modules.values()), flags=re.MULTILINE)
    return code.replace('STYLE = ""', f"STYLE = {style}")


# An element can be defined once, and one page may hold outputs that two releases saved.
TAG = "edukmeans-player-" + hashlib.sha1(script("widget").encode()).hexdigest()[:8]
WIDGET_SCRIPT = script("widget").replace('"edukmeans-player"', f'"{TAG}"')


def render(template: str, **values: Any) -> Markup:
    return Markup(TEMPLATES.get_template(template).render(**values))


def player(show: str, still: bytes, description: str, key: str = "", frame: int = 0) -> Markup:
    """An element that plays a packed show. Where no script may run, it is the still."""
    values = {"show": show, "still": still, "description": description, "key": key, "frame": frame}
    return render("player.html", tag=TAG, script=Markup(WIDGET_SCRIPT), **values)


class _Renderer(mistune.HTMLRenderer):
    def block_code(self, code: str, info: str | None = None) -> str:
        return pygments.highlight(code, get_lexer_by_name("python"), HtmlFormatter())

    def block_math(self, text: str) -> str:
        return convert(text, display="block")

    def inline_math(self, text: str) -> str:
        return convert(text)


def from_markdown(text: str) -> str:
    """HTML with MathML, which browsers draw themselves. Any HTML in the text stays text."""
    own_lines = re.sub(r"^\$\$(.+)\$\$$", r"$$\n\1\n$$", text, flags=re.MULTILINE)
    return str(mistune.create_markdown(renderer=_Renderer(), plugins=["table", "math"])(own_lines))
