"""Puts a page's scene on the bench, while the user's own work waits untouched."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from algorithms.programs.source import Source
from mlgui.canvas.navigation import fitting
from mlgui.decks.deck import Page
from mlgui.document.saved import SavedScene, ViewState
from mlgui.document.scene import Scene
from mlgui.panels.view_state import SceneView

ROOMY = 2  # a view this many times the size of the points was zoomed out on purpose


class Stage(QObject):
    lost = Signal()  # the user has opened something of their own
    code_waits = Signal(object)  # the source of a page's own algorithm, which has yet to be run

    def __init__(self, view: SceneView) -> None:
        super().__init__(view.centre)
        self._view, self._bench = view, view.centre.bench
        self.saved: SavedScene | None = None  # the page's, while it is on the bench
        self._own = ViewState()
        self._allowed: set[Source] = set()  # code that the user has run in this window
        self._rerun: Scene | None = None  # the page's scene, with its code allowed or stopped
        self._bench.edited.connect(self._on_edit)
        self._bench.rerunning.connect(self._on_rerun)

    @property
    def changed(self) -> bool:
        return self.saved is not None and self._bench.scene not in (self.saved.scene, self._rerun)

    def runnable(self, saved: SavedScene) -> SavedScene:
        """A deck's code never runs unasked, but one Run serves every page with the same code."""
        waiting = {program.source for program in saved.scene.programs if not program.allowed}
        if waiting and waiting <= self._allowed:
            return replace(saved, scene=saved.scene.allowing_code(True))
        return saved

    def show(self, page: Page) -> None:
        if self.saved is None:
            self._own = self._view.state()
        self.saved = saved = page.saved
        self._rerun = scene = self.runnable(saved).scene
        self._bench.stash_and_show(scene)
        self._view.restore(replace(saved.view_state, inside=page.inside))
        self._bench.player.jump(saved.step)
        self._view.centre.tell(*saved.notes)
        if waiting := [program for program in scene.programs if not program.allowed]:
            self.code_waits.emit(waiting[0].source)

    def leave(self) -> None:
        if self.saved is not None:
            self.saved = None
            self._bench.unstash()
            self._view.restore(self._own)

    def capture(self) -> SavedScene:
        """What is on screen. A view of all the points is left to fit whatever canvas it gets."""
        bench, state = self._bench, self._view.on_screen()
        if state.box is not None:
            seen, needed = (np.reshape(box, (2, 2)) for box in (state.box, fitting(bench.view.xy)))
            cropped = ((bench.view.xy < seen[:, 0]) | (bench.view.xy > seen[:, 1])).any()
            if not cropped and (np.diff(seen) < ROOMY * np.diff(needed)).any():
                state = replace(state, box=None)
        return SavedScene(bench.scene, bench.player.step, state)

    def _on_rerun(self, scene: Scene) -> None:
        if not self.changed:
            self._rerun = scene

    def _on_edit(self) -> None:
        for program in self._bench.scene.programs:
            if program.allowed:
                self._allowed.add(program.source)
        if self.saved is not None and not self._bench.stashed:
            self.saved = None
            self.lost.emit()
