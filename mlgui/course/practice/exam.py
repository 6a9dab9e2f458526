"""Which question comes next, and which topic needs work most."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain, cycle, islice

from mlgui.course.practice.attempt import Attempt
from mlgui.course.practice.catalogue import all_kinds, examined_topics, kinds_of, question
from mlgui.course.progress import CourseProgress

LAST_SEED = 999_999
LATELY = 10  # how many of a topic's latest marks say how well it is known
MIXED, REVIEW = "", "due for review"  # in place of a topic


def weakest_first(progress: CourseProgress) -> list[str]:
    """Those due for review, then by the share of recent answers that were right.

    An untried topic counts as a half.
    """
    due = progress.due()

    def strength(topic: str) -> tuple[bool, float]:
        marks = progress.record(topic).recent[-LATELY:]
        return topic not in due, (sum(marks) + 1) / (len(marks) + 2)

    return sorted(examined_topics(), key=strength)


def question_set(topics: Sequence[str], seed: int, size: int) -> list[tuple[str, int]]:
    """Kinds and seeds: the topics in turn, and each of a topic's kinds before any comes again."""
    chance = random.Random(seed)
    kinds = {topic: [kind.id for kind in kinds_of(topic)] for topic in topics}
    turns = {topic: _in_turn(chance.sample(ids, len(ids))) for topic, ids in kinds.items()}
    chosen = enumerate(islice(cycle(topics), size))
    return [(next(turns[topic]), (seed + k - 1) % LAST_SEED + 1) for k, topic in chosen]


def _in_turn(kinds: list[str]) -> Iterator[str]:
    return chain(kinds, cycle([kind for kind in kinds if all_kinds()[kind].repeats] or kinds))


class QuestionQueue:
    """Which question comes next, and what an answer to it counts for."""

    def __init__(self, progress: CourseProgress) -> None:
        self._progress = progress
        self.wanted = MIXED  # a topic, or REVIEW
        self.only = ""  # the one kind that is wanted, if there is one
        self.topic = self.kind = ""
        self.seed = random.randint(1, 9999)
        self.marked = False
        self._latest: dict[str, str] = {}  # the kind last asked, by topic
        self._seen: set[tuple[str, int]] = set()  # whose answers are known, so they count no more

    def following(self) -> tuple[str, int]:
        """In a mixture, on the weakest topic but the one just asked. Its kinds take turns."""
        order, due = weakest_first(self._progress), self._progress.due()
        if self.wanted == REVIEW:
            order = [topic for topic in order if topic in due] or order
        if self.wanted not in (MIXED, REVIEW):
            topic = self.wanted
        elif self.marked or self.topic not in order:
            topic = next((topic for topic in order if topic != self.topic), order[0])
        else:  # skipping leaves the record as it was, so it goes down the list instead
            topic = order[(order.index(self.topic) + 1) % len(order)]
        kinds, record = [kind.id for kind in kinds_of(topic)], self._progress.record(topic)
        latest = self._latest.get(topic)
        turn = kinds.index(latest) + 1 if latest else record.right + record.wrong
        return self.only or kinds[turn % len(kinds)], self.seed % LAST_SEED + 1

    def ask(self, kind: str, seed: int) -> Attempt:
        self.kind, self.topic, self.seed, self.marked = kind, all_kinds()[kind].topic, seed, False
        self._latest[self.topic] = kind
        return Attempt(question(kind, seed))

    def mark(self, attempt: Attempt) -> str:
        """Records a first try, and gives the verdict on any."""
        again = attempt.tries == 1 and (self.kind, self.seed) in self._seen
        if (self.kind, self.seed) not in self._seen:
            self._progress.mark(self.topic, attempt.right)
            self._progress.schedule(self.topic, attempt.right)
        self._seen.add((self.kind, self.seed))
        self.marked = True
        if not attempt.finished:
            carried = any(verdict.outcome == "follows" for verdict in attempt.verdicts)
            return (
                f"✗ {attempt.score} so far. Mend what is crossed, for half its marks."
                + " Then mend what followed from it, which keeps its marks." * carried
            )
        record = self._progress.record(self.topic)
        return (
            f"{'✓ Right:' if attempt.right else '✗'} {attempt.score}. "
            + "You have seen this one, so it is not recorded. " * again
            + f"This topic so far: {record.right} of {record.right + record.wrong}."
        )
