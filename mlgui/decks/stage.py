"""Puts a page's scene on the bench, while the user's own work waits untouched."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from mlgui.canvas.navigation import fitting
from mlgui.decks.deck import Page
from mlgui.document.saved import SavedScene, ViewState
from mlgui.panels.view_state import SceneView

ROOMY = 2  # a view this many times the size of the points was zoomed out on purpose


class Stage(QObject):
    lost = Signal()  # the user has opened something of their own

    def __init__(self, view: SceneView) -> None:
        super().__init__(view.centre)
        self._view, self._bench = view, view.centre.bench
        self.saved: SavedScene | None = None  # the page's, while it is on the bench
        self._own = ViewState()
        self._bench.edited.connect(self._on_edit)

    @property
    def changed(self) -> bool:
        return self.saved is not None and self._bench.scene is not self.saved.scene

    def show(self, page: Page) -> None:
        if self.saved is None:
            self._own = self._view.state()
        self.saved = saved = page.saved
        self._bench.stash_and_show(saved.scene)
        self._view.restore(replace(saved.view_state, inside=page.inside))
        self._bench.player.jump(saved.step)
        self._view.centre.tell(*saved.notes)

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

    def _on_edit(self) -> None:
        if self.saved is not None and not self._bench.stashed:
            self.saved = None
            self.lost.emit()
