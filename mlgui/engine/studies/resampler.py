"""The service behind Bias and variance: it keeps the refits, and draws them for any view."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any

import numpy as np
from contourpy import contour_generator

from algorithms.core.arrays import Floats
from algorithms.core.drawing import box_around, shows_curve
from algorithms.core.marks import Box, Mark, Path, Role
from algorithms.core.viewport import Viewport
from algorithms.core.wording import show
from mlgui.document.experiment import Setup
from mlgui.engine.studies.bootstrap import Refit, in_words, refit, resample
from mlgui.engine.studies.fitting import Sample, reason_for
from mlgui.engine.worker import Service

RESOLUTION = 160
MARGIN = 0.12  # drawn beyond each side of the view, so that a pan has something to show at once
INTERVAL = 0.2  # seconds of fitting between pictures


@dataclass(frozen=True, eq=False)
class ResampleRequest:
    serial: int
    setup: Setup
    resamples: int
    seed: int


@dataclass(frozen=True, eq=False)
class Overlay:
    serial: int
    box: Box  # that it was drawn for
    done: int  # how many resamples have been tried
    marks: tuple[Mark, ...] = ()
    words: str = ""
    trouble: str = ""


@dataclass
class _Work:
    study: ResampleRequest
    sample: Sample | None = None
    refits: list[Refit] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def done(self) -> int:
        return len(self.refits) + len(self.failures)

    @property
    def finished(self) -> bool:
        return self.done >= self.study.resamples

    def one_more(self) -> None:
        setup = self.study.setup
        try:
            if self.sample is None:
                self.sample = Sample.on_canvas(setup)
            rows = resample(self.sample, self.study.seed, self.done)
            first = next(iter(self.refits), None)
            self.refits.append(refit(setup.learner(), self.sample, rows, first))
        except Exception as error:  # the other resamples go on
            self.failures.append(reason_for(error))

    def trouble(self) -> str:
        if self.sample is None:
            return self.failures[0]
        if self.failures:
            return f"{len(self.failures)} of {self.done} fits failed. {self.failures[0]}"
        cut = sum(bool(r.fitted.unfinished) for r in self.refits)
        return f"{cut} of {self.done} fits stopped at a limit." if cut else ""


class Resampler(Service):
    """Takes a `ResampleRequest` to begin, and a `Viewport` whenever the view moves."""

    def __init__(self) -> None:
        self._work: _Work | None = None
        self._view = Viewport(Box(0, 1, 0, 1))
        self._drawn: list[tuple[Floats, list[Mark]]] = []  # each refit's values in this box
        self._owed = False
        self._next = 0.0

    def answer(self, message: ResampleRequest | Viewport) -> Iterator[Overlay]:
        if isinstance(message, ResampleRequest):
            self._work = _Work(message)
        else:
            self._view = message
        self._drawn, self._owed, self._next = [], True, 0.0
        yield from ()

    def busy(self) -> bool:
        return self._work is not None and self._owed

    def work(self) -> Iterator[Overlay]:
        work = self._work
        assert work is not None
        with np.errstate(all="ignore"):
            # A view that has moved is redrawn before the next fit, which may be slow.
            if not work.finished and (self._next or not work.done):
                work.one_more()
            if not work.finished and perf_counter() < self._next:
                return
            overlay = self._overlay(work)
        self._owed, self._next = not work.finished, perf_counter() + INTERVAL
        yield overlay

    def _overlay(self, work: _Work) -> Overlay:
        marks: list[Mark] = []
        words, trouble = "", work.trouble()
        if work.sample is not None and work.refits:
            try:
                marks = self._marks(work.refits, work.sample)
            except Exception as error:
                trouble = reason_for(error)
            words = in_words(work.sample, work.refits)
        return Overlay(work.study.serial, self._view.box, work.done, tuple(marks), words, trouble)

    def _marks(self, refits: list[Refit], sample: Sample) -> list[Mark]:
        corners = np.reshape(self._view.box, (2, 2)).T
        view = replace(self._view, box=box_around(corners, MARGIN), resolution=RESOLUTION)
        curves = sample.task == "regress" and shows_curve(view)
        level = float(sample.y.mean()) if sample.task == "regress" else 0.0
        xs, ys = view.curve_xs if curves else view.xs, view.ys

        def paths(values: Floats, **style: Any) -> list[Mark]:
            lines = [np.column_stack([xs, values])] if curves else _boundaries(xs, ys, values)
            return [Path(line, **style) for line in lines if np.isfinite(line).all()]

        for one in refits[len(self._drawn) :]:
            values: Any = one.curve(view) if curves else one.edges(view, level).astype(np.float32)
            own = paths(values, role=Role.ACCENT, width=1, opacity=0.4, legend="fit to a resample")
            self._drawn.append((values, own))
        stack = np.array([values for values, _ in self._drawn])
        # The median changes sign just where the vote does, and gives a smooth line there.
        middle = stack.mean(axis=0) if curves else np.median(stack, axis=0)
        legend = "their mean" if curves else "their mean vote"
        if sample.task == "regress" and not curves:
            legend = f"their median, where y = {show(level)}"
        thin = [mark for _, own in self._drawn for mark in own]
        return thin + paths(middle, role=Role.ACTIVE, width=2.5, dash="dashed", legend=legend)


def _boundaries(xs: Floats, ys: Floats, edges: Floats) -> list[Floats]:
    return [
        np.asarray(line)
        for edge in np.moveaxis(edges, -1, 0)
        for line in contour_generator(xs, ys, edge, line_type="Separate").lines(0)
    ]
