"""A stretch of a derivation as a question: the lines before it are given, and the reasons."""

from functools import partial
from random import Random

from algorithms.core.explanation import Working
from mlgui.course.derivations.derivation import Derivation
from mlgui.course.derivations.marking import judge
from mlgui.course.derivations.reading import course_derivations, find_derivation
from mlgui.course.practice.question import AlgebraPart, Kind, Question

MOST_LINES = 3


def kinds() -> list[Kind]:
    return [
        Kind(
            f"derive-{id}",
            f"Derive: {each.title}",
            each.topic,
            partial(stretch, id),
            8,
            repeats=False,
        )
        for id, each in course_derivations().items()
    ]


def stretch(id: str, chance: Random) -> Question:
    derivation = find_derivation(id)
    lines = derivation.lines
    first = chance.randint(0, max(len(lines) - MOST_LINES, 0))
    asked = range(first, min(first + MOST_LINES, len(lines)))
    parts = [algebra_part(derivation, k, f"({'abc'[k - first]})") for k in asked]
    return Question(
        f"{derivation.aim}\n\n{';  '.join(derivation.legend().values())}."
        + "\n\nThese lines are given." * bool(first),
        parts=parts,
        solution=[said for k in asked for said in (lines[k].why, lines[k].shown(whole=True))],
        matrices=[line.shown() for line in lines[:first]],
    )


def algebra_part(
    derivation: Derivation, number: int, label: str = "", in_gap: bool = False
) -> AlgebraPart:
    line = derivation.lines[number]

    def preview(text: str) -> Working:
        return line.shown(derivation.read(number, text, in_gap), whole=True)

    return AlgebraPart(
        label,
        line.why,
        preview("□"),
        line.gap if in_gap else line.answer,
        partial(judge, derivation, number, in_gap=in_gap),
        preview,
        derivation.palette(),
    )
