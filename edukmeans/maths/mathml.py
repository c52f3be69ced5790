"""TeX as MathML that a browser, a PDF and PowerPoint can all set, or else an error.

latex2mathml reads the TeX. It passes on what it does not know as if it were text, and it uses parts
of MathML that browsers have dropped. So its result is checked and put right here.
"""

import functools
import html
import re
import unicodedata
from urllib.parse import quote
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from ..words import say
from .finding import FormulaError
from .respelling import respelled, with_own_names

MATRICES = {f"{kind}matrix" for kind in ("", "small", "p", "b", "B", "v", "V")}
ENVIRONMENTS = {"align*", "array", "cases", *MATRICES}
# latex2mathml knows these, but it misreads them, or they could not be set in every format.
REFUSED_COMMANDS = [
    *("color", "textcolor", "f?colorbox", "[bx]?cancel", "href", "style", "class"),
    *("not", "hline", "tag", r"x\w+arrow", r"math(bf|sf)\w+"),
    *("array", "cases", "p?matrix", "eqalign(no)?", "displaylines"),  # plain TeX's, with no \begin
]
REFUSED = re.compile(rf"\\({'|'.join(REFUSED_COMMANDS)})(?![a-zA-Z])|(?<!\\)(\\[][()]|%)")
# The elements that templates/markup.typ sets.
TOKENS = {"mi", "mn", "mo", "mtext"}
WITH_SCRIPTS = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
GROUPS = {"math", "mrow", "mstyle", "mspace", "mphantom", "mfrac", "msqrt", "mroot"}
ELEMENTS = TOKENS | WITH_SCRIPTS | GROUPS | {"mtable", "mtr", "mtd"}
# Only the attributes that shape a formula are kept, so TeX cannot add a link or a style to a page.
ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "linethickness"),
    *("mathvariant", "maxsize", "minsize", "stretchy", "width"),
}
MATRIX_BRACKETS = {"()", "[]", "{}", "||", "‖‖"}
# Chromium ignores columnalign.
ALIGNMENTS = {"right": "text-align:-webkit-right", "left": "text-align:-webkit-left"}
# Chromium leaves a horizontal brace at the width of one letter, so a drawn one takes its place.
BRACE_SHAPE = quote(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 10" preserveAspectRatio="none">'
    '<path d="M1 0Q1 5 7 5H44Q50 5 50 10Q50 5 56 5H93Q99 5 99 0" fill="none" stroke="black"'
    ' stroke-width="1.5" vector-effect="non-scaling-stroke"/></svg>'
)
BRACE_STYLE = (
    "position:absolute;left:0;width:100%;height:0.5em;background:currentColor;"
    f"-webkit-mask:url(data:image/svg+xml,{BRACE_SHAPE}) 0 0/100% 100%"
)
BRACES = {"⏟": ("bottom", "1"), "⏞": ("top", "1 -1")}  # Each has its side, and its CSS scale.
FUNCTION_NAMES = {"log", "ln", "exp"}
WITH_LIMITS = {"lim", "max", "min", "sup", "inf", "argmax", "argmin"}
ENDS_A_TERM = set(")]}|‖⟩⌋⌉!%…⋯⊤∞")
NO_SPACES = {"lspace": "0", "rspace": "0"}
THIN_SPACE = "0.167em"  # TeX's 3/18 of an em


def _styled(letter: str, variant: str) -> str:
    """Unicode's own bold, script or double-struck form of a letter, if it has one."""
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    style = variant.upper().replace("BOLD-", "BOLD ")
    # A few letters, such as ℒ and ℝ, are older than the others, and have shorter names.
    for full_name in (f"MATHEMATICAL {style} {name}", f"{style} {name}"):
        try:
            return unicodedata.lookup(full_name)
        except KeyError:
            continue
    return letter


def _unknown_part(node: Element) -> str:
    """What could not be set, as it was written in the TeX. For a sound element, nothing."""
    text = node.text or ""
    if node.tag not in ELEMENTS and node.get("notation") != "box":
        return node.tag
    if node.get("mathcolor"):  # It came from a definition.
        return r"\color"
    if node.get("linebreak"):
        return "\\\\"
    if text in ("&", "#", "$", "}"):  # Escaped, each of these is still an entity here.
        return text
    command = re.search(r"\\([a-zA-Z]+|.)", text)
    return command[0] if command else ""


def _read_leftover_commands(math: Element) -> None:
    r"""latex2mathml leaves a delimiter after \big, and a sign such as \% in text, as written."""
    for node in math.iter():
        text = node.text or ""
        if node.get("minsize") and (code := convert_symbol(text)):
            node.text = f"&#x{code};"
        elif node.tag == "mtext":
            node.text = re.sub(r"\\([_%&#$])", lambda sign: f"&#{ord(sign[1])};", text)


def _put_right(node: Element) -> None:
    is_boxed = node.tag == "menclose"
    node.attrib = {name: value for name, value in node.items() if name in ATTRIBUTES}
    if is_boxed:  # Chromium has no such element.
        node.tag = "mrow"
        node.attrib.update({"class": "boxed", "style": "border:0.05em solid;padding:0.25em"})
    if node.text:
        node.text = html.unescape(node.text)
        if node.get("mathvariant", "normal") != "normal":
            variant = node.attrib.pop("mathvariant")
            node.text = "".join(_styled(letter, variant) for letter in node.text)
    if node.text in ("|", "‖") and node.tag == "mo":  # A browser would space a bar like a sign.
        node.attrib.update(NO_SPACES)
        node.attrib.setdefault("stretchy", "true" if "minsize" in node.attrib else "false")
    if node.get("columnalign") in ALIGNMENTS:
        node.set("style", ALIGNMENTS[node.attrib["columnalign"]])


