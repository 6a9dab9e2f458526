"""The list of our algorithms agrees with their classes, and loads none before it is wanted."""

import subprocess
import sys

import algorithms
from algorithms.built_in import BUILT_IN, FAMILIES
from algorithms.presenters.default import DefaultPresenter
from algorithms.registry import presenter_for


def test_each_entry_says_what_its_class_does():
    for entry in BUILT_IN.values():
        kind = getattr(algorithms, entry.name)
        assert (kind.id, kind.task, kind.title, kind.__name__) == (*entry[:3], entry.name)
        assert entry.name in algorithms.__all__ and entry.name in dir(algorithms)
        assert type(presenter_for(kind())) is not DefaultPresenter
    assert sorted(id for ids in FAMILIES.values() for id in ids) == sorted(BUILT_IN)


def test_the_window_loads_a_learner_only_when_it_is_used():
    script = (
        "import sys, algorithms.registry, mlgui.cli.window, mlgui.app.window\n"
        "algorithms.registry.families('cluster')\n"
        "algorithms.KMeans\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "algorithms.learners.kmeans" in loaded
    assert "algorithms.learners.em" not in loaded
