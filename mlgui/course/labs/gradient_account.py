"""What the gradient lab says, and its working."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.core.arithmetic import inverse, num
from algorithms.core.explanation import Working
from algorithms.core.rounding import snap_to_zero
from algorithms.core.wording import count, show, show_point
from mlgui.course.labs.descents import GROWTH, METHODS, quickprop
from mlgui.course.labs.eigen import eigen
from mlgui.course.labs.gradient_values import GradientValues
from mlgui.course.labs.lab import LabExplanation, worked


def account(lab: GradientValues) -> LabExplanation:
    x, r, land = np.array(lab.x), lab.readings(), lab.land
    high, low = r["curvature_high"], r["curvature_low"]
    figures = {
        "f(x)": show(r["f"]),
        "∇f": show_point(land.gradient(x)),
        "H's eigenvalues λ₁, λ₂": f"{show(high)}, {show(low)}",
    }
    figures |= {name: _standing(lab, method) for method, name in METHODS.items()}
    slope = "∇f points straight uphill." if r["gradient_length"] else "The gradient is zero here."
    if low > 0:
        shape = f"f curves up every way; near here descent needs η < 2/λ₁ = {show(2 / high)}."
    elif high * low == 0:
        shape = "H is singular: in some direction f does not curve, so Newton needs damping."
    else:
        ways = "up one way and down another" if high > 0 else "down every way"
        shape = f"f curves {ways}, so Newton's step may go uphill."
    results = np.array(r["f"]), land.gradient(x), land.hessian(x)
    lines = zip(("f", r"\nabla f", "H"), land.formulas, land.numbers(x), results, strict=True)
    working = (*(worked(*line) for line in lines), *_latest_step(lab))
    return LabExplanation(f"{slope} {shape}", figures, working)


def _standing(lab: GradientValues, method: str) -> str:
    run = lab.runs[method]
    if run.ending == "running" or run.steps > lab.steps:
        return f"f = {show(float(lab.land.f(*lab.path(method)[-1])))}"
    if run.ending == "arrived":
        high, low = (value.real for value in eigen(lab.land.hessian(run.places[-1])).values)
        kinds = (low > 0, "minimum"), (high < 0, "maximum"), (low < 0 < high, "saddle")
        place = next((name for found, name in kinds if found), "flat place")
        return f"{place} in {count(run.steps, 'step')}"
    return "diverged" if run.ending == "diverged" else "stuck: H is singular"


def _latest_step(lab: GradientValues) -> Iterator[Working]:
    """Step k takes the followed racer from x⁽ᵏ⁻¹⁾ to x⁽ᵏ⁾."""
    path, land = lab.path(lab.follow), lab.land
    k = len(path) - 1
    if k == 0:
        return
    before, g = path[-2], land.gradient(path[-2])
    step = snap_to_zero(path[-1] - before, np.abs(before))
    last = before - path[-3] if k > 1 else np.zeros(2)
    name = rf"\Delta x^{{({k})}}"
    yield Working("", rf"\text{{{METHODS[lab.follow]}, step {k}:}}", relation="")
    yield worked("g", rf"\nabla f(x^{{({k - 1})}})", None, g)
    if lab.follow == "newton":
        H = land.hessian(before) + lab.damping * np.eye(2)
        there = f"H(x^{{({k - 1})}})"
        formula = rf"-({there} + \mu I)^{{-1}} g" if lab.damping else f"-{there}^{{-1}} g"
        yield worked(name, formula, -inverse(H) @ g, step)
    elif lab.follow == "descent" or k == 1:
        yield worked(name, r"-\eta g", -num(lab.rate) * g, step)
    elif lab.follow == "momentum":
        formula = rf"\alpha \Delta x^{{({k - 1})}} - \eta g"
        yield worked(name, formula, num(lab.momentum) * last - num(lab.rate) * g, step)
    else:
        g_before = land.gradient(path[-3])
        step = quickprop(g, g_before, last, lab.rate)
        for i in range(2):
            line = _quickprop(i + 1, g[i], g_before[i], last[i], step[i], lab.rate)
            yield replace(line, relation=r"\leftarrow")
    yield worked(f"x^{{({k})}}", "", num(before) + step, path[-1])


def _quickprop(i: int, g: float, g_before: float, last: float, step: float, rate: float) -> Working:
    name = rf"\Delta x_{i}"
    if last == 0 or g == 0:
        return worked(name, rf"-\eta g_{i}", -num(rate) * g, step)
    if abs(step) == GROWTH * abs(last):
        factor = float(np.copysign(GROWTH, step * last))
        return worked(name, rf"{factor} \, {name} \text{{ (the limit)}}", num(factor) * last, step)
    formula = rf"{name} \frac{{g_{i}}}{{g_{i}^{{\text{{prev}}}} - g_{i}}}"
    return worked(name, formula, last * (g / (num(g_before) - g)), step)
