"""Recorded attempts at a task, such as `set C 10; end`: what a student would do, in order."""

import json
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol

from algorithms.core.errors import InputError, unknown
from algorithms.core.wording import count
from mlgui.course.lessons.conditions import parse_conditions
from mlgui.document.experiment import END
from mlgui.document.judging import Judging
from mlgui.document.points import Points

if TYPE_CHECKING:
    from mlgui.session.workbench import Workbench

NUMBER, WHOLE = r"-?\d+(?:\.\d+)?", r"(\d{1,9})"
# Each verb's pattern, and an example for when it does not match.
VERBS = {
    "end": ("", "end"),
    "step": (WHOLE, "step 3"),
    "restart": ("", "restart"),
    "set": (r"(\S+) (.+)", "set C 10"),
    "model": (r"(\{.*\})", 'model {"w": [1, 0], "b": 0}'),
    "choose": (rf"{WHOLE}(?: {WHOLE})?", "choose 1 4"),
    "add": (rf"({NUMBER}(?: .+)?)", "add 1.5 2 B"),
    "move": (rf"{WHOLE} ({NUMBER}(?: {NUMBER})*)", "move 3 1.5 2"),
    "columns": (r"(\d+(?: \d+)*)", "columns 1 2"),
    "erase": (WHOLE, "erase 3"),
    "threshold": (rf"({NUMBER})", "threshold 0.2"),
    "answer": (r"(.+)", "answer 1/2"),
    "expect": (r"(.+)", "expect errors = 0"),
}


class Desk(Protocol):
    """Whatever a script is played on."""

    bench: "Workbench"

    def set(self, name: str, value: Any) -> None: ...
    def answer(self, text: str) -> None: ...


@dataclass(frozen=True)
class Action:
    verb: str
    words: tuple[str, ...]

    def perform(self, desk: Desk) -> None:
        """`expect` does nothing here: it records a number for the tests to confirm."""
        bench = desk.bench
        match self.verb, *self.words:
            case ("end",):
                bench.player.seek(END)
            case "step", step:
                bench.player.seek(int(step))
            case ("restart",):
                bench.restart()
            case "set", name, value:
                desk.set(name, _value(value))
            case "model", fields:
                bench.set_model(_value(fields))
            case "choose", *numbers:
                bench.choose(tuple(_id(bench.points, n) for n in numbers))
            case (("add" | "move" | "erase"), *_):
                points = self._edited(bench.points)
                bench.edit_points(lambda _: points, "Change a point")
            case "columns", text:
                bench.use_inputs([int(number) - 1 for number in text.split()])
            case "threshold", value:
                bench.set_judging(replace(bench.judging or Judging(), threshold=float(value)))
            case "answer", text:
                desk.answer(text)

    def _edited(self, points: Points) -> Points:
        if self.verb == "erase":
            return points.erased([_id(points, self.words[0])])
        values, name = _row(points, self.words[-1])
        if self.verb == "move":
            return points.moved([_id(points, self.words[0])], values)
        if name and name not in points.classes:
            raise unknown("class", name, points.classes)
        return points.added(values, points.classes.index(name) if name else 0)


def parse_script(text: str) -> tuple[Action, ...]:
    return tuple(_action(line.split()) for line in re.split(r"[;\n]", text) if line.strip())


def _action(line: list[str]) -> Action:
    verb, rest = line[0], " ".join(line[1:])
    if verb not in VERBS:
        raise unknown("action", verb, VERBS)
    pattern, example = VERBS[verb]
    match = re.fullmatch(pattern, rest)
    if match is None or (verb == "model" and not isinstance(_value(rest), dict)):
        raise InputError(f"Cannot read '{' '.join(line)}'. Write it like '{example}'.")
    if verb == "expect":
        parse_conditions(rest)
    return Action(verb, tuple(word for word in match.groups() if word is not None))


def _value(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _row(points: Points, text: str) -> tuple[list[float], str]:
    """A number for each column, and whatever follows them."""
    width = len(points.columns)
    words = text.split(" ", width)
    if len(words) < width or not all(re.fullmatch(NUMBER, word) for word in words[:width]):
        raise InputError(f"Cannot read '{text}' as a point. Give {count(width, 'number')}.")
    return list(map(float, words[:width])), "".join(words[width:])


def _id(points: Points, number: str) -> int:
    if not 1 <= int(number) <= len(points):
        raise InputError(f"There is no point {number}. Give a number from 1 to {len(points)}.")
    return int(points.ids[int(number) - 1])
