"""Converts format 1, whose points had two columns, and whose states were stored by class name.

Nothing else differs between the formats. Whatever is not as format 1 wrote it is refused, here or
by the reader.
"""

from contextlib import suppress
from typing import Any

import numpy as np
from msgspec import Struct

from mlgui.scenes.schema import Finite
from mlgui.schema import Damaged, checked

KINDS = {
    "PerceptronState": "perceptron",
    "DescentState": "descent",
    "NetworkState": "network",
    "DualState": "dual",
    "RelevanceState": "relevance",
    "BayesState": "bayes",
    "FisherState": "fisher",
    "ArrivalState": "gaussian",
    "KMeansState": "kmeans",
    "MixtureState": "mixture",
    "RBFState": "rbf",
    "CommitteeState": "committee",
}
RENAMED = {
    "perceptron": {"best": "pocket", "fewest": "fewest_mistakes"},
    "descent": {"lowest": "lowest_loss"},
    "mixture": {"q": "responsibilities"},
}
# The parts that had no kind of their own.
PART_KINDS = {
    "descent": {"weights": "polynomial"},
    "network": {"last": "update", "previous": "update", "best": "best epoch"},
}


class PointSets(Struct):
    points: list[dict[str, Any]]


class Pairs(Struct):
    axes: tuple[str, str]
    x: list[Finite]
    y: list[Finite]


def with_tables(root: dict[str, Any]) -> dict[str, Any]:
    tables = []
    for k, points in enumerate(checked(root, PointSets).points):
        pairs = checked(points, Pairs, f"points[{k}]")
        if len(pairs.x) != len(pairs.y):
            raise Damaged(f"points[{k}]", "must have as many x as y")
        values = np.column_stack([pairs.x, pairs.y]).ravel().tolist()
        tables.append(points | {"columns": [{"name": n} for n in pairs.axes], "values": values})
    return root | {"points": tables}


def converted(state: Any) -> Any:
    if isinstance(state, list):
        return [converted(item) for item in state]
    if not isinstance(state, dict) or str(state.get("kind")) not in KINDS:
        return state
    kind = KINDS[state["kind"]]
    new = {RENAMED.get(kind, {}).get(key, key): converted(part) for key, part in state.items()}
    for key, own_kind in PART_KINDS.get(kind, {}).items():
        if isinstance(new.get(key), dict):
            new[key] = new[key] | {"kind": own_kind}
    with suppress(KeyError, TypeError, ValueError):  # they were K × N, and are now N × K
        q = new["responsibilities"]
        turned = np.array(q["values"], dtype=object).reshape(q["shape"]).T
        new["responsibilities"] = {"shape": list(turned.shape), "values": turned.ravel().tolist()}
    return new | {"kind": kind}
