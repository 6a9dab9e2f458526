"""NumPy's .npy and .npz, and MATLAB's .mat. Nothing in them is ever unpickled."""

import io
import math
import re
import struct
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.core.errors import InputError
from mlgui.tables.cells import Heading, typed
from mlgui.tables.formats import archives
from mlgui.tables.layout import (
    MOST_UNPACKED_BYTES,
    Several,
    TableLayout,
    check_size,
    listed,
    sheet_named,
)
from mlgui.tables.table import Table, TableColumn

Arrays = Mapping[str, NDArray[Any]]
# The names of labels and targets, such as y, ytrain, test_t and labels, but not year or time.
ANSWER = re.compile(
    r"(.*[_.])?[yt]([\d_].*|tr|te|trn|tst|train.*|test.*|val.*)?|.*(label|target|class).*", re.I
)
SPLIT = re.compile(r"train|test|val(?!ue)", re.I)
SPARSE = {"data", "format", "shape"}  # among the arrays that scipy.sparse.save_npz writes
DAMAGED = "This {} file is damaged or cut short. Save it again."
COMPRESSED = 15  # the tag of such a part of a .mat file


def read_npy(content: bytes, layout: TableLayout) -> Table:
    return _table({"": _array(content)}, "NumPy array", layout)


def read_npz(content: bytes, names: list[str], layout: TableLayout) -> Table:
    arrays = {name.removesuffix(".npy"): _array(archives.member(content, name)) for name in names}
    if arrays.keys() > SPARSE:
        return _table({"": _sparse(content)}, "SciPy sparse matrix", layout)
    return _table(_with_classes(arrays, first=0), "NumPy arrays", layout)


def read_mat(content: bytes, layout: TableLayout) -> Table:
    from scipy.io import loadmat, whosmat

    with archives.refusing_damage(DAMAGED.format("MATLAB")):
        _check_unpacked(content)
        file: Any = io.BytesIO(content)
        shapes = {n: s for n, s, kind in whosmat(file) if kind != "object"}
        for shape in shapes.values():
            check_size(math.prod(shape), 1)
        found = loadmat(file, variable_names=list(shapes), spmatrix=False)
        arrays = dict(part for name in shapes for part in _fields(name, found[name]))
    return _table(_with_classes(arrays, first=1), "MATLAB arrays", layout)


def _check_unpacked(content: bytes) -> None:
    order, at, room = "<" if content[126:128] == b"IM" else ">", 128, MOST_UNPACKED_BYTES
    while at + 8 <= len(content):
        tag, size = struct.unpack_from(order + "II", content, at)
        if tag == COMPRESSED:
            room -= len(zlib.decompressobj().decompress(content[at + 8 : at + 8 + size], room + 1))
        if room < 0:
            raise archives.too_large()
        at += 8 + size


def _fields(name: str, value: Any) -> Iterator[tuple[str, NDArray[Any]]]:
    """A struct gives each array inside it, as data.X."""
    if not value.dtype.names:
        yield name, _plain(value)
    elif value.size == 1:
        for field in value.dtype.names:
            yield from _fields(f"{name}.{field}", value[field].item())


def _sparse(content: bytes) -> NDArray[Any]:
    from scipy.sparse import load_npz

    with archives.refusing_damage(DAMAGED.format("NumPy")):
        return _plain(load_npz(io.BytesIO(content)))


def _plain(value: Any) -> NDArray[Any]:
    """Without the containers: sparse matrices, and MATLAB's cells of text."""
    check_size(math.prod(value.shape), 1)
    if hasattr(value, "check_format"):
        value.check_format()  # filling in trusts the indices
    array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    if array.dtype == object and all(np.size(cell) == 1 for cell in array.flat):
        return np.array([np.ravel(cell)[0] for cell in array.flat]).reshape(array.shape)
    return array


def _array(content: bytes) -> NDArray[Any]:
    with archives.refusing_damage(DAMAGED.format("NumPy")):
        file, form = io.BytesIO(content), np.lib.format
        old = form.read_magic(file) == (1, 0)
        shape, _, dtype = (form.read_array_header_1_0 if old else form.read_array_header_2_0)(file)
        if dtype.hasobject:
            raise InputError(
                "This holds Python objects, and reading them could run code. Save plain numbers, "
                "as with numpy.save(name, X.astype(float))."
            )
        if math.prod(shape) * dtype.itemsize > len(content):
            raise ValueError("it is shorter than it says")
        check_size(math.prod(shape), 1)
        return np.asarray(np.load(io.BytesIO(content), allow_pickle=False))


def _with_classes(arrays: Arrays, first: int) -> Arrays:
    """Answers in 1-of-K coding become class numbers, counted as the file's own language counts."""
    decoded = dict(arrays)
    for name, a in arrays.items():
        coded = a.ndim == 2 and a.dtype.kind in "biuf" and min(a.shape) > 1
        if coded and len(arrays) > 1 and ANSWER.fullmatch(name) and np.isin(a, (0, 1)).all():
            for axis in (0, 1):
                if (a.sum(axis=axis) == 1).all():
                    decoded[name] = a.argmax(axis=axis) + first
    return decoded


