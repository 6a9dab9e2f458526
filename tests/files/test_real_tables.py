"""Categories, gaps, arrays and archives."""

import gzip
import io
import struct
import zlib

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat
from sklearn.datasets import load_digits, load_wine

from algorithms import InputError
from mlgui.document.presets import PRESETS
from mlgui.tables import layout
from mlgui.tables.formats import archives, arrays
from mlgui.tables.layout import TableLayout
from mlgui.tables.matching import read_like
from mlgui.tables.reading import read_table
from mlgui.tables.selection import Selection, plan_for
from tests.support.tables import zipped

X = np.array([[1.5, 2, 0], [3, 4.25, 1], [5, 6, 0], [7, 8.5, 1]])
Y = np.array([1, 2, 2, 1])
PEOPLE = "age,sex,town,cost\n20,m,a,2.5\n,f,b,3.5\n40,f,c,4.5\n60,,b,5.5\n,f,,6.5\n"


def plan(source, task=None, sheet=None, **selection):
    return plan_for(read_table(source, TableLayout(sheet=sheet)), Selection(**selection), task)


def saved(save, *values, **named):
    file = io.BytesIO()
    save(file, *values, **named)
    return file.getvalue()


def test_true_and_false_are_numbers():
    text = "age,smoker,cost\n20,False,2\n30,True,23\n40,FALSE,4\n50,true,25"
    training = plan(text, "regress")
    assert training.dataset().X.tolist() == [[20, 0], [30, 1], [40, 0], [50, 1]]
    assert read_like(training, "smoker,age\nTrue,35").X.tolist() == [[35, 1]]
    assert plan(text, "classify").dataset().answer == "smoker"


def test_categories_are_used_when_asked_for_named_or_all_there_is():
    assert plan(PEOPLE, "regress").dataset().columns == ("age",)
    every = plan(PEOPLE, "regress", categories=True).dataset()
    assert every.columns == ("age", "sex=m", "town=a", "town=b", "town=c")
    assert every.X.tolist() == [[20, 1, 1, 0, 0], [40, 0, 0, 0, 1]]
    assert "'age' costs most: 2 rows" in " ".join(every.notes)
    assert plan(PEOPLE, "regress", columns=("sex", "age")).dataset().columns == ("sex=m", "age")
    words = plan("sky,wind,play\nsun,weak,no\nrain,weak,yes\nsun,strong,no\n", "classify").dataset()
    assert (words.columns, words.labels) == (("sky=sun", "wind=weak"), ("no", "yes", "no"))


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", " | "])
def test_a_table_of_words_is_read_with_or_without_its_header(separator):
    rows = ["sky wind play", "sun weak no", "rain weak yes", "sun strong no", "rain strong no"]
    lines = [row.replace(" ", separator) for row in rows]
    for start in (0, 1):
        words = plan("\n".join(lines[start:]), "classify").dataset()
        assert words.X.tolist() == [[1, 1], [0, 1], [1, 0], [0, 0]]
    with pytest.raises(InputError, match="--header"):
        plan("\n".join(lines).replace("wind", "weak"), "classify")


def test_gaps_are_filled_from_the_training_file_alone():
    training = plan(PEOPLE, "regress", categories=True, fill=True)
    dataset = training.dataset()
    assert dataset.skipped == 0 and dataset.X[:, 0].tolist() == [20, 40, 40, 60, 40]
    assert dataset.X[3:, 1:].tolist() == [[0, 0, 1, 0], [0, 0, 1, 0]]
    test = read_like(training, "age,sex,town,cost\n,m,,1\n900,,z,2\n")
    assert test.X.tolist() == [[40, 1, 0, 1, 0], [900, 0, 0, 0, 0]]
    assert "no category 'z'" in " ".join(test.notes)


@pytest.mark.parametrize(
    "content",
    [
        saved(np.savez, X=X, y=Y),
        saved(np.savez_compressed, labels=Y.astype(str), data=X),
        saved(np.save, np.column_stack([X, Y])),
        saved(savemat, {"X": X, "y": Y[:, None], "note": "from the lab", "n": 4}),
        saved(savemat, {"X": sparse.csc_array(X.T), "y": Y}, do_compression=True),
        gzip.compress(saved(np.savetxt, np.column_stack([X, Y]), delimiter=",")),
        gzip.compress(saved(savemat, {"X": X, "t": np.array(list("1221"), dtype=object)})),
        saved(savemat, {"data": {"X": X, "y": Y, "about": {"by": "us"}, "none": []}}),
        saved(savemat, {"X": X, "T": np.eye(2)[Y - 1]}),
        saved(savemat, {"inputs": X.T, "targets": np.eye(2)[Y - 1].T}),
        saved(np.savez, x=X, y_train=np.eye(3)[Y]),
        saved(sparse.save_npz, sparse.csr_array(np.column_stack([X, Y]))),
        zipped({"d/a.npz": saved(np.savez, X=X, y=Y), "README.txt": "Hello", "__MACOSX/._a": "x"}),
    ],
    ids=range(13),
)
def test_arrays_and_archives_give_the_table(content):
    dataset = plan(content, "classify").dataset()
    assert (dataset.X.tolist(), dataset.labels) == (X.tolist(), ("1", "2", "2", "1"))


