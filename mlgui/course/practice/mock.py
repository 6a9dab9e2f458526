"""A mock paper: questions to fill a time, marked only when it is handed in."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from mlgui.course.practice.attempt import Answer, Attempt
from mlgui.course.practice.catalogue import all_kinds, question
from mlgui.course.practice.exam import question_set
from mlgui.course.progress import CourseProgress

LENGTHS = 15, 30, 60, 90, 120  # minutes
SOUND = 0.7  # of a topic's marks; below this it is weak
CANDIDATES = 200

Clock = Callable[[], float]


class TopicScore(NamedTuple):
    topic: str
    earned: float
    marks: int

    @property
    def weak(self) -> bool:
        return self.earned < SOUND * self.marks


class Paper:
    def __init__(
        self, questions: Sequence[tuple[str, int]], seconds: float, clock: Clock = time.time
    ) -> None:
        """Each question is a kind and a number."""
        self.questions = questions
        self.kinds = [all_kinds()[id] for id, _ in questions]
        self.attempts = [Attempt(question(id, number)) for id, number in questions]
        self.handed_in = False
        self._clock, self._end = clock, clock() + seconds

    @classmethod
    def on(
        cls, topics: Sequence[str], minutes: int, seed: int, clock: Clock = time.time
    ) -> "Paper":
        """The same topics, length and seed give the same paper."""
        questions, spare = [], minutes
        for id, number in question_set(Random(seed).sample(topics, len(topics)), seed, CANDIDATES):
            if all_kinds()[id].minutes <= spare:
                questions.append((id, number))
                spare -= all_kinds()[id].minutes
        return cls(questions, 60 * minutes, clock)

    @property
    def seconds_left(self) -> float:
        return max(self._end - self._clock(), 0)

    @property
    def marks(self) -> int:
        return sum(attempt.question.marks for attempt in self.attempts)

    @property
    def earned(self) -> float:
        return sum(sum(attempt.earned) for attempt in self.attempts)

    def hand_in(self, answers: Sequence[Sequence[Answer]], progress: CourseProgress) -> None:
        self.handed_in = True
        progress.keep_paper(None)
        for kind, attempt, own in zip(self.kinds, self.attempts, answers, strict=True):
            attempt.submit(own, last=True)
            progress.mark(kind.topic, attempt.right)
        for score in self.scores():
            progress.schedule(score.topic, not score.weak)

    def scores(self) -> list[TopicScore]:
        """The weakest topic first."""
        earned, marks = defaultdict[str, float](float), Counter[str]()
        for kind, attempt in zip(self.kinds, self.attempts, strict=True):
            earned[kind.topic] += sum(attempt.earned)
            marks[kind.topic] += attempt.question.marks
        scores = (TopicScore(topic, earned[topic], marks[topic]) for topic in marks)
        return sorted(scores, key=lambda score: score.earned / score.marks)
