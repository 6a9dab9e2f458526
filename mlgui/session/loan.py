"""A lesson borrows the window, and the user's own work waits untouched."""

from typing import TYPE_CHECKING

from mlgui.document.history import History, Snapshot
from mlgui.document.scene import Scene

if TYPE_CHECKING:
    from mlgui.session.live_scene import LiveScene


class Loan:
    def __init__(self, live: "LiveScene") -> None:
        self._live = live
        self._aside: tuple[Snapshot, History] | None = None

    @property
    def active(self) -> bool:
        return self._aside is not None

    @property
    def own(self) -> Snapshot:
        """The user's own scene and step, even while a lesson's is on screen."""
        return self._aside[0] if self._aside else Snapshot(self._live.scene, self._live.player.step)

    def begin(self, scene: Scene) -> None:
        self._aside = self._aside or (self.own, self._live.history)
        self._live.swap(Snapshot(scene, 0), History())

    def end(self) -> None:
        if self._aside is not None:
            aside, self._aside = self._aside, None
            self._live.swap(*aside)
