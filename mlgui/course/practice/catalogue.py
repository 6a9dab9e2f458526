"""Every kind of question. To add some, give a module in `kinds` a KINDS tuple and list it here."""

from functools import cache
from random import Random

from mlgui.course.practice.kinds import (
    clusters,
    covariances,
    densities,
    derive,
    fits,
    gaussians,
    geometry,
    kernels,
    lines,
    losses,
    margins,
    matrices,
    neighbours,
    network,
    ranking,
    reasons,
    trees,
    variants,
)
from mlgui.course.practice.question import Kind, Question
from mlgui.course.topics import TOPICS

MODULES = (
    matrices,
    lines,
    gaussians,
    network,
    margins,
    clusters,
    geometry,
    densities,
    fits,
    losses,
    kernels,
    variants,
    neighbours,
    trees,
    covariances,
    ranking,
    reasons,
)
KINDS: dict[str, Kind] = {
    kind.id: kind
    for topic in TOPICS
    for module in MODULES
    for kind in module.KINDS
    if kind.topic == topic
}


@cache
def all_kinds() -> dict[str, Kind]:
    """With one for each derivation."""
    return KINDS | {kind.id: kind for kind in derive.kinds()}


def kinds_of(topic: str) -> list[Kind]:
    return [kind for kind in all_kinds().values() if kind.topic == topic]


def examined_topics() -> list[str]:
    return list(dict.fromkeys(kind.topic for kind in KINDS.values()))


def question(kind: str, seed: int) -> Question:
    chance, draft = Random(f"{kind} {seed}"), all_kinds()[kind].draft
    while (drafted := draft(chance)) is None:
        pass
    return drafted
