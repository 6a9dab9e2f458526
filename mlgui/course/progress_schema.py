"""What a sound progress file holds."""

from datetime import date
from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta

from mlgui.schema import Damaged, checked


class KeptQuestion(TypedDict):
    kind: str
    number: int
    typed: list[str]  # what each of its boxes holds


class KeptPaper(TypedDict):
    """A mock paper that has not been handed in."""

    questions: list[KeptQuestion]
    seconds_left: Annotated[int, Meta(ge=0)]
    open_at: Annotated[int, Meta(ge=0)]


class _Marks(TypedDict):
    right: Annotated[int, Meta(ge=0)]
    wrong: Annotated[int, Meta(ge=0)]
    recent: list[bool]


class _Review(TypedDict):
    due: date
    passed: Annotated[int, Meta(ge=0)]


class _Keys(TypedDict):
    review: NotRequired[dict[str, _Review]]
    paper: NotRequired[KeptPaper | None]
    pages: dict[str, list[str]]
    labs: list[str]
    exercises: NotRequired[list[str]]
    practice: dict[str, _Marks]


def is_sound(stored: dict[str, Any]) -> bool:
    try:
        checked(stored, _Keys)
    except Damaged:
        return False
    return True
