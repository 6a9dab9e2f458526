"""The keys of a lesson file, and what each may hold. Their defaults are in `lesson.py`."""

from typing import Annotated, Any, TypedDict

from msgspec import Meta

Count = Annotated[int, Meta(ge=0)]
Table = dict[str, Any]


class LessonKeys(TypedDict, total=False):
    title: str
    summary: str
    topic: str
    format: Count
    order: Count
    scene: Table
    page: list[Any]


class PageKeys(TypedDict, total=False):
    title: str
    text: str
    slip: str
    task: str
    hint: str
    done: str
    solution: str
    wrong: str
    scene: Table
    goals: Table
    remarks: Table


class PointKeys(TypedDict, total=False):
    points: list[Any] | Table
    preset: str
    size: Count
    noise: float
    seed: Count


class BenchKeys(PointKeys, total=False):
    algorithm: str
    set: Table
    model: Table
    held_out: float
    standardise: bool
    step: Count
    keep_fitted: bool
    inside: str
    judge: str
    tool: str
    snap: bool
    controls: list[Any]
    edits: Count
    view: list[Any]
    columns: list[str]
    axes: list[str]


class LabKeys(TypedDict, total=False):
    lab: str
    set: Table
    controls: list[Any]
    free: list[Any]
