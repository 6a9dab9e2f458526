"""Dates and times, as days since the start of 1970."""

import math
import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from mlgui.tables.numbers import LONGEST, Cell

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:length]: month
    for month, name in enumerate(_MONTH_NAMES.split(), 1)
    for length in (3, 4, None)
}
_TIME = r"(?:,?[ T](?P<h>\d\d?):(?P<min>\d\d)(?::(?P<s>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?)?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
# Whether d or m comes first here is for the column as a whole to show.
_EITHER_ORDER = re.compile(rf"(?P<d>\d\d?)(?P<mark>[/-])(?P<m>\d\d?)(?P=mark){_YEAR}{_TIME}", re.I)
_FORMS = [
    re.compile(form + _TIME, re.I)
    for form in (
        r"(?P<y>\d{4})(?P<mark>[/.-])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)",
        r"(?P<y>\d{4})[/-](?P<m>\d\d)",
        r"(?P<y>\d{4})年(?P<m>\d\d?)月(?P<d>\d\d?)日",
        rf"(?P<d>\d\d?)\.(?P<m>\d\d?)\.{_YEAR}",
        rf"(?P<d>\d\d?)[ -](?P<m>[a-z]+)\.?[ -]{_YEAR}",
        r"(?P<m>[a-z]+)\.?[ -](?:(?P<d>\d\d?),? )?(?P<y>\d{4})",
    )
]


def days(cell: Cell, order: str = "day-first") -> float:
    """The cell's date, or NaN. A time with no zone is taken as it stands."""
    if not isinstance(cell, str) or not 6 <= len(cell) <= LONGEST:
        return math.nan
    try:
        moment = _moment(cell, order)
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) / timedelta(days=1)
    except (ValueError, OverflowError):
        return math.nan


def is_date(cell: Cell) -> bool:
    return not (math.isnan(days(cell)) and math.isnan(days(cell, "month-first")))


def date_text(day: float) -> str:
    ordinal = EPOCH.toordinal() + math.floor(day)
    return date.fromordinal(min(max(ordinal, 1), date.max.toordinal())).isoformat()


def depends_on_order(cell: Cell) -> bool:
    found = isinstance(cell, str) and _EITHER_ORDER.fullmatch(cell)
    return bool(found and int(found["d"]) != int(found["m"]))


def proven_order(cells: Iterable[Cell]) -> str | None:
    """The order shown by the first date that is possible in only one."""
    for cell in filter(depends_on_order, cells):
        day_first, month_first = (
            not math.isnan(days(cell, o)) for o in ("day-first", "month-first")
        )
        if day_first != month_first:
            return "day-first" if day_first else "month-first"
    return None


def _moment(text: str, order: str) -> datetime:
    if text[4] == "-" == text[7:8]:
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    found = _EITHER_ORDER.fullmatch(text) or next(
        filter(None, (form.fullmatch(text) for form in _FORMS)), None
    )
    if found is None:
        raise ValueError("not a date")
    part = {name: value.lower() for name, value in found.groupdict().items() if value}
    year, day = int(part["y"]), int(part.get("d", 1))
    month = _MONTHS.get(part["m"]) or int(part["m"])
    if found.re is _EITHER_ORDER and order == "month-first":
        day, month = month, day
    if len(part["y"]) == 2:
        year += 1900 if year >= 69 else 2000
    hour = int(part.get("h", 0))
    if "half" in part:
        hour = hour % 12 + (12 if part["half"] == "pm" else 0)
    start = datetime(year, month, day, hour, int(part.get("min", 0)))
    return start + timedelta(seconds=float(part.get("s", 0)))
