"""The cells of a sweep: a training and a cross-validated score for each set of parameters."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.core.algorithm import Step
from algorithms.core.arrays import Ints
from algorithms.core.marks import Mark
from algorithms.core.metrics import Score
from algorithms.core.presenter import StepContext
from algorithms.core.viewport import Viewport
from algorithms.registry import presenter_for
from mlgui.document.experiment import Setup
from mlgui.engine.canvas_marks import canvas_marks
from mlgui.engine.frames import Context
from mlgui.engine.prepared import PreparedRun
from mlgui.engine.studies.fitting import AnyAlgorithm, Fit, Sample, Tick, fit, reason_for
from mlgui.engine.studies.validation import fit_folds, measure, score_of
from mlgui.engine.worker import Service


@dataclass(frozen=True, eq=False)
class Result:
    """Either both scores, or the reason why there are none."""

    score: Score | None = None
    train: float | None = None
    validation: float | None = None
    error: str = ""
    note: str = ""
    reason: str = ""  # why it was standardised unasked
    marks: tuple[Mark, ...] = ()


def assess(
    algorithm: AnyAlgorithm,
    sample: Sample,
    fold: Ints,
    whole: Callable[[], Fit] | None = None,
    tick: Tick | None = None,
) -> Result:
    """`whole` makes the fit to all the points, if the caller has its own way to."""
    try:
        with np.errstate(all="ignore"):
            fitted = whole() if whole else fit(algorithm, sample, tick)
            score = score_of(fitted, sample)
            parts = fit_folds(algorithm, sample, fold, tick)
        train, validation = measure(score, [(fitted, sample)]), measure(score, parts)
    except Exception as error:  # whatever is wrong with one cell, the others go on
        return Result(error=reason_for(error))
    cut = [f.unfinished for f in (fitted, *(f for f, _ in parts)) if f.unfinished]
    note = f"{len(cut)} of the {len(parts) + 1} fits reached a limit. {cut[0]}" if cut else ""
    return Result(score, train, validation, note=note, reason=fitted.reason)


def leaders(results: Mapping[int, Result]) -> list[int]:
    """The cells that share the best cross-validated score, in order."""
    merits = {
        k: result.validation * (1 if result.score.better == "higher" else -1)
        for k, result in sorted(results.items())
        if result.score is not None and result.validation is not None
    }
    top = max(merits.values(), default=0)
    return [k for k, merit in merits.items() if merit >= top - 1e-12 * abs(top)]


def score_in(results: Iterable[Result]) -> Score | None:
    return next((result.score for result in results if result.score), None)


@dataclass(frozen=True, eq=False)
class SweepRequest:
    setup: Setup
    cells: Mapping[int, Mapping[str, Any]]  # by number: the parameters that differ from the setup's
    fold: Ints
    view: Viewport  # of each picture, in the user's units


class Sweeper(Service):
    """Answers with (number, result) for each cell in turn, with its picture."""

    def answer(self, order: SweepRequest) -> Iterator[tuple[int, Result]]:
        sample = Sample.on_canvas(order.setup)
        for number, values in order.cells.items():
            setup = replace(order.setup, parameters={**order.setup.parameters, **values})
            yield number, _pictured(setup, sample, order.fold, order.view)


def _pictured(setup: Setup, sample: Sample, fold: Ints, shown: Viewport) -> Result:
    marks: list[Mark] = []

    def as_the_canvas_would() -> Fit:
        prepared = PreparedRun.of(setup)
        algorithm, data = prepared.algorithm, prepared.data
        before, after = None, algorithm.first(data)
        while after.status == "running":
            before, after = after, algorithm.next(data, after)
        last, presenter = Step(algorithm, data, after), presenter_for(algorithm)
        fitted = Fit.of(prepared.training.step(after))
        view = prepared.viewport(shown)
        ctx: Context = StepContext(algorithm, data, before, after, view)
        if (track := presenter.track(last)) is not None:
            ctx = replace(ctx, make_trail=lambda: track[None])
        marks.extend(canvas_marks(ctx, prepared)[0])
        return fitted

    result = assess(setup.learner(), sample, fold, as_the_canvas_would)
    return result if result.error else replace(result, marks=tuple(marks))
