"""The one way in for data: a path, bytes or pasted text, recognised by content.

`read_table` gives the columns, `selection.plan_for` decides which to use, and the plan's `dataset`
gives the numbers. A preview repeats these steps with another Layout or Selection.
"""

import codecs
import re
from dataclasses import replace
from pathlib import Path

import chardet

from algorithms.core.errors import InputError
from mlgui.files import check_length, load
from mlgui.tables.formats import archives, arff, arrays, delimited, libsvm, records, tuples
from mlgui.tables.layout import TableLayout, quoted
from mlgui.tables.table import Table

Source = Path | bytes | str  # a str is the text itself, as pasted

_USUAL_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250", "cp1251"),
    *("cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950"),
    *("ascii", "mac-roman"),
)
ZIP = b"PK\x03\x04"
_NOT_TABLES = {
    b"\xd0\xcf\x11\xe0": "an old or protected Office file. Save it as plain xlsx or CSV",
    b"BZh9": "a bzip2 archive. Unpack it first",
    b"\xfd7zXZ": "an xz archive. Unpack it first",
    b"%PDF": "a PDF document. Copy its table and paste it, or save it as CSV",
    b"\x89PNG": "a picture. Open a table of numbers instead",
    b"\xff\xd8\xff": "a picture. Open a table of numbers instead",
    b"MATLAB 7.3": "a MATLAB 7.3 file. Save it again with the option '-v7'",
    b"\x1f\x8b": "an archive inside an archive. Unpack it first",
    b"PAR1": "a Parquet file. Save it as CSV",
}


def read_table(source: Source, layout: TableLayout | None = None) -> Table:
    layout = layout or TableLayout()
    content = load(source) if isinstance(source, Path) else source
    check_length(len(content))
    if isinstance(content, str):
        return _from_text(content, layout)
    if content.startswith(b"\x1f\x8b"):
        return _from_bytes(archives.gunzipped(content), layout)
    names = archives.members(content) if content.startswith(ZIP) else []
    if names and not {"xl/workbook.xml", "content.xml"} & set(names) and not _are_arrays(names):
        name = archives.table_among(names, layout.sheet)
        table = _from_bytes(archives.member(content, name), replace(layout, sheet=None))
        if len(names) == 1:
            return table
        return replace(table, sheets=tuple(names), layout=replace(table.layout, sheet=name))
    return _from_bytes(content, layout)


def _are_arrays(names: list[str]) -> bool:
    return bool(names) and all(name.endswith(".npy") for name in names)


def _from_bytes(content: bytes, layout: TableLayout) -> Table:
    if content.startswith(b"\x93NUMPY"):
        return arrays.read_npy(content, layout)
    if content.startswith(b"MATLAB 5"):
        return arrays.read_mat(content, layout)
    if content.startswith(ZIP) and _are_arrays(names := archives.members(content)):
        return arrays.read_npz(content, names, layout)
    if content.startswith(ZIP):
        from mlgui.tables.formats import spreadsheet

        return spreadsheet.read(content, layout)
    if content[257:262] == b"ustar":
        raise InputError("This is a tar archive. Unpack it first, and open the table inside.")
    for signature, what in _NOT_TABLES.items():
        if content.startswith(signature):
            raise InputError(f"This is {what}.")
    text, encoding = _decoded(content, layout.encoding)
    table = _from_text(text, layout)
    notes = table.notes
    if layout.encoding is None and not encoding.startswith("utf"):
        notes += (f"The text was read as {encoding}. If names look wrong, use --encoding.",)
    return replace(table, layout=replace(table.layout, encoding=encoding), notes=notes)


def _decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    name = encoding or chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_USUAL_ENCODINGS, compat_names=False
    ).get("encoding")
    name = "utf-8" if name in (None, "ascii") else str(name)
    try:
        return content.decode(name), codecs.lookup(name).name
    except (LookupError, ValueError):
        raise InputError(
            f"This is neither a workbook nor text in the encoding {quoted(name)}. Save it as CSV "
            "in UTF-8, or name its encoding, such as cp1252 or shift_jis (--encoding)."
        ) from None


def _from_text(text: str, layout: TableLayout) -> Table:
    for stray in "\ufeff\0\x1a\u200b":  # byte-order marks, padding and an old end-of-file mark
        text = text.replace(stray, "")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise InputError("There is nothing in it. Give a table with one point on each line.")
    if re.match(r"\s*<(!doctype|html|\?xml|table)", text, re.I):
        raise InputError("This is a web page or XML. Download the raw file, or save it as CSV.")
    if text.startswith("# Created by Octave") and text.count("\n# name: ") > 1:
        raise InputError(
            "This is Octave's text format, with several variables. Save it again with the option "
            "'-v7'."
        )
    layout = replace(layout, sheet=None)
    lines = text.split("\n")
    if layout.separator is None and (points := tuples.rows_of(text, layout)):
        return tuples.read(points, layout)
    if layout.separator is None and records.recognise(text):
        return records.read(text, layout)
    if arff.recognise(text):
        return arff.read(lines, layout)
    if layout.separator is None and libsvm.recognise(lines):
        return libsvm.read(lines, layout)
    return delimited.read(lines, layout)
