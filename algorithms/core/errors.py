"""How the learners refuse input and report a run that ended badly."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""


class TrainingWarning(UserWarning):
    """`fit` returned a model from a run that did not end well."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest real one."""
    names = list(known)
    near = get_close_matches(str(name), names, n=1)
    hint = f"Did you mean {near[0]!r}? " if near else ""
    return InputError(f"There is no {kind} {name!r}. {hint}Choose from: {', '.join(names)}.")
