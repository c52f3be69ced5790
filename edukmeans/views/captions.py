"""What just happened, in plain words and numbers."""

from typing import Any

from ..core.record import Frame
from .words import before_and_after, listed, number, say, sentences


def title(frame: Frame, lang: str) -> str:
    return say(lang, f"title.{frame.phase}", i=frame.iteration)


def step_number(frame: Frame) -> int:
    """Which of the algorithm's four steps this frame shows."""
    if frame.run.converged and frame is frame.run[-1]:
        return 4
    return 1 if frame.phase == "init" else 3 if frame.is_update else 2


def caption(frame: Frame, lang: str) -> str:
    run = frame.run
    report = _kmeans if run.algorithm == "kmeans" else _gmm
    ending = ""
    if frame is run[-1] and not any(event.kind == "failed" for event in frame.events):
        key = f"{run.algorithm}.converged" if run.converged else "max_iter"
        ending = say(lang, key, limit=run.settings["max_iter"])
    return sentences(lang, [report(frame, lang), ending])


def alerts(frame: Frame, lang: str) -> list[str]:
    """A sentence for each of the frame's events."""
    return [
        say(
            lang,
            f"event.{frame.run.algorithm}.empty" if kind == "empty" else f"event.{kind}",
            j=listed(lang, clusters),
            step=step,
            detail=detail,
        )
        for kind, clusters, step, detail in frame.events
    ]


def _change(lang: str, name: str, old: float, new: float) -> str:
    texts = before_and_after(old, new)
    key = "stayed" if texts["old"] == texts["new"] else "rose" if new > old else "fell"
    return say(lang, key, name=say(lang, f"name.{name}"), **texts)


def _kmeans(frame: Any, lang: str) -> str:
    if frame.index == 0:
        return say(lang, "kmeans.start", k=frame.run.k)
    if frame.index == 1:
        return say(lang, "assign.first", J=number(frame.objective))
    J = _change(lang, "J", frame.run[frame.index - 1].objective, frame.objective)
    if frame.is_update:
        own = frame.run.settings["recompute_centers"]
        return say(lang, "recompute.own" if own else "recompute", J=J)
    count = len(frame.changed)
    return say(lang, "assign." + ["none", "one", "many"][min(count, 2)], count=f"{count:,}", J=J)


def _gmm(frame: Any, lang: str) -> str:
    L, B = frame.log_likelihood, frame.lower_bound
    if frame.index == 0:
        return say(lang, "gmm.start", k=frame.run.k, L=number(L, 5))
    if frame.is_update:
        old = frame.assignment
        changes = {"L": (old.log_likelihood, L), "B": (old.lower_bound, B)}
        return say(lang, "m", **{name: _change(lang, name, *two) for name, two in changes.items()})
    n, sure = len(frame.run.X), int((frame.responsibilities.max(axis=1) > 0.9).sum())
    touches = abs(L - B) <= 1e-7 * (n + abs(L))
    bound = say(lang, "e.touch" if touches else "e.gap", L=number(L, 5), B=number(B, 5))
    return sentences(lang, [say(lang, "e", sure=f"{sure:,}", n=f"{n:,}"), bound])
