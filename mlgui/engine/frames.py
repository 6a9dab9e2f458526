"""Turns one step of a trace into a frame, with the help of the algorithm's presenter."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core import metrics
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.marks import Box, Field, Mark
from algorithms.core.presenter import Quiz, StepContext, Viewport
from algorithms.core.views import Plot, remap_classes
from algorithms.registry import presenter_for
from mlgui.engine.messages import FINE, Frame, Progress, Wish
from mlgui.engine.stage import Stage
from mlgui.engine.trace import Leg, Trace
from mlgui.engine.units import in_user_units, mapped_box, standardised_note

Context = StepContext[Any, Any, Any]
UNDO_STANDARDISING = "Untick Standardise, under Data, to train on the numbers as they are."


def make_frame(trace: Trace, wish: Wish, progress: Progress, in_full: bool = True) -> Frame:
    step = min(wish.step, trace.head)
    leg, ctx = context_at(trace, step, wish)
    if ctx is None or leg.stage is None:
        return Frame(progress, wish, step, problem=leg.problem)

    stage, state, presenter = leg.stage, ctx.after, presenter_for(ctx.algorithm)
    at_rest, opening = wish.resolution >= FINE, step == leg.start
    standardised, caveat = stage.setup.standardise, trace.anchoring.caveat_at(step)
    notes = (*state.notes, caveat) if caveat and state.status != "running" else state.notes
    if step == leg.origin and standardised and stage.setup.automatic and stage.setup.reason:
        notes = (f"{stage.setup.reason} {UNDO_STANDARDISING}", *notes)
    frame = Frame(
        progress,
        wish,
        step,
        refusal=leg.refusal if opening else "",
        algorithm=ctx.algorithm,
        state=state if at_rest else None,
        model=ctx.model,
        scaling=stage.scaling,
        model_scaling=stage.training.scaling,
        held_out="validation" if trace.experiment.validated(step) else "held out",
        phase=state.phase,
        status=state.status,
        message=ctx.step.message,
        flaw=ctx.step.flaw.title if ctx.step.flaw else "",
        notes=notes,
        restart_note=(leg.note if opening else "") or caveat,
        metrics=metrics.in_user_units(ctx.metrics, stage.training.scaling, step - state.index),
        choosable=ctx.algorithm.choosable(ctx.data, state) if state.status == "running" else 0,
        marks=tuple(for_canvas(mark, stage) for mark in presenter.marks(ctx)),
        upcoming=_upcoming(trace, step, wish) if at_rest else (),
        pseudocode=presenter.pseudocode(ctx.algorithm),
        summary=presenter.summary(ctx),
        units=standardised_note(stage.scaling, stage.setup.axis_names) if standardised else "",
        curves=presenter.plotted(ctx),
    )
    if in_full:
        frame = _filled_in(frame, ctx, stage, judged=opening and not leg.refusal)
    return _veiled(frame, presenter.quiz(ctx)) if wish.veiled else frame


def _filled_in(frame: Frame, ctx: Context, stage: Stage, judged: bool) -> Frame:
    wish, presenter = frame.wish, presenter_for(ctx.algorithm)
    insides = presenter.insides(ctx)
    inside = wish.inside if wish.inside in insides else next(iter(insides), "")
    view = insides[inside]() if inside and wish.inside is not None else None
    return replace(
        frame,
        explanation=presenter.explain(ctx),
        description="" if ctx.selected is None else presenter.describe(ctx, ctx.selected),
        verdict=_verdict(ctx) if judged and ctx.before is not None else "",
        touched=tuple(ctx.data.ids[list(ctx.after.touched)].tolist()),
        columns=tuple(presenter.columns(ctx)) if wish.columns else (),
        insides=tuple(insides),
        inside=inside,
        view=None if view is None else remap_classes(view, stage.roles),
    )


def context_at(trace: Trace, step: int, wish: Wish) -> tuple[Leg, Context | None]:
    leg, before, after = trace.at(step)
    if after is None or leg.stage is None:
        return leg, None
    view = Viewport(
        mapped_box(wish.box, leg.stage.scaling.apply), wish.resolution, wish.inside_aspect
    )
    found = np.flatnonzero(after.data.ids == (-1 if wish.selected is None else wish.selected))
    selected = int(found[0]) if len(found) else None
    ctx: Context = StepContext(
        after.algorithm, after.data, before, after.state, view, selected=selected
    )
    return leg, replace(ctx, make_trail=partial(_trail, trace, leg, step, ctx))


def _trail(trace: Trace, leg: Leg, step: int, ctx: Context) -> Floats:
    """The sampled tracks since this model began, ending with the last two steps exactly."""
    presenter = presenter_for(ctx.algorithm)
    now = presenter.track(ctx.step)
    if now is None:
        return ctx.trail
    latest = [now] if ctx.before is None else [presenter.track(ctx.previous), now]
    tracks = [*trace.record.tracks(leg.origin, step + 1 - len(latest)), *latest]
    return np.array([track for track in tracks if track is not None and track.shape == now.shape])


def for_canvas(mark: Mark, stage: Stage) -> Mark:
    if isinstance(mark, Field):
        mark = replace(mark, strengths=mark.strengths.astype(np.float32))  # half as much to send
    if stage.setup.standardise:
        mark = in_user_units(mark, stage.scaling)
    return remap_classes(mark, stage.roles)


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
    ctx = context_at(trace, step + 1, wish)[1] if step < trace.head else None
    return () if ctx is None else presenter_for(ctx.algorithm).explain(ctx).working


def _verdict(chosen: Context) -> str:
    own = replace(chosen, after=chosen.algorithm.next(chosen.data, chosen.before))
    return presenter_for(chosen.algorithm).judge(chosen, own)
