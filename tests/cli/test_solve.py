import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from algorithms.core.arithmetic import num, total
from algorithms.core.explanation import work
from algorithms.core.tables import Table
from algorithms.registry import ALGORITHMS
from mlgui.engine.solution import Document, Section
from mlgui.export.latex import aligned
from mlgui.export.solution_html import as_html
from mlgui.export.solution_pages import as_pdf
from mlgui.export.work import finish

MARGIN = "svc", "margin.csv", "--set", "kernel=linear", "--set", "C=inf"


@pytest.fixture(autouse=True)
def files(mlgui):
    Path("margin.csv").write_text("x1,x2,class\n3,1,B\n5,3,B\n0,2,A\n1,-1,A\n")
    odd = "<b>&_$%\\x{ж"
    Path("odd.csv").write_text(f"{odd},class\n1,{odd}\n2,{odd}\n5,<i>#~\n", encoding="utf-8")


def test_json_adds_the_equation_the_fractions_and_the_predictions(mlgui):
    found = mlgui("solve", *MARGIN, "--at", "2,2", "--at=-1,1/2", "--json").json
    assert found.keys() == mlgui("run", *MARGIN, "--json").json.keys() | {"equation", "exact", "at"}
    assert found["exact"] == {"a": ["5/16", "1/8", "3/16"], "w": ["3/4", "1/4"], "b": "-3/2"}
    assert found["model"]["a"] == pytest.approx([5 / 16, 1 / 8, 3 / 16], abs=1e-15)
    assert found["equation"] == "y(x) = (3/4) x₁ + (1/4) x₂ − 3/2" and found["at"] == ["B", "A"]


def test_the_kkt_equations_come_with_every_unknown(mlgui):
    Path("soft.csv").write_text("x1,x2,c\n1,2,A\n2,0,A\n0,0,A\n4,3,B\n3,5,B\n1.5,1,B\n")
    text = mlgui("solve", "svc", "soft.csv", "--set", "kernel=linear", "--set", "C=2").out
    given, found = text.split("Their solution is:")
    assert "at the bound:\n  a₆ = 2\n" in given
    assert "b = −15/7" in found.split("Every multiplier")[0]


def test_a_networks_settings_agree_with_its_working(mlgui):
    text = mlgui("solve", "mlp", "margin.csv", "--set", "hidden=2", "--set", "epochs=1").out
    assert "hidden layers: 1, of 2 units;" in text and "here B = 4." in text


def test_the_iterations_show_no_mean_before_it_is_estimated(mlgui):
    Path("line.csv").write_text("x,c\n1,A\n3,A\n6,B\n12,B\n")
    rows = mlgui("solve", "gaussian-bayes", "line.csv").out.split("The iterations")[1]
    count, means = (re.search(rf"\d +{phase} .*", rows)[0] for phase in ("count", "means"))
    assert "(1/2, 1/2)" in count and ";" not in count and "2; 9" in means


def test_a_perceptron_without_a_bias_has_no_table_for_it(mlgui):
    Path("two.csv").write_text("x,c\n-1,A\n2,B\n")
    assert re.search(r"\nb\n +−?1\n", mlgui("solve", "perceptron", "two.csv").out)
    assert "\nb\n" not in mlgui("solve", "perceptron", "two.csv", "--set", "bias=false").out


def test_a_web_page_leaves_a_space_after_each_plus():
    line = work("s", "", total([1.0, 2.0, 4.0]), 7.0)
    page = as_html(Document("Sum", (Section("Sum", (line,)),)))
    assert page.count("<mo>+</mo><mspace") == 2


def test_a_category_of_two_values_is_called_by_both(mlgui):
    Path("sail.csv").write_text("wind,go\ncalm,yes\ngale,no\ncalm,yes\ngale,no\n")
    found = mlgui("solve", "tree", "sail.csv", "--json").json
    assert found["equation"] == "yes if wind is calm; no if wind is gale"


def test_nothing_is_called_exact_that_is_not(mlgui):
    assert mlgui("solve", "svc", "margin.csv", "--json").json["exact"] == {}


