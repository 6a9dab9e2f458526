"""The numbers of the scene on screen, for a derivation's symbols and lines."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError
from mlgui.course.algebra.evaluation import Values
from mlgui.course.algebra.operations import CONSTANTS
from mlgui.course.algebra.tree import Node, Symbol
from mlgui.course.derivations.derivation import Derivation
from mlgui.course.lessons.conditions import Facts
from mlgui.document.experiment import Setup
from mlgui.engine.messages import Frame

MOST_POINTS = 15  # beyond which sums over pairs of them would hold the window up


def live_stages(derivation: Derivation, numbers: dict[str, Floats]) -> list[Values]:
    """The values at each line. Empty if the scene cannot supply them."""
    symbols = {**derivation.symbols, **{name: Symbol(name) for name in numbers}}
    given = dict(numbers)
    try:
        for key, symbol in derivation.symbols.items():
            node = derivation.live.get(key)
            if node is not None and symbol.parameters:
                symbols[key] = replace(symbol, definition=node)
            elif node is not None:
                used = {part.text for part in node.walk() if part.op == "symbol"}
                if not used <= {*symbols, *CONSTANTS}:
                    return []
                letters = symbol.letters if node.letters() else ()
                given[key] = Values(symbols, given).table(node, letters)
                sizes = zip(symbol.shape, (*given[key].shape, 1, 1, 1), strict=False)
                given |= {name: np.array(float(n)) for name, n in sizes if name in derivation.sizes}
            elif symbol.quality[:1] == ("index",):
                given[key] = np.array(float(symbol.quality[1]))
            elif symbol.quality == ("identity",):
                size = symbol.shape[0]
                given[key] = np.eye(int(size if size.isdigit() else given.get(size, 2)))
        return derivation.stages(Values(symbols, given))
    except InputError:
        return []


def value_of(values: Values, node: Node, letters: tuple[str, ...] = ()) -> Floats | None:
    """With what cancellation left as 0. None if it has no finite value here."""
    try:
        value = values.table(node, letters)
    except InputError:
        return None
    return np.where(np.abs(value) < 1e-9, 0.0, value) if np.isfinite(value).all() else None


def numbers_of(facts: Facts, setup: Setup | None, frame: Frame | None) -> dict[str, Floats]:
    """A lesson's facts as arrays, with those of the points. A lab has no `setup`."""
    numbers = {}
    for name, value in facts.items():
        layers = enumerate(value, 1) if isinstance(value, tuple | list) else ()
        for each, array in [(name, value), *((f"{name}{k}", layer) for k, layer in layers)]:
            if name.startswith(("model.", "set.")) and array is not None:
                with suppress(TypeError, ValueError):  # words, and layers of different sizes
                    numbers[each.replace("_", "")] = np.array(array, dtype=float)
    if setup is None:
        found = _of_matrix(numbers["set.A"]) if "set.A" in numbers else iter(())
    else:
        found = _of_points(setup, frame.model if frame else None)
    return numbers | {f"data.{name}": np.array(value, dtype=float) for name, value in found}


def _of_matrix(A: Floats) -> Iterator[tuple[str, Any]]:
    values, vectors = np.linalg.eig(A)
    if np.isreal(values).all() and np.linalg.cond(vectors) < 1e6:
        yield from {"eigenvalues": np.diag(values.real), "eigenvectors": vectors.real}.items()


def _of_points(setup: Setup, model: Any) -> Iterator[tuple[str, Any]]:
    X, labels = setup.X, setup.points.labels
    # The model's numbers must be about just these rows, in these units.
    if not 1 < len(X) <= MOST_POINTS or setup.held_out or model is None or model.scaling:
        return
    t = setup.table[:, -1] if setup.task == "regress" else np.where(labels == labels.max(), 1, -1)
    yield from {"X": X, "t": t, "T": t[:, None], "augmented": np.c_[X, np.ones(len(X))]}.items()
    if setup.task == "classify":
        groups = [X[labels == label] for label in np.unique(labels)]
        yield "means", [group.mean(axis=0) for group in groups]
        yield "covariances", [np.cov(group.T, bias=True) for group in groups]
        if (y := model.decision(X)).ndim == 1 and (t * y <= 0).any():
            yield "mistake", np.argmax(t * y <= 0) + 1
    if hasattr(model, "probabilities"):
        yield "q", model.probabilities(X)
    if hasattr(model, "support") and hasattr(model, "a"):
        a = np.zeros(len(X))
        a[model.support] = model.a
        yield "a", a
        if (free := (a != 0) & (np.abs(a) < setup.parameters.get("C", np.inf) * (1 - 1e-9))).any():
            yield "free", np.argmax(free) + 1