def _center_single_columns(math: Element) -> None:
    """Lines that have no & to meet at are centered, as in `gather`."""
    for table in math.iterfind(".//mtable[@displaystyle]"):
        if all(len(row) == 1 for row in table):
            for (cell,) in table:
                cell.attrib.clear()


def _put_limits_below(math: Element) -> None:
    for node in math.iter("msub"):
        if node[0].tag == "mo" and node[0].text in WITH_LIMITS:
            node.tag = "munder"


def _close_up_scripts(math: Element) -> None:
    """Chromium puts full spaces around a sign in a subscript or a limit, where TeX puts none."""
    for node in math.iter():
        for script in node[1:] if node.tag in WITH_SCRIPTS else []:
            for sign in script.iter("mo"):
                if not (sign.text or "").isalpha():
                    sign.attrib.update(NO_SPACES)


def _mark_negations(math: Element) -> None:
    """A minus sign after another sign, or after nothing, negates, and gets no spaces."""
    for row in [*math.iter("mrow"), *math.iter("mtd")]:
        for before, node in zip([None, *row], row):
            is_after_a_term = before is not None and (
                before.tag != "mo" or before.text in ENDS_A_TERM
            )
            if node.text == "−" and not is_after_a_term:
                node.attrib.update(NO_SPACES)


def _space_aligned_columns(math: Element) -> None:
    """In `aligned`, the columns come in pairs that meet at a sign, with a gap between pairs."""
    for row in math.findall(".//mtable[@displaystyle]/mtr"):
        for n, cell in enumerate(row):
            gap = "2em" if n > 0 and n % 2 == 0 else "0"
            cell.set("style", f"{cell.get('style', '')};padding-inline:{gap} 0")


def _group_matrices(math: Element) -> None:
    """Put a matrix and its brackets in a row of their own, so that they grow with it alone."""
    for row in list(math.iter()):
        for matrix in row.findall("mtable"):
            n = list(row).index(matrix)
            before, after = row[:n][-1:], row[n + 1 :][:1]
            if "".join(each.text or "" for each in before + after) in MATRIX_BRACKETS:
                for bracket in before + after:
                    bracket.attrib.update({"fence": "true", "stretchy": "true"})
                group = Element("mrow")
                group.extend([*before, matrix, *after])
                row[n - 1 : n + 2] = [group]


def _stretch_braces_and_lines(math: Element) -> None:
    for node in math.iter():
        if node.tag in ("munder", "mover") and (sign := node[-1].text) in BRACES:
            side, scale = BRACES[str(sign)]
            node.set("style", f"position:relative;padding-{side}:0.7em")
            node[-1].set("style", f"{BRACE_STYLE};{side}:0;scale:{scale}")
        elif node.tag in ("munder", "mover") and node[-1].text == "―":  # \overline or \underline
            side = "top" if node.tag == "mover" else "bottom"
            node[0].set("style", f"border-{side}:0.06em solid;padding-{side}:0.12em")
            node[-1].set("style", "display:none")


def _space_function_names(math: Element) -> None:
    """latex2mathml makes a plain name of log, and a browser would then draw "log p" as "logp"."""
    for row in math.iter():
        for node, following in zip(row, [*row[1:], Element("end")]):
            if node.tag == "mi" and node.text in FUNCTION_NAMES:
                has_brackets = "".join(following.itertext()).startswith(("(", "["))
                node.tag = "mo"
                node.set("lspace", THIN_SPACE)
                node.set("rspace", "0" if has_brackets else THIN_SPACE)


def _converted(latex: str, display: str) -> Element:
    math = convert_to_element(latex, display=display)
    if math.find(".//*[@linebreak]") is not None:  # Lines need an environment around them.
        math = convert_to_element(rf"\begin{{align*}}{latex}\end{{align*}}", display=display)
    return math


def _refusal(tex: str, part: str = "") -> FormulaError:
    return FormulaError(
        say("export.formula_part" if part else "export.formula", tex=tex, part=part)
    )


@functools.lru_cache(maxsize=4096)
def from_tex(tex: str, is_displayed: bool, definitions: str = "") -> str:
    """The element keeps the TeX as its `alttext`. `definitions` are lines of \\newcommand."""
    preamble = respelled(with_own_names(definitions, definitions))
    latex = respelled(with_own_names(tex, definitions))
    tex = tex.strip()
    if refused := REFUSED.search(latex):
        raise _refusal(tex, refused[0])
    for environment in re.findall(r"\\begin\{(.*?)\}", latex):
        if environment not in ENVIRONMENTS:
            raise _refusal(tex, rf"\begin{{{environment}}}")
    try:
        math = _converted(preamble + latex, "block" if is_displayed else "inline")
    except Exception:  # The errors of latex2mathml share no base class.
        raise _refusal(tex) from None

    _read_leftover_commands(math)
    for node in math.iter():
        if part := _unknown_part(node):
            raise _refusal(tex, part)
        _put_right(node)
    if is_displayed:
        _put_limits_below(math)
    _close_up_scripts(math)
    _mark_negations(math)
    _center_single_columns(math)
    _space_aligned_columns(math)
    _group_matrices(math)
    _stretch_braces_and_lines(math)
    _space_function_names(math)
    math.set("alttext", tex)
    return tostring(math, encoding="unicode")
