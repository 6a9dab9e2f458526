"""The .mlgui format, which docs/scenes.md describes. What has been written must open for ever."""

import hashlib
import re
from pathlib import Path

FORMAT = "mlgui scene"
VERSION = 2
SUFFIX = ".mlgui"
MOST_STEPS = 2_000_000_000
MOST_NUMBERS_IN_ALL = 80_000_000  # over every edit of the points, as each is held in memory

_SIGNATURE = re.compile(rb'"format"\s*:\s*"mlgui scene"')


def digest(content: bytes) -> str:
    """Tells whether a file is still as it was."""
    return hashlib.sha256(content).hexdigest()


def is_scene(path: Path) -> bool:
    """By its ending, or by its content. A pipe is not looked into, which would use it up."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return _SIGNATURE.search(file.read(4096)) is not None
    except (OSError, ValueError):
        return False
