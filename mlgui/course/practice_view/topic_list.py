"""Tick boxes for the topics of a mock paper or a worksheet."""

from collections.abc import Collection

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mlgui.course.practice.catalogue import examined_topics
from mlgui.course.practice.exam import weakest_first
from mlgui.course.progress import CourseProgress
from mlgui.course.topics import TOPICS
from mlgui.panels.widgets import Button, CheckList, Text, column, row

WEAKEST = 5


class TopicList(QWidget):
    changed = Signal()

    def __init__(self, progress: CourseProgress) -> None:
        super().__init__()
        self.chosen: list[str] = []
        self.boxes = CheckList("Topics", "The topics to be asked about.", rows=13)
        self.boxes.toggled.connect(lambda topic: self.choose(set(self.chosen) ^ {topic}))
        self.all = Button("All", lambda: self.choose(TOPICS), style="link")
        self.none = Button("None", lambda: self.choose(()), style="link")
        self.weakest = Button(
            "My weakest", lambda: self.choose(weakest_first(progress)[:WEAKEST]), style="link"
        )
        title = Text("Topics", "heading", wrap=False)
        heading = row(title, None, self.all, self.none, self.weakest, spacing=10)
        self.setLayout(column(heading, self.boxes))
        self.choose(TOPICS)

    def choose(self, topics: Collection[str]) -> None:
        self.chosen = [topic for topic in examined_topics() if topic in topics]
        self.boxes.offer({topic: TOPICS[topic].title for topic in examined_topics()}, self.chosen)
        self.changed.emit()
