"""Whether a typed line is true, and is the step that was asked for.

Two formulas are taken to be the same if they agree at every one of several seeded random draws.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError
from mlgui.course.algebra.ambiguities import BRACKETS, other_meanings
from mlgui.course.algebra.evaluation import Values
from mlgui.course.algebra.operations import ShapeError, as_stored, described
from mlgui.course.algebra.parsing import LOOSE_READINGS, Reach
from mlgui.course.algebra.spelling import as_shown
from mlgui.course.algebra.tree import Node, name_of
from mlgui.course.answers import Verdict, listed, tidied, written
from mlgui.course.derivations.derivation import SET_TO_ZERO, Derivation, Line, assigned, label

TOLERANCE = 1e-6  # relative; some symbols are defined by finite differences
LOOSE_TOLERANCE = 1e-4  # for a line against its own left side, which may be a second derivative


def judge(derivation: Derivation, number: int, text: str, in_gap: bool = False) -> Verdict:
    """`text` is the right side of that line, or what belongs in its gap."""
    try:
        verdict = _as_read(derivation, number, text, in_gap)
    except ShapeError as error:
        verdict = Verdict("wrong", f"{error}{_sizes(derivation)}")
    except InputError as error:
        return Verdict("again", str(error))
    if verdict.outcome == "wrong" and (advice := _if_misread(derivation, number, text, in_gap)):
        return Verdict("again", advice)
    return verdict


def _as_read(derivation: Derivation, number: int, text: str, in_gap: bool) -> Verdict:
    line = derivation.lines[number]
    typed = derivation.completed(number, derivation.read(number, text, in_gap))
    if _agrees(derivation, number, typed, line.right):
        objection = _objection(derivation, number, typed)
        return Verdict("again", f"That is true, but {objection}") if objection else Verdict("right")
    if _is_zero_in_the_end(derivation, number, line.filled(text) if in_gap else text):
        return Verdict("again", "That is so at the solution, but give just what goes in the □.")
    return Verdict("wrong", _diagnosis(derivation, number, typed))


def _if_misread(derivation: Derivation, number: int, text: str, in_gap: bool) -> str:
    """How to type it more clearly, if it may have meant something true."""
    line = derivation.lines[number]

    def is_true(text: str, in_gap: bool, loose: Reach | None = None) -> bool:
        try:
            typed = derivation.completed(number, derivation.read(number, text, in_gap, loose))
            return _agrees(derivation, number, typed, line.right)
        except InputError:
            return False

    if in_gap and is_true(text, False):
        return "That is the whole side. Give just what goes in the □."
    if any(is_true(text, in_gap, reach) for reach in LOOSE_READINGS):
        return BRACKETS
    meanings = other_meanings(line.side(text))
    return next((advice for other, advice in meanings if is_true(other, in_gap)), "")


def flaw(derivation: Derivation, number: int) -> str:
    """What is wrong with a line of the file itself, if anything is."""
    line = derivation.lines[number]
    if not (judged := list(_judged_at(derivation.trials, number, line.right))):
        return "Its right side has no finite value."
    if line.solves and not line.checks:
        return "Nothing shows that this solves anything. Add a check."
    if not all(holds(line, values) for values, _ in judged):
        return "It is not true: its two sides, or those of a check, differ at random values."
    if (verdict := judge(derivation, number, line.answer)).outcome != "right":
        return f"Its own right side would be refused. {verdict.words}"
    if any(_agrees(derivation, number, slip, line.right) for slip in line.slips.values()):
        return "One of its slips is right. Change it or take it out."
    return ""


def holds(line: Line, values: Values) -> bool:
    """Whether the line and its checks are true at these values."""
    after = assigned(values, line.left, line.right) if line.solves else values
    own = line.solves or same(
        values.of(line.left), values.of(line.right), line.match, LOOSE_TOLERANCE
    )
    return own and all(
        same(after.of(a), after.of(b), "value", LOOSE_TOLERANCE, 1) for a, b in line.checks
    )


def same(
    a: Floats, b: Floats, match: str = "value", tolerance: float = TOLERANCE, least: float = 1e-3
) -> bool:
    """Sizes below `least` count as that size, so that what cancels to nothing is 0."""
    if match == "any order":  # a list, which may be a row or a column
        a, b = a.ravel(), b.ravel()
    if a.shape != b.shape and not any(v.ndim == 0 and v == 0 for v in (a, b)):
        return False
    with np.errstate(all="ignore"):
        if match == "direction":
            a, b = a / np.linalg.norm(a), b / np.linalg.norm(b)
        elif match == "any order":  # nor does a feature's sign matter
            a, b = np.sort(np.abs(a), axis=None), np.sort(np.abs(b), axis=None)
        return bool((np.abs(a - b) <= tolerance * max(np.abs(b).max(), least)).all())


def _judged_at(
    trials: list[list[Values]], number: int, true: Node
) -> Iterator[tuple[Values, Floats]]:
    for stages in trials:
        if np.isfinite(value := stages[number].of(true)).all():
            yield stages[number], value


def _agrees(derivation: Derivation, number: int, typed: Node, true: Node) -> bool:
    match, trials = derivation.lines[number].match, _judged_at(derivation.trials, number, true)
    results = (same(values.of(typed), value, match) for values, value in trials)
    return next(results, False) and all(results)


def _is_zero_in_the_end(derivation: Derivation, number: int, text: str) -> bool:
    """Whether it is an equation "… = 0" that holds once everything has been solved for."""
    if not SET_TO_ZERO.search(text):
        return False
    typed = derivation.read(number, SET_TO_ZERO.sub("", text))
    return all(same(stages[-1].of(typed), np.array(0.0), least=1) for stages in derivation.trials)


def _objection(derivation: Derivation, number: int, typed: Node) -> str:
    """Why a true line is not this step."""
    line = derivation.lines[number]
    earlier = [line.left]
    for before in reversed(range(number)):
        if not derivation.lines[before + 1].continues:
            break
        earlier.append(derivation.lines[before].right)
    if _makings(typed) != _makings(line.right) and _makings(typed) in map(_makings, earlier):
        return "it only repeats what is already there. Take the step described."
    values = derivation.trials[0][number]
    itself = [Node("symbol", text=line.left.text)] if line.left.op == "symbol" else []
    for part in (*line.without, *itself):
        if _contains(values, typed, part):
            if part.op == "symbol":
                return f"this step is to do without {as_shown(name_of(part.text), part.index)}."
            return "it is not yet the step described: what was to be rewritten is still there."
    if not all(_contains(values, typed, part) for part in line.using):
        return "it is not yet in the form described."
    if line.shorter and _length(typed) >= _length(earlier[1] if line.continues else line.left):
        return "it is no simpler than the line above. Take the step described."
    return ""


def _makings(node: Node) -> Counter[str]:
    """Its symbols and functions, which no reordering and no padding with numbers will change."""
    return Counter(
        " ".join((part.text, str(len(part.index))))
        for part in node.walk()
        if part.op in ("symbol", "call")
    )


def _length(node: Node) -> int:
    return sum(part.op == "symbol" for part in node.walk())


def _contains(values: Values, node: Node, part: Node) -> bool:
    """A symbol is looked for by name. Anything else is by value, however it is written."""
    if part.op == "symbol":
        uses = (p for p in node.walk() if p.op in ("symbol", "call"))
        named = (p for p in uses if name_of(p.text) == name_of(part.text))
        return any(not part.index or p.index == part.index for p in named)
    seen: list[Floats] = []
    values.of(node, seen)
    free = [k for k in part.letters() if k not in values.given or k + "_" in values.symbols]
    wanted = values.of(part, at=dict.fromkeys(free, 0))
    forms = wanted, -wanted, wanted.T, -wanted.T
    return any(
        value.shape == form.shape and same(value, form, least=0) for value in seen for form in forms
    )


def _diagnosis(derivation: Derivation, number: int, typed: Node) -> str:
    line, first = derivation.lines[number], derivation.trials[0][number]
    for why, slip in line.slips.items():
        if _agrees(derivation, number, typed, slip):
            return why
    mine, true = first.of(typed), first.of(line.right)
    if mine.shape != true.shape:
        turned = " Transpose it." * same(mine.T, true, line.match)
        fault = f"that is {described(mine)}, and this line is {described(true)}"
        return f"{ShapeError(fault)}{turned}{_sizes(derivation)}"
    for values, true in _judged_at(
        derivation.simple_trials + derivation.trials, number, line.right
    ):
        mine = values.of(typed)
        if np.isfinite(mine).all() and not same(mine, true, line.match):
            digits = next((d for d in range(3, 9) if _written(mine, d) != _written(true, d)), 9)
            wanted = {"direction": "point along", "any order": "hold"}.get(line.match, "be")
            return (
                f"Try {_example(derivation, values, typed, line.right)}. Yours gives "
                f"{_written(mine, digits)}, but it should {wanted} {_written(true, digits)}."
            )
    return "That is not always defined. It may divide by zero, or take a root or ln of a negative."


def _sizes(derivation: Derivation) -> str:
    """Those of the first draw, which are not the scene's."""
    sizes = [f"{name} = {n}" for name, n in derivation.sizes.items() if name in derivation.offered]
    return f" (It was tried with {' and '.join(sizes)}.)" if sizes else ""


def _written(value: Floats, digits: int) -> str:
    return written(tidied(as_stored(value)), digits)


def _example(derivation: Derivation, values: Values, *nodes: Node) -> str:
    """The values of the symbols in these formulas."""
    parts = [part for node in nodes for part in node.walk()]
    used = {
        part.text + "(" * (part.op == "call") for part in parts if part.op in ("symbol", "call")
    }
    used |= {letter for node in nodes for letter in node.letters()}
    shown = []
    for key, symbol in derivation.offered.items():
        if key in used and symbol.parameters:
            shown.append(f"{label(symbol)} = {derivation.sources[key]}")
        elif key in used and "identity" not in symbol.quality:
            whole = values.table(Node("symbol", text=key, index=symbol.letters), symbol.letters)
            shown.append(listed({as_shown(symbol.name): tidied(whole)}))
    return ",  ".join(shown) or "any values"
