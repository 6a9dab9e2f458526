"""Logistic regression in words and marks."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.algorithm import Step
from algorithms.core.arithmetic import inverse, num
from algorithms.core.arrays import Floats
from algorithms.core.dust import dusted, dusted_products
from algorithms.core.explanation import Explanation, Given, Working, rule, work
from algorithms.core.marks import Box, Contour, Dots, Mark, Path, Role
from algorithms.core.presenter import Insides, Moment, Presenter
from algorithms.core.sigmoid import sigmoid
from algorithms.core.views import Column, Curve, Plot
from algorithms.core.wording import count, show, show_point, signed
from algorithms.linear import cross_entropy, weight_space, working
from algorithms.linear.descent import DescentState
from algorithms.linear.logistic import LogisticModel, LogisticRegression
from algorithms.linear.polynomial import features
from algorithms.linear.working import SHORT, tilde

Now = Moment[LogisticRegression, DescentState, LogisticModel]
ODDS = float(np.log(3))  # y where the probability is 0.75


class LogisticPresenter(Presenter[LogisticRegression, DescentState, LogisticModel]):
    def pseudocode(self, algorithm: LogisticRegression) -> tuple[str, ...]:
        step = {
            "newton": "w̃ ← w̃ − H⁻¹g, halved if the loss rises",
            "gd": "w̃ ← w̃ − η × mean gradient of all points",
            "sgd": "w̃ ← w̃ − η × gradient at one point",
        }
        return "start with weights w̃ = (w, b)", step[algorithm.solver], "stop when y has settled"

    def curves(self, algorithm: LogisticRegression) -> tuple[Curve, ...]:
        return Curve("loss", "mean loss E/N"), Curve("errors", "errors")

    def explain(self, m: Now) -> Explanation:
        if m.after.phase == "overflow":
            return working.overflow(_loss(m))
        phases = {"newton": _newton, "shrink": _shrink, "update": _update}
        return phases.get(m.after.phase, _start)(m)

    def marks(self, m: Now) -> Iterator[Mark]:
        y = m.model.grid(m.view.xs, m.view.ys)
        # With this scale the shade is 2p − 1.
        yield from drawing.regions(m.view, y, scale=2)
        if y.ndim == 2 and y.any():
            legend = "probability 0.25 and 0.75"
            style: dict[str, Any] = {"ink": Role.GUIDE, "dash": "dashed", "width": 1}
            yield Contour(m.view.box, y, (-ODDS, ODDS), legend=legend, key="quartiles", **style)
        if m.after.touched:
            yield drawing.chosen_points(m, "n")
        if m.model.w.shape == (2,):
            yield from drawing.line_handles(m.view, m.model.w, float(m.model.b))

    def insides(self, m: Now) -> Insides:
        views: Insides = {weight_space.TITLE: lambda: _landscape(m)}
        if _binary(m):
            views["Sigmoid"] = lambda: _sigmoid(m)
        return views | super().insides(m)

    def columns(self, m: Now) -> Iterator[Column]:
        yield from super().columns(m)
        losses, ids = m.algorithm.losses(m.data, m.model.output(m.data.X)), m.data.ids
        yield Column("p", "The probability given to the point's own class", ids, np.exp(-losses))
        yield Column("loss", "−ln p, the point's part of the summed loss", ids, losses)

    def summary(self, m: Now) -> str:
        if m.model.w.shape == (2,):
            b, *w = working.coefficients(m)
            return f"w = {show_point(w)}, b = {show(b)}"
        return f"mean loss {show(m.metrics['loss'])}"

    def describe(self, m: Now, row: int) -> str:
        loss = cross_entropy.losses(m.model.output(m.data.X[[row]]), m.data.labels[[row]])[0]
        return (
            f"Point {m.number(row)} is given probability {show(np.exp(-loss))} of its own class, "
            f"so it adds {show(loss)} to the summed loss."
        )

    def track(self, step: Step[DescentState, LogisticModel]) -> Floats:
        """w₁ and w₂ of each output."""
        return step.state.weights.coefficients[1:3].T.ravel()

    def drag(
        self,
        algorithm: LogisticRegression,
        model: LogisticModel,
        handles: Mapping[str, Floats],
        key: str,
    ) -> dict[str, Any]:
        w, b = drawing.dragged_line(model.w, handles)
        return {"w": w, "b": b}


def _binary(m: Now) -> bool:
    return len(m.data.classes) == 2


def _loss(m: Now) -> Working:
    summand = r"\sum \ln(1 + e^{-t_n y_n})" if _binary(m) else r"-\sum \ln p_{n,\mathrm{own}}"
    return working.mean_loss(m, summand, r"\lambda \|w\|^2")


def _line(m: Now) -> int:
    return 2 if m.after.status == "converged" else 1


def _start(m: Now) -> Explanation:
    text = f"The weights start at zero, so every class has probability 1/{len(m.data.classes)}."
    if m.after.weights.coefficients.any():
        text = f"The run starts from weights that make {count(m.metrics['errors'], 'error')}."
    text += (
        f" The loss E is a sum over the {m.data.N:,} points; its mean E/N is "
        f"{show(m.metrics['loss'])}."
    )
    model = rule("p(t = {+1})", r"\sigma(y) = \frac{1}{1 + e^{-y}}")
    if not _binary(m):
        model = rule("p_k", r"\frac{e^{y_k}}{\sum_j e^{y_j}}")
    return Explanation("Start", text, 0, (model, _loss(m)))


def _newton(m: Now) -> Explanation:
    assert m.after.found is not None
    share = float(m.after.found[0])
    text = "The gradient g and Hessian H of the sum E describe a bowl, and the weights "
    text += (
        "jump to its bottom." if share == 1 else f"go s = {show(share)} of the way to its bottom."
    )
    text += f" The mean loss {working.loss_change(m)}."
    old, new = working.coefficients(m, before=True), working.coefficients(m)
    formula = r"\tilde{w} - H^{-1} g" if share == 1 else r"\tilde{w} - s\, H^{-1} g"
    slope = r"(-t_n)\, \sigma(-t_n y_n)" if _binary(m) else r"(p_{nk} - t_{nk})"
    gradient = rf"\sum {slope}\, \tilde{{x}}_n"
    if m.algorithm.penalty:
        gradient += r" + 2\lambda (w, 0)"
    name = "g" if _binary(m) else "g_k"
    lines = (rule(name, gradient), rule(r"\tilde{w}", formula, update=True), _loss(m))
    shortened: Given = {} if share == 1 else {"s": share}
    if old.ndim == 1 and len(old) <= SHORT:
        x, y = tilde(features(m.data, m.algorithm.degree).T).T, m.previous.model.output(m.data.X)
        penalised = m.algorithm.ridge * np.r_[np.ones(len(old) - 1), 0]
        g = dusted_products(x, m.algorithm.slopes(m.data, y)) + penalised * tilde(old)
        H = cross_entropy.hessian(x, y) + np.diag(penalised)
        H = dusted(H, np.outer(*[np.sqrt(np.diag(H))] * 2))
        step = (inverse(H) if share == 1 else share * inverse(H)) @ g
        update = work(
            r"\tilde{w}",
            formula,
            num(tilde(old)) - step,
            tilde(new),
            update=True,
            given={r"\tilde{w}": tilde(old), "H": H, "g": g} | shortened,
        )
        lines = (lines[0], update, lines[2])
    else:
        place = np.unravel_index(np.abs(new - old).argmax(), old.shape)
        weight, move = working.weight_name(*place), (old - new)[place] / share
        formula = rf"{weight} - {'' if share == 1 else 's'} [H^{{-1}} g]_{{{weight}}}"
        numbers = num(old[place]) - (move if share == 1 else num(share) * move)
        lines = (
            lines[0],
            work(
                weight,
                formula,
                numbers,
                new[place],
                update=True,
                given={weight: old[place], f"[H^{{-1}} g]_{{{weight}}}": move} | shortened,
            ),
            lines[2],
        )
        text += working.which_weight(m)
    return Explanation("Newton step", text, _line(m), lines)


def _shrink(m: Now) -> Explanation:
    assert m.after.found is not None
    text = (
        "These weights are far worse than none, and leave too little curvature for Newton's "
        f"method, so they are multiplied by s = {show(m.after.found[0])}. The mean loss "
        f"{working.loss_change(m)}."
    )
    old, new = m.previous.state.weights.coefficients, m.after.weights.coefficients
    place = np.unravel_index(np.abs(old).argmax(), old.shape)
    weight, numbers = working.weight_name(*place), num(m.after.found[0]) * old[place]
    largest = work(
        weight,
        rf"s\, {weight}",
        numbers,
        new[place],
        update=True,
        given={"s": m.after.found[0], weight: old[place]},
    )
    return Explanation("Shrink the weights", text, 0, (largest, _loss(m)))


def _update(m: Now) -> Explanation:
    slope = r"(-t_n)\, \sigma(-t_n y_n)" if _binary(m) else r"(p_{nk} - t_{nk})"
    lines: tuple[Working, ...] = working.gradient_step(m, slope, r"2\lambda")
    title = "Step downhill"
    text = f"The weights move against the mean gradient of the {m.data.N:,} points."
    if m.after.touched:
        n = m.after.touched[0]
        y, t = m.previous.model.output(m.data.X[[n]]), m.data.t[n]
        own = cross_entropy.probabilities(y)[0, m.data.labels[n]]
        title = f"Learn from point {m.number(n)}"
        text = f"Its own class has probability {show(own)}; the step follows its gradient alone."
        if _binary(m):
            miss = sigmoid(-t * y)[0]
            text = (
                f"It has t = {signed(t)} and y = {show(y[0])}, so σ(−t y) = {show(miss)}; the step "
                "follows its gradient."
            )
    text += f" The mean loss {working.loss_change(m)}.{working.which_weight(m)}"
    return Explanation(title, text, _line(m), lines)


def _landscape(m: Now) -> Plot:
    """The loss over w₁ and w₂; with more classes, those of the selected point's class."""
    k = 0 if _binary(m) or m.selected is None else int(m.data.labels[m.selected])
    before, after = (s.state.weights.coefficients[1:3].T.ravel() for s in (m.previous, m.step))
    path = weight_space.path_taken(m.trail, before, after)[:, 2 * k : 2 * k + 2]
    square, now = weight_space.frame(np.vstack([path, np.zeros(2)])), path[-1]
    box = m.view.filling(square)
    rows = weight_space.sample(m.data.N)
    X, labels = m.data.X[rows], m.data.labels[rows]
    y, t = m.model.output(X), 2.0 * labels - 1
    caption = "Contours of the loss over w₁ and w₂"
    if not _binary(m):  # With the other classes held, softmax is one class against the rest.
        y = y[:, k] - np.logaddexp.reduce(np.delete(y, k, axis=1), axis=1)
        t = np.where(labels == k, 1.0, -1.0)
        caption += f" of class {m.data.classes[k]}"
    w1, w2 = weight_space.grid(box, weight_space.samples(m.view, 2 * len(rows)))
    across = -t * (y + (w1 - now[0])[..., None] * X[:, 0])
    losses = cross_entropy.softplus(across - (w2 - now[1])[..., None] * (t * X[:, 1]))
    values = losses.mean(axis=-1)
    if m.algorithm.penalty:
        values += m.algorithm.penalty / m.data.N * (w1**2 + w2**2)
    held = "b as it is" if m.model.w.shape == (2,) else "the other weights as they are"
    caption += f", with {held} now.{weight_space.sample_note(m.data.N)}"
    ground = [weight_space.contours(box, values)]
    return weight_space.plot(square, ground, path, ("w₁", "w₂"), caption)


def _sigmoid(m: Now) -> Plot:
    rows = weight_space.sample(m.data.N)
    y, labels = m.model.output(m.data.X[rows]), m.data.labels[rows]
    reach = max(5.0, 1.05 * float(np.abs(y).max()))
    ys = reach * np.linspace(-1, 1, 161) ** 3
    marks: list[Mark] = [Path(np.column_stack([ys, sigmoid(ys)]), width=2)]
    for k in (0, 1):
        places = np.column_stack([y[labels == k], labels[labels == k]])
        marks.append(Dots(places, "class", 7, ink=k, opacity=0.7, key=f"class {k}"))
    caption = (
        f"The curve is the probability of class {m.data.classes[1]}. Each point sits at its "
        f"output y, at height 1 if it is in that class.{weight_space.sample_note(m.data.N)}"
    )
    return Plot(tuple(marks), Box(-reach, reach, -0.1, 1.1), "y(x)", "σ(y)", caption=caption)
