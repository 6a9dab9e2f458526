"""A cell of a sweep: its scores, and its picture."""

from dataclasses import replace

from algorithms.core.arrays import Ints
from algorithms.core.marks import Mark
from algorithms.core.presenter import StepContext
from algorithms.core.step import Step
from algorithms.core.viewport import Viewport
from algorithms.registry import presenter_for
from mlgui.document.experiment import Setup
from mlgui.engine.canvas_marks import canvas_marks
from mlgui.engine.contexts import Context
from mlgui.engine.prepared import PreparedRun
from mlgui.engine.studies.assessment import Result, assess
from mlgui.engine.studies.fitting import Fit, Sample


def assess_cell(setup: Setup, sample: Sample, fold: Ints, shown: Viewport) -> Result:
    """With the marks of the fit to all the points. `shown` is in the user's units."""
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
