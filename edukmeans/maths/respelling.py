"""LaTeX as it is pasted from notes and papers, in the spelling that latex2mathml reads right."""

import re

END_OF_NAME = r"(?![a-zA-Z])"
IN_BRACES = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
LINES = "aligned|align|split|flalign|eqnarray|gathered|gather|multline|alignedat|alignat"

# Each pattern, and what takes its place, in this order.
RESPELLINGS = {
    # A percent sign after a number means percent. Any other begins a comment, if its line ends.
    r"(?<=\d)(?<![\^_]\d)%": r"\\%",
    r"(?<!\\)%.*(?=\n)": "",
    # A slide has no automatic numbers, and no references to them.
    rf"\\label{IN_BRACES}|\\(nonumber|notag){END_OF_NAME}": "",
    r"\\(begin|end)\{(equation\*?|displaymath)\}": "",
    rf"(?s)\A\s*(\\tag\*?{IN_BRACES})(.+)": r"\3\1",
    rf"\\tag\*{IN_BRACES}(?=\s*(\\\\|\\end\{{|\Z))": r"\\qquad\\text{\1}",
    rf"\\tag{IN_BRACES}(?=\s*(\\\\|\\end\{{|\Z))": r"\\qquad\\text{(\1)}",
    # Lines of equations
    r"(\\begin\{align(?:ed)?at\*?\})\{\d+\}": r"\1",
    rf"\\(begin|end)\{{({LINES})\*?\}}": r"\\\1{align*}",
    r"\\\\\*?\[-?[\d.]+ *(pt|em|ex|mm|cm)\]": r"\\\\",
    r"\\\\(?=\s*(\\end\{|\Z))": "",
    # Definitions
    r"\\renewcommand": r"\\newcommand",
    rf"\\DeclareMathOperator(\*?){IN_BRACES}{IN_BRACES}": r"\\newcommand{\2}{\\operatorname\1{\3}}",
    # Names and signs
    r"\\mathrm\{(\w)\}": r"{\\mathrm \1}",
    r"\\operatorname\*\{([^{}]*)\}": r"\\operatorname{\1}\\limits",
    r"(\\operatorname\{\w+)\\,(\w+\})": r"\1\2",
    rf"\\arg *\\(min|max){END_OF_NAME}": r"\\operatorname{arg\1}",
    rf"\\(mathbbm|mathds){END_OF_NAME}": r"\\mathbb",
    rf"\\sim{END_OF_NAME}": r"\\thicksim",
    r"\\not *=": r"\\ne ",
    rf"\\not *\\in{END_OF_NAME}": r"\\notin",
    rf"\\xrightarrow{IN_BRACES}": r"\\overset{\1}{\\longrightarrow}",
    r":=": r"\\coloneqq ",
}
DEFINED_NAME = re.compile(r"\\renewcommand[ {]*\\([a-zA-Z]+)")
MATHS_IN_TEXT = re.compile(r"\\text\{([^{}$]*)(?<!\\)\$([^$]+)\$")
THREE_COLUMNS = re.compile(r"&([^&\n]{1,12})&")  # eqnarray has its sign in a column of its own.


def with_own_names(tex: str, definitions: str) -> str:
    """latex2mathml ignores a new definition of one of its own commands, so each gets a new name."""
    for name in DEFINED_NAME.findall(definitions):
        tex = re.sub(rf"\\{name}{END_OF_NAME}", rf"\\my{name}", tex)
    return tex


def respelled(tex: str) -> str:
    if r"\begin{eqnarray" in tex:
        tex = THREE_COLUMNS.sub(r"&\1 ", tex)
    while MATHS_IN_TEXT.search(tex):
        tex = MATHS_IN_TEXT.sub(r"\\text{\1}{\2}\\text{", tex)
    for pattern, replacement in RESPELLINGS.items():
        tex = re.sub(pattern, replacement, tex)
    return tex
