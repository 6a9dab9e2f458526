"""Reads lesson files. Every refusal names the file and the place in it."""

import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from algorithms.core.arrays import as_numbers
from algorithms.core.errors import InputError, unknown
from algorithms.core.marks import Box
from algorithms.registry import find
from mlgui.course.labs.catalogue import find_lab
from mlgui.course.lessons.conditions import parse_conditions
from mlgui.course.lessons.lesson import BenchScene, Goal, LabScene, Lesson, Page
from mlgui.course.lessons.prose import parse_prose
from mlgui.course.lessons.schema import BenchKeys, LabKeys, LessonKeys, PageKeys, PointKeys
from mlgui.course.lessons.script import parse_script
from mlgui.course.topics import TOPICS
from mlgui.document.axes import named
from mlgui.document.experiment import HELD_OUT, Experiment, Setup
from mlgui.document.judging import TITLES, Judging
from mlgui.document.points import Points
from mlgui.document.presets import find_preset
from mlgui.document.scene import Scene
from mlgui.locate import resource
from mlgui.schema import Damaged, checked

FORMAT = 1
MOST_BYTES = 1_000_000
TOOLS = ("point", "spray", "move", "erase", "relabel", "choose")

T = TypeVar("T")
Table = Mapping[str, Any]
PROSE = ("text", "slip", "task", "hint", "done")
POINTS = PointKeys.__annotations__
PARTICULAR = ("set", "model", "inside", "controls", "free")  # to one algorithm or lab


@cache
def course_lessons() -> dict[str, Lesson]:
    """The lessons that come with mlgui, in the order they are studied."""
    lessons = [read_lesson(path, path.stem) for path in resource("lessons").glob("*.toml")]
    place = {id: k for k, id in enumerate(TOPICS)}
    lessons.sort(key=lambda lesson: (place.get(lesson.topic, len(place)), lesson.order, lesson.id))
    return {lesson.id: lesson for lesson in lessons}


def find_lesson(name: str) -> Lesson:
    """By its id, or by the path of a teacher's own file."""
    if name.lower().endswith(".toml"):
        return read_lesson(Path(name))
    if name not in course_lessons():
        raise unknown("lesson", name, course_lessons())
    return course_lessons()[name]


def read_lesson(path: Path, id: str = "") -> Lesson:
    with at(path.name):
        table = load_toml(path)
        version = table.get("format")
        if type(version) is int and version > FORMAT:
            raise InputError(f"It is in lesson format {version}. Update mlgui to open it.")
        if version != FORMAT:
            raise InputError(
                f"It does not say that it is a lesson. Begin it with format = {FORMAT}."
            )
        check_keys(table, LessonKeys, "title", "page")
        if "topic" in table and table["topic"] not in TOPICS:
            raise unknown("topic", table["topic"], TOPICS)
        pages: list[Page] = []
        for number, entry in enumerate(table["page"], 1):
            with at(f"page {number}"):
                pages.append(_page(entry, table.get("scene", {})))
                if any(page.title == pages[-1].title for page in pages[:-1]):
                    raise InputError("An earlier page has this title. Give each its own.")
    words = table["title"], table.get("summary", ""), table.get("topic", "")
    return Lesson(id or str(path.resolve()), path, *words, table.get("order", 1), tuple(pages))


class _Placed(InputError):
    """An error whose message begins with a place."""


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise _Placed(f"{place}{',' if isinstance(error, _Placed) else ':'} {error}") from None


