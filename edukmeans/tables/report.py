"""What a clustering found: as text for the terminal, and as one offline web page."""

import pandas as pd

from ..plots.canvas import small_png
from ..plots.k_plot import plot_scores
from ..scenes.present import present
from ..scenes.tex import PointWriter
from ..widgets import html, show
from ..widgets.stepper import run_show, run_still
from ..words import say
from .evidence import Evidence
from .result import Result

GAPS = "A gap is where the points clearly thin out between two neighbouring clusters."


def verdict(result: Result) -> str:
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


def advice(result: Result) -> str:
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


def fit_lines(result: Result) -> list[str]:
    run, last = result.run, result.run[-1]
    if result.model == "kmeans":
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


def profiles(result: Result) -> pd.DataFrame:
    """A column for each cluster, so that a wide table still fits on a screen."""
    write = PointWriter(result.prepared.used.to_numpy())
    cells = [
        [f"{size:,}", *write.cells(center)]
        for size, center in zip(result.sizes, result.centers.to_numpy())
    ]
    return pd.DataFrame(
        cells, [f"cluster {j}" for j in range(result.k)], ["rows", *result.centers.columns]
    ).T


def summary(result: Result) -> str:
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


def page(result: Result) -> bytes:
    evidence, prepared, presenters = result.evidence, result.prepared, [present(result.run)]
    lines = (
        {"BIC": evidence.scores}
        if evidence.shapeless is None
        else {"silhouette": evidence.scores, "shapeless data": evidence.shapeless}
    )
    still, description = run_still(presenters)
    packed, last = show.pack(run_show(presenters, [""])), len(result.run) - 1
    return html.render(
        "report.html",
        say=say,
        title=say("report.title", name=result.name),
        language=say("language.tag"),
        verdict=verdict(result),
        advice=advice(result),
        account=[*prepared.table.notes, *prepared.account, *fit_lines(result)],
        profiles=profiles(result).reset_index(names=""),
        method=method(evidence),
        scores=plot_scores(evidence.ks, lines, evidence.suggested)._repr_png_(),
        evidence=evidence_table(evidence),
        player=html.player(packed, small_png(still), description, frame=last),
    ).encode()
