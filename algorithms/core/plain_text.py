"""Our LaTeX as one line of ordinary text, for a terminal, a heading or a screen reader."""

import re

_NAMED = (
    "alpha=α beta=β gamma=γ delta=δ Delta=Δ epsilon=ε varepsilon=ε eta=η theta=θ lambda=λ mu=μ "
    "nu=ν xi=ξ pi=π rho=ρ sigma=σ Sigma=Σ varphi=φ Phi=Φ omega=ω ell=ℓ "
    "sum=Σ prod=Π infty=∞ partial=∂ nabla=∇ cdot=· times=× top=ᵀ pm=± lfloor=⌊ rfloor=⌋ "
    "le=≤ ge=≥ ne=≠ approx=≈ mid=| leftarrow=← to=→ in=∈ cdots=… ldots=… vdots=⋮ ddots=⋱"
)
SYMBOLS = dict(pair.split("=") for pair in _NAMED.split())
SYMBOLS |= {",": " ", ";": " ", " ": " ", "quad": " ", "!": ""}  # spaces
SYMBOLS |= {"|": "‖", "\\": "; ", "{": "{", "}": "}"}
ACCENTS = {"tilde": "\u0303", "bar": "\u0304", "hat": "\u0302"}
RAISED = dict(zip("0123456789−+()ᵀ*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺⁽⁾ᵀ*", strict=True))
LOWERED = dict(zip("0123456789,ijkmnxt", "₀₁₂₃₄₅₆₇₈₉,ᵢⱼₖₘₙₓₜ", strict=True))
_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\(?:left|right)\.|\\[A-Za-z]+|\\.|.", re.DOTALL)


def plain(latex: str) -> str:
    text = " ".join(_group(_TOKEN.findall(latex.replace(" & ", ", "))[::-1]).split())
    text = re.sub(r"(?<=\() | (?=[);,])", "", text)
    text = re.sub(r"(?<= / )(\d+/\d+)", r"(\1)", text)
    # 3/4 x could be read as 3/(4x).
    return re.sub(r"(?<![\w.√/])(\d+/\d+)(?= [\w(])", r"(\1)", text)


def _group(tokens: list[str]) -> str:
    """Up to the closing brace. The next token is the last."""
    parts = []
    while tokens and tokens[-1] != "}":
        parts.append(_item(tokens))
    del tokens[-1:]
    return "".join(parts)


def _item(tokens: list[str]) -> str:
    token = tokens.pop() if tokens else ""
    if token == "{":
        return _group(tokens)
    if token in ("^", "_"):
        inner, small = _item(tokens).strip(), RAISED if token == "^" else LOWERED
        fits = set(inner) <= small.keys()
        return "".join(map(small.__getitem__, inner)) if fits else token + _tight(inner)
    if not token.startswith("\\"):
        return token.replace("-", "−")
    name = token[1:]
    if name == "frac":
        return f"{_tight(_item(tokens))}/{_tight(_item(tokens))}"
    if name == "sqrt":
        return "√" + _tight(_item(tokens))
    if name in ACCENTS:
        return _item(tokens) + ACCENTS[name]
    if name.startswith(("begin", "end")):
        return "()"[name.startswith("end")]
    silent = name.startswith(("left", "right", "text", "math")) and name not in SYMBOLS
    return "" if silent else SYMBOLS.get(name, name)


def _tight(text: str) -> str:
    text = text.strip()
    return f"({text})" if re.search(r"[ /+−·]", text) else text
