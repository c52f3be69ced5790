"""Slides as one HTML file that needs nothing else."""

import base64
from collections.abc import Iterable
from html import escape
from pathlib import Path

from ...files import BLANK_SEAL
from ..canvas import small_png
from ..words import say
from . import layout
from .deck import Slide
from .pages import formula_png

HERE = Path(__file__).parent
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def image_tag(png: bytes, description: str, style: str = "") -> str:
    source = "data:image/png;base64," + base64.b64encode(png).decode()
    return f'<img style="{style}" alt="{escape(description)}" src="{source}">'


def _units(inches: float) -> str:
    return f"{100 * inches / layout.WIDTH:.3f}cqw"


def _block(block: layout.Block) -> str:
    style = "".join(f"{side}:{_units(length)};" for side, length in block.box._asdict().items())
    if isinstance(block, layout.Formula):
        return image_tag(formula_png(block), block.tex, style)
    if isinstance(block, layout.Figure):
        png = small_png(block.drawing.canvas.image(block.drawing.draw))
        return image_tag(png, block.description, style)
    style += f"font-size:{_units(block.size / 72)};"
    if isinstance(block, layout.Text):
        tag, inside = "h2" if block.is_title else "p", escape(block.text)
        style += f"color:{block.colour};" + "text-align:right;" * block.right
    elif isinstance(block, layout.Bullets):
        tag = "ol" if block.numbered else "ul"
        inside = "".join(f"<li>{escape(item)}</li>" for item in block.items)
    else:
        spans = (
            [f'<span style="color:{c}">{escape(text)}</span>' for text, c in line]
            for line in block.lines
        )
        tag, inside = "pre", "\n".join(map("".join, spans))
    return f'<{tag} style="{style}">{inside}</{tag}>'


def player(slides: Iterable[Slide], lang: str) -> str:
    """The slides and their controls, to go in the body of a `page`."""
    sections = [
        f"<section{' class=cover' * slide.cover}{' hidden' * bool(n)}>"
        f"{''.join(map(_block, layout.blocks(slide)))}</section>"
        for n, slide in enumerate(slides)
    ]
    back, forward, play, pause, full, keys, frame = (
        say(lang, key) for key in ("back", "next", "play", "pause", "full_screen", "keys", "frame")
    )
    return f"""<div id="deck"><div id="stage" aria-live="polite">{"".join(sections)}</div>
<nav title="{keys}"><button id="back">{back}</button><button id="next">{forward}</button>
<button id="play" data-play="{play}" data-pause="{pause}">{play}</button>
<input id="slider" type="range" min="0" max="{len(sections) - 1}" value="0" aria-label="{frame}">
<output id="place"></output><button id="full">{full}</button></nav></div>
<script>{(HERE / "player.js").read_text(encoding="utf-8")}</script>"""


def page(title: str, body: str, lang: str, css: str = "") -> bytes:
    return f"""<!doctype html>
<html lang="{"zh-CN" if lang == "zh" else "en"}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>{escape(title)}</title>
<style>{(HERE / "player.css").read_text(encoding="utf-8")}{css}</style></head>
<body>{body}</body></html>
""".encode()


def write_html(slides: Iterable[Slide], title: str, lang: str) -> bytes:
    return page(title, player(slides, lang) + f"<!-- {BLANK_SEAL} -->", lang)
