"""Habits from other tools, as the Markdown that they stand for."""

import re
import textwrap

from ..maths.finding import CODE
from ..words import say

# Pandoc, Quarto and Marp read a block of "key: value" lines at the top.
FRONT_MATTER = re.compile(r"\A\s*---\n(?P<settings>[a-z][\w-]*:.*\n(?:.*\n)*?)---(?:\n|\Z)")
SETTING = re.compile(r"""^(\w+): *["']?(.+?)["']? *$""", re.MULTILINE)
ON_THE_COVER = ["subtitle", "author", "institute", "date"]

# Obsidian's comments. One that opens among words must close within its paragraph,
# so that two stray signs cannot swallow the slides between them.
COMMENTED_LINES = r"^%%$[\s\S]*?%%"
TWO_LATEX_COMMENTS = r"^%% (?:[^%\n]+\n)+%% \S"  # The second does not close the first.
COMMENTED_WORDS = rf"(?!{TWO_LATEX_COMMENTS})%%(?:.|\n(?![\n#]))*?%%"
# Each pattern, and what takes its place outside code.
HABITS = {
    r"(?m)^(% |%%%).*\n?": "",  # LaTeX's comments
    f"(?m){COMMENTED_LINES}|{COMMENTED_WORDS}": "",
    r"(?m)^%% .*\n?": "",  # LaTeX's, with the sign doubled
    r"(?m)^(\d+)、(?!\d+、)": r"\1. ",  # Chinese numbering, but 3、4、5 is a series
    r"!\[\[([^\]|\n]+)(\|\w+)?\]\]": r"![](<\1>)",  # Obsidian's pictures
    r'<img\b[^<>]*? src="([^"<>]+)"[^<>]*>': r"![](<\1>)",  # Typora's
    r"""(!\[[^\]\n]*\])\(([^<>"'()\n]+ [^<>"'()\n]+)\)""": r"\1(<\2>)",  # a name with spaces
}
MATHS_FENCE = re.compile(r"^```math\n([\s\S]*?)\n```", re.MULTILINE)  # GitHub's
# What is left of \alpha, \beta, \frac, \vec, \theta or \rho in a string with no r before it.
LOST_BACKSLASH = re.compile(r"\$[^$]*(?:[\a\x08\f\v][a-z]|\t(?:heta|imes|ext|au|op)|\r(?:ho|ight))")


def _cover(front_matter: re.Match[str]) -> str:
    settings = dict(SETTING.findall(front_matter["settings"]))
    if "title" not in settings:
        return ""
    lines = [settings[key] for key in ON_THE_COVER if key in settings]
    return "\n\n".join([f"# {settings['title']}", *lines, "---\n"])


def _replaced_outside_code(pattern: str, replacement: str, text: str) -> str:
    """Whichever begins first holds the other: a comment may have code, and code a comment."""

    def replaced(found: re.Match[str]) -> str:
        return found["code"] or found.expand(replacement)

    return re.sub(f"{pattern}|(?P<code>{CODE})", replaced, text)


def as_markdown(text: str) -> str:
    if LOST_BACKSLASH.search(text):
        raise ValueError(say("export.not_raw"))
    text = textwrap.dedent(text.replace("\r\n", "\n"))
    text = FRONT_MATTER.sub(_cover, text)
    text = MATHS_FENCE.sub(r"$$\n\1\n$$", text)
    for pattern, replacement in HABITS.items():
        text = _replaced_outside_code(pattern, replacement, text)
    return text
