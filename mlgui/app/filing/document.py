"""Which file the work on screen belongs to, and whether Save may write there."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from algorithms.core.errors import InputError
from mlgui.document.saved import Draft, SavedScene
from mlgui.document.scene import Scene
from mlgui.scenes import digest

CHANGED_ELSEWHERE = "The file has been changed by another window or program."


class Origin(NamedTuple):
    """A scene file, and what it held when this window last read or wrote it."""

    path: Path
    digest: str


@dataclass(eq=False)
class Document:
    """What is known of the file behind a scene."""

    safe: Scene | None  # as it was opened or last saved
    origin: Origin | None = None  # where Save writes
    source: Path | None = None  # the data file that it was made from
    # Since it was safe: whether it has been edited in presenter mode, and outside it.
    edited_presenting: bool = False
    edited_otherwise: bool = False
    safe_draft: Draft | None = None  # the editor's code, as the scene file has it

    @property
    def path(self) -> Path | None:
        return self.origin.path if self.origin else None

    @property
    def name(self) -> str:
        known = self.path or self.source
        return known.name if known else "Untitled"

    def write(self, path: Path, overwrite: bool, saved: SavedScene) -> None:
        """Unless told to `overwrite`, refuses a file that somebody else has saved meanwhile."""
        from mlgui.scenes.writing import write_scene

        if not overwrite and self.origin and digest_of(path) not in ("", self.origin.digest):
            raise InputError(CHANGED_ELSEWHERE)
        write_scene(path, saved)
        self.origin = Origin(path, digest_of(path))


def digest_of(path: Path) -> str:
    """Empty where there is no file to lose."""
    try:
        return digest(path.read_bytes()) if path.is_file() else ""
    except OSError:
        return ""


def is_work(scene: Scene) -> bool:
    """A preset that nobody has touched is nobody's work."""
    steered = any(run.interventions or run.init for run in scene.experiments)
    return steered or (scene.recipe is None and len(scene.experiments[0].setup.points) > 0)