def _split(name: str) -> str:
    """What the names of one set of points share: "train" in train_images, or "2" in X2 and y2."""
    if found := SPLIT.search(name):
        return found[0].lower()
    short = re.fullmatch(r"[xyt]_?(\d+|tr|te|trn|tst)", name, re.I)
    return short[1].lower() if short else ""


def _table(arrays: Arrays, kind: str, layout: TableLayout) -> Table:
    """Each matrix makes a table with the lists of its length; so do lists that have no matrix."""
    plain = {n: a for n, a in arrays.items() if a.size > 1 and a.dtype.kind in "biufUS"}
    usable = {n: a for n, a in arrays.items() if n in plain or (a.size and a.dtype.names)}
    lists = {n: a.ravel() for n, a in plain.items() if max(a.shape) == a.size}
    groups: dict[str, dict[str, NDArray[Any]]] = {}
    matrices = {name: array for name, array in usable.items() if name not in lists}
    for name, matrix in matrices.items():
        # The test labels may be as many as the training points, and are still not theirs.
        others = set(map(_split, matrices)) - {_split(name)}
        free = {other: values for other, values in lists.items() if _split(other) not in others}
        own = _with_lists(name, matrix, free, layout.transposed)
        groups[", ".join(own)] = own
    sets = {name: (len(a), SPLIT.search(name) and _split(name)) for name, a in lists.items()}
    for which in [] if groups else dict.fromkeys(sets.values()):
        own = {name: values for name, values in lists.items() if sets[name] == which}
        groups[", ".join(own)] = own
    if not groups:
        raise InputError("It holds no array of real numbers. Save the table as a plain matrix.")
    sheets = list(groups)
    if layout.sheet is None and len(sheets) > 1:
        choices = listed([f"{k}: {sheet}" for k, sheet in enumerate(sheets, 1)])
        raise Several(f"It holds several tables ({choices}). Say which to read (--sheet).", sheets)
    first = {sheet.split(", ")[0]: sheet for sheet in sheets}
    key = layout.sheet
    sheet = sheets[0] if key is None else first.get(key) or sheet_named(key, sheets)
    return _joined(groups[sheet], kind, layout, sheet, tuple(sheets))


def _with_lists(
    name: str, matrix: NDArray[Any], lists: Arrays, transposed: bool | None
) -> dict[str, NDArray[Any]]:
    """MATLAB's users often put the points in columns, which the length of their labels shows."""
    lengths = {len(values) for values in lists.values()}
    if transposed is None:
        transposed = matrix.ndim == 2 and len(matrix) not in lengths and matrix.shape[1] in lengths
    matrix = matrix.T if transposed and matrix.ndim == 2 else matrix
    own = {other: values for other, values in lists.items() if len(values) == len(matrix)}
    # Of y and yval, X goes with the first and Xval with the second.
    matching = {other: values for other, values in own.items() if other[1:] == name[1:]}
    return {name: matrix} | (matching or own)


def _joined(
    arrays: Arrays, kind: str, layout: TableLayout, sheet: str, sheets: tuple[str, ...]
) -> Table:
    parts = [part for name, array in arrays.items() for part in _columns(name, array)]
    rows = len(parts[0][1])
    several = len(sheets) > 1
    table = Table(
        format=kind,
        places=range(1, rows + 1),
        place_name="row",
        layout=TableLayout(decimal=".", na=layout.na),
        sheets=sheets if several else (),
    )
    answers = [name for name, _ in parts if name in arrays and ANSWER.fullmatch(name)]
    columns = []
    for position, (name, values) in enumerate(parts, 1):
        role: Any = (
            "answer" if name in answers[-1:] and any(a.ndim > 1 for a in arrays.values()) else ""
        )
        if values.dtype.kind in "US" or layout.na is not None:
            cells = [cell.strip() for cell in values.astype(str).tolist()]
            column = typed(table, [Heading(name, role=role)], [cells]).columns[0]
        else:
            column = TableColumn(
                name=name, position=0, kind="number", values=values.astype(float), role=role
            )
        columns.append(
            replace(column, name=name or f"column {position}", position=position, named=bool(name))
        )
    said = TableLayout(sheet=sheet if several else None, transposed=bool(layout.transposed))
    return replace(table, columns=tuple(columns), layout=said)


def _columns(name: str, array: NDArray[Any]) -> list[tuple[str, NDArray[Any]]]:
    if array.dtype.names:
        return [part for own in array.dtype.names for part in _columns(own, array.ravel()[own])]
    check_size(len(array), array.size // len(array))
    if array.ndim == 1:
        return [(name, array)]
    flat = array.reshape(len(array), -1).T
    if array.ndim == 3:
        names = [f"pixel_{i}_{j}" for i, j in np.ndindex(array.shape[1:])]
        return list(zip(names, flat, strict=True))
    stem = name + "_" * name[-1:].isdigit()
    return [(name and f"{stem}{k}", values) for k, values in enumerate(flat, 1)]
