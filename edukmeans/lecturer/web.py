"""Slides as one HTML file that needs nothing else. The player paints their pictures."""

from collections.abc import Iterable

from markupsafe import Markup

from ..files import BLANK_SEAL
from ..scenes.marks import Scene
from ..widgets import html, show
from ..words import say
from . import layout
from .deck import Screen, Slide
from .pages import formula_png

BEAT = 1600  # milliseconds for each slide, in play


def _style(block: layout.Block) -> str:
    lengths = block.box._asdict() | {"font-size": getattr(block, "size", 12) / 72}
    return "".join(
        f"{name}:{100 * inches / layout.WIDTH:.3f}cqw;" for name, inches in lengths.items()
    )


def write_html(slides: Iterable[Slide], title: str, lang: str) -> bytes:
    screens: dict[Screen, list[Scene]] = {}
    pages, sections = list[tuple[int, int] | None](), []
    for slide in slides:
        blocks = [block for block in layout.blocks(slide) if not isinstance(block, layout.Figure)]
        sections.append((slide, [(block, _style(block)) for block in blocks]))
        pages.append(None)
        if slide.drawing:
            scenes = screens.setdefault(slide.drawing.screen, [])
            pages[-1] = list(screens).index(slide.drawing.screen), len(scenes)
            scenes.append(slide.drawing.scene)
    reels = [show.Reel(on.stage, scenes.__getitem__, len(scenes)) for on, scenes in screens.items()]
    content = show.show(reels, [range(reel.length) for reel in reels], lang)
    return html.render(
        "deck.html",
        title=title,
        language=say("language.tag", lang),
        blocked=say("note.script_blocked", lang),
        slides=sections,
        formula_png=formula_png,
        show=show.pack(content | {"pages": pages, "length": len(pages), "beat": BEAT}),
        script=Markup(html.script("deck")),
        seal=BLANK_SEAL,
    ).encode()
