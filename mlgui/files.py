"""Reading a file within a limit, and writing one so that it is wholly new or as it was."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from algorithms.core.errors import InputError

MOST_BYTES = 200_000_000
MOST_NESTING = 32  # of lists and objects in JSON

_REMEDIES = {
    errno.ENOENT: "Choose a folder that exists",
    errno.ENOSPC: "Free some space, or choose another disk",
    errno.EISDIR: "Choose another name",
    errno.ENAMETOOLONG: "Choose a shorter name",
}
if os.name == "nt":  # where a file that a spreadsheet has open cannot be replaced
    _REMEDIES[errno.EACCES] = "Close it in any other program, or choose another name or folder"


def write_whole(path: Path, content: bytes | str) -> None:
    """Text is written as UTF-8. Raises InputError, saying why, if the file cannot be written."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the file's place only if the block ends well."""
    try:
        if path.is_char_device() or path.is_fifo():  # such as /dev/null, which must stay what it is
            yield path
            return
        target = Path(os.path.realpath(path))  # a link stays a link
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "It is read-only")
        draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
        draft.touch(exist_ok=False)
        try:
            yield draft
            _publish(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, "Choose another name or folder")
        kept = " The old file is unchanged." * os.path.isfile(path)  # noqa: PTH113 (never raises)
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. {remedy}.{kept}"
        ) from None


def _publish(draft: Path, target: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    with suppress(OSError):
        shutil.copymode(target, draft)
    draft.replace(target)
    with suppress(OSError):  # so that the new name outlasts a power cut, where the system can
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def load(path: Path) -> bytes:
    """A file's bytes, for a caller that will read them more than once."""
    try:
        if path.is_dir():
            raise InputError("This is a folder. Choose a file inside it.")
        check_length(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)  # a pipe has no size to ask for
    except FileNotFoundError:
        raise InputError("There is no such file. Check its name and folder.") from None
    except OSError as error:
        raise InputError(
            f"The file cannot be read ({error.strerror}). Check that you may open it, and that no "
            "other program has it locked."
        ) from None


def check_length(length: int) -> None:
    if length > MOST_BYTES:
        raise InputError(
            f"The file is larger than {MOST_BYTES // 10**6} MB, the most that can be read. "
            "Save only the rows and columns that you need."
        )