def load_toml(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InputError("It is over 1 MB, too large for a lesson. Choose a lesson file.")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the file's name and permissions.") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"Line {line} is not UTF-8 text. Save the file as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = "Put text with formulas between '''." if "\\" in str(error) else "Mend it there."
        raise InputError(f"{error}. {remedy}") from None


def check_keys(table: Any, keys: type, *required: str) -> None:
    if not isinstance(table, dict):
        raise InputError("This must be a table. Begin each page with [[page]].")
    for key in table:
        if key not in keys.__annotations__:
            raise unknown("key", key, keys.__annotations__)
    try:
        checked(table, keys)
    except Damaged as error:
        raise InputError(f"{error}.") from None
    for key in required:
        if not table.get(key):
            raise InputError(f"{key} is missing or empty. Add it.")


def _page(table: Table, shared: Table) -> Page:
    def read(key: str, parse: Callable[[Any], T], default: Any = "") -> T:
        with at(key):
            return parse(table.get(key, default))

    check_keys(table, PageKeys, "title", "text")
    if "task" in table or "goals" in table:
        check_keys(table, PageKeys, "task", "goals")
    page = Page(
        table["title"],
        read("scene", lambda own: read_scene(own, shared), {}),
        **{key: read(key, parse_prose) for key in PROSE},
        goals=read("goals", _goals, {}),
        remarks=read("remarks", _goals, {}),
        solution=read("solution", parse_script),
        wrong=read("wrong", parse_script),
    )
    verbs = {action.verb for action in page.solution + page.wrong} - {"set", "answer", "expect"}
    if isinstance(page.scene, LabScene) and verbs:
        raise InputError(f"A lab cannot '{min(verbs)}'. Use set, answer and expect in its scripts.")
    return page


def _goals(table: Table) -> tuple[Goal, ...]:
    for words, text in table.items():
        if not isinstance(text, str):
            raise InputError(f'Put both sides of {words} in quotes: "No errors" = "errors = 0".')
    return tuple(Goal(words, parse_conditions(text)) for words, text in table.items())


def read_scene(own: Table, shared: Table) -> BenchScene | LabScene:
    """The page's own keys, over those of the lesson's [scene] that still apply."""
    kind = "lab" if "lab" in own or ("lab" in shared and "algorithm" not in own) else "algorithm"
    inherited = dict(shared) if kind in shared or not shared.keys() & {"lab", "algorithm"} else {}
    if own.keys() & {"points", "preset"}:
        inherited = {key: value for key, value in inherited.items() if key not in POINTS}
    if kind in inherited and own.get(kind, inherited[kind]) != inherited[kind]:
        inherited = {key: value for key, value in inherited.items() if key not in PARTICULAR}
    keys = LabKeys if kind == "lab" else BenchKeys
    check_keys(inherited, keys)
    check_keys(own, keys)
    table = {**inherited, **own, "set": inherited.get("set", {}) | own.get("set", {})}
    check_keys(table, keys, kind)
    return _lab_scene(table) if kind == "lab" else _bench_scene(table)


def _lab_scene(table: Table) -> LabScene:
    lab = find_lab(table["lab"]).with_values(table["set"])
    known = list(lab.parameters())
    return LabScene(lab, _names(table, "controls", known), _names(table, "free", known))


def _names(table: Table, key: str, known: list[str]) -> tuple[str, ...]:
    for name in table.get(key, ()):
        if name not in known:
            raise unknown("control", name, known)
    return tuple(table.get(key, ()))


def _bench_scene(table: Table) -> BenchScene:
    if "points" in table and (extra := table.keys() & POINTS.keys() - {"points"}):
        raise InputError(f"{min(extra)} is for ready-made points. Give it or points, not both.")
    recipe = None
    if "points" not in table:
        preset = find_preset(table.get("preset", find(table["algorithm"]).preset))
        changes = {key: table[key] for key in ("size", "noise", "seed") if key in table}
        recipe = replace(preset.recipe(), **changes)
    points = recipe.points() if recipe else _points(table["points"])
    if "columns" in table:
        whole = Setup.of(points, table["algorithm"])
        points = whole.using(whole.inputs_named(table["columns"]))
    # A page's words are about its numbers, so nothing is standardised unless it says so.
    parameters = {"standardize": table.get("standardise", False), **table["set"]}
    setup = replace(
        Setup.of(points, table["algorithm"], **parameters),
        held_out=HELD_OUT.clean("held_out", table.get("held_out", 0)) / 100,
    )
    if table.get("tool", "move") not in TOOLS:
        raise unknown("tool", table["tool"], TOOLS)
    if table.get("judge", "") not in ("", *TITLES):
        raise unknown("way of judging", table["judge"], TITLES)
    shown = ("step", "keep_fitted", "inside", "tool", "snap", "edits")
    return BenchScene(
        Scene((Experiment(setup, table.get("model") or None),), recipe),
        view=_view(table["view"]) if "view" in table else None,
        judging=Judging(table["judge"]) if table.get("judge") else None,
        axes=named(setup, table["axes"]) if "axes" in table else (),
        controls=_names(table, "controls", [*setup.parameters, "standardise", "columns"]),
        **{key: table[key] for key in shown if key in table},
    )


def _view(given: Any) -> Box:
    sides = as_numbers(given, "view")
    if sides.shape != (4,) or not (sides[::2] < sides[1::2]).all():
        raise InputError("view must be [left, right, bottom, top], as in [-4, 4, -3, 3].")
    return Box(*sides.tolist())


def _points(given: Any) -> Points:
    """A list of rows, or a table of such lists by class."""
    classes = given if isinstance(given, dict) else {"A": given}
    groups = [as_numbers(rows, "points") for rows in classes.values()]
    shapes = {group.shape[1:] for group in groups if group.size} or {(2,)}
    if not groups or len(shapes) > 1 or len(shape := shapes.pop()) != 1:
        raise InputError(
            "Each point must be a pair, as in points = { A = [[0, 1], [2, 3]] }, or they must all "
            "be lists of another one length."
        )
    groups = [group.reshape(-1, *shape) for group in groups]
    labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    spare = [name for name in "AB" if name not in classes]
    return Points.of(np.vstack(groups), labels, (*classes, *spare)[: max(2, len(classes))])
