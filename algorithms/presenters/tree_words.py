"""A tree's questions in words, and its impurities as working."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arithmetic import Expression, log2, long_total, num, total
from algorithms.core.data import Data
from algorithms.core.explanation import Given, Working, work
from algorithms.core.wording import shortened, show
from algorithms.learners.tree_models import IMPURITIES
from algorithms.numerics.tree import Tree

LETTERS = {"entropy": "H", "gini": "G", "squared": "E"}
NAMES = {"entropy": "entropy", "gini": "Gini index", "squared": "mean squared error"}
FORMULAS = {
    "entropy": r"-\sum p \log_2 p",
    "gini": r"1 - \sum p^2",
    "squared": r"\sum (t - \bar{t})^2 / N",
}
FEW = 5  # a sum over so many points is written out
LONGEST = 24  # letters of a name


def attribute(data: Data, column: int, width: int = 2) -> str:
    """A column's name. Those that come from a category are named like outlook=sunny."""
    category, sign, _ = data.column_name(column).partition("=")
    if not sign and width > 2:
        category += f" to {data.column_name(column + width - 1)}"
    return shortened(category, LONGEST)


def is_category(data: Data, column: int, width: int) -> bool:
    return width > 2 or ("=" in data.column_name(column) and len(np.unique(data.X[:, column])) == 2)


def threshold_text(data: Data, column: int, threshold: float) -> str:
    """With figures enough to part the same points."""

    def write() -> str:
        x = data.X[:, column]
        above = np.count_nonzero(x > threshold)
        same = (
            d for d in range(3, 16) if np.count_nonzero(x > float(f"{threshold:.{d}g}")) == above
        )
        return show(threshold, next(same, 16))

    return data.cached(("threshold", column, threshold), write)


def question(data: Data, column: int, threshold: float, width: int) -> tuple[str, tuple[str, ...]]:
    """What a node asks, and the answer that leads down each branch."""
    if not is_category(data, column, width):
        name = shortened(data.column_name(column), LONGEST)
        return f"{name} ≤ {threshold_text(data, column, threshold)}", ("yes", "no")
    values = [
        shortened(data.column_name(j).partition("=")[2] or data.column_name(j), LONGEST)
        for j in range(column, column + (width if width > 2 else 1))
    ]
    other = shortened(data.other_values.get(data.column_name(column), ""), LONGEST)
    answers = tuple(values) if width > 2 else (other or f"not {values[0]}", values[0])
    return attribute(data, column, width), answers


def question_at(data: Data, tree: Tree, node: int) -> tuple[str, tuple[str, ...]]:
    return question(data, tree.features[node], tree.thresholds[node], tree.branches[node])


def conditions(data: Data, tree: Tree, node: int) -> list[str]:
    """What is true of a node's points."""
    found = []
    for at, way in tree.path(node):
        asked, answers = question_at(data, tree, at)
        if is_category(data, tree.features[at], tree.branches[at]):
            found.append(f"{asked} is {answers[way]}")
        else:
            found.append(" > ".join(asked.rsplit(" ≤ ", 1)) if way else asked)
    return found


def where(data: Data, tree: Tree, node: int) -> str:
    """As in "the 5 points where outlook is sunny"."""
    said, size = conditions(data, tree, node), tree.sizes[node]
    if not said:
        return f"all {size:,} points"
    return f"the {size:,} points where {'… and ' * (len(said) > 2)}{' and '.join(said[-2:])}"


def prediction(data: Data, tree: Tree, node: int) -> str:
    if data.task == "regress":
        value = tree.values[node, 0]
        return show(value * (abs(value) > 1e-14 * np.abs(data.t).max()))
    return shortened(data.classes[int(tree.values[node].argmax())], LONGEST)


def impurity_sum(criterion: str, t: NDArray[Any]) -> Expression:
    N = len(t)
    if criterion == "squared":
        mean = t[0] + np.mean(t - t[0])
        mean *= abs(mean) > 1e-14 * np.abs(t).max()
        if N > FEW:
            return num(np.sum((t - mean) ** 2)).over(N)
        return total((num(each) - mean) ** 2 for each in t).over(N)
    counts = np.unique(t, return_counts=True)[1]
    p = [num(each) / N for each in counts]
    if criterion == "gini":
        return 1 - long_total((counts / N) ** 2, lambda k: p[k] ** 2)
    return -long_total(counts / N * np.log2(counts / N), lambda k: p[k] * log2(p[k]))


def impurity_line(criterion: str, t: NDArray[Any], branch: int = 0) -> Working:
    """Of a node, or of its branch 1, 2, ..."""
    name, own = LETTERS[criterion] + f"_{{{branch}}}" * bool(branch), IMPURITIES[criterion](t)
    if branch and not own:  # a pure branch needs no sum
        return work(name, "", None, own)
    return work(name, FORMULAS[criterion], impurity_sum(criterion, t), own)


def gain_line(criterion: str, t: NDArray[Any], branch: NDArray[Any], gain: float) -> Working:
    impurity, letter = IMPURITIES[criterion], LETTERS[criterion]
    ways, sizes = np.unique(branch, return_counts=True)
    own = [impurity(t[branch == v]) for v in ways]
    left = long_total(sizes * np.array(own) / len(t), lambda v: num(sizes[v]) / len(t) * own[v])
    formula, given = rf"{letter} - \sum_v \frac{{N_v}}{{N}} {letter}_v", Given()
    if ways.tolist() == [0, 1]:
        formula = rf"{letter} - \frac{{N_1}}{{N}} {letter}_1 - \frac{{N_2}}{{N}} {letter}_2"
        given = {letter: impurity(t), f"{letter}_1": own[0], f"{letter}_2": own[1]}
        given |= {"N": len(t), "N_1": sizes[0], "N_2": sizes[1]}
    return work(r"\text{gain}", formula, impurity(t) - left, gain, given=given)
