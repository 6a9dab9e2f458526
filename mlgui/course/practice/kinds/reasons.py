"""The "why" questions of resources/why.toml, in which every wrong option is a misconception."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import partial
from random import Random
from typing import Any

from mlgui.course.practice.question import Kind, Part, Question
from mlgui.course.topics import TOPICS
from mlgui.locate import resource


def why(entries: Sequence[Mapping[str, Any]], chance: Random) -> Question:
    entry = chance.choice(entries)
    options = [entry["right"], *entry["wrong"]]
    chance.shuffle(options)
    slips = {reply: options.index(option) for option, reply in entry["wrong"].items()}
    part = Part("because", options.index(entry["right"]), options=tuple(options), slips=slips)
    others = (f"“{option}” {reply}" for option, reply in entry["wrong"].items())
    return Question(entry["ask"], parts=[part], solution=["\n\n".join([entry["right"], *others])])


KINDS = tuple(
    Kind(
        f"why-{topic}",
        f"Why? {TOPICS[topic].title}",
        topic,
        partial(why, entries),
        2,
        repeats=False,
    )
    for topic, entries in tomllib.loads(resource("why.toml").read_text("utf-8")).items()
)
