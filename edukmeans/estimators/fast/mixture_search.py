"""Looking for the highest L: EM from several initialisations, giving up on the hopeless ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...algorithms.gaussians import GaussianRecipe
from ...runs.arrays import Labels
from ...runs.builder import build_run
from ...runs.covariances import Compact
from ...runs.events import Event
from ...runs.floor import Floor
from ...runs.progress import progress
from ...runs.record import Data, MixtureFrame, Run
from ...runs.recorder import record
from ...runs.starts import SAME_SCORE
from ...words import say
from ..weighted import WeightedGaussians
from .quick_em import QuickSteps

PATIENCE = 300  # A run is hopeless if so many more gains like its last would not catch the best.
FIRST_ITERATIONS = 2  # These say little about the later ones, so no run is given up in them.


@dataclass
class MixtureSearch:
    data: Data
    floor: Floor
    max_iter: int
    tol: float

    @property
    def total_weight(self) -> float:
        return len(self.data.X) if self.floor.weights is None else float(self.floor.weights.sum())

    def best(self, starts: Iterable[Compact]) -> Run[MixtureFrame]:
        """The winning run. It has every score, but only its first and last mixtures."""
        steps = QuickSteps(self.floor)
        best = None
        for start in progress(starts, say("work.start")):
            L_to_beat = best[-1].score if best and not best.collapsed else -np.inf
            give_up = partial(_is_hopeless, L_to_beat=L_to_beat)
            run = self._record(steps, start, brief=True, give_up=give_up)
            if best is None or self._is_better(run, best):
                best = run
        assert best is not None
        return best

    def replay(self, start: Compact, order: Labels) -> Run[MixtureFrame]:
        """The whole run from `start`, with its components in the given order."""
        is_tied = self.floor.covariance_type == "tied"
        covariances = start.covariances if is_tied else start.covariances[order]
        start = Compact(start.weights[order], start.means[order], covariances)
        run = self._record(QuickSteps(self.floor), start)
        if self.floor.weights is None:
            run.rerun = partial(
                build_run, run.recipe, self.data, run.k, init="random", max_iter=self.max_iter
            )
        return run

    def _record(self, steps: QuickSteps, start: Compact, **options: Any) -> Run[MixtureFrame]:
        settings: dict[str, Any] = {"tol": self.tol, "covariance_type": self.floor.covariance_type}
        if self.floor.weights is None:
            recipe = GaussianRecipe(**settings)
        else:
            recipe = WeightedGaussians(weights=self.floor.weights, **settings)
        events: list[Event] = []
        tol_for_each_row = self.tol * (self.total_weight / len(self.data.X))
        algorithm = steps.algorithm(tol_for_each_row, events)
        run: Run[MixtureFrame] = Run(self.data, len(start.weights), recipe)
        return record(run, algorithm, start, self.max_iter, events, **options)

    def _is_better(self, run: Run[MixtureFrame], best: Run[MixtureFrame]) -> bool:
        """A collapsed component's likelihood is huge and means nothing, so a sound run wins."""
        if bool(run.collapsed) != bool(best.collapsed):
            return not run.collapsed
        return run[-1].score - best[-1].score > SAME_SCORE * self.total_weight


def _is_hopeless(run: Run[MixtureFrame], L_to_beat: float) -> bool:
    L = run[-1].score
    last_gain = L - run[-3].score
    return run.updates > FIRST_ITERATIONS and L + PATIENCE * last_gain < L_to_beat
