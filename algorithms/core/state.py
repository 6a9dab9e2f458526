"""The state of a run between two steps."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from algorithms.core.arrays import Frozen, freeze

Status = Literal[
    "running", "converged", "limit", "stopped_early", "diverged", "infeasible", "failed"
]
BAD_ENDINGS = ("diverged", "infeasible", "failed")  # the last is for a mistake in a user's code


@dataclass(frozen=True, eq=False, kw_only=True)
class State(Frozen):
    """Everything the next step needs. Each algorithm adds its own fields.

    Scenes store states as JSON, so a field is a number, text, None, an array, a tuple of such
    values, or a `Frozen` dataclass of them.
    """

    index: int = 0
    phase: str = "start"
    touched: tuple[int, ...] = ()  # the rows that this step chose
    status: Status = "running"
    message: str = ""  # why the run ended
    notes: tuple[str, ...] = ()  # what the user should know about the result

    def then(self, phase: str, touched: tuple[int, ...] = (), **changes: Any) -> Self:
        """The state one step later."""
        copy = self._changed(changes)
        fields = copy.__dict__
        fields["index"], fields["phase"], fields["touched"] = self.index + 1, phase, touched
        return copy

    def replace(self, **changes: Any) -> Self:
        """A changed copy, like `dataclasses.replace` but quick enough for every step."""
        return self._changed(changes)

    def ended(self, status: Status, message: str) -> Self:
        return self.replace(status=status, message=message)

    def _changed(self, changes: dict[str, Any]) -> Self:
        fields = self.__dict__ | changes
        if len(fields) != len(self.__dict__):
            raise TypeError(f"no such field: {changes.keys() - self.__dict__.keys()}")
        freeze(changes.values())
        copy = object.__new__(type(self))
        object.__setattr__(copy, "__dict__", fields)
        return copy
