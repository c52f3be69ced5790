"""What a clustering found: as text for the terminal, and as one offline web page."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..views.k_plot import plot_scores
from ..views.picture import plot
from ..views.slides import web
from ..views.slides.deck import Deck
from ..views.slides.export import reporting
from ..views.tex import PointWriter
from .evidence import Evidence

if TYPE_CHECKING:
    from .cluster import Clustering

CSS = """
main { max-width: 1000px; margin: 0 auto; padding: 16px 24px 48px; line-height: 1.5; }
main > img { max-width: 100%; } .wide { overflow-x: auto; } #deck { padding: 8px 8px 0; }
table { border-collapse: collapse; } th, td { padding: 4px 12px; text-align: right; }
tr { border-bottom: 1px solid #e4e7eb; } .verdict { font-size: 1.15em; font-weight: 600; }
"""
GAPS = "A gap is where the points clearly thin out between two neighbouring clusters."


def verdict(result: "Clustering") -> str:
    if result.has_clusters:
        asked = f" You asked for k = {result.k}." * bool(result.given_k)
        return f"The evidence suggests k = {result.evidence.suggested}.{asked}"
    finding = (
        "No real clusters were found"
        if result.evidence.rows >= 15
        else "There are too few rows to show real clusters"
    )
    if result.k == 1:
        return f"{finding}, so every row is in cluster 0. Give k to divide the rows anyway."
    return f"{finding}. Treat these {result.k} groups as a convenient division, not a discovery."


def advice(result: "Clustering") -> str:
    evidence = result.evidence
    found, pairs = evidence.gaps[evidence.suggested - 1]
    slices = "Some neighbours have no gap between them, and may be parts of one group. "
    shapes = "k-means sees round clusters only: the model gmm can find long or unequal ones."
    doubt = found < pairs or not result.has_clusters
    return (slices * (found < pairs) + shapes * (doubt and evidence.shapeless is not None)).strip()


def method(evidence: Evidence) -> str:
    if evidence.shapeless is None:
        return f"A lower BIC is better. {GAPS}"
    return f"Real clusters have a higher silhouette than shapeless data of the same size. {GAPS}"


def evidence_table(evidence: Evidence) -> pd.DataFrame:
    table = {"k": evidence.ks.astype(str).tolist()}
    if evidence.shapeless is None:
        table["BIC"] = [f"{bic:.1f}".replace("nan", "collapsed") for bic in evidence.scores]
    else:
        table["silhouette"] = [f"{score:.3f}" for score in evidence.scores]
        table["shapeless"] = [f"{score:.3f}" for score in evidence.shapeless]
    table["gaps"] = [f"{found} of {pairs}" for found, pairs in evidence.gaps]
    return pd.DataFrame(table).iloc[0 if evidence.shapeless is None else 1 :]


def fit_lines(result: "Clustering") -> list[str]:
    run, last = result.run, result.run[-1]
    if run.algorithm == "kmeans":
        J = f"{last.objective:.3f}" if last.objective >= 1 else f"{last.objective:.4g}"
        lines = [f"k-means with k = {run.k}: J = {J}"]
    else:
        lines = [f"Gaussian mixture with k = {run.k}: log-likelihood = {last.log_likelihood:.3f}"]
    if not run.converged:
        lines.append(f"The fit had not converged after {run.updates} updates.")
    if run.collapsed:
        lines.append(
            f"Cluster {', '.join(map(str, run.collapsed))} collapsed onto rows that share a value, "
            "so its probabilities mean little. Try a smaller k, or k-means."
        )
    return lines


def profiles(result: "Clustering") -> pd.DataFrame:
    """A column for each cluster, so that a wide table still fits on a screen."""
    write = PointWriter(result.prepared.used.to_numpy())
    cells = [
        [f"{size:,}", *write.cells(center)]
        for size, center in zip(result.sizes, result.centers.to_numpy())
    ]
    return pd.DataFrame(
        cells, [f"cluster {j}" for j in range(result.k)], ["rows", *result.centers.columns]
    ).T


def summary(result: "Clustering") -> str:
    values, evidence = result.prepared.table.values, result.evidence
    with pd.option_context("display.unicode.east_asian_width", True):
        scores = [
            method(evidence).replace(". ", ".\n"),
            evidence_table(evidence).to_string(index=False),
        ]
        paragraphs = [
            [
                f"{result.name}: {len(values):,} rows, {values.shape[1]} "
                f"column{'s' * (values.shape[1] > 1)}.",
                *result.prepared.table.notes,
                *result.prepared.account,
            ],
            [
                *scores * (len(evidence.ks) > 1),
                verdict(result),
                *filter(None, [advice(result).replace(". ", ".\n")]),
            ],
            [
                *fit_lines(result),
                "Sizes, and centers in the original units:",
                profiles(result).to_string(),
            ],
        ]
    return "\n\n".join(map("\n".join, paragraphs))


def _html_table(table: pd.DataFrame, shades: np.ndarray | None = None) -> str:
    """With `shades`, the index is shown, and each cell is tinted orange (high) or blue (low)."""
    named = shades is not None
    rows = ["<th></th>" * named + "".join(f"<th>{escape(name)}</th>" for name in table.columns)]
    for r, (name, *cells) in enumerate(table.itertuples()):
        rows.append(f"<th>{escape(str(name))}</th>" * named)
        for c, cell in enumerate(cells):
            shade = 0 if shades is None else shades[r, c]
            colour = (
                f"rgb({'230 159 0' if shade > 0 else '0 114 178'} / {min(abs(shade) / 4, 0.5):.2f})"
            )
            rows[-1] += f'<td style="background:{colour}">{escape(cell)}</td>'
    return f'<div class="wide"><table><tr>{"</tr><tr>".join(rows)}</tr></table></div>'


def page(result: "Clustering") -> bytes:
    run, evidence, prepared = result.run, result.evidence, result.prepared
    sd = run.X.std(axis=0)
    shades = np.vstack(
        [np.zeros(run.k), ((run[-1].centers - run.X.mean(axis=0)) / np.where(sd > 0, sd, 1)).T]
    )
    account = "".join(
        f"<li>{escape(line)}</li>"
        for line in [*prepared.table.notes, *prepared.account, *fit_lines(result)]
    )
    lines = (
        {"BIC": evidence.scores}
        if evidence.shapeless is None
        else {"silhouette": evidence.scores, "shapeless data": evidence.shapeless}
    )
    choice = plot_scores(evidence.ks, lines, evidence.suggested)
    sample = f" These scores use a sample of {evidence.rows:,} rows." * (evidence.rows < len(run.X))
    body = f"""<main><h1>Clusters in {escape(result.name)}</h1>
<p class="verdict">{escape(verdict(result))}</p><p>{advice(result)}</p><ul>{account}</ul>
<h2>The picture</h2>{web.image_tag(plot(run)._repr_png_(), "The rows, coloured by cluster")}
<h2>Cluster profiles</h2>
<p>Each center, in the original units. Orange is above the column's mean, and blue is below.</p>
{_html_table(profiles(result), shades)}
<h2>The choice of k</h2><p>{method(evidence)}{sample}</p>
{web.image_tag(choice._repr_png_(), "The scores in the table below")}
{_html_table(evidence_table(evidence))}
<h2>The fit, step by step</h2>
{web.player(reporting(list(Deck("en").frames(run, steps=False))), "en")}</main>"""
    return web.page(f"Clusters in {result.name}", body, "en", CSS)
