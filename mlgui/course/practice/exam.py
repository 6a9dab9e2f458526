"""The kinds of question by topic, how a number picks one, and which topic needs work most."""

import random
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


class QuestionQueue:
    """Which question comes next, and what an answer to it counts for."""

    def __init__(self, progress: CourseProgress) -> None:
        self._progress = progress
        self.wanted = self.topic = ""  # no topic is a mixture
        self.seed = random.randint(1, 9999)
        self.marked = False
        self._seen: set[tuple[str, int]] = set()  # whose answers are known, so they count no more

    def following(self) -> tuple[str, int]:
        """In a mixture, on the weakest topic but the one just asked."""
        order = weakest_first(self._progress)
        if self.marked or not self.topic:
            topic = next(topic for topic in order if topic != self.topic)
        else:  # skipping leaves the record as it was, so it goes down the list instead
            topic = order[(order.index(self.topic) + 1) % len(order)]
        return self.wanted or topic, self.seed % LAST_SEED + 1

    def ask(self, topic: str, seed: int) -> Question:
        self.topic, self.seed, self.marked = topic, seed, False
        return question(topic, seed)

    def mark(self, parts: Sequence[bool]) -> str:
        """Records the answer, and gives the verdict."""
        right, again = all(parts), (self.topic, self.seed) in self._seen
        self._seen.add((self.topic, self.seed))
        self.marked = True
        if not again:
            self._progress.mark(self.topic, right)
        record = self._progress.record(self.topic)
        return (
            ("✓ Right. " if right else f"✗ {sum(parts)} of {len(parts)} parts right. ")
            + "Only the first try counts. " * again
            + f"This topic so far: {record.right} of {record.right + record.wrong}."
        )
