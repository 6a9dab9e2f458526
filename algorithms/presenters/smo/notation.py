"""How each machine's quantities are written."""

from typing import NamedTuple


class Notation(NamedTuple):
    output: str  # y(x), in LaTeX
    dual: str  # in LaTeX
    error: str  # E_n, in LaTeX
    bound: str  # the top of the box
    constraint: str
    slack: str  # what the points with slack are called


REGRESSION = r"\sum_n c_n k(x, x_n) + b, \;\; c = a - \hat{a}"

NOTATION = {
    "svc": Notation(
        r"\sum_n a_n t_n k(x, x_n) + b",
        r"\sum_n a_n - \frac{1}{2} a^\top Q a",
        "y(x_n) - t_n",
        "C",
        "Σ a t = 0",
        "margin errors",
    ),
    "nu-svc": Notation(
        r"\frac{1}{\rho} \sum_n a_n t_n k(x, x_n) + b",
        r"-\frac{1}{2} a^\top Q a",
        r"\sum_m a_m t_m k(x_n, x_m)",
        "1/N",
        "Σ a t = 0 and Σ a = ν",
        "margin errors",
    ),
    "one-class": Notation(
        r"\sum_n a_n k(x, x_n) - \rho",
        r"-\frac{1}{2} a^\top K a",
        "y(x_n)",
        "1/(νN)",
        "Σ a = 1",
        "outside",
    ),
    "svr": Notation(
        REGRESSION,
        r"c^\top t - \varepsilon \sum (a + \hat{a}) - \frac{1}{2} c^\top K c",
        r"y_n - t_n + \varepsilon \;\; (-\varepsilon \text{ for } \hat{a}_n)",
        "C",
        "Σ(a − â) = 0",
        "outside the tube",
    ),
    "nu-svr": Notation(
        REGRESSION,
        r"c^\top t - \frac{1}{2} c^\top K c",
        "y(x_n) - t_n",
        "C/N",
        "Σ a = Σ â = νC/2",
        "outside the tube",
    ),
}
