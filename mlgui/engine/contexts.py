"""A step of a trace as its presenter sees it: with its trail, and in fractions where it can be."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core import exact
from algorithms.core.arrays import Floats
from algorithms.core.presenter import StepContext
from algorithms.core.solution import Fractions, exact_step
from algorithms.core.viewport import Viewport
from algorithms.registry import presenter_for
from mlgui.engine.messages import FrameRequest
from mlgui.engine.trace import Segment, Trace

Context = StepContext[Any, Any, Any]
MOST_EXACT_STEPS = 400  # that are repeated in fractions, one from another


def context_at(trace: Trace, step: int, request: FrameRequest) -> tuple[Segment, Context | None]:
    segment, before, after = trace.at(step)
    if after is None or segment.prepared is None:
        return segment, None
    shown = Viewport(request.box, request.resolution, request.inside_aspect, request.plane)
    view = segment.prepared.viewport(shown)
    found = np.flatnonzero(after.data.ids == (-1 if request.selected is None else request.selected))
    selected = int(found[0]) if len(found) else None
    ctx: Context = StepContext(
        after.algorithm,
        after.data,
        before,
        after.state,
        view,
        selected=selected,
        scaling=segment.prepared.training.scaling,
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


def in_fractions(trace: Trace, step: int, most: int = MOST_EXACT_STEPS) -> Fractions:
    """After more than `most` steps, only what follows from this step alone."""

    def kept_for(at: int) -> tuple[dict[object, Fractions], object, Context | None]:
        segment, before, after = trace.at(at)
        if after is None or segment.prepared is None or after.data.N > exact.MOST_POINTS:
            return {}, None, None
        view, scaling = Viewport(FrameRequest.box), segment.prepared.training.scaling
        ctx: Context = StepContext(
            after.algorithm, after.data, before, after.state, view, scaling=scaling
        )
        return after.data.cached("fractions", dict), (segment, at), ctx

    waiting: list[tuple[dict[object, Fractions], object, Context]] = []
    known: Fractions = {}
    for at in range(step, -1, -1):
        kept, key, ctx = kept_for(at)
        if ctx is None or key in kept:
            known = kept.get(key, {})
            break
        if len(waiting) == most or (not waiting and ctx.after.index > MOST_EXACT_STEPS):
            last = waiting[0][2] if waiting else ctx
            return exact_step(presenter_for(last.algorithm).solution, last, {})
        waiting.append((kept, key, ctx))
        if ctx.before is None:
            break
    for kept, key, ctx in reversed(waiting):
        known = kept[key] = exact_step(presenter_for(ctx.algorithm).solution, ctx, known)
    return known


def with_fractions(
    trace: Trace, step: int, ctx: Context, most: int = MOST_EXACT_STEPS
) -> tuple[Context, Fractions]:
    """The context with its step's fractions, and those of the step before."""
    known = in_fractions(trace, step, most)
    earlier = in_fractions(trace, step - 1, most) if known and ctx.before is not None else {}
    return (replace(ctx, exact=known) if known else ctx), earlier
