"""Turns one step of a trace into a frame, with the help of the algorithm's presenter."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.algorithm import in_target_units
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.marks import Box, Field, Mark
from algorithms.core.presenter import Moment, Quiz, Viewport
from algorithms.core.views import Plot, reinked
from algorithms.registry import presenter_for
from mlgui.engine.messages import FINE, Frame, Progress, Wish
from mlgui.engine.stage import Stage
from mlgui.engine.trace import Leg, Trace
from mlgui.engine.units import in_user_units, mapped_box, standardised_note

Now = Moment[Any, Any, Any]
UNDO_STANDARDISING = "Untick Standardise, under Data, to train on the numbers as they are."


def make_frame(trace: Trace, wish: Wish, progress: Progress, in_full: bool = True) -> Frame:
    step = min(wish.step, trace.head)
    leg, m = moment_at(trace, step, wish)
    if m is None or leg.stage is None:
        return Frame(progress, wish, step, problem=leg.problem)

    stage, state, presenter = leg.stage, m.after, presenter_for(m.algorithm)
    at_rest, opening = wish.resolution >= FINE, step == leg.start
    standardised, caveat = stage.setup.standardise, trace.anchoring.caveat_at(step)
    metrics = in_target_units(m.metrics, stage.training.scaling)
    if "best_step" in metrics:  # the algorithm counts steps from its own latest start
        metrics = {**metrics, "best_step": metrics["best_step"] + step - state.index}
    notes = (*state.notes, caveat) if caveat and state.status != "running" else state.notes
    if step == leg.origin and standardised and stage.setup.automatic and stage.setup.reason:
        notes = (f"{stage.setup.reason} {UNDO_STANDARDISING}", *notes)
    frame = Frame(
        progress,
        wish,
        step,
        refusal=leg.refusal if opening else "",
        algorithm=m.algorithm,
        state=state if at_rest else None,
        model=m.model,
        scaling=stage.scaling,
        model_scaling=stage.training.scaling,
        held_out="validation" if trace.experiment.validated(step) else "held out",
        phase=state.phase,
        status=state.status,
        message=m.step.message,
        flaw=m.step.flaw.title if m.step.flaw else "",
        notes=notes,
        restart_note=(leg.note if opening else "") or caveat,
        metrics=metrics,
        choosable=m.algorithm.choosable(m.data, state) if state.status == "running" else 0,
        marks=tuple(for_canvas(mark, stage) for mark in presenter.marks(m)),
        upcoming=_upcoming(trace, step, wish) if at_rest else (),
        pseudocode=presenter.pseudocode(m.algorithm),
        summary=presenter.summary(m),
        units=standardised_note(stage.scaling, stage.setup.axis_names) if standardised else "",
        curves=presenter.curves(m.algorithm),
    )
    if in_full:
        frame = _filled_in(frame, m, stage, judged=opening and not leg.refusal)
    return _veiled(frame, presenter.quiz(m)) if wish.veiled else frame


def _filled_in(frame: Frame, m: Now, stage: Stage, judged: bool) -> Frame:
    wish, presenter = frame.wish, presenter_for(m.algorithm)
    insides = presenter.insides(m)
    inside = wish.inside if wish.inside in insides else next(iter(insides), "")
    view = insides[inside]() if inside and wish.inside is not None else None
    return replace(
        frame,
        explanation=presenter.explain(m),
        description="" if m.selected is None else presenter.describe(m, m.selected),
        verdict=_verdict(m) if judged and m.before is not None else "",
        touched=tuple(m.data.ids[list(m.after.touched)].tolist()),
        columns=tuple(presenter.columns(m)) if wish.columns else (),
        insides=tuple(insides),
        inside=inside,
        view=None if view is None else reinked(view, stage.inks),
    )


def moment_at(trace: Trace, step: int, wish: Wish) -> tuple[Leg, Now | None]:
    leg, before, after = trace.at(step)
    if after is None or leg.stage is None:
        return leg, None
    view = Viewport(
        mapped_box(wish.box, leg.stage.scaling.apply), wish.resolution, wish.inside_aspect
    )
    found = np.flatnonzero(after.data.ids == (-1 if wish.selected is None else wish.selected))
    selected = int(found[0]) if len(found) else None
    m: Now = Moment(after.algorithm, after.data, before, after.state, view, selected=selected)
    return leg, replace(m, make_trail=partial(_trail, trace, leg, step, m))


def _trail(trace: Trace, leg: Leg, step: int, m: Now) -> Floats:
    """The sampled tracks since this model began, ending with the last two steps exactly."""
    presenter = presenter_for(m.algorithm)
    now = presenter.track(m.step)
    if now is None:
        return m.trail
    latest = [now] if m.before is None else [presenter.track(m.previous), now]
    tracks = [*trace.record.tracks(leg.origin, step + 1 - len(latest)), *latest]
    return np.array([track for track in tracks if track is not None and track.shape == now.shape])


def for_canvas(mark: Mark, stage: Stage) -> Mark:
    if isinstance(mark, Field):
        mark = replace(mark, strengths=mark.strengths.astype(np.float32))  # half as much to send
    if stage.setup.standardise:
        mark = in_user_units(mark, stage.scaling)
    return reinked(mark, stage.inks)


def _veiled(frame: Frame, quiz: Quiz) -> Frame:
    blank = Plot((), Box(0, 1, 0, 1), caption="Hidden while you predict the next step.")
    return replace(
        frame,
        marks=tuple(mark for mark in frame.marks if mark.legend not in quiz.spoilers),
        columns=tuple(column for column in frame.columns if column.title in quiz.columns),
        description="",
        upcoming=(),
        view=frame.view and blank,
    )


def _upcoming(trace: Trace, step: int, wish: Wish) -> tuple[Working, ...]:
    m = moment_at(trace, step + 1, wish)[1] if step < trace.head else None
    return () if m is None else presenter_for(m.algorithm).explain(m).working


def _verdict(chosen: Now) -> str:
    own = replace(chosen, after=chosen.algorithm.next(chosen.data, chosen.before))
    return presenter_for(chosen.algorithm).judge(chosen, own)
