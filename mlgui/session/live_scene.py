"""The scene on screen, with its runs, its selection and the scenes that undo goes back to."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from algorithms.core.explanation import Part
from mlgui.document.axes import Axis, CanvasAxes, CanvasView
from mlgui.document.experiment import END, Setup
from mlgui.document.history import History, Snapshot
from mlgui.document.judging import Judging
from mlgui.document.points import Points
from mlgui.document.saved import Draft
from mlgui.document.scene import Scene
from mlgui.engine.messages import Frame
from mlgui.engine.worker import Runner
from mlgui.session.player import Player
from mlgui.session.run_client import RunClient
from mlgui.session.runs import Runs

REWOUND = "Your edit to the points comes later in this run. Restart (R) trains afresh with it."


class StashedScene(NamedTuple):
    """The user's own work, which waits untouched while a lesson has the window."""

    snapshot: Snapshot
    history: History
    axes: tuple[Axis, ...]
    judging: Judging | None


class LiveScene(QObject):
    changed = Signal()  # the scene, the focus, or the setup on screen
    edited = Signal()  # the scene itself
    replacing = Signal()  # the next edit drops the user's points, or what was done with them
    replaced = Signal()  # by quite other points, so the view should fit them
    framed = Signal()  # of the side in focus
    selected = Signal()
    turned = Signal()  # the canvas has other axes
    judging_changed = Signal()
    rerunning = Signal(object)  # the next edit is to this scene, which would be saved the same
    drafted = Signal()
    closing = Signal()
    said = Signal(str, bool)  # a passing message, and whether it is a warning

    def __init__(self, scene: Scene, runner: type[Runner], parent: QObject | None) -> None:
        super().__init__(parent)
        self.scene = scene
        self.runner = runner
        self.history = History()
        self.runs = Runs(runner, self)
        self.player = Player(self.runs, self)
        self._stashed: StashedScene | None = None
        self.focus = 0  # the side that the docks show
        self.selection: frozenset[int] = frozenset()  # ids
        self.keep_fitted = False
        self.draft: Draft | None = None
        self.judging: Judging | None = None
        self._judged: object = None  # whose scores the threshold was chosen for
        self.fractions = True  # where a small problem has them
        self.part: Part | None = None  # clicked or typed, to see its own working
        self._gesture: Snapshot | None = None
        self.wanted_axes: tuple[Axis, ...] = ()
        self._axes: tuple[object, CanvasAxes] | None = None  # with what they were fitted for
        self._view: tuple[object, CanvasView] | None = None
        self._shared_axes: CanvasAxes | None = None
        self.runs.follow(scene.experiments)
        self._shown = self.setup
        self.runs.framed.connect(self._on_frame)
        self.player.moved.connect(self._on_move)
        self.changed.connect(self._share_view)
        self.selected.connect(self._share_view)
        self.replaced.connect(self.refit_axes)
        self.replaced.connect(self._drop_threshold)
        self.replaced.connect(lambda: self.show_part(None))
        self._share_view()

    @property
    def clients(self) -> list[RunClient]:
        return self.runs.clients

    @property
    def client(self) -> RunClient:
        return self.clients[self.focus]

    @property
    def frame(self) -> Frame | None:
        return self.client.frame

    @property
    def setup(self) -> Setup:
        """As it is at the step on screen."""
        return self.setup_of(self.focus)

    @property
    def points(self) -> Points:
        return self.setup.points

    @property
    def view(self) -> CanvasView:
        """The axes are fitted again only for other columns or settings, not for each edit."""
        setup, wanted = self.setup, self.wanted_axes or self.scene.usual_axes
        first = self.scene.experiments[0].setup
        key = self.wanted_axes, setup.points.layout, setup.task, setup.held_out, first.standardise
        if self._axes is None or self._axes[0] != key:
            self._axes = key, CanvasAxes.of(replace(setup, standardise=first.standardise), wanted)
        made_for = self._axes[1], setup, self.selection
        if self._view is None or self._view[0] != made_for:
            self._view = made_for, CanvasView.selecting(*made_for)
        return self._view[1]

    def set_axes(self, axes: tuple[Axis, ...]) -> None:
        """The run is untouched: only its picture changes."""
        self.wanted_axes = axes
        self.player.begin_interaction()  # so a draft comes first
        self.changed.emit()

    def set_judging(self, judging: Judging | None) -> None:
        """Opens the Judge panel, or with None closes it. The run is untouched."""
        self.judging, self._judged = judging, self._scores_source()
        self._share_view()
        self.judging_changed.emit()

    def set_fractions(self, on: bool) -> None:
        self.fractions = on
        self.changed.emit()

    def show_part(self, part: Part | None) -> None:
        self.part = part
        self._share_view()

    def refit_axes(self) -> None:
        self._axes = None
        self._share_view()

    def setup_of(self, side: int) -> Setup:
        return self.scene.experiments[side].setup_at(self.player.step)

    def close(self) -> None:
        self.closing.emit()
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
        if scene.experiments[0].setup.points is not self.points:
            self.wanted_axes, self._axes = (), None
        self._commit(scene, step, label, self.keep_fitted and step == 0)
        self.history.past[-1] = self.history.past[-1]._replace(replaces=True)
        self._forget_earlier_curves()
        self.replaced.emit()

    def rerun(self, scene: Scene) -> None:
        """The same scene with its code run again, or stopped. There is nothing to undo."""
        self.rerunning.emit(scene)
        self._show(scene, 0, to_end=False)

    def restart_as(self, scene: Scene, label: str) -> None:
        self._commit(scene, 0, label)

    @property
    def stashed(self) -> bool:
        return self._stashed is not None

    @property
    def own(self) -> Snapshot:
        """The user's own scene and step, even while a lesson's is on screen."""
        return self._stashed.snapshot if self._stashed else Snapshot(self.scene, self.player.step)

    def stash_and_show(self, scene: Scene) -> None:
        self._stashed = self._stashed or StashedScene(
            self.own, self.history, self.wanted_axes, self.judging
        )
        self._swap(Snapshot(scene, 0), History(), (), None)

    def unstash(self) -> None:
        if self._stashed is not None:
            stashed, self._stashed = self._stashed, None
            self._swap(*stashed)

    def _swap(
        self, snapshot: Snapshot, history: History, axes: tuple[Axis, ...], judging: Judging | None
    ) -> None:
        """Replaces everything, undo's history too."""
        self.player.pause()
        self.select(())
        self.history, self.keep_fitted, self.wanted_axes, self._axes = history, False, axes, None
        self._show(snapshot.scene, snapshot.step, to_end=False)
        self._forget_earlier_curves()
        self.replaced.emit()
        self.set_judging(judging)

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    # Choices that undo leaves alone.

    def set_keep_fitted(self, on: bool) -> None:
        self.keep_fitted = on
        self.player.seek(END if on else self.player.step)
        self.changed.emit()

    def set_draft(self, draft: Draft | None) -> None:
        if draft != self.draft:
            self.draft = draft
            self.drafted.emit()

    def set_focus(self, side: int) -> None:
        if side != self.focus:
            self.focus, self._shown = side, self.setup_of(side)
            self.changed.emit()
            self.framed.emit()

    def select(self, ids: Iterable[int]) -> None:
        selection = frozenset(map(int, ids))
        if selection != self.selection:
            self.selection = selection
            if self.part is not None and self.part.kind in ("place", "centre"):
                self.part = None  # whereas a unit's working is then shown at the selected point
            for client in self.clients:
                client.want(selected=min(selection) if len(selection) == 1 else None)
            self.selected.emit()

    def _share_view(self) -> None:
        if self._judged != self._scores_source():
            self._drop_threshold()
        view = self.view
        shared: dict[str, object] = {"fractions": self.fractions, "part": self.part}
        shared |= {"plane": view.plane, "slice_name": view.slice_name, "above": view.above}
        for client in self.clients:
            judging = self.judging and self.judging.for_side(client is self.client)
            wanted = shared | {"judging": judging}
            if any(getattr(client.request, name) != value for name, value in wanted.items()):
                client.want(**wanted)
        before, self._shared_axes = self._shared_axes, view.axes
        if before is not None and not before.looks_like(view.axes):
            self.turned.emit()

    def _drop_threshold(self) -> None:
        if self.judging is not None:
            self.set_judging(replace(self.judging, threshold=None))

    def _scores_source(self) -> object:
        return self.focus, self.setup.algorithm, self.points.layout, self.points.classes

    def _origin(self) -> Snapshot:
        return self._gesture or Snapshot(self.scene, self.player.step)

    def _forget_earlier_curves(self) -> None:
        for client in self.clients:
            client.earlier_curves = []

    def _commit(self, scene: Scene, step: int, label: str, to_end: bool = False) -> None:
        origin = self._origin()
        if origin.scene is self.scene:
            self.history.record(origin._replace(label=label))
            for client, experiment in zip(self.clients, scene.experiments, strict=False):
                client.keep_earlier_curves(origin.step, experiment)
        if self._gesture is not None:
            self.player.begin_interaction()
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
        self.scene, before = scene, self._shown
        self.focus = min(self.focus, len(scene.experiments) - 1)
        self.runs.follow(scene.experiments, smoothly=self._gesture is not None)
        self._shown = scene.experiments[self.focus].setup_at(step)
        if (before.algorithm, before.columns) != (self._shown.algorithm, self._shown.columns):
            self.part = None
        self.player.jump(step, END if to_end and not self.player.playing else None)
        self.select(self.points.ids[self.points.rows(list(self.selection))])
        self.changed.emit()
        self.edited.emit()

    def _on_move(self) -> None:
        if self.setup is not self._shown:
            before, self._shown = self._shown, self.setup
            self.changed.emit()
            latest = self.scene.experiments[self.focus].setup_at(END).points
            if (before.points is latest) != (self.points is latest) and not self.stashed:
                self.said.emit("" if self.points is latest else REWOUND, False)

    def _on_frame(self, client: RunClient) -> None:
        if client is self.client:
            self.framed.emit()
