"""Works out an equation from its plain text, as a reader would. Shares no code with the product."""

import re

import numpy as np

RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
NAME = re.compile(r"(?<![a-z])([a-z])(⁽[⁰¹²³⁴⁵⁶⁷⁸⁹]+⁾)?([₀-₉,]*[₀-₉])?(?![a-z])")
FUNCTIONS = {
    "exp": np.exp,
    "ln": np.log,
    "sin": np.sin,
    "tanh": np.tanh,
    "max": np.maximum,
    "sqrt": np.sqrt,
}
FUNCTIONS["sgn"] = lambda x: 2.0 * (x > 0) - 1


def python(text):
    text = re.sub(r"(?<=[a-z₀-₉])\(x\)", "", text) if re.fullmatch(r"\S+\(x\)", text) else text
    text = text.replace("p(x)", "p").replace("−", "-").replace("·", "*").replace("√", "sqrt")
    text = re.sub(r"(d[₀-₉]*)²", r"\1", text)  # a name, not a square
    text = NAME.sub(lambda name: "v_" + name[0].encode().hex(), text)
    text = re.sub(r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: f"**{power[0].translate(RAISED)}", text)
    return re.sub(r"(?<=[\w)]) (?=[\w(])", " * ", text.replace(" × ", "*"))


def evaluated(equation, X):
    """The value of each line, at every point."""
    letters = ["x"] if X.shape[1] == 1 else [f"x{chr(0x2081 + j)}" for j in range(X.shape[1])]
    values, lines = dict(zip(map(python, letters), X.T, strict=True)), []
    for line in equation.split("; "):
        name, side = line.split(" = ")
        with np.errstate(over="ignore"):
            values[python(name)] = eval(python(side), FUNCTIONS.copy(), values) + np.zeros(len(X))
        lines.append(values[python(name)])
    return np.array(lines).T
