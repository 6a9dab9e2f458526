"""`mlgui list`: everything that the other commands can name."""

from argparse import ArgumentParser, Namespace
from typing import Any

from algorithms.core.algorithm import Algorithm
from algorithms.registry import ALGORITHMS
from mlgui.cli.options import add_json_argument
from mlgui.cli.output import print_json, print_table
from mlgui.course.derivations.reading import course_derivations
from mlgui.course.labs.catalogue import LABS
from mlgui.course.lessons.reading import course_lessons
from mlgui.course.practice.catalogue import KINDS
from mlgui.document.exercises import exercises
from mlgui.document.presets import PRESETS


def add_arguments(parser: ArgumentParser) -> None:
    add_json_argument(parser)


def run(args: Namespace) -> int:
    catalogue: dict[str, list[dict[str, Any]]] = {
        "algorithms": [
            {"id": kind.id, "title": kind.title, "task": kind.task, "params": kind().values()}
            for kind in ALGORITHMS.values()
        ],
        "presets": [{"id": preset.id, "title": preset.title} for preset in PRESETS.values()],
        "labs": [{"id": lab.id, "title": lab.title} for lab in LABS.values()],
        "lessons": [{"id": id, "title": lesson.title} for id, lesson in course_lessons().items()],
        "derivations": [{"id": id, "title": d.title} for id, d in course_derivations().items()],
        "questions": [{"id": id, "title": kind.title} for id, kind in KINDS.items()],
        "exercises": [{"id": id, "title": each.title} for id, each in exercises().items()],
    }
    if args.json:
        print_json(catalogue)
        return 0
    for heading, entries in catalogue.items():
        print_table(heading.capitalize(), ([entry["id"], entry["title"]] for entry in entries))
    print_table(
        "Parameters and their defaults, for --set",
        ([id, _defaults(kind())] for id, kind in ALGORITHMS.items()),
    )
    print_table(
        "The labs' values, for render --lab with --set",
        ([id, " ".join(lab.parameters())] for id, lab in LABS.items()),
    )
    return 0


def _defaults(algorithm: Algorithm[Any, Any]) -> str:
    return " ".join(
        f"{name}={parameter.text(getattr(algorithm, name))}"
        for name, parameter in algorithm.parameters().items()
    )
