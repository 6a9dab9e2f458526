"""Keys on every keyboard: their names on a Mac, and their places on other layouts."""

import re
import sys
from string import ascii_uppercase, digits

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

SYSTEM = sys.platform
# In the order that macOS writes them. What Qt calls Ctrl is the Command key there.
MAC_SYMBOLS = {"Alt": "⌥", "Shift": "⇧", "Ctrl": "⌘"}
CHORD = re.compile(r"\b((?:(?:Ctrl|Alt|Shift)\+)+)(\w\w)?")

# What a US keyboard has at each scan code. Linux adds 8 to these, and macOS has its own codes.
PC_KEYS = {
    code: key
    for first, row in ((2, "1234567890"), (16, "QWERTYUIOP[]"), (30, "ASDFGHJKL"), (44, "ZXCVBNM"))
    for code, key in enumerate(row, first)
}
MAC_KEYS = dict(enumerate("ASDFHGZXCV§BQWERYT123465=97-80]OU[IP\rLJ'K;\\,/NM"))
IN_PLACE_OF_DIGITS = "&\"'(-_!+"  # with accented letters, on French, Belgian and Czech keyboards


def native_keys(text: str) -> str:
    """A hint with its keys named as this system names them: Ctrl+Shift+Z is ⇧⌘Z on a Mac."""
    if SYSTEM != "darwin":
        return text

    def symbols(chord: re.Match[str]) -> str:
        held = "".join(symbol for name, symbol in MAC_SYMBOLS.items() if name in chord[1])
        return f"{held}+{chord[2]}" if chord[2] else held

    return re.sub(r"\bCtrl\b", MAC_SYMBOLS["Ctrl"], CHORD.sub(symbols, text))


def latin_key(event: QKeyEvent) -> int:
    """The key as shortcuts name it. One that types no Latin letter or digit goes by its place."""
    key = event.key()
    if not 0 < key <= sys.maxunicode:
        return key
    place = _place(event)
    shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
    for_a_digit = place.isdigit() and not shifted and chr(key) in IN_PLACE_OF_DIGITS
    return ord(place) if for_a_digit or (place and not chr(key).isascii()) else key


def _place(event: QKeyEvent) -> str:
    virtual = event.nativeVirtualKey()
    if SYSTEM == "darwin":
        return MAC_KEYS.get(virtual, "")
    if SYSTEM != "win32":
        return PC_KEYS.get(event.nativeScanCode() - 8, "")
    named = chr(virtual) in digits + ascii_uppercase  # as each layout does for its own shortcuts
    return chr(virtual) if named else PC_KEYS.get(event.nativeScanCode(), "")
