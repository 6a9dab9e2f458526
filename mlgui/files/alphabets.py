"""Which old encoding turns a table's few words into the words of one language.

General detectors want prose. A table may have three words among thousands of numbers.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

Rating = Callable[[str], float]  # how usual a word's spelling is, from 0 to 1

CONVINCING = 0.75
MOST_WORDS = 200
_PIECES = re.compile(rb"[^\x00-\x2f;]+")  # these bytes are never half of a character
_WORDS = re.compile(r"[^\x00-@\[-`{-\x7f\xa0°µ²³€£¥±×–—‘’“”«»]+")
_WESTERN = ("äöüßé", "àâçéèêëîïôùûœ", "áéíóúñüºª", "áàâãçéêíóôõúºª", "àèéìòù", "åäæöøé")
_CENTRAL = ("áčďéěíňóřšťúůýžľô", "ąćęłńóśźż", "áéíóöőúüű", "čćđšž")


def likeliest(content: bytes) -> str | None:
    """None if no language convinces. Of equals, the one listed first wins."""
    pieces = dict.fromkeys(p for p in _PIECES.findall(content[:200_000]) if not p.isascii())
    sample = b" ".join(list(pieces)[:MOST_WORDS])
    best, found = CONVINCING, None
    for encoding, rate in _languages():
        with suppress(UnicodeError):
            words = [w for w in _WORDS.findall(sample.decode(encoding)) if not w.isascii()]
            score = sum(map(rate, words)) / len(words) if words else float(bool(sample))
            if score > best:
                content.decode(encoding)  # the rest must be readable too
                best, found = score, encoding
    return found


def _languages() -> list[tuple[str, Rating]]:
    return [
        *(("cp1252", partial(_accented, letters, "".join(_WESTERN))) for letters in _WESTERN),
        *(("cp1250", partial(_accented, letters, "")) for letters in _CENTRAL),
        ("cp1254", partial(_accented, "çğıöşü", "")),
        # Romanian and Icelandic letters share their bytes with Turkish ones.
        ("cp1250", partial(_accented, "ăâîşţ", "")),
        ("cp1252", partial(_accented, "áéíóúýþæðö", "")),
        ("cp1251", partial(_unlatin, "оеаинтсрвлкмдпуяыьі")),
        ("cp1253", partial(_unlatin, "αάοόιίεέτσςνηήυύρπκμλ")),
        ("cp1255", partial(_unlatin, "יוהלארתבמשנםןעדקח")),
        ("cp1256", partial(_unlatin, "اليمونرتبةعدسفهقك")),
        # Each of these standards keeps its everyday characters together.
        ("cp932", partial(_everyday, "cp932", range(0x81, 0x99), 0x40)),
        ("cp949", partial(_everyday, "cp949", range(0xB0, 0xC9), 0xA1)),
        ("gb18030", partial(_everyday, "gb18030", range(0xB0, 0xD8), 0xA1)),
        ("cp950", partial(_everyday, "cp950", range(0xA4, 0xC7), 0x40)),
        *(("mac-roman", partial(_accented, letters, "")) for letters in _WESTERN),
    ]


def _accented(letters: str, borrowed: str, word: str) -> float:
    marked = [c for c in word.lower() if not c.isascii()]
    if len(marked) == len(word) > 2 or not _is_cased_well(word):
        return 0.0
    return sum(1.0 if c in letters else 0.7 * (c in borrowed) for c in marked) / len(marked)


def _unlatin(commonest: str, word: str) -> float:
    if any(map(str.isascii, word)) or not word.isalpha() or not _is_cased_well(word):
        return 0.0
    return sum(1.0 if c in commonest else 0.5 for c in word.lower()) / len(word)


def _everyday(encoding: str, first_bytes: range, least_second: int, word: str) -> float:
    codes = [c.encode(encoding) for c in word if not c.isascii()]
    usual = (len(c) == 2 and c[0] in first_bytes and c[1] >= least_second for c in codes)
    return sum(usual) / len(codes)


def _is_cased_well(word: str) -> bool:
    return word.isupper() or word[1:] == word[1:].lower()
