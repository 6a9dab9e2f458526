"""What the CSV files we write add to a cell, and the reader takes off again."""

import re

# Starts the name of a column that came from a model, which must not be learnt from by accident.
FROM_MODEL = "model: "

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")


def guarded(text: str) -> str:
    """An apostrophe goes before text that a spreadsheet would take for a formula."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text
