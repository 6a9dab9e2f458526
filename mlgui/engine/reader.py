"""Reads tables and large scenes in a process of their own."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from algorithms.core.errors import InputError
from mlgui.document.saved import SavedScene
from mlgui.engine.worker import Service
from mlgui.scenes.reading import read_scene
from mlgui.tables.preview import Preview, Previewer, PreviewRequest


@dataclass(frozen=True)
class ReadScene:
    path: Path


class Reader(Service):
    def __init__(self) -> None:
        self._previewer = Previewer()

    def answer(
        self, message: PreviewRequest | ReadScene
    ) -> Iterator[Preview | SavedScene | InputError]:
        if isinstance(message, ReadScene):
            yield scene_or_refusal(message.path)
        else:
            yield self._previewer.preview(message)


def scene_or_refusal(path: Path) -> SavedScene | InputError:
    try:
        return read_scene(path)
    except InputError as error:
        return InputError(str(error))
