"""A teacher's own lesson files, sound and faulty."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from algorithms.core.errors import InputError
from mlgui.cli.main import main
from mlgui.course.lessons.conditions import parse_conditions
from mlgui.course.lessons.prose import Span, parse_prose
from mlgui.course.lessons.reading import course_lessons, read_lesson
from tests.support.rehearsal import rehearse

MANUAL = (Path(__file__).parents[2] / "docs" / "course.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


def written(tmp_path, text):
    path = tmp_path / "mine.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def test_the_manuals_example_plays_even_as_saved_by_notepad(tmp_path):
    path = written(tmp_path, b"\xef\xbb\xbf" + EXAMPLE.replace("\n", "\r\n").encode())
    (page,) = read_lesson(path).pages
    right, wrong = rehearse(page), rehearse(page)
    assert not right.met
    assert right.play(page.solution) == wrong.play(page.wrong) == []
    assert right.met and not wrong.met and page.remark(wrong.facts)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "", "mine.toml: .*format = 1"),
        ("format = 1", "format = 2", "mine.toml: .*Update mlgui"),
        ("format = 1", "format = 1\n= 3", "mine.toml: .*line 2"),
        ("[[page]]", "[page]", "mine.toml: page must be a list"),
        ("hint =", "hnit =", "mine.toml, page 1: .*Did you mean 'hint'"),
        ('"svc"', '"svcc"', "page 1, scene: .*Did you mean 'svc'"),
        ("C = inf", "C = -1", r"page 1, scene: Penalty \(C\) must be"),
        ("[[0, 1],", "[[0],", "page 1, scene: .*points"),
        ("[[0, 1],", '[[0, "x"],', "page 1, scene: .*points"),
        ("[[0, 1],", "[[0, nan],", "page 1, scene: .*points"),
        ("edits = 1", "noise = 0.1", "page 1, scene: noise is for ready-made points"),
        ("edits = 1", 'edits = "1"', "page 1, scene: edits must be a whole number"),
        ("edits = 1", "view = [1, 0, 0, 1]", "page 1, scene: view must be"),
        ("edits = 1", "controls = [[1]]", "page 1, scene: There is no control"),
        ("edits = 1", 'lab = "bayes"', "page 1: A lab cannot 'move'"),
        (r"\| w \|$", r"\| w \|", "page 1, text: The formula at .* is never closed"),
        ("margin = 1 ±", "margin is 1 ±", "page 1, goals: .* is not a condition"),
        ("margin = 1 ±", "print(margin) = 1 ±", "page 1, goals: There is no function 'print'"),
        ("margin = 1 ±", "2 * margin = 1 ±", "page 1, goals: .* is not a quantity"),
        ("margin > 2.1", "status = convergd", "page 1, remarks: .*Did you mean 'converged'"),
        ("move 3 2 1", "move 3", "page 1, solution: .*like 'move 3 1.5 2'"),
        ("move 3 2 1", "run 3", "page 1, solution: There is no action 'run'"),
        ("task =", "slip =", "page 1: task is missing"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, old, new, message):
    assert old in EXAMPLE
    with pytest.raises(InputError, match=message):
        read_lesson(written(tmp_path, EXAMPLE.replace(old, new, 1)))


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\xff", b"#" * 1_000_001])
def test_other_files_are_refused(tmp_path, content):
    with pytest.raises(InputError, match=r"^mine\.toml: "):
        read_lesson(written(tmp_path, content))


def test_any_line_may_be_lost_or_given_the_wrong_kind_of_value(tmp_path):
    lines, refused = EXAMPLE.splitlines(), 0
    for k, line in enumerate(lines):
        key = line.partition(" = ")[0]
        for new in ("", *(f"{key} = {v}" for v in ("[]", "[1]", "{}", "{a = 1}", "-1", '""'))):
            try:
                read_lesson(written(tmp_path, "\n".join([*lines[:k], new, *lines[k + 1 :]])))
            except InputError as error:
                assert str(error).startswith("mine.toml")
                refused += 1
    assert refused > len(lines)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("w[2] = -4 and length(w) = 5 and max(w) = 3 and count(w) = 2 and sum(w) = -1", True),
        ("third = 0.33 and third = 1/3 and third = 0.3 ± 0.04", True),
        ("third = 0.3", False),
        ("third = 0.334", False),
        ("third = 0,334", False),
        ("third = 334e-3", False),
        ("third = 3.3e-1 and third = 0,333 and third = 1/3.01", True),
        ("third < w[1] and third != 0", True),
        ("status = converged and status != limit and on = true", True),
        ("status = limit", False),
        ("f(1, 2) = 3", True),
        ("w[3] != 0", False),
        ("w != 0", False),
        ("missing != 0", False),
        ("undefined != 0", False),
    ],
)
def test_conditions(text, holds):
    facts = {"w": np.array([3, -4]), "third": 1 / 3, "status": "converged", "on": True}
    facts |= {"f": lambda a, b: a + b, "undefined": np.nan}
    assert all(condition.holds(facts) for condition in parse_conditions(text)) == holds


def test_shared_parameters_reach_a_page_that_names_the_algorithm(tmp_path):
    text = EXAMPLE.replace('algorithm = "svc"', "") + 'scene.algorithm = "svc"'
    assert read_lesson(written(tmp_path, text)).pages[0].scene.setup.parameters["C"] == np.inf


def test_markup():
    assert parse_prose("<b>\\$5</b> **is**\n$x$.\n$$a\n+ b$$ so\n\non") == (
        (Span("<b>$5</b> "), Span("is", "bold"), Span(" "), Span("x", "formula"), Span(".")),
        (Span("a + b", "display"),),
        (Span("so"),),
        (Span("on"),),
    )


def test_list_shows_the_lessons_in_order(capsys):
    assert main(["list", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)["lessons"]
    assert [entry["id"] for entry in listed] == list(course_lessons())
    assert listed[0] == {"id": "projection", "title": course_lessons()["projection"].title}


def test_render_draws_a_page_or_says_why_not(qapp, tmp_path, capsys):
    def render(*arguments):
        return main(["render", "--lesson", *arguments, "-o", str(tmp_path / "page.png")])

    assert render("perceptron", "--page", "2") == 0
    assert (tmp_path / "page.png").read_bytes().startswith(b"\x89PNG")
    misspelt = written(tmp_path, EXAMPLE.replace("margin = 1 ±", "margn = 1 ±"))
    for arguments, message in [
        (["preceptron"], "Did you mean 'perceptron'"),
        (["perceptron", "--page", "9"], "from 1 to 4"),
        (["perceptron", "--preset", "xor"], "its own scene"),
        ([str(tmp_path / "none.toml")], "none.toml: No such file"),
        ([str(misspelt)], "mine.toml, page 1, goals: There is no quantity 'margn'"),
    ]:
        assert render(*arguments) == 2
        assert message in capsys.readouterr().err
