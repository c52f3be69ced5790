"""Each step's formula, and the source code that really runs."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..core import gmm, kmeans
from ..core.record import Frame

# Written in the part of TeX that both MathJax and matplotlib understand.
FORMULAS = {
    "random_centers": [r"\mu_0, \ldots, \mu_{k-1} \in \{x_0, \ldots, x_{n-1}\}"],
    "plus_plus_centers": [r"P(x_i) = D(x_i)^2 \,/\, \sum_l \, D(x_l)^2"],
    "assign": [r"c_i = \mathrm{arg\,min}_j \, \Vert x_i - \mu_j \Vert^2"],
    "recompute_centers": [r"\mu_j = \sum_i \, r_{ij} \, x_i \;\; / \;\; \sum_i \, r_{ij}"],
    "inertia": [r"J = \sum_i \, \sum_j \, r_{ij} \, \Vert x_i - \mu_j \Vert^2"],
    "e_step": [
        r"\gamma_{ij} = \dfrac{\pi_j \, \mathcal{N}(x_i \mid \mu_j, \Sigma_j)}"
        r"{\sum_l \, \pi_l \, \mathcal{N}(x_i \mid \mu_l, \Sigma_l)}"
    ],
    "m_step": [
        r"N_j = \, \sum_i \, \gamma_{ij} \qquad \pi_j = \dfrac{N_j}{n} \qquad "
        r"\mu_j = \dfrac{1}{N_j} \, \sum_i \, \gamma_{ij} \, x_i",
        r"\Sigma_j = \dfrac{1}{N_j} \, \sum_i \, \gamma_{ij} \, (x_i - \mu_j)(x_i - \mu_j)^\top",
    ],
    "log_likelihood": [
        r"L = \sum_i \, \log \, \sum_j \, \pi_j \, \mathcal{N}(x_i \mid \mu_j, \Sigma_j)"
    ],
}
GAUSSIAN = (
    r"\mathcal{N}(x \mid \mu, \sigma^2) = \dfrac{1}{\sqrt{2\pi\sigma^2}} "
    r"\exp\left(-\dfrac{(x - \mu)^2}{2\sigma^2}\right)"
)


@dataclass(frozen=True, repr=False)
class Markdown:
    """Text that a notebook renders, and that `str()` gives back as Markdown."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


def step_of(frame: Frame) -> tuple[str, Callable[..., Any]]:
    """The name of the step behind a frame, and the function that ran. A start that was not
    drawn by a step of its own shows the quantity that the run sets out to improve."""
    run = frame.run
    name = {"assign": "assign", "recompute": "recompute_centers", "e": "e_step", "m": "m_step"}.get(
        frame.phase
    )
    if name is None and run.algorithm == "gmm":
        name = "log_likelihood"
    elif name is None:
        init = run.settings["init"] if isinstance(run.settings["init"], str) else ""
        name = {"random": "random_centers", "k-means++": "plus_plus_centers"}.get(init, "inertia")
    return name, run.settings.get(name) or getattr(
        kmeans if run.algorithm == "kmeans" else gmm, name
    )


def code(function: Callable[..., Any], docstring: bool = True) -> str:
    """A function's source. The E-step comes with the helper that holds its arithmetic."""
    shown = [function, gmm.bayes_rule] if inspect.unwrap(function) is gmm.e_step else [function]
    return "\n\n".join(_code(each, docstring) for each in shown)


def _code(function: Callable[..., Any], docstring: bool) -> str:
    try:
        text = textwrap.dedent(inspect.getsource(function)).rstrip()
        first = getattr(ast.parse(text).body[0], "body", [None])[0]
    except (OSError, TypeError, SyntaxError):  # typed at a prompt, or not plain Python
        return f"# {getattr(function, '__name__', type(function).__name__)}(...)"
    if docstring or not (isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant)):
        return text
    lines = text.splitlines()
    return "\n".join(lines[: first.lineno - 1] + lines[first.end_lineno :])


def source(*functions: Callable[..., Any]) -> Markdown:
    """Show the source of steps, such as `ek.source(ek.assign)`."""
    return Markdown("````python\n" + "\n\n\n".join(map(code, functions)) + "\n````")


def formula_and_code(frame: Frame) -> Markdown:
    name, function = step_of(frame)
    return Markdown(
        "\n\n".join([*(f"$${line}$$" for line in FORMULAS[name]), source(function).text])
    )
