"""Turns one step of a trace into a frame, with the help of the algorithm's presenter."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core import metrics
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.marks import Box
from algorithms.core.presenter import Quiz, StepContext
from algorithms.core.viewport import Viewport
from algorithms.core.views import Plot, remap_classes
from algorithms.registry import presenter_for
from mlgui.engine.canvas_marks import canvas_marks
from mlgui.engine.judge import confusion_view, judge, threshold_columns
from mlgui.engine.listings import listing
from mlgui.engine.messages import FINE, Frame, FrameRequest, RunProgress
from mlgui.engine.prepared import PreparedRun
from mlgui.engine.table_views import table_views
from mlgui.engine.trace import Segment, Trace
from mlgui.engine.units import standardised_note

Context = StepContext[Any, Any, Any]
UNDO_STANDARDISING = "Untick Standardise, under Data, to train on the numbers as they are."


def make_frame(
    trace: Trace, request: FrameRequest, progress: RunProgress, in_full: bool = True
) -> Frame:
    step = min(request.step, trace.head)
    segment, ctx = context_at(trace, step, request)
    if ctx is None or segment.prepared is None:
        return Frame(progress, request, step, problem=segment.problem)

    prepared, state, presenter = segment.prepared, ctx.after, presenter_for(ctx.algorithm)
    at_rest, opening = request.resolution >= FINE, step == segment.start
    standardised, caveat = prepared.setup.standardise, trace.guard.caveat_at(step)
    notes = (*state.notes, caveat) if caveat and state.status != "running" else state.notes
    if (
        step == segment.origin
        and standardised
        and prepared.setup.automatic
        and prepared.setup.reason
    ):
        notes = (f"{prepared.setup.reason} {UNDO_STANDARDISING}", *notes)
    marks, above = canvas_marks(ctx, prepared, request.slice_name, request.above, request.judging)
    frame = Frame(
        progress,
        request,
        step,
        refusal=segment.refusal if opening else "",
        algorithm=ctx.algorithm,
        state=state if at_rest else None,
        model=ctx.model,
        scaling=prepared.scaling,
        model_scaling=prepared.training.scaling,
        held_out="validation" if trace.experiment.validated(step) else "held out",
        phase=state.phase,
        status=state.status,
        message=ctx.step.message,
        flaw=ctx.step.flaw.title if ctx.step.flaw else "",
        notes=notes,
        restart_note=(segment.note if opening else "") or caveat,
        metrics=metrics.in_user_units(ctx.metrics, prepared.training.scaling, step - state.index),
        choosable=ctx.algorithm.choosable(ctx.data, state) if state.status == "running" else 0,
        marks=marks,
        above=above,
        upcoming=_upcoming(trace, step, request) if at_rest else (),
        pseudocode=presenter.pseudocode(ctx.algorithm),
        summary=presenter.summary(ctx),
        units=standardised_note(prepared.scaling, prepared.setup.names) if standardised else "",
        curves=presenter.plotted(ctx),
    )
    if in_full:
        frame = _filled_in(frame, ctx, prepared, judged=opening and not segment.refusal)
    return _without_spoilers(frame, presenter.quiz(ctx)) if request.hide_next_step else frame


def _filled_in(frame: Frame, ctx: Context, prepared: PreparedRun, judged: bool) -> Frame:
    request, presenter = frame.request, presenter_for(ctx.algorithm)
    insides = table_views(ctx, prepared, request.selected) | presenter.insides(ctx)
    insides |= confusion_view(ctx, prepared, request.judging, frame.held_out)
    inside = request.inside if request.inside in insides else next(iter(insides), "")
    view = insides[inside]() if inside and request.inside is not None else None
    return replace(
        frame,
        explanation=presenter.explain(ctx),
        description="" if ctx.selected is None else presenter.describe(ctx, ctx.selected),
        verdict=_verdict(ctx) if judged and ctx.before is not None else "",
        touched=tuple(ctx.data.ids[list(ctx.after.touched)].tolist()),
        columns=(*presenter.columns(ctx), *threshold_columns(ctx, prepared, request.judging))
        if request.columns
        else (),
        code=tuple(filter(None, map(listing, presenter.code(ctx)))) if request.code else (),
        insides=tuple(insides),
        inside=inside,
        view=None if view is None else remap_classes(view, prepared.roles),
        judgement=judge(ctx, prepared, request.judging, frame.held_out),
    )


def context_at(trace: Trace, step: int, request: FrameRequest) -> tuple[Segment, Context | None]:
    segment, before, after = trace.at(step)
    if after is None or segment.prepared is None:
        return segment, None
    shown = Viewport(request.box, request.resolution, request.inside_aspect, request.plane)
    view = segment.prepared.viewport(shown)
    found = np.flatnonzero(after.data.ids == (-1 if request.selected is None else request.selected))
    selected = int(found[0]) if len(found) else None
    ctx: Context = StepContext(
        after.algorithm, after.data, before, after.state, view, selected=selected
    )
    return segment, replace(ctx, make_trail=partial(_trail, trace, segment, step, ctx))


def _trail(trace: Trace, segment: Segment, step: int, ctx: Context) -> Floats:
    """The sampled tracks since this model began, ending with the last two steps exactly."""
    presenter = presenter_for(ctx.algorithm)
    now = presenter.track(ctx.step)
    if now is None:
        return ctx.trail
    latest = [now] if ctx.before is None else [presenter.track(ctx.previous), now]
    tracks = [*trace.record.tracks(segment.origin, step + 1 - len(latest)), *latest]
    return np.array([track for track in tracks if track is not None and track.shape == now.shape])


def _without_spoilers(frame: Frame, quiz: Quiz) -> Frame:
    blank = Plot((), Box(0, 1, 0, 1), caption="Hidden while you predict the next step.")
    return replace(
        frame,
        marks=tuple(mark for mark in frame.marks if mark.legend not in quiz.spoilers),
        columns=tuple(column for column in frame.columns if column.title in quiz.columns),
        description="",
        upcoming=(),
        view=frame.view and blank,
        judgement=None,
    )


def _upcoming(trace: Trace, step: int, request: FrameRequest) -> tuple[Working, ...]:
    ctx = context_at(trace, step + 1, request)[1] if step < trace.head else None
    return () if ctx is None else presenter_for(ctx.algorithm).explain(ctx).working


def _verdict(chosen: Context) -> str:
    own = replace(chosen, after=chosen.algorithm.next(chosen.data, chosen.before))
    return presenter_for(chosen.algorithm).judge(chosen, own)