def test_several_tables_are_a_question():
    content = saved(savemat, {"X": X, "y": Y, "Xval": X + 1, "yval": 3 - Y})
    with pytest.raises(InputError, match=r"X, y.*Xval, yval.*--sheet"):
        plan(content)
    dataset = plan(content, "classify", sheet="Xval").dataset()
    assert (dataset.X.tolist(), dataset.labels) == ((X + 1).tolist(), ("2", "1", "1", "2"))
    assert (
        plan(zipped({"a.csv": "1,2\n3,4", "b.csv": "5,6\n7,8"}), sheet="b.csv").dataset().X[0, 0]
        == 5
    )


@pytest.mark.parametrize("inputs", [X, X[:, 0]], ids=["matrix", "list"])
@pytest.mark.parametrize(
    "names",
    ["train_images train_labels test_images test_labels", "x_train t_train x_val t_val"],
)
def test_training_and_test_arrays_of_one_length_are_kept_apart(inputs, names):
    names = names.split()
    content = saved(np.savez, **dict(zip(names, (inputs, Y, inputs + 1, 3 - Y), strict=True)))
    for sheet, values, labels in ((names[0], inputs, "1221"), (names[2], inputs + 1, "2112")):
        dataset = plan(content, "classify", sheet=sheet).dataset()
        assert dataset.X.tolist() == values.reshape(4, -1).tolist()
        assert dataset.labels == tuple(labels)


def test_a_list_is_not_the_answer_for_its_first_letter():
    content = saved(np.savez, data=X, target=Y, time=[9, 8, 9, 8], year=[1, 1, 2, 2])
    assert plan(content, "classify").dataset().answer == "target"


def test_points_are_not_given_the_labels_of_other_points():
    content = saved(savemat, {"Xtr": X, "ytr": Y, "Xte": X + 0.5})
    assert plan(content, sheet="Xte").table.columns[-1].name == "Xte3"


@pytest.mark.parametrize("text", ["0, 1, 2, 6, 7, 1", "0 1 2 6 7 1", "x: 0 1 2 6 7 1"])
def test_one_line_of_numbers_is_a_number_line(text):
    training = plan(text, "cluster")
    assert training.dataset().X.tolist() == [[0], [1], [2], [6], [7], [1]]
    assert "--label" not in " ".join(training.dataset().notes)


def test_one_line_of_a_test_file_is_one_point():
    training = plan("a,b,c,d\n1,2,3,4.5\n5,6,7,8.5", "cluster")
    assert read_like(training, "4,3,2,7").X.tolist() == [[4, 3, 2, 7]]


def test_a_stack_of_images_has_pixels_for_columns():
    images = np.arange(3 * 4 * 5).reshape(3, 4, 5)
    points = plan(saved(np.savez, images=images, y=[0, 1, 0]), "classify").dataset().points()
    assert points.image == (4, 5) and points.values[1].tolist() == list(range(20, 40))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (saved(np.save, np.array([{}, {}]), allow_pickle=True), "could run code"),
        (saved(np.save, X)[:-9], "cut short"),
        (saved(savemat, {"X": X})[:-9], "cut short"),
        (gzip.compress(b"1,2\n" * 99)[:-9], "cut short"),
        (saved(np.save, X * 1j), "no array of real numbers"),
        (b"MATLAB 7.3 MAT-file", "-v7"),
        (b"# Created by Octave 8\n# name: A\n 1 2\n 3 4\n\n# name: B\n 5 6\n 7 8\n", "-v7"),
        (saved(sparse.save_npz, sparse.coo_array((10**6, 10**6))), "can be read"),
    ],
    ids=range(8),
)
def test_refusals(content, said):
    with pytest.raises(InputError, match=said):
        read_table(content)


def test_nothing_unpacks_past_the_limit(monkeypatch):
    for module in (layout, archives, arrays):
        monkeypatch.setattr(module, "MOST_UNPACKED_BYTES", 10_000)
    text, packed = b"1,2\n" * 9000, zlib.compress(bytes(20_000))
    mat = saved(savemat, {"X": X}) + struct.pack("<II", 15, len(packed)) + packed
    for content in (
        gzip.compress(text),
        zipped({"a.csv": text}),
        saved(np.savez, np.zeros(9000)),
        mat,
    ):
        with pytest.raises(InputError, match="unpacks to more"):
            read_table(content)


@pytest.mark.parametrize(("id", "theirs"), [("digits", load_digits), ("wine", load_wine)])
def test_the_presets_are_the_published_data(id, theirs):
    points, (values, labels) = PRESETS[id].recipe().points(), theirs(return_X_y=True)
    assert np.array_equal(points.values, values) and np.array_equal(points.labels, labels)


@pytest.mark.parametrize(
    ("text", "task", "said"),
    [
        (
            "id,Survived,Pclass,Sex,Fare\n1,0,3,m,7.2\n2,1,1,f,71.3\n3,1,3,f,7.9\n4,0,1,m,53.1",
            "classify",
            "'Sex' or 'Survived'",
        ),
        ("x y\n1/2 3\n3/4 5\n1/4 2\n1 7", "regress", "fractions"),
    ],
)
def test_doubts_are_named(text, task, said):
    with pytest.raises(InputError, match=said):
        plan(text, task).dataset()


def test_a_numbering_from_anywhere_and_named_rows():
    marks = "Roll No,maths,physics\n101,55,60\n102,70,65\n103,40,45\n104,90,85\n105,66,61"
    assert plan(marks, "cluster").dataset().columns == ("maths", "physics")
    rows = plan("x: 1 2 3 4 5\ny: 2.1 3.9 6.2 7.8 10.1", "regress").dataset()
    assert rows.X.T.tolist() == [[1, 2, 3, 4, 5]] and rows.targets[-1] == 10.1
