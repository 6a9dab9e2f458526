from dataclasses import replace

import numpy as np
import pytest

from algorithms.registry import first_for
from mlgui.document.experiment import Setup
from mlgui.document.points import MOST_POINTS
from mlgui.engine.reader import Reader
from mlgui.tables.layout import TableLayout
from mlgui.tables.preview import NO_COLUMN, Choices, PreviewRequest, for_window

FLOWERS = "id,a (cm),b,c,kind\n1,1.5,20,,x\n2,2.5,40,3.5,y\n3,,10,1.5,y\n4,0.5,35,2.25,x\n"


def shown(source, mode="classify", **choices):
    (preview,) = Reader().answer(PreviewRequest(source, Choices(**choices), mode))
    assert "--" not in " ".join([preview.problem, *preview.notes])
    return preview


def in_use(preview):
    setup = Setup(preview.points, first_for(preview.choices.task), {})
    return setup.table[setup.complete]


def test_only_a_gap_in_a_column_in_use_costs_a_point():
    preview = shown(FLOWERS, "regress", toggled=frozenset({4}))
    assert (preview.choices.task, preview.inputs) == ("classify", {2, 3})
    assert in_use(preview).tolist() == [[1.5, 20], [2.5, 40], [0.5, 35]]
    assert preview.summary == "3 points in 2 classes; 1 row skipped"
    assert "line 4" in " ".join(preview.notes)
    other = shown(FLOWERS, toggled=frozenset({2}))
    assert in_use(other).tolist() == [[40, 3.5], [10, 1.5], [35, 2.25]]


@pytest.mark.parametrize(
    ("text", "mode", "task"),
    [
        ("1.5,2.5\n3.5,4.25\n", "classify", "cluster"),
        ("1.5,2.5\n3.5,4.25\n", "regress", "regress"),
        ("x,t\n1.5,2.5\n3.5,4.25\n", "classify", "regress"),
        ("1.5,2.5,a\n3.5,4.25,b\n", "cluster", "classify"),
        ("1.5,2.5,a\n3.5,4.25,a\n", "classify", "cluster"),
    ],
)
def test_the_mode_suits_the_table(text, mode, task):
    preview = shown(text, mode)
    assert (preview.choices.task, preview.points.values.tolist()) == (
        task,
        [[1.5, 2.5], [3.5, 4.25]],
    )


def test_any_choice_of_columns_gives_those_columns_or_a_reason():
    values = {1: [1, 2, 3], 2: [1.5, 2.5, 0.5], 3: [20, 40, 35], 4: [7.5, 3.5, 2.25]}
    text = "id,a,b,c,kind\n1,1.5,20,7.5,x\n2,2.5,40,3.5,y\n3,0.5,35,2.25,x\n"
    for task in ("classify", "regress", "cluster"):
        start = shown(text, task=task)
        for position in values.keys() - {start.choices.answer}:
            preview = shown(text, task=task, toggled=frozenset({position}))
            assert preview.inputs == start.inputs ^ {position}
            columns = sorted(preview.inputs) + [4] * (task == "regress")
            assert in_use(preview).T.tolist() == [values[k] for k in columns]
    assert in_use(shown(text, task="regress", answer=2))[:, -1].tolist() == values[2]
    assert "No column is ticked" in shown(text, toggled=frozenset({2, 3, 4})).problem
    assert "needs classes" in shown(text, task="classify", answer=NO_COLUMN).problem
    assert shown("1.5\n2.5\n", task="regress").problem


def test_components_match_the_eigenvectors():
    X = np.random.default_rng(0).normal(size=(30, 3)) * [1, 50, 3]
    text = "\n".join(",".join(map(repr, row)) for row in X.tolist())
    plain, scaled = (shown(text, components=True, standardise=on) for on in (False, True))
    assert plain.features == 3 and plain.badly_scaled
    for preview, matrix in ((plain, np.cov(X.T, bias=True)), (scaled, np.corrcoef(X.T))):
        assert preview.points.values.var(axis=0) == pytest.approx(np.linalg.eigvalsh(matrix)[:0:-1])


def test_an_ambiguous_table_gives_no_points_until_it_is_answered():
    text = "a;b\n1,234;2\n3,456;4\n"
    asked = shown(text)
    assert (asked.points, asked.question) == (None, "decimal") and "1234" in asked.problem
    assert shown(text, layout=TableLayout(decimal=",")).points.values[:, 0].tolist() == [
        1.234,
        3.456,
    ]


def test_a_bad_choice_leaves_the_controls_that_can_undo_it():
    reader = Reader()
    ask = PreviewRequest(FLOWERS, Choices(), "classify")
    (good,) = reader.answer(ask)
    (bad,) = reader.answer(replace(ask, source=None, choices=Choices(TableLayout(separator="|"))))
    assert bad.problem and bad.options >= good.options >= {"separator", "header"}


def test_too_many_rows_are_sampled_and_too_many_classes_refused():
    rows = [f"{n}.5,{n % 7}.25,c{n % 20}" for n in range(MOST_POINTS + 5)]
    preview = shown("\n".join(rows))
    assert preview.sampled and len(preview.points) == MOST_POINTS
    assert preview.choices.task == "cluster"
    assert "20 different values" in shown("\n".join(rows[:60]), task="classify").problem


def test_flags_are_taken_out_of_the_readers_words():
    assert for_window("Say which (--dates a or --dates b).") == "Say which."
    assert for_window("Read '--x'. Use --sheet for another: b.") == "Read '--x'."


def test_every_public_file_can_be_opened_as_it_is(public_data):
    sizes = {path.name: shown(path) for path in public_data.glob("[!.]*") if path.suffix != ".md"}
    assert {name: preview.problem for name, preview in sizes.items() if preview.problem} == {}
    assert sizes["penguins.csv"].summary == "342 points with 5 inputs in 3 classes; 2 rows skipped"
    assert sizes["heart_scale"].summary == "270 points with 13 inputs in 2 classes"
    assert sizes["faithful.csv"].summary == "272 points"
