"""The scene on screen, with its runs, its selection and the scenes that undo goes back to."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from mlgui.document.experiment import END, Setup
from mlgui.document.history import History, Snapshot
from mlgui.document.points import Points
from mlgui.document.scene import Scene
from mlgui.engine.messages import Frame
from mlgui.engine.worker import Runner
from mlgui.session.lane import Lane
from mlgui.session.loan import Loan
from mlgui.session.player import Player
from mlgui.session.runs import Runs

REWOUND = "Your edit to the points comes later in this run. Restart (R) trains afresh with it."


class LiveScene(QObject):
    changed = Signal()  # the scene, the focus, or the setup on screen
    edited = Signal()  # the scene itself
    replacing = Signal()  # the next edit drops the user's points, or what was done with them
    replaced = Signal()  # by quite other points, so the view should fit them
    framed = Signal()  # of the lane in focus
    selected = Signal()
    said = Signal(str, bool)  # a passing message, and whether it is a warning

    def __init__(self, scene: Scene, runner: type[Runner], parent: QObject | None) -> None:
        super().__init__(parent)
        self.scene = scene
        self.runner = runner
        self.history = History()
        self.runs = Runs(runner, self)
        self.player = Player(self.runs, self)
        self.loan = Loan(self)
        self.focus = 0  # the lane that the docks show
        self.selection: frozenset[int] = frozenset()  # ids
        self.keep_fitted = False
        self._gesture: Snapshot | None = None
        self.runs.follow(scene.experiments)
        self._shown = self.setup
        self.runs.framed.connect(self._on_frame)
        self.player.moved.connect(self._on_move)

    @property
    def lanes(self) -> list[Lane]:
        return self.runs.lanes

    @property
    def lane(self) -> Lane:
        return self.lanes[self.focus]

    @property
    def frame(self) -> Frame | None:
        return self.lane.frame

    @property
    def setup(self) -> Setup:
        """As it is at the step on screen."""
        return self.setup_of(self.focus)

    @property
    def points(self) -> Points:
        return self.setup.points

    def setup_of(self, lane: int) -> Setup:
        return self.scene.experiments[lane].setup_at(self.player.step)

    def close(self) -> None:
        self.player.pause()
        self.runs.close()

    # A drag is many edits but one undo and one intervention.

    def begin_gesture(self) -> None:
        if self._gesture is None:
            self._gesture = Snapshot(self.scene, self.player.step)
            self.player.held = True

    def end_gesture(self) -> None:
        self._gesture, self.player.held = None, False

    def hold(self, pressed: bool) -> None:
        self.begin_gesture() if pressed else self.end_gesture()

    # Going to another scene.

    def open(self, scene: Scene, label: str, step: int = 0) -> None:
        """Replaces everything, as one edit that can be undone."""
        self.player.pause()
        self.select(())
        self.replacing.emit()
        self._commit(scene, step, label, self.keep_fitted and step == 0)
        self.history.past[-1] = replace(self.history.past[-1], replaces=True)
        self._forget_ghosts()
        self.replaced.emit()

    def swap(self, snapshot: Snapshot, history: History) -> None:
        """Replaces everything, undo's history too."""
        self.player.pause()
        self.select(())
        self.history, self.keep_fitted = history, False
        self._show(snapshot.scene, snapshot.step, to_end=False)
        self._forget_ghosts()
        self.replaced.emit()

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    # Choices that undo leaves alone.

    def set_keep_fitted(self, on: bool) -> None:
        self.keep_fitted = on
        self.player.seek(END if on else self.player.step)
        self.changed.emit()

    def set_focus(self, lane: int) -> None:
        if lane != self.focus:
            self.focus, self._shown = lane, self.setup_of(lane)
            self.changed.emit()
            self.framed.emit()

    def select(self, ids: Iterable[int]) -> None:
        selection = frozenset(map(int, ids))
        if selection != self.selection:
            self.selection = selection
            for lane in self.lanes:
                lane.want(selected=min(selection) if len(selection) == 1 else None)
            self.selected.emit()

    def _origin(self) -> Snapshot:
        return self._gesture or Snapshot(self.scene, self.player.step)

    def _forget_ghosts(self) -> None:
        for lane in self.lanes:
            lane.ghosts = []

    def _commit(self, scene: Scene, step: int, label: str, to_end: bool = False) -> None:
        origin = self._origin()
        if origin.scene is self.scene:
            self.history.record(replace(origin, label=label))
            for lane, experiment in zip(self.lanes, scene.experiments, strict=False):
                lane.leave_ghost(origin.step, experiment)
        if self._gesture is not None:
            self.player.stir()
        self._show(scene, step, to_end)

    def _travel(self, move: Callable[[Snapshot], Snapshot]) -> None:
        if self._gesture is not None:
            return
        self.player.pause()
        there = move(Snapshot(self.scene, self.player.step))
        self._show(there.scene, there.step, self.keep_fitted)
        if there.replaces:
            self.replaced.emit()

    def _show(self, scene: Scene, step: int, to_end: bool) -> None:
        self.scene = scene
        self.focus = min(self.focus, len(scene.experiments) - 1)
        self.runs.follow(scene.experiments, smoothly=self._gesture is not None)
        self._shown = scene.experiments[self.focus].setup_at(step)
        self.player.jump(step, END if to_end and not self.player.playing else None)
        self.select(self.points.ids[self.points.rows(list(self.selection))])
        self.changed.emit()
        self.edited.emit()

    def _on_move(self) -> None:
        if self.setup is not self._shown:
            before, self._shown = self._shown, self.setup
            self.changed.emit()
            latest = self.scene.experiments[self.focus].setup_at(END).points
            if (before.points is latest) != (self.points is latest) and not self.loan.active:
                self.said.emit("" if self.points is latest else REWOUND, False)

    def _on_frame(self, lane: Lane) -> None:
        if lane is self.lane:
            self.framed.emit()
