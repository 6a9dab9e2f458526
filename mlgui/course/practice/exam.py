"""The kinds of question by topic, how a number picks one, and which topic needs work most."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from mlgui.course.practice.kinds import clusters, gaussians, lines, margins, matrices, network
from mlgui.course.practice.question import Question
from mlgui.course.progress import CourseProgress

LAST_SEED = 999_999
LATELY = 10  # how many of a topic's latest marks say how well it is known


@dataclass(frozen=True)
class Kind:
    title: str
    draft: Callable[[Random], Question | None]  # None when the numbers drawn make a poor question


KINDS = {
    "eigenvectors": Kind("Eigenvalues", matrices.eigenvalues),
    "linear-regression": Kind("Least squares", lines.least_squares),
    "gaussian-bayes": Kind("A posterior", gaussians.posterior),
    "fisher": Kind("Fisher's direction", gaussians.direction),
    "perceptron": Kind("A perceptron update", lines.update),
    "backpropagation": Kind("A backpropagation step", network.step),
    "margin": Kind("w, b and the margin", margins.from_multipliers),
    "kkt": Kind("KKT states", margins.states),
    "solvers": Kind("An SMO step", margins.pair_step),
    "kmeans": Kind("A k-means round", clusters.one_round),
    "em": Kind("Responsibilities", clusters.responsibilities),
}


def question(topic: str, seed: int) -> Question:
    chance = Random(f"{topic} {seed}")
    while (drafted := KINDS[topic].draft(chance)) is None:
        pass
    return drafted


def weakest_first(progress: CourseProgress) -> list[str]:
    """By the share of recent answers that were right. An untried topic counts as a half."""

    def strength(topic: str) -> float:
        marks = progress.record(topic).recent[-LATELY:]
        return (sum(marks) + 1) / (len(marks) + 2)

    return sorted(KINDS, key=strength)


def question_set(topics: Sequence[str], seed: int, size: int) -> list[tuple[str, int]]:
    """The topics in turn, each with a seed of its own."""
    turns = enumerate(islice(cycle(topics), size))
    return [(topic, (seed + k - 1) % LAST_SEED + 1) for k, topic in turns]
