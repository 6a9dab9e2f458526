"""A table inside a gzip or zip file."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from algorithms.core.errors import InputError
from mlgui.tables.layout import MOST_UNPACKED_BYTES, Several, listed, sheet_named

DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, NotImplementedError)
DAMAGED = "The archive is damaged, cut short or has a password. Unpack it, or fetch it again."
DOCUMENTS = (".md", ".pdf", ".html", ".names", ".png", ".jpg")


def too_large() -> InputError:
    return InputError(
        f"It unpacks to more than {MOST_UNPACKED_BYTES // 10**6} MB, the most that can be read. "
        "Save only the rows and columns that you need."
    )


@contextmanager
def refusing_damage(message: str) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException:  # the readers raise many kinds, and a panic in calamine is no Exception
        raise InputError(message) from None


def gunzipped(content: bytes) -> bytes:
    with refusing_damage(DAMAGED):
        inside = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MOST_UNPACKED_BYTES + 1)
    if len(inside) > MOST_UNPACKED_BYTES:
        raise too_large()
    return inside


def members(content: bytes) -> list[str]:
    """The files in a zip, without folders and what systems hide there."""
    try:
        entries = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except DAMAGE:
        return []  # for the workbook reader to refuse
    if sum(entry.file_size for entry in entries) > MOST_UNPACKED_BYTES:
        raise too_large()
    paths = (
        (entry.filename, PurePosixPath(entry.filename)) for entry in entries if not entry.is_dir()
    )
    return [
        name for name, path in paths if not path.name.startswith(".") and path.name != "Thumbs.db"
    ]


def member(content: bytes, name: str) -> bytes:
    with refusing_damage(DAMAGED):
        return zipfile.ZipFile(io.BytesIO(content)).read(name)


def table_among(names: list[str], wanted: str | None) -> str:
    if wanted is not None:
        return sheet_named(wanted, names)
    documents = ("readme", "licen", "index")
    tables = [
        name
        for name in names
        if not name.lower().endswith(DOCUMENTS)
        and not PurePosixPath(name).name.lower().startswith(documents)
    ]
    if not tables:
        raise InputError("This zip archive holds no table. Open a file of data instead.")
    if len(tables) > 1:
        raise Several(f"The archive holds {listed(tables)}. Say which to read (--sheet).", tables)
    return tables[0]
