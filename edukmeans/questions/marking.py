"""Mark the numbers that a student typed, and write out a question's solution."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from ..words import listed, say
from .question import FLOAT_NOISE, Answer, Question, WrongMethod

DECIMAL = r"(?:\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})"
NUMBER = re.compile(
    rf"(?P<sign>[-+]?) *(?:(?P<whole>\d{{1,20}}) +(?=.*/))?(?P<top>{DECIMAL})"
    rf"(?: */ *(?P<bottom>{DECIMAL}))?"
)
# As keyboards in Europe and China type them. NFKC has already made full-width signs plain.
SIGNS = str.maketrans({",": ".", "。": ".", "−": "-", "–": "-", "⁄": "/"})


class Verdict(NamedTuple):
    is_right: dict[str, bool]  # for each answer that holds a number
    paragraphs: list[str]


def read_number(text: str) -> float | None:
    """A decimal or a fraction, or None.

    >>> [read_number(text) for text in ["0,5", "−1/2", "2½", "half"]]
    [0.5, -0.5, 2.5, None]
    """
    text = re.sub("(?=[¼½¾])", " ", text)  # Otherwise NFKC would turn 2½ into 21/2.
    found = NUMBER.fullmatch(unicodedata.normalize("NFKC", text).translate(SIGNS).strip())
    if not found or float(found["bottom"] or 1) == 0:
        return None
    size = float(found["whole"] or 0) + float(found["top"]) / float(found["bottom"] or 1)
    return -size if found["sign"] == "-" else size


def _symbols(answers: list[Answer], lang: str) -> str:
    return listed([f"${answer.symbol}$" for answer in answers], lang)


def _is_cut_short(answer: Answer, number: float) -> bool:
    """The number is the right one, rounded to too few decimals."""
    shorter = [round(float(answer.value), places) for places in range(1, answer.places)]
    return any(abs(number - each) < FLOAT_NOISE for each in shorter)


def _explained_by(
    method: WrongMethod, question: Question, numbers: Mapping[str, float]
) -> list[Answer]:
    """The typed answers that a method spoils, if every one of them is just what it gives."""
    typed = [each for each in question.answers if each.name in method.values.keys() & numbers]
    for answer in typed:
        if abs(numbers[answer.name] - method.values[answer.name]) >= answer.last_place:
            return []
    return typed


def _causes(question: Question, numbers: Mapping[str, float], lang: str) -> list[str]:
    causes = []
    wrong = [a for a in question.answers if a.name in numbers and not a.accepts(numbers[a.name])]
    for method in question.wrong_methods:
        if explained := _explained_by(method, question, numbers):
            symbols = _symbols(explained, lang)
            causes.append(say("marking.method", lang, symbols=symbols, method=method.description))
            wrong = [answer for answer in wrong if answer not in explained]
    if short := [answer for answer in wrong if _is_cut_short(answer, numbers[answer.name])]:
        causes.append(say("marking.decimals", lang, symbols=_symbols(short, lang)))
    return list(dict.fromkeys(causes))


def verdict(question: Question, typed: Mapping[str, str], lang: str) -> Verdict:
    """`typed` has the text of each box, under its answer's name."""
    numbers = {}
    blank, unreadable, wrong = [], [], []
    for answer in question.answers:
        text = typed.get(answer.name, "").strip()
        number = read_number(text)
        if not text:
            blank.append(answer)
        elif number is None:
            unreadable.append(answer)
        else:
            numbers[answer.name] = number
            if not answer.accepts(number):
                wrong.append(answer)

    paragraphs = []
    if wrong:
        paragraphs.append(say("marking.wrong_numbers", lang, symbols=_symbols(wrong, lang)))
        paragraphs += _causes(question, numbers, lang)
    elif numbers:
        is_complete = len(numbers) == len(question.answers)
        paragraphs.append(say("marking.right" if is_complete else "marking.right_so_far", lang))
    if unreadable:
        paragraphs.append(say("marking.unreadable", lang, symbols=_symbols(unreadable, lang)))
    if blank:
        paragraphs.append(say("marking.blank", lang, symbols=_symbols(blank, lang)))
    is_right = {a.name: a not in wrong for a in question.answers if a.name in numbers}
    return Verdict(is_right, paragraphs)


def _with_its_range(answer: Answer, lang: str) -> str:
    text = f"${answer.symbol} = {answer.value}$"
    if answer.low == answer.high:
        return text
    return say("problem.accept", lang, answer=text, low=f"${answer.low}$", high=f"${answer.high}$")


def solution(question: Question, lang: str, for_a_marker: bool = False) -> list[str]:
    """The answer and the working. A marker also gets each step's marks, and the ranges."""
    paragraphs = []
    if question.answers:
        answers = [
            _with_its_range(answer, lang) if for_a_marker else f"${answer.symbol} = {answer.value}$"
            for answer in question.answers
        ]
        paragraphs.append(say("problem.answer", lang, answers=listed(answers, lang)))
    for option in question.options:
        if option.is_right:
            paragraphs.append(say("problem.answer", lang, answers=option.text))
    for step in question.steps:
        first, *rest = step.paragraphs
        if for_a_marker and len(question.steps) > 1:
            first = rf"**\[{say('problem.marks', lang, count=step.marks)}]** {first}"
        paragraphs += [first, *rest]
    return paragraphs
