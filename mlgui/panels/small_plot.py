"""A small plot that follows the run."""

from mlgui.canvas.plot import MarkPlot
from mlgui.session.player import Player


class SmallPlot(MarkPlot):
    """Like the canvas, it gives up some polish while the run plays fast."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player

    @property
    def draft_quality(self) -> bool:
        return self._player.draft_quality
