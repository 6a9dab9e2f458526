"""Predicting the run on screen: hides its next step, takes the answers, then reveals it."""

from PySide6.QtCore import QObject, Signal

from algorithms.core.arrays import Floats
from algorithms.core.viewport import Viewport
from mlgui.canvas.points_plot import PointsPlot
from mlgui.course.practice.marking import Prediction
from mlgui.course.practice.next_step import Compute, HiddenStep, Pick, Place
from mlgui.course.practice.service import Picked, QuestionRequest, QuestionService, Reply
from mlgui.panels.centre import Centre
from mlgui.session.link import ServiceLink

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

    def __init__(self, centre: Centre) -> None:
        super().__init__(centre)
        self.centre, self.bench = centre, centre.bench
        self.active = False
        self.notice: Notice = WAITING
        self.prediction = Prediction()
        self.step = 0  # the hidden one
        self.tally: list[bool] = []  # since practice began
        self.busy = False
        self._at: tuple[int, int] | None = None  # the side's serial, and the step on screen
        self._ticket = 0
        self._tool = ""
        self._link = ServiceLink(QuestionService, self.bench.runner, self)
        self._link.replied.connect(self._receive)
        self._link.lost.connect(lambda: self._clear(FAILED, self._at))
        self.bench.framed.connect(self._follow)
        self.bench.player.changed.connect(self._follow)
        self.bench.runs.clients_changed.connect(self._veil)

    def begin(self) -> None:
        if not self.active:
            self.active, self.tally, self._tool = True, [], self.centre.tool_state.tool
            self.centre.tool_state.set(answer=self._click, tool="choose")
            self.centre.pane.clear_message()
            self._veil()
            if self.bench.player.playing:  # otherwise a step may be on its way
                self.bench.player.pause()
            self._follow()

    def end(self) -> None:
        if self.active:
            self.active, tool_state = False, self.centre.tool_state
            tool_state.set(
                answer=None, tool=self._tool if tool_state.tool == "choose" else tool_state.tool
            )
            self._veil()
            self._clear(WAITING)
            self._link.reset()

    def type_in(self, typed: Floats) -> None:
        if isinstance(ask := self.prediction.ask, Compute):
            self._marked() if self.prediction.mark_numbers(ask, typed) else self._announce()

    def reveal(self) -> None:
        """Takes the step, whatever is still unanswered."""
        if self._at is not None and self.prediction.hidden is not None:
            self.prediction.revealed, self._at = True, (self._at[0], self.step)
            self._ticket, self.busy, self.prediction.picked = self._ticket + 1, False, []
            self.bench.player.seek(self.step)
            self._announce()

    def go_on(self) -> None:
        player = self.bench.player
        if self.prediction.revealed:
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
        for client in self.bench.clients:
            if client.request.hide_next_step != self.active:
                client.want(hide_next_step=self.active)

    def _follow(self) -> None:
        """Whenever the run comes to rest on another step, asks about the one after it."""
        if not self.active:
            return
        client, frame, player = self.bench.client, self.bench.frame, self.bench.player
        if player.playing:
            self._clear(PLAYING)
            return
        if frame is None or not client.arrived or (at := (client.serial, frame.step)) == self._at:
            return
        if any(change.at == frame.step for change in client.experiment.interventions):
            self._clear(BY_HAND, at)
        elif frame.problem or frame.status != "running":
            self._clear(EMPTY if frame.problem else ENDED, at)
        elif frame.state is None:
            self._clear(WAITING)
        else:
            self._clear(WAITING, at)
            self.step, mapping = frame.step + 1, self.centre.canvas.mapping
            setup = client.experiment.setup_at(frame.step)
            shown = Viewport(mapping.box, plane=self.bench.view.plane)
            self._send(
                QuestionRequest(setup, frame.model_scaling, frame.state, shown, mapping.scale)
            )

    def _clear(self, notice: Notice, at: tuple[int, int] | None = None) -> None:
        news = self.prediction.hidden is not None or notice != self.notice
        self.notice, self._at, self._ticket = notice, at, self._ticket + 1
        self.prediction, self.busy = Prediction(), False
        if news:
            self._announce()

    def _send(self, request: QuestionRequest | Picked) -> None:
        self.busy = True
        self._link.send((self._ticket, request))

    def _receive(self, message: tuple[int, Reply]) -> None:
        ticket, reply = message
        if ticket != self._ticket:
            return
        self.busy = False
        if isinstance(reply, HiddenStep):
            self.prediction.hidden = reply
            self._announce()
        elif reply is None:
            self._clear(FAILED, self._at)
        elif isinstance(ask := self.prediction.ask, Pick):
            self.prediction.mark_pick(ask, reply, self.bench.view)
            self._marked()

    def _click(self, canvas: PointsPlot, pixel: Floats) -> None:
        ask = self.prediction.ask
        if isinstance(ask, Place):
            self.prediction.mark_place(ask, canvas.mapping.units(pixel))
            self._marked()
        elif not isinstance(ask, Pick):
            self.bench.said.emit("No click is wanted now. To draw, take the Point tool.", False)
        elif (id := canvas.point_at(pixel)) is None:
            self.bench.said.emit("There is no point there. Click on one of the points.", False)
        elif not self.busy:
            self.prediction.toggle_pick(id)
            if len(self.prediction.picked) == len(ask.ids):
                self._send(tuple(self.prediction.picked))
            self._announce()

    def _marked(self) -> None:
        self.tally.append(self.prediction.results[-1])
        self.reveal() if self.prediction.ask is None else self._announce()

    def _announce(self) -> None:
        marks = self.prediction.marks(self.bench.view)
        for pane in self.centre.panes:
            pane.show_overlay(marks if pane is self.centre.pane else ())
        self.changed.emit()
