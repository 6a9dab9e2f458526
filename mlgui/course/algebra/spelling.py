"""The many ways to type one symbol: λ or lambda, m₁ or m_1 or m1, â or ahat."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product

TILDE, HAT = "\N{COMBINING TILDE}", "\N{COMBINING CIRCUMFLEX ACCENT}"
ACCENTS = {TILDE: "tilde", HAT: "hat"}
GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "η": "eta",
    "θ": "theta", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu", "ξ": "xi", "π": "pi",
    "ρ": "rho", "σ": "sigma", "τ": "tau", "φ": "phi", "ω": "omega", "Δ": "Delta", "Φ": "Phi",
    "ℓ": "ell",
}  # fmt: skip
SHORT = {"ε": ("eps", "varepsilon"), "φ": ("varphi",), "ℓ": ("l",)}
NAME = re.compile(rf"(\w)([{TILDE}{HAT}]?)('?)(?:_(\w+))?")
RAISED, LOWERED, LOWERABLE = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿ", "₀₁₂₃₄₅₆₇₈₉ₙₘᵢⱼₖₛ", "0123456789nmijks"
LEVELLED = str.maketrans(RAISED + LOWERED, "0123456789-+n" + LOWERABLE)
LOOKALIKES = str.maketrans("−–—÷⁄×∗⋅∙•@′’ϕϵµ∑∥", "---//**····''φεμΣ‖")
# How LaTeX, numpy and R write things.
DIALECTS = {
    r"\\(?:math[a-z]{2}|boldsymbol|bm|vec|text|operatorname)\s*(?:\{([^{}]*)\})?": r"\1",
    r"\\left|\\right|\\[Bb]igg?[lr]?|\\[,;!]|\$|(?:np|numpy)\.(?:linalg\.)?": " ",
    r"\\\||\\[lr]?Vert": "‖",
    r"\\cdot|\.dot(?=\()": "·",
    r"\\times|%\*%": "*",
    r"\\top|\\intercal|⊤": "T",
    r"[ᵀᵗ]": "^T ",
    r"\^(?:'|\\prime|\{\\prime\})": "'",
    r"\\dagger": "†",
    r"\\langle|[⟨<]": " dot(",
    r"\\rangle|[⟩>]": ")",
    r"\\[dt]frac": " frac",
    r"\\(?=[a-z]{2}|Delta|Phi|[{}])": " ",
    r"\*\*": "^",
}


def plain(text: str) -> str:
    """With raised and lowered characters as ^ and _, and without LaTeX's backslashes."""
    text = unicodedata.normalize("NFD", text).translate(LOOKALIKES)
    for pattern, replacement in DIALECTS.items():
        text = re.sub(pattern, replacement, text)
    text = re.sub(f"[{RAISED}]+", lambda run: f"^({run[0].translate(LEVELLED)})", text)
    return re.sub(f"[{LOWERED}]+", lambda run: f"_{run[0].translate(LEVELLED)} ", text)


@lru_cache(maxsize=500)
def spellings(names: tuple[str, ...]) -> dict[str, str]:
    """Each way to type one of these names, and the name, the longest first.

    X does for X̃ unless there is an X.
    """
    found = {name: name for name in names}
    for accented in (True, False):
        for name in list(dict.fromkeys(found.values())):
            for spelling in _spelt(name, accented):
                found.setdefault(spelling, name)
    return dict(sorted(found.items(), key=lambda pair: -len(pair[0])))


def as_shown(name: str, index: Iterable[str] = ()) -> str:
    """In plain text, with its subscript lowered where Unicode can do that."""
    base, _, own = name.partition("_")
    subscript = own + "".join(index)
    lowered = subscript.translate(str.maketrans(LOWERABLE, LOWERED))
    tail = lowered if set(subscript) <= set(LOWERABLE) else f"_{subscript}"
    return unicodedata.normalize("NFC", base.replace("'", "′") + tail)


@cache
def _spelt(name: str, accented: bool) -> list[str]:
    if not (match := NAME.fullmatch(name)):
        return []
    letter, accent, prime, subscript = match.groups()
    heads = [letter, *filter(None, [GREEK.get(letter)]), *SHORT.get(letter, ())]
    if accent and accented:
        word = ACCENTS[accent]
        forms = ["#" + accent, f"#{word}", f"#_{word}", f"{word}(#)", f"{word}{{#}}", f"{word} #"]
        forms += [f"{word}{{ #}}", *["#~", "~#"] * (accent == TILDE)]
        heads = [form.replace("#", head) for form in forms for head in heads]
    tails = [f"_{subscript}", f"_{{{subscript}}}", subscript] if subscript else [""]
    return [
        head + prime + tail for head, tail in product(heads, tails + [t.lower() for t in tails])
    ]
