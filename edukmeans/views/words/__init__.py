"""Every sentence that the views show, as (English, Chinese), and the way they write numbers."""

import math
import re
from collections.abc import Iterable

from ...core.inputs import as_choice
from . import board, problems, slides, steps, widgets

LANGUAGES = ("en", "zh")
WORDS = steps.WORDS | widgets.WORDS | board.WORDS | slides.WORDS | problems.WORDS


def say(lang: str, key: str, **values: object) -> str:
    return WORDS[key][LANGUAGES.index(as_choice(lang, "lang", LANGUAGES))].format(**values)


def sentences(lang: str, parts: Iterable[str]) -> str:
    return ("" if lang == "zh" else " ").join(part for part in parts if part)


def listed(lang: str, items: Iterable[object]) -> str:
    return ("、" if lang == "zh" else ", ").join(map(str, items))


def number(value: float, digits: int = 4) -> str:
    """At least `digits` significant digits, with no exponent at everyday sizes."""
    if value and not 1e-4 <= abs(value) < 1e9:
        text = f"{value:.{digits}g}"
    else:
        decimals = digits - 1 - math.floor(math.log10(abs(value) or 1))
        text = fixed(value, max(decimals, 0))
    return text.replace("-", "−")


def fixed(value: float, decimals: int) -> str:
    """Rounded to so many decimals, without trailing zeros."""
    text = f"{value:z.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if decimals else text).replace("-", "−")


def before_and_after(old: float, new: float) -> dict[str, str]:
    """Two numbers, with enough digits to show their difference. Rounding error shows as none."""
    digits = 4
    if abs(new - old) > 1e-11 * abs(old):
        digits = max(4, 1 + math.ceil(math.log10(max(abs(old), abs(new)) / abs(new - old))))
        while number(old, digits) == number(new, digits):
            digits += 1
        return {"old": number(old, digits), "new": number(new, digits)}
    return {"old": number(new), "new": number(new)}


def plain_markdown(text: str) -> str:
    """Escape text so that Markdown shows it as it is."""
    return re.sub(r"([\\`*_\[\]<>&$|~#])", r"\\\1", text)