def test_a_saved_scene_gives_the_same_solution(mlgui):
    mlgui("run", *MARGIN, "--save", "margin.mlgui")
    text = mlgui("solve", "margin.mlgui").out
    assert "The Gram matrix" in text and "3 x₁ + x₂ = 6" in text
    assert mlgui("solve", *MARGIN).out.startswith(text)


def test_a_model_needs_no_file(mlgui):
    init = {"priors": [0.5, 0.5], "means": [[0], [4]], "covariances": [[[1]], [[1]]]}
    asked = "solve", "gaussian-bayes", "--at", "1.9", "--at", "2.1", "--json", "--init"
    found = mlgui(*asked, json.dumps(init)).json
    assert (found["equation"], found["at"], found["steps"]) == ("y(x) = 4 x − 8", ["A", "B"], 0)
    assert "whole model" in mlgui(*asked, '{"means": [[0], [4]]}').refusal


def test_a_long_run_says_what_it_leaves_out(mlgui):
    text = mlgui("solve", "linear-regression", "--preset", "faithful", "--set", "solver=gd").out
    assert "This is a long run. Steps 7 to" in text and "Only the first 30 of" in text


@pytest.mark.parametrize(
    ("words", "cause"),
    [(("--at", "1"), "2 numbers"), (("--at", "1,nan"), "2 numbers"), (("-o", "a.doc"), ".tex")],
)
def test_refusals(mlgui, words, cause):
    assert cause in mlgui("solve", *MARGIN, *words).refusal


