"""A formula as LaTeX, with the brackets that show how it was read."""

from mlgui.course.algebra.spelling import ACCENTS, GREEK, NAME
from mlgui.course.algebra.tree import Node, name_of

# How tightly a formula holds together. A looser one is bracketed inside a tighter one.
SUM, TERM, PRODUCT, POWER, ATOM = range(5)
BINDING = {
    "add": SUM, "sub": SUM, "neg": TERM, "sum": TERM, "mul": PRODUCT, "dot": PRODUCT,
    "div": POWER, "pow": POWER, "transpose": POWER, "plus": POWER,
}  # fmt: skip
VARIANTS = {"ε": "varepsilon", "φ": "varphi"}
PATTERNS = {"sqrt": r"\sqrt{#}", "log2": r"\log_2 (#)", "log10": r"\log_{10} (#)"}
RAISED = {"inv": "-1", "pinv": r"\dagger", "transpose": r"\top"}
WORDS = ("exp", "ln", "sin", "cos", "tanh", "det", "max", "min")


def terms(node: Node) -> list[str]:
    """The LaTeX, cut where a long line may break."""
    if node.op not in ("add", "sub"):
        return [latex(node)]
    first, last = node.parts
    signed = last.op == "neg" or BINDING.get(last.op) == SUM
    return [
        *terms(first),
        f"{'+' if node.op == 'add' else '-'} {_round(last) if signed else latex(last)}",
    ]


def latex(node: Node) -> str:
    parts = node.parts
    match node.op:
        case "number":
            digits, _, power = node.text.lower().partition("e")
            return rf"{digits} \times 10^{{{int(power)}}}" if power else digits
        case "symbol":
            return symbol(name_of(node.text), node.index)
        case "add" | "sub":
            return " ".join(terms(node))
        case "neg":
            return "-" + (_round(parts[0]) if parts[0].op == "neg" else _inside(parts[0], TERM))
        case "mul" | "dot":
            right = latex(parts[1]) if parts[1].op == "sum" else _inside(parts[1], PRODUCT)
            dotted = (
                node.op == "dot"
                or right[0] in "0123456789."
                or (parts[0].op, parts[1].op) == ("number", "div")
            )
            sign = r"\cdot" if dotted else r"\,"
            return f"{_inside(parts[0], PRODUCT)} {sign} {right}"
        case "div":
            small = all(part.bare.op == "number" for part in parts)
            return rf"\{'t' * small}frac{{{latex(parts[0].bare)}}}{{{latex(parts[1].bare)}}}"
        case "pow":
            return f"{_base(parts[0])}^{{{latex(parts[1].bare)}}}"
        case "transpose":
            return rf"{_base(parts[0])}^{{\top}}"
        case "plus":
            return f"{_base(parts[0])}^{{+}}"
        case "group":
            return latex(node.bare) if node.bare.op == "div" else _round(node.bare)
        case "sum":
            return rf"\sum_{node.index[0]} {_inside(parts[0], TERM)}"
        case "call":
            return _call(node)
        case "matrix" if len(parts) == 1:
            return _fenced(latex(parts[0]))
        case "matrix":
            rows = r" \\ ".join(" & ".join(map(latex, row.parts)) for row in parts)
            return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
        case "row":
            return r", \; ".join(map(latex, parts))
    return r"\square"


def symbol(name: str, index: tuple[str, ...] = ()) -> str:
    if not (match := NAME.fullmatch(name)):
        return rf"\mathrm{{{name}}}" + (f"_{{{''.join(index)}}}" if index else "")
    letter, accent, prime, subscript = match.groups()
    text = "\\" + VARIANTS.get(letter, GREEK[letter]) if letter in GREEK else letter
    text = rf"\{ACCENTS[accent]}{{{text}}}" if accent else text
    subscript = (subscript or "") + "".join(index)
    return text + (f"_{{{subscript}}}" if subscript else "") + prime


def _call(node: Node) -> str:
    first, inner = node.parts[0].bare, ", ".join(latex(part.bare) for part in node.parts)
    match node.text:
        case "grad" if len(node.parts) == 2:
            by = rf"{{\partial {latex(node.parts[1])}}}"
            if first.op == "symbol":
                return rf"\frac{{\partial {latex(first)}}}{by}"
            return rf"\frac{{\partial}}{by} {_inside(first, ATOM)}"
        case "norm":
            return _fenced(inner, r"\|", r"\|")
        case "abs":
            return _fenced(inner, "|", "|")
        case name if name in RAISED:
            return f"{_base(first)}^{{{RAISED[name]}}}"
        case "E":
            return r"\mathrm{E}" + _fenced(inner, "[", "]")
        case name if name in PATTERNS:
            return PATTERNS[name].replace("#", inner)
    return ("\\" + node.text if node.text in WORDS else symbol(node.text)) + _fenced(inner)


def _base(node: Node) -> str:
    """What is raised to a power."""
    scientific = node.op == "number" and "e" in node.text
    plain = node.bare.op != "div" and node.text not in RAISED and not scientific
    text = _inside(node, ATOM) if plain else _round(node.bare)
    return f"{{{text}}}" if text.endswith(("'", "{pmatrix}")) else text


def _inside(node: Node, binding: int) -> str:
    return latex(node) if BINDING.get(node.op, ATOM) >= binding else _round(node)


def _round(node: Node) -> str:
    return _fenced(latex(node))


def _fenced(text: str, opening: str = "(", closing: str = ")") -> str:
    """Only round something tall do the brackets grow, since grown ones are set loosely."""
    tall = any(command in text for command in (r"\frac", r"\sum", r"\begin"))
    return rf"\left{opening} {text} \right{closing}" if tall else f"{opening} {text} {closing}"
