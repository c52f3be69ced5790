"""What a clustering found, in sentences and tables: first the answer, and then the reasons."""

import numpy as np
import pandas as pd

from ..arithmetic.tex import PointWriter
from ..estimators.choosing_k import score_text
from ..estimators.scores import adjusted_rand_index
from ..words import counted, listed, number, say, sentences
from .columns import is_label, name_column
from .result import Result

PRINTED_KS = 8
TYPICAL_ROWS = 3
ENOUGH_ROWS = 15  # with fewer, finding no clusters says little about the data


def verdict(result: Result) -> str:
    evidence = result.evidence
    if evidence.is_noise:
        found = say("verdict.noise" if evidence.rows >= ENOUGH_ROWS else "verdict.too_few")
        done = say("verdict.divided", k=result.k) if result.k > 1 else say("verdict.undivided")
        return sentences([found, done])
    found = say(f"verdict.{evidence.grade}", k=evidence.best)
    return sentences([found, say("verdict.asked", k=result.k) if result.given_k else ""])


def profiles(result: Result) -> pd.DataFrame:
    """The size and the averages, in a column for each cluster so that a wide table fits."""
    used = result.prepared.used
    in_logs = result.prepared.scaling.in_logs
    writer = PointWriter(used.to_numpy())
    table = pd.DataFrame(index=[say("cluster.rows"), *used.columns])
    for j, size in enumerate(result.sizes):
        cells = ["-"] * used.shape[1]
        if size:
            means = used[result.used_labels == j].mean().to_numpy()
            significant = list(map(number, means))  # a skewed column has values of every size
            cells = list(np.where(in_logs, significant, writer.cells(means)))
        table[say("cluster.name", j=j)] = [f"{size:,}", *cells]
    return table


def typical_rows(result: Result) -> list[str]:
    """For each cluster, the rows nearest to its center: by number, and by name if they have one."""
    table = result.prepared.table
    used = result.prepared.used
    names = name_column(table.values.drop(columns=used.columns))

    def called(i: int) -> str:
        if names is None or pd.isna(names.iloc[i]):
            return say("cluster.row", row=table.rows[i])
        name = " ".join(str(names.iloc[i]).split()).removesuffix(".0")
        return f"{names.name} {name}" if name.isdigit() and names.name else name

    distances = pd.Series(result.used_distances, used.index)
    return [
        say("cluster.members", j=j, rows=listed(map(called, rows.nsmallest(TYPICAL_ROWS).index)))
        for j, rows in distances.groupby(result.used_labels)
    ]


def comparison(result: Result) -> tuple[str, pd.DataFrame] | None:
    """How the clusters compare with a column of labels that the table already has."""
    used = result.prepared.used
    unused = result.prepared.table.values.drop(columns=used.columns).iloc[used.index]
    name = next((name for name in unused.columns if is_label(name, unused[name])), None)
    if name is None or result.k == 1:
        return None
    both = pd.DataFrame({"known": unused[name].to_numpy(), "found": result.used_labels}).dropna()
    table = pd.crosstab(both.known, both.found).rename_axis(index=None, columns=None)
    agreement = adjusted_rand_index(both.known, both.found)
    title = say("cluster.comparison", name=name, agreement=agreement)
    return title, table.rename(columns=lambda j: say("cluster.name", j=j))


def what_was_done(result: Result) -> list[str]:
    table = result.prepared.table
    model = result.model
    n, d = table.values.shape
    size = {"rows": counted("rows", n), "columns": counted("columns", d)}
    lines = [say("cluster.size", name=result.name, **size), *table.notes, *result.prepared.account]
    if not result.is_mixture:
        J = f"{model.inertia_:.3f}" if model.inertia_ >= 1 else number(model.inertia_)
        return [*lines, say("cluster.kmeans", k=result.k, J=J)]
    L = model.lower_bound_ * len(result.prepared.used)
    kind = say(f"covariance.{model.covariance_type}")
    lines.append(say("cluster.mixture", k=result.k, kind=kind, L=L))
    if not model.converged_:
        lines.append(say("cluster.not_converged", updates=model.n_iter_))
    if model.collapsed_:
        lines.append(say("cluster.collapsed", j=listed(model.collapsed_)))
    if not result.sizes.all():
        lines.append(say("cluster.empty", j=listed(np.flatnonzero(result.sizes == 0))))
    return lines


def score_name(result: Result) -> str:
    return say("score.BIC" if result.is_mixture else "score.silhouette")


def scores_table(result: Result, most: int | None = None) -> pd.DataFrame:
    """The best few k, in order."""
    evidence = result.evidence
    table = pd.DataFrame({"k": evidence.ks})
    decimals = 1 if result.is_mixture else 3
    table[score_name(result)] = [score_text(score, decimals) for score in evidence.scores]
    if result.is_mixture:
        kinds = [say(f"covariance.{fit.covariance_type}") for fit in evidence.fits]
        table[say("cluster.covariances")] = kinds
    table[say("cluster.gaps")] = [
        say("cluster.some_of", some=gaps, all=k - 1) for k, gaps in zip(evidence.ks, evidence.gaps)
    ]
    best_first = np.argsort(evidence.scores if result.is_mixture else -evidence.scores)
    shown = table.k.isin([*evidence.ks[best_first[:most]], evidence.best])
    return table[shown if result.is_mixture else shown & (table.k > 1)]


def grounds(result: Result) -> list[str]:
    """Why that is the verdict."""
    evidence = result.evidence
    lines = [say("grounds.BIC" if result.is_mixture else "grounds.silhouette")]
    score = evidence.scores[evidence.best - 1]
    facts = {"k": evidence.best, "score": score, "noise": evidence.shapeless}
    if score > evidence.shapeless:
        lines.append(say("grounds.beats", **facts))
    elif score <= evidence.shapeless:  # a mixture has neither
        lines.append(say("grounds.falls_short", **facts))
        if not evidence.is_noise:
            lines.append(say("grounds.far_apart" if evidence.far_apart else "grounds.hidden"))
    if evidence.rows < len(result.prepared.used):
        lines.append(say("grounds.sample", rows=evidence.rows))
    if evidence.at_limit:
        lines.append(say("grounds.limit", k=evidence.ks[-1]))
    if evidence.grade != "clear" and not result.is_mixture:
        lines.append(say("grounds.shapes"))
    return lines


def as_text(result: Result) -> str:
    with pd.option_context("display.unicode.east_asian_width", True):
        paragraphs = [[verdict(result)], [say("cluster.profiles"), profiles(result).to_string()]]
        if result.k > 1:
            paragraphs.append([say("cluster.typical"), *typical_rows(result)])
        paragraphs.append(what_was_done(result))
        if len(result.evidence.ks) > 1:
            scores = scores_table(result, PRINTED_KS).to_string(index=False)
            paragraphs.append([scores, *grounds(result)])
        if compared := comparison(result):
            title, table = compared
            paragraphs.append([title, table.to_string()])
    return "\n\n".join(map("\n".join, paragraphs))
