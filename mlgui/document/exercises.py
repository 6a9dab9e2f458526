"""The coding exercises' words and starter files, from resources/exercises/."""

import re
import textwrap
import tomllib
from dataclasses import dataclass
from functools import cache

from algorithms.core.errors import unknown
from mlgui.locate import resource

NAMED = re.compile(r"""^exercise\s*=\s*["']([\w-]+)["']""", re.MULTILINE)


@dataclass(frozen=True)
class ExerciseText:
    id: str
    title: str
    topic: str
    preset: str
    statement: str
    hints: list[str]
    starter: str
    solution: str

    def file(self, code: str, with_statement: bool = True) -> str:
        """The starter or the solution, naming its exercise so that Check knows what to do."""
        lines = [textwrap.fill(line, 88) for line in self.statement.splitlines()]
        about = "\n\n" + "\n".join(lines) + "\n" if with_statement else ""
        named = code.replace("\ntask = ", f'\nexercise = "{self.id}"\ntask = ', 1)
        return f'"""{self.title}.{about}"""\n\n{named}'


@cache
def exercises() -> dict[str, ExerciseText]:
    return {
        path.stem: ExerciseText(path.stem, **tomllib.loads(path.read_text("utf-8")))
        for path in sorted(resource("exercises").glob("*.toml"))
    }


def find_exercise(id: str) -> ExerciseText:
    if id not in exercises():
        raise unknown("exercise", id, exercises())
    return exercises()[id]


def exercise_in(code: str) -> str:
    """The id that a file gives in a line such as exercise = "em", or nothing."""
    found = NAMED.search(code)
    return found[1] if found and found[1] in exercises() else ""
