"""Predicting the run on screen: hides its next step, takes the answers, then reveals it."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from algorithms.core.arrays import Floats
from algorithms.core.marks import Dots, Ellipse, Mark, Role
from mlgui.canvas.canvas import Canvas
from mlgui.course.practice.answers import near_enough, written
from mlgui.course.practice.next_step import Ask, Compute, HiddenStep, Pick, Place
from mlgui.course.practice.service import Examining, Picked, Pose, Reply
from mlgui.session.link import Link

if TYPE_CHECKING:
    from mlgui.app.window import Window

# Why nothing is being asked, and what the way on is called.
Notice = tuple[str, str]
WAITING = "Working out the next step…", ""
PLAYING = "Pause the run where you would like to be asked.", "Pause"
EMPTY = "There is no run to predict yet. Draw points with the Point tool, or pick some.", ""
ENDED = "The run has ended, so there is no next step.", "Start again"
BY_HAND = "The next step is a change that you made yourself.", "Go on"
FAILED = "No question could be made from the next step.", "Go on"


class Predictor(QObject):
    changed = Signal()

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.bench = window, window.bench
        self.active = False
        self.notice: Notice = WAITING
        self.hidden: HiddenStep | None = None
        self.step = 0  # the hidden one
        self.results: list[bool] = []  # for this step's asks so far
        self.tally: list[bool] = []  # since practice began
        self.verdict = ""
        self.revealed = False
        self.busy = False
        self._at: tuple[int, int] | None = None  # the lane's serial, and the step on screen
        self._ticket = 0
        self._picked: list[int] = []
        self._guesses: list[Mark] = []
        self._tool = ""
        self._link = Link(Examining, self.bench.runner, self)
        self._link.replied.connect(self._receive)
        self._link.lost.connect(lambda: self._clear(FAILED, self._at))
        self.bench.framed.connect(self._follow)
        self.bench.player.changed.connect(self._follow)
        self.bench.runs.lanes_changed.connect(self._veil)
        window.closing.connect(self._link.close)

    @property
    def ask(self) -> Ask | None:
        waiting = self.hidden.asks[len(self.results) :] if self.hidden else ()
        return waiting[0] if waiting and not self.revealed else None

    def begin(self) -> None:
        if not self.active:
            self.active, self.tally, self._tool = True, [], self.window.pen.tool
            self.window.pen.set(answer=self._click, tool="choose")
            self.window.centre.pane.hush()
            self._veil()
            if self.bench.player.playing:  # otherwise a step may be on its way
                self.bench.player.pause()
            self._follow()

    def end(self) -> None:
        if self.active:
            self.active, pen = False, self.window.pen
            pen.set(answer=None, tool=self._tool if pen.tool == "choose" else pen.tool)
            self._veil()
            self._clear(WAITING)
            self._link.reset()

    def type_in(self, typed: Floats) -> None:
        if isinstance(ask := self.ask, Compute):
            right, answer = near_enough(typed, ask.value), written(ask.value, fractions=False)
            yours = written(typed.reshape(ask.value.shape), 6, fractions=False)
            self._mark(right, f"It is {answer}." if right else f"It is {answer}, not {yours}.")

    def reveal(self) -> None:
        """Takes the step, whatever is still unanswered."""
        if self._at is not None and self.hidden is not None:
            self.revealed, self._at = True, (self._at[0], self.step)
            self._ticket, self.busy, self._picked = self._ticket + 1, False, []
            self.bench.player.seek(self.step)
            self._announce()

    def go_on(self) -> None:
        player = self.bench.player
        if self.revealed:
            self._clear(WAITING)
            self._follow()
        elif self.notice == ENDED:
            self.bench.set_keep_fitted(False)
            player.seek(0)
        elif self.notice == PLAYING:
            player.pause()
        elif self.notice in (BY_HAND, FAILED):
            player.forward()

    def _veil(self) -> None:
        for lane in self.bench.lanes:
            if lane.wish.veiled != self.active:
                lane.want(veiled=self.active)

    def _follow(self) -> None:
        """Whenever the run comes to rest on another step, asks about the one after it."""
        if not self.active:
            return
        lane, frame, player = self.bench.lane, self.bench.frame, self.bench.player
        if player.playing:
            self._clear(PLAYING)
            return
        if frame is None or not lane.arrived or (at := (lane.serial, frame.step)) == self._at:
            return
        if any(change.at == frame.step for change in lane.experiment.interventions):
            self._clear(BY_HAND, at)
        elif frame.problem or frame.status != "running":
            self._clear(EMPTY if frame.problem else ENDED, at)
        elif frame.state is None:
            self._clear(WAITING)
        else:
            self._clear(WAITING, at)
            self.step, mapping = frame.step + 1, self.window.centre.canvas.mapping
            setup = lane.experiment.setup_at(frame.step)
            self._send(Pose(setup, frame.model_scaling, frame.state, mapping.box, mapping.scale))

    def _clear(self, notice: Notice, at: tuple[int, int] | None = None) -> None:
        news = self.hidden is not None or notice != self.notice
        self.notice, self._at, self._ticket = notice, at, self._ticket + 1
        self.hidden, self.results, self.verdict = None, [], ""
        self.revealed = self.busy = False
        self._picked, self._guesses = [], []
        if news:
            self._announce()

    def _send(self, request: Pose | Picked) -> None:
        self.busy = True
        self._link.send((self._ticket, request))

    def _receive(self, message: tuple[int, Reply]) -> None:
        ticket, reply = message
        if ticket != self._ticket:
            return
        self.busy = False
        if isinstance(reply, HiddenStep):
            self.hidden = reply
            self._announce()
        elif reply is None:
            self._clear(FAILED, self._at)
        elif isinstance(ask := self.ask, Pick):
            self._mark_pick(ask, reply)

    def _click(self, canvas: Canvas, pixel: Floats) -> None:
        ask = self.ask
        if isinstance(ask, Place):
            self._mark_place(ask, canvas.mapping.units(pixel))
        elif not isinstance(ask, Pick):
            self.bench.said.emit("No click is wanted now. To draw, take the Point tool.", False)
        elif (id := canvas.point_at(pixel)) is None:
            self.bench.said.emit("There is no point there. Click on one of the points.", False)
        elif not self.busy:
            self._picked = [p for p in self._picked if p != id] + [id] * (id not in self._picked)
            if len(self._picked) == len(ask.ids):
                self._send(tuple(self._picked))
            self._announce()

    def _mark_pick(self, ask: Pick, objection: str) -> None:
        same, points = set(self._picked) == set(ask.ids), self.bench.points
        own = " and ".join(str(points.rows([id])[0] + 1) for id in ask.ids)
        own = f"point{'s' * (len(ask.ids) > 1)} {own}"
        if not same:
            self._guesses.append(_crosses(self._picked_places(), "your pick"))
        self._picked = []
        other = f"{objection or 'That would do.'} This run takes {own}."
        self._mark(not objection, f"It takes {own}." if same else other)

    def _mark_place(self, ask: Place, click: Floats) -> None:
        guess, right = ask.judged(click)
        near = Ellipse(
            ask.xy, np.diag(ask.reach), role=Role.ACTIVE, dash="dashed", legend="near enough"
        )
        self._guesses += [near, _crosses(guess[None], "your click")]
        # No coordinates, since they may be the next thing asked for.
        self._mark(right, f"The step puts {ask.name} at the middle of the dashed ring.")

    def _mark(self, right: bool, words: str) -> None:
        self.results.append(right)
        self.tally.append(right)
        self.verdict = f"{'✓ Right.' if right else '✗ Not quite.'} {words}"
        self.reveal() if self.ask is None else self._announce()

    def _picked_places(self) -> Floats:
        return self.bench.points.xy[self.bench.points.rows(self._picked)]

    def _announce(self) -> None:
        marks, ask = list(self._guesses), self.ask
        if self._picked:
            marks.append(_crosses(self._picked_places(), "your pick"))
        if self.hidden and (isinstance(ask, Compute) or (isinstance(ask, Place) and ask.ringed)):
            marks += self.hidden.rings
        for pane in self.window.centre.panes:
            pane.show_overlay(tuple(marks) if pane is self.window.centre.pane else ())
        self.changed.emit()


def _crosses(xy: Floats, legend: str) -> Mark:
    return Dots(xy, "cross", 14, width=2.5, legend=legend)
