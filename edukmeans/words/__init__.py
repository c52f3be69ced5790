"""Every sentence that a user sees, and the way that numbers are written in them.

Each language is a folder of TOML files. An entry is a Python format string, and one whose key ends
in _one is used for count = 1. What a language lacks is said in English. The Chinese is
model-written.
"""

import functools
import math
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
LANGUAGES = tuple(sorted({path.parent.name for path in HERE.glob("*/*.toml")}))
SUM_ROUNDING = 1e-12  # A sum of thousands of floats may be off by this share of itself.
_default = "en"


def set_language(lang: str) -> None:
    """Make "en" or "zh" the language of pictures, widgets, hints, messages and reports.

    It is the default for every `lang=`. What is already on the screen stays as it is.

    >>> ek.set_language("en")
    """
    global _default
    _default = language(lang)


def language(lang: str | None = None) -> str:
    """The language that was asked for, or else the default."""
    if lang is not None and lang not in LANGUAGES:
        choices = listed(map(repr, LANGUAGES))
        raise ValueError(say("input.choice", name="lang", choices=choices, value=lang))
    return lang or _default


@functools.cache
def catalogue(lang: str) -> dict[str, Any]:
    """One language's own entries, under "section.key"."""
    return {
        f"{name}.{key}": text
        for path in sorted((HERE / lang).glob("*.toml"))
        for name, section in tomllib.loads(path.read_text(encoding="utf-8")).items()
        for key, text in section.items()
    }


def entry(key: str, lang: str | None = None) -> Any:
    """An entry as it stands, or None."""
    return catalogue(language(lang)).get(key, catalogue("en").get(key))


class Sentence(str):
    """Text that remembers its entry, for when it is made before its language is known."""

    key: str
    values: dict[str, object]


def in_language(text: object, lang: str | None) -> Any:
    """A sentence in another language. Anything else stays as it is."""
    if not isinstance(text, Sentence):
        return text
    return say(
        text.key, lang, **{name: in_language(value, lang) for name, value in text.values.items()}
    )


def say(key: str, lang: str | None = None, /, **values: object) -> str:
    """A sentence with its values put in."""
    one = values.get("count") == 1 and f"{key}_one" in catalogue(language(lang))
    text = entry(f"{key}_one" if one else key, lang)
    if text is None:
        raise KeyError(key)
    said = Sentence(text.format(**values))
    said.key = key
    said.values = values
    return said


def counted(things: str, count: int, lang: str | None = None) -> str:
    return say(f"count.{things}", lang, count=count)


def translated_name(name: str, lang: str | None = None) -> str:
    """An algorithm's name. One that a user chose stays as it is."""
    return entry(f"name.{name or 'unnamed'}", lang) or name


def sentences(parts: Iterable[str], lang: str | None = None) -> str:
    return say("language.between_sentences", lang).join(part for part in parts if part)


def listed(items: Iterable[object], lang: str | None = None) -> str:
    return say("language.between_items", lang).join(map(str, items))


def text_width(text: str) -> int:
    """In a terminal, a Chinese character or punctuation mark takes two places."""
    return len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)


def flush_right(text: str, width: int) -> str:
    return " " * (width - text_width(text)) + text


def number(value: float, digits: int = 4) -> str:
    """At least `digits` significant digits, with no exponent at everyday sizes."""
    if value and not 1e-4 <= abs(value) < 1e9:
        return f"{value:.{digits}g}".replace("-", "−")
    return fixed(value, max(digits - 1 - math.floor(math.log10(abs(value) or 1)), 0))


def fixed(value: float, decimals: int) -> str:
    """Rounded to so many decimals, without trailing zeros."""
    text = f"{value:z.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if decimals else text).replace("-", "−")


def before_and_after(old: float, new: float, digits: int = 4) -> dict[str, str]:
    """Two numbers, with enough digits to show their difference. Rounding error shows as none."""
    if abs(new - old) <= SUM_ROUNDING * abs(old):
        return {"old": number(new, digits), "new": number(new, digits)}
    digits = max(digits, 1 + math.ceil(math.log10(max(abs(old), abs(new)) / abs(new - old))))
    while number(old, digits) == number(new, digits):
        digits += 1
    return {"old": number(old, digits), "new": number(new, digits)}


def plain_markdown(text: str) -> str:
    """Escape text so that Markdown shows it as it is."""
    return re.sub(r"([\\`*_\[<>&$|~#])", r"\\\1", text)
