"""Turns one step of a trace into a frame, with the help of the algorithm's presenter."""

from dataclasses import replace

import numpy as np

from algorithms.core import exact, metrics
from algorithms.core.explanation import Passage, Working
from algorithms.core.marks import Box, Role
from algorithms.core.presenter import Quiz
from algorithms.core.views import Plot, remap_classes
from algorithms.registry import presenter_for
from mlgui.engine.canvas_marks import canvas_marks, place_marks
from mlgui.engine.contexts import Context, context_at, with_fractions
from mlgui.engine.held_out import with_held_out
from mlgui.engine.judge import confusion_view, judge, threshold_columns
from mlgui.engine.listings import listing
from mlgui.engine.messages import FINE, Frame, FrameRequest, RunProgress
from mlgui.engine.model_text import model_text
from mlgui.engine.pad_reading import reading
from mlgui.engine.prepared import PreparedRun
from mlgui.engine.table_views import table_views
from mlgui.engine.trace import Trace
from mlgui.engine.units import standardised_note

QUICK_FRACTIONS = 12  # steps that there is time to repeat exactly while the picture is moving
UNDO_STANDARDISING = "Untick Standardise, under Data, to train on the numbers as they are."


def make_frame(
    trace: Trace, request: FrameRequest, progress: RunProgress, in_full: bool = True
) -> Frame:
    step = min(request.step, trace.head)
    segment, ctx = context_at(trace, step, request)
    if ctx is None or segment.prepared is None:
        return Frame(progress, request, step, problem=segment.problem, refusal=segment.refusal)

    if not in_full and step in trace.record.known:  # measuring can take longer than the picture
        ctx = replace(ctx, measured=(ctx.after, trace.record.known[step]))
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
    if state.status != "running" and ctx.before is not None:  # the result stands alone
        passing = presenter.step_legends
        marks = tuple(m for m in marks if m.role is not Role.ACTIVE and m.legend not in passing)
    marks += place_marks(ctx, prepared, request.part)
    frame = Frame(
        progress,
        request,
        step,
        refusal=segment.refusal if opening else "",
        algorithm=ctx.algorithm,
        state=state if at_rest else None,
        model=ctx.model if in_full or not ctx.model.many_parts else None,
        scaling=prepared.scaling,
        model_scaling=prepared.training.scaling,
        held_out="validation" if trace.experiment.validated(step) else "held out",
        phase=state.phase,
        status=state.status,
        message=ctx.step.message,
        ending=presenter.ending(ctx),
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
        score=presenter.score(ctx),
        units=standardised_note(prepared.scaling, prepared.setup.names) if standardised else "",
        curves=presenter.plotted(ctx),
    )
    if request.drawn and len(request.drawn) == ctx.data.p:
        frame = replace(frame, reading=reading(frame, np.array([request.drawn])))
    if in_full:
        own, earlier = with_fractions(trace, step, ctx, *[QUICK_FRACTIONS] * (not at_rest))
        frame = replace(frame, has_fractions=bool(own.exact))
        own, earlier = (own, earlier) if request.fractions else (ctx, {})
        with exact.known([known for known in (earlier, own.exact) if known]):
            frame = _filled_in(frame, own, prepared, judged=opening and not segment.refusal)
        frame = replace(frame, text=model_text(own, earlier, request))
    return _without_spoilers(frame, presenter.quiz(ctx)) if request.hide_next_step else frame


def _filled_in(frame: Frame, ctx: Context, prepared: PreparedRun, judged: bool) -> Frame:
    request, presenter = frame.request, presenter_for(ctx.algorithm)
    insides, scored = presenter.insides(ctx), ctx.data.N > 0
    if scored:
        insides = table_views(ctx, prepared, request.selected) | insides
        insides |= confusion_view(ctx, prepared, request.judging, frame.held_out)
    inside = request.inside if request.inside in insides else next(iter(insides), "")
    view = insides[inside]() if inside and request.inside is not None else None
    return replace(
        frame,
        explanation=presenter.explain(ctx),
        description="" if ctx.selected is None else presenter.describe(ctx, ctx.selected),
        verdict=_verdict(ctx) if judged and ctx.before is not None else "",
        touched=tuple(ctx.data.ids[list(ctx.after.touched)].tolist()),
        columns=(
            *with_held_out(presenter.columns(ctx), ctx, prepared),
            *threshold_columns(ctx, prepared, request.judging),
        )
        if request.columns
        else (),
        code=tuple(filter(None, map(listing, presenter.code(ctx)))) if request.code else (),
        insides=tuple(insides),
        inside=inside,
        view=None if view is None else remap_classes(view, prepared.roles),
        judgement=judge(ctx, prepared, request.judging, frame.held_out) if scored else None,
    )


def _without_spoilers(frame: Frame, quiz: Quiz) -> Frame:
    blank = Plot((), Box(0, 1, 0, 1), caption="Hidden while you predict the next step.")
    return replace(
        frame,
        marks=tuple(mark for mark in frame.marks if mark.legend not in quiz.spoilers),
        columns=tuple(column for column in frame.columns if column.title in quiz.columns),
        description="",
        text=frame.text._replace(part=Passage(), point=Passage(), tables=()),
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
