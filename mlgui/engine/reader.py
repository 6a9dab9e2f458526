"""Reads tables and large scenes in a process of their own."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from algorithms.core.errors import InputError
from mlgui.document.saved import Saved
from mlgui.engine.worker import Service
from mlgui.scenes.reading import read_scene
from mlgui.tables.preview import Ask, Preview, Previewer


@dataclass(frozen=True)
class ReadScene:
    path: Path


class Reader(Service):
    def __init__(self) -> None:
        self._previewer = Previewer()

    def answer(self, message: Ask | ReadScene) -> Iterator[Preview | Saved | InputError]:
        if isinstance(message, ReadScene):
            yield scene_or_refusal(message.path)
        else:
            yield self._previewer.preview(message)


def scene_or_refusal(path: Path) -> Saved | InputError:
    try:
        return read_scene(path)
    except InputError as error:
        return InputError(str(error))