def test_documents_keep_the_users_text_as_text(mlgui, qapp, quick_type):
    for ending in ("pdf", "html", "tex"):
        assert mlgui("solve", "perceptron", "odd.csv", "-o", f"odd.{ending}").code == 0
    page, latex = (Path(f"odd.{end}").read_text(encoding="utf-8") for end in ("html", "tex"))
    assert "&lt;b&gt;&amp;_$%" in page and "<b>&" not in page and "<i>#" not in page
    assert "<math" in page and "data:image/png" in page and "The iterations" in page
    assert r"\&\_\$\%\textbackslash{}x\{" in latex and "tikzpicture" in latex
    assert Path("odd.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(mlgui, qapp):
    mlgui("solve", "svc", "odd.csv", "--set", "kernel=linear", "-o", "odd.tex")
    done = subprocess.run(["pdflatex", "-halt-on-error", "odd.tex"], input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout[-600:]


def solved(mlgui, id, points, *settings, more=()):
    Path("points.txt").write_text(points, encoding="utf-8")
    text = mlgui("solve", id, "points.txt", *(f"--set={own}" for own in settings), *more).out
    return " ".join(text.split())


def test_a_regression_machine_says_which_multiplier_and_which_b(mlgui):
    points = "(−1, −0.5), (0, 1), (1, 1.5), (3, 4)"
    text = solved(mlgui, "svr", points, "kernel=linear", "C=1", "epsilon=0.5")
    assert "a − â point 1 −7/32 point 4 7/32" in text
    assert "include b, which is 7/4 before the step and 7/8 after it" in text


def test_three_classes_derive_each_machine_and_count_the_votes(mlgui):
    points = "A (0,0) (1,0); B (4,0) (5,1); C (0,4) (1,5)"
    text = solved(mlgui, "svc", points, "kernel=linear", "C=inf", more=["--at=3,1", "--at=2.3,2.2"])
    assert "b₂,₁ = t₂ − wᵀ x₂ = −1 − (2/3 · 1 + 0 · 0) = −5/3" in text
    assert "class B. The votes are 1 for A, 2 for B, 0 for C. y" in text
    assert "class C. The votes are 1 for A, 1 for B, 1 for C. A tie goes" in text


@pytest.mark.parametrize("id", ["svc", "perceptron", "gaussian-bayes", "kmeans", "gmm"])
def test_named_points_are_called_by_their_names(mlgui, id):
    points = "P=(1,1) B, Q=(2,0.5) B, R=(3,2) B, S=(0,0) A, T=(−1,−1.5) A, U=(−1,2) A"
    text = solved(mlgui, id, points, "max_steps=4")
    assert re.search(r"[Pp]oint [P-U]\b", text) and not re.search(r"[Pp]oint \d", text)
    assert "P 1 1 1" in text and "U 6 −1 2" in text


def test_a_standardised_problem_begins_with_the_points_as_given(mlgui):
    text = solved(mlgui, "svc", "A (150,50000) (160,62000); B (170,80000) (180,55000)")
    assert "as given point x₁ x₂ 1 150 50000 2 160 62000" in text and "standardised units" in text


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
@pytest.mark.parametrize("columns", [2, 20])
def test_a_pdf_has_room_for_its_formulas_and_its_widest_table(qapp, columns):
    row = (*["−123456.7890"] * (columns - 1), "last")
    words = "A line of working is laid out for the whole width of the page. " * 9
    document = Document("Title", (Section("One", (words, Table("", row, (row,)))),))
    Path("wide.pdf").write_bytes(finish(as_pdf(document)))
    found = subprocess.check_output(["pdftotext", "-bbox", "wide.pdf", "-"]).decode()
    left, right = (list(map(float, re.findall(rf'{x}="(.*?)"', found))) for x in ("xMin", "xMax"))
    assert found.count(">last<") == 2 and min(left) < 50 and 510 < max(right) < 551


def test_a_long_sum_that_is_divided_is_broken_across_lines():
    line = work("m", "", total(num(k + 0.123) * [k, 1] for k in range(6)).over(2), [28.4225, 7.869])
    assert line.numbers[-1].endswith("/ 2") and aligned(line).count("&\\quad +") >= 2
    assert "&\\quad \\cdot" not in aligned(line)


TEN = "B (3,1) (5,3) (4,4) (6,1) (5,0); A (0,2) (1,-1) (0,0) (-1,1) (2,1)"


def test_principal_components_predict_coordinates(mlgui):
    Path("line.csv").write_text("x1,x2\n-3,-4\n0,0\n3,4\n")
    found = mlgui("solve", "pca", "line.csv", "--at", "6,8", "--json").json
    assert np.round(found["at"], 9).tolist() == [[10]]
    found = mlgui("run", "pca", "line.csv", "--test", "line.csv", "--json").json
    for part in (found, found["test"]):
        assert np.round(part["predictions"], 9).tolist() == [[-5], [0], [5]]


@pytest.mark.parametrize(("id", "field"), [("kmeans", "centres"), ("gmm", "means")])
def test_the_settings_name_a_seeding_only_if_it_was_used(mlgui, id, field):
    settings, init = ("k=2", "max_steps=2"), ("--init", json.dumps({field: [[0, 0], [1, 1]]}))
    assert "seeding: k-means++" in solved(mlgui, id, TEN, *settings)
    assert "seeding" not in solved(mlgui, id, TEN, *settings, more=init)


@pytest.mark.parametrize("id", ["gaussian-bayes", "knn", "hierarchical", "kmeans", "gaussian-ml"])
def test_paper_says_nothing_of_the_screen(mlgui, id):
    text = solved(mlgui, id, "A (0,0) (1,2); B (4,1) (5,3); C (1,6) (2,8)")
    assert "Step 1" in text and not re.search("select|Drag|rings|grey|Below is that", text)


def test_a_table_is_in_fractions_or_in_decimals(mlgui):
    text = solved(mlgui, "gaussian-bayes", TEN)
    assert "1 B (−1.6, −0.8) (2.56, 1.28); (1.28, 0.64)" in text
    assert "3 covariances (0.5, 0.5) (0.4, 0.6); (4.6, 1.8) (1.04, −0.24)" in text
    text = solved(
        mlgui, "kmeans", "x = 0, 0.2, 0.5, 4, 6", "k=2", more=("--init", '{"centres": [0.2, 6]}')
    )
    assert "0 start 1/5 6 413/100" in text and "update 7/30 5" in text


def test_a_zero_from_a_gaussian_kernel_is_written_shortly(mlgui):
    points = "(-2, -1), (-1, -2), (0, 0), (1, 2), (2, 1)"
    machine, process = (
        solved(mlgui, id, points, more=("--at", "0")) for id in ("svr", "gp-regression")
    )
    assert "+ 0.204647 · 1) = 0.0000 " in machine
    for text in (machine, process):
        assert re.search("At x = 0 it predicts 0[.,] ", text)
        assert not re.search(r"10⁻¹\S|\.\d{10}", text)


# On exact targets the RVM's noise really does fall towards 0.
@pytest.mark.parametrize("id", [id for id in ALGORITHMS if id != "rvm-regression"])
def test_what_cancels_on_symmetric_points_is_written_as_0(mlgui, id):
    kind = ALGORITHMS[id]
    small = "max_steps=6", "k=2", "centres=3"
    settings = [f"--set={s}" for s in small if s[:-2] in kind.parameters()]
    grid = [(u, v) for u in (-0.9, -0.3, 0.3, 0.9) for v in (-0.3, 0, 0.3)]
    for points in (grid, [(u, v) for u in (-0.7, 0.7) for v in (-0.7, 0.7)]):
        answer = {"classify": ",{label}", "regress": ",{target}", "cluster": ""}[kind.task]
        lines = ["u,v" + answer.format(label="class", target="target")]
        lines += [f"{u},{v}" + answer.format(label="AB"[u > 0], target=u) for u, v in points]
        Path("even.csv").write_text("\n".join(lines))
        result = mlgui("solve", id, "even.csv", *settings)
        assert result.code == 0
        assert not re.search("10⁻(¹[⁴-⁹]|[²³][⁰¹²³⁴-⁹])", result.out)


MIRRORED = "u,v,class\n.1,.3,A\n.3,.1,A\n.1,.1,A\n.5,.7,B\n.7,.5,B\n.7,.7,B\n"


@pytest.mark.parametrize("id", ["logistic", "svc", "nu-svc", "fisher", "gaussian-bayes"])
def test_rounding_does_not_pick_the_class_of_a_point_on_the_boundary(mlgui, id):
    Path("mirrored.csv").write_text(MIRRORED)
    places = "0.4,0.4", "0.1,0.7", "0.7,0.1", "0.3,0.5"
    out = mlgui("solve", id, "mirrored.csv", *(f"--at={place}" for place in places)).out
    assert re.findall("it gives class (.)", out) == ["A"] * 4
    assert out.count("the two classes tie.") == 4 and "10⁻¹" not in out


def test_principal_components_keep_no_trace_of_the_tolerance(mlgui):
    Path("mirrored.csv").write_text(MIRRORED)
    out = mlgui("solve", "pca", "mirrored.csv", "--set", "components=2").out
    assert "z₂ = 0.7071 x₁ − 0.7071 x₂\n" in out and "10⁻¹" not in out.partition("The answer")[2]


def test_a_solution_keeps_to_one_notation_and_brackets_a_fraction_that_divides(mlgui):
    Path("x.csv").write_text("x,y,c\n0.1,0.3,A\n0.7,0.3,B\n0.1,0.7,B\n0.7,0.7,A\n0.4,0.5,A\n")
    assert "9/125 / (13/125) = 9/13" in mlgui("solve", "pca", "x.csv", "--set=components=2").out
    assert "≤ 0.25" in mlgui("solve", "tree", "x.csv").out
    assert "d₁² = (x₁ − 0.2)²" in mlgui("solve", "kmeans", "x.csv", "--set=k=2").out


def test_a_boundary_at_minus_one_says_so_once(mlgui):
    Path("a.csv").write_text("u,v,class\n1.2345,3.6789,B\n-2,-1,A\n")
    init = '{"w": [1.23456789, 3.6789], "b": 1}'
    out = mlgui("solve", "perceptron", "a.csv", "--init", init).out
    assert re.search(r"x₂ = −1\n", out) and "−1 = −1" not in out.partition("The answer")[2]


@pytest.mark.parametrize("id", ["svc", "rvm", "fisher", "perceptron"])
def test_several_machines_say_nothing_twice_and_lead_into_nothing(mlgui, id):
    out = mlgui("solve", id, "--preset", "iris").out
    (line,) = (line for line in out.splitlines() if line.startswith("Machine 1 is"))
    sentences = line.split(". ")
    assert len(set(sentences)) == len(sentences) and ": Machine" not in line
