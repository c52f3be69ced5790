"""Habits from other tools, as the Markdown that they stand for."""

import re

# Pandoc, Quarto and Marp read a block of "key: value" lines at the top.
FRONT_MATTER = re.compile(r"\A\s*---\n(?P<settings>[a-z][\w-]*:.*\n(?:.*\n)*?)---(?:\n|\Z)")
SETTING = re.compile(r"""^(\w+): *["']?(.+?)["']? *$""", re.MULTILINE)
ON_THE_COVER = ["subtitle", "author", "institute", "date"]

CODE = r"^```[\s\S]*?^```|`[^`\n]+`"
CHINESE_NUMBERING = r"^(?P<number>\d+)、"
ADDRESS_WITH_SPACES = r"""(?P<picture>!\[[^\]\n]*\])\((?P<address>[^<>"'()\n]+ [^<>"'()\n]+)\)"""
HABIT = re.compile(f"{CODE}|{CHINESE_NUMBERING}|{ADDRESS_WITH_SPACES}", re.MULTILINE)


def _cover(front_matter: re.Match[str]) -> str:
    settings = dict(SETTING.findall(front_matter["settings"]))
    if "title" not in settings:
        return ""
    lines = [settings[key] for key in ON_THE_COVER if key in settings]
    return "\n\n".join([f"# {settings['title']}", *lines, "---\n"])


def _rewritten(habit: re.Match[str]) -> str:
    if habit["number"]:
        return f"{habit['number']}. "
    if habit["picture"]:
        return f"{habit['picture']}(<{habit['address']}>)"
    return habit[0]  # Code stays as it is.


def as_markdown(text: str) -> str:
    text = FRONT_MATTER.sub(_cover, text.replace("\r\n", "\n"))
    return HABIT.sub(_rewritten, text)
