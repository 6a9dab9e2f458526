"""The course's topics, in the order they are studied."""

import tomllib
from dataclasses import dataclass

from mlgui.locate import resource


@dataclass(frozen=True)
class Topic:
    id: str
    title: str
    part: str  # "Foundations", "Regression", ...


TOPICS: dict[str, Topic] = {
    id: Topic(id, title, part)
    for part, titles in tomllib.loads(resource("topics.toml").read_text("utf-8")).items()
    for id, title in titles.items()
}
