"""Names a user's algorithm. What reads and runs it is loaded only once there is one."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

from algorithms.core.data import Task
from algorithms.programs.source import Source

if TYPE_CHECKING:
    from algorithms.programs.outline import Outline


class Program(str):
    """The id of a user's algorithm: its file's name, carrying the code.

    It goes wherever an id does, so every process can make the learner without being told of it
    first. No plain string finds one, which is why a lesson file cannot run code.
    """

    source: Source
    allowed: bool  # whether the user has asked for it to run
    outline: "Outline"

    def __new__(cls, source: Source, allowed: bool = True, task: Task | None = None) -> Self:
        """Raises CodeError if the text is not Python with a suitable `train`."""
        self = super().__new__(cls, source.name)
        self.source, self.allowed = source, allowed
        self.outline = _outline(source.name, source.text, task)
        return self

    def allowing(self, allowed: bool) -> Self:
        return type(self)(self.source, allowed, self.outline.task)

    @property
    def _key(self) -> tuple[Source, bool, Task]:
        return self.source, self.allowed, self.outline.task

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Program) and self._key == other._key

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return Program, self._key


@lru_cache(maxsize=16)
def _outline(name: str, text: str, task: Task | None) -> "Outline":
    from algorithms.programs.outline import outline

    return outline(name, text, task)
