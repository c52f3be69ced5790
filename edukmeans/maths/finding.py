"""Take the formulas out of Markdown, as Jupyter does, before Markdown's rules can break them up.

Otherwise the bar of p(z|x) would end a table's cell, and a line "- x" would start a list.
"""

import re
from typing import NamedTuple

PLACEHOLDER = "ekformula{}x"  # To Markdown this is an ordinary word.

# One character, if it does not end a paragraph. So a sign that is never closed swallows no slide.
IN_A_PARAGRAPH = r"(?:(?!\n[ >]*\n).)"
# A fenced block, or a span between backticks. It has its own flags, so any pattern can hold it.
CODE = rf"""(?xms:
    ^[ >]*(?P<fence>```+(?![^\n]*`)|~~~+) .*? (?:^[ >]*(?P=fence)|\Z)
  | (?P<ticks>`++) {IN_A_PARAGRAPH}+? (?<!`)(?P=ticks)(?!`)
)"""
NOT_TEX = r"[^$\\^_]"
# What follows a dollar sign that stands for money.
PRICE = rf"""
    (?!\s){NOT_TEX}+\s\$              # $5 and $10
  | \s{NOT_TEX}*(?<!\s)\$             # 5$ or 10$
  | \d(?:\\\$|[^$])*\s\$              # $5 for \(x\) and $y$
  | \d{NOT_TEX}*\$\d                  # $5-$10
  | \d{NOT_TEX}*?[一-鿿]{NOT_TEX}*\$  # $5，其中$x$
"""
PROSE_ENVIRONMENTS = "itemize|enumerate|frame|tabular|theorem|block|figure|document"
BEGIN = rf"\\begin\{{(?!{PROSE_ENVIRONMENTS})"
DEFINITION = r"\\(?:newcommand|renewcommand|def|DeclareMathOperator)(?![a-zA-Z])"
PIECE = re.compile(
    rf"""
    {CODE}
  | (?P<comment> <!--.*?--> )
  | ^(?P<definition> {DEFINITION}[^\n]* )
  | \$\$ (?P<in_two_dollars> {IN_A_PARAGRAPH}+? ) \$\$
  | \\\[ (?![\w ,.-]*\\\]) (?P<in_brackets> {IN_A_PARAGRAPH}+? ) \\\]  # but \[12\] is a citation
  | (?P<environment> {BEGIN}(?P<name>[\w*]+)\}} {IN_A_PARAGRAPH}*? \\end\{{(?P=name)\}} )
  | \\\( (?P<in_parentheses> {IN_A_PARAGRAPH}+? ) \\\)
  | (?P<unclosed> \$\$ | {BEGIN}[\w*]+\}} )
  | \$ (?!{PRICE}) (?P<in_dollars> (?>\\text\{{[^{{}}]*\}} | \\. | (?!\$){IN_A_PARAGRAPH})+ ) \$
  | \\.  # an escaped sign, such as \$
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
DISPLAYED = {"in_two_dollars", "in_brackets", "environment"}
INLINE = {"in_dollars", "in_parentheses"}


class FormulaError(ValueError):
    text_before = ""  # the Markdown up to the formula, which tells its slide


class Formula(NamedTuple):
    source: str  # as it was written, with its delimiters
    start: int
    tex: str | None  # None if it was never closed
    is_displayed: bool
    definitions: str  # of the commands that the text has defined so far


def take_out_formulas(markdown: str) -> tuple[str, list[Formula]]:
    """The text with a numbered placeholder for each formula, and without its comments."""
    formulas: list[Formula] = []
    definitions: list[str] = []

    def replacement(piece: re.Match[str]) -> str:
        kind = piece.lastgroup
        if kind == "comment":
            return ""
        if kind not in {*DISPLAYED, *INLINE, "definition", "unclosed"}:
            return piece[0]

        line_start = markdown.rfind("\n", 0, piece.start()) + 1
        line_so_far = markdown[line_start : piece.start()]
        tex = piece[kind].lstrip()  # Its last line break may end a comment.
        if line_so_far.lstrip().startswith(">"):  # Each line of a quotation has the sign.
            tex = re.sub("(?m)^ *>", "", tex).lstrip()
        if re.match(DEFINITION, tex) and _only_defines(tex):
            definitions.append(f"{tex}\n")
            return ""

        placeholder = PLACEHOLDER.format(len(formulas))
        formulas.append(
            Formula(
                source=piece[0],
                start=piece.start(),
                tex=None if kind == "unclosed" else tex,
                is_displayed=kind in DISPLAYED,
                definitions="".join(definitions),
            )
        )
        if kind in DISPLAYED and not line_so_far.strip(" >"):  # It gets a paragraph of its own.
            return f"\n{line_so_far}{placeholder}\n{line_so_far}\n{line_so_far}"
        return placeholder

    return PIECE.sub(replacement, markdown), formulas


def _only_defines(tex: str) -> bool:
    """Is there nothing outside its braces, but for the defining commands and the names?"""
    outside = re.sub(rf"{DEFINITION}\*? *(\\[a-zA-Z]+)?|\\[{{}}]|(?<!\\)%.*", "", tex)
    while (shorter := re.sub(r"\{[^{}]*\}", "", outside)) != outside:
        outside = shorter
    return not re.sub(r"\[\d\]|#\d|\s", "", outside)
