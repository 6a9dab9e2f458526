"""The working of an update, followed for one weight, and of the mean loss."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.arithmetic import Expression, inverse, named, num, sqrt, total, written_out
from algorithms.core.arrays import Bools, Floats, Ints
from algorithms.core.explanation import Given, Working, work
from algorithms.core.presenter import StepContext
from algorithms.core.wording import show, subscript, superscript
from algorithms.learners.backprop.models import NetworkModel
from algorithms.learners.backprop.optimisers import Update, l1_reach, quickprop_cases
from algorithms.learners.backprop.state import NetworkState
from algorithms.learners.backprop.training import Backpropagation
from algorithms.numerics.network import WeightIndex
from algorithms.textbook.descent import BETA_1, BETA_2, EPSILON, GROWTH

Context = StepContext[Backpropagation, NetworkState, NetworkModel]
PHASES = ("forward", "error", "backward")  # of one point's way through the layers
UPDATES = ("update", "batch", "epoch")
FEW = 6  # a sum with more terms is shown as two subtotals
MANY = 8000  # more points than this are too slow to go through again for every frame


def symbol(place: WeightIndex) -> str:
    layer, source, unit = place
    if source is None:
        return f"b^{{({layer + 1})}}_{{{unit + 1}}}"
    return f"w^{{({layer + 1})}}_{{{source + 1},{unit + 1}}}"


def plain_symbol(place: WeightIndex) -> str:
    layer, source, unit = place
    level = superscript(f"({layer + 1})")
    if source is None:
        return f"b{level}{subscript(unit + 1)}"
    return f"w{level}{subscript(source + 1)},{subscript(unit + 1)}"


def products(left: Floats, right: Floats, most: int = FEW) -> Expression:
    """Σ left · right term by term; if there are many, the positive and the negative subtotal."""
    if len(left) <= most:
        return total(num(a) * b for a, b in zip(left, right, strict=True))
    terms = left * right
    return num(terms[terms > 0].sum()) - abs(float(terms[terms < 0].sum()))


def followed_weight(ctx: Context) -> int:
    """The weight that this step moved most."""
    return int(np.abs(ctx.after.w - ctx.previous.state.w).argmax())


def is_one_update(ctx: Context) -> bool:
    left = ctx.data.N - ctx.previous.state.position
    one = ctx.after.phase != "epoch" or left <= ctx.algorithm.batch_size(ctx.data)
    return ctx.after.phase in UPDATES and one and ctx.after.status != "diverged"


def batch_of(ctx: Context) -> tuple[Ints, Bools | None]:
    """The rows of a step that worked on one batch, and the units that dropout kept for each."""
    own, before = ctx.algorithm, ctx.previous.state
    rows = np.array(ctx.after.touched or own.rows_left(ctx.data, before))
    return rows, own.kept_units(before.epoch, before.position, len(rows))


def loss_line(ctx: Context) -> Working:
    L, w = ctx.algorithm.objective(ctx.data), ctx.after.w
    each = ctx.algorithm.full_pass(ctx.data, w).each
    summed, formula = written_out(each, FEW), r"\sum J_n"
    if L.penalty:
        summed += num(L.penalty) / 2 * L.squared_norm(w)
        formula += r" + \frac{\lambda}{2}\|W\|^2"
    if L.l1:
        summed += num(L.l1) * L.absolute_norm(w)
        formula += r" + \lambda_1 \|W\|_1"
    return work("L", rf"\frac{{{formula}}}{{N}}", summed / L.N, ctx.metrics["loss"])


def gradient_lines(ctx: Context, k: int) -> Iterator[Working]:
    """The gradient of a step that made a single update."""
    L, w, g = ctx.algorithm.objective(ctx.data), ctx.previous.state.w, ctx.after.last.gradient[k]
    rows, kept = batch_of(ctx)
    layer, source, unit = L.layout.place(k)
    B, term = len(rows), r"\delta_j"
    if source is not None:
        term = f"{'z' if layer else 'x'}_i {term}"
    formula = term if B == 1 else rf"\frac{{1}}{{B}} \sum {term}"
    decay = r" + \frac{\lambda}{N} w" if L.penalty and source is not None else ""
    if B > MANY:
        yield work("g", formula + decay, None, g)
        return
    z, deltas = L.passes(w, L.X[rows], L.T[rows], kept)
    inputs, delta = np.ones(B) if source is None else z[layer][:, source], deltas[layer][:, unit]
    numbers = total(delta) if source is None and B <= FEW else products(inputs, delta)
    given: Given = {rf"\sum {term}" if B > FEW else "S": inputs @ delta, "B": B}
    if B == 1:
        given = {} if source is None else {"z_i" if layer else "x_i": inputs[0]}
        given[r"\delta_j"] = delta[0]
    if 1 < B <= FEW:  # the sum gets a line of its own, since a fraction cannot break
        yield work("S", rf"\sum_n {term}", numbers, inputs @ delta)
        formula, numbers = "S / B", num(g * B if not decay else inputs @ delta)
    if B > 1:
        numbers /= B
    if decay:
        numbers += num(L.penalty) / L.N * w[k]
        given |= {r"\lambda": L.penalty, "N": L.N, "w": w[k]}
    yield work("g", formula + decay, numbers, g, given=given)


def change_lines(ctx: Context, k: int) -> Iterator[Working]:
    """How the optimiser turned the last gradient into Δw. That line comes last."""
    yield from _optimiser_lines(ctx, k)
    if is_shrunk(ctx, k):
        yield from _l1_lines(ctx, k)


def is_shrunk(ctx: Context, k: int) -> bool:
    L = ctx.algorithm.objective(ctx.data)
    return ctx.after.last.proposed is not None and bool(L.layout.penalised[k])


def _proposed(last: Update) -> Floats:
    return last.change if last.proposed is None else last.proposed


def _l1_lines(ctx: Context, k: int) -> Iterator[Working]:
    own, last, L = ctx.algorithm, ctx.after.last, ctx.algorithm.objective(ctx.data)
    tau, change = l1_reach(last, own.rate, L)[k], last.change[k]
    pull, N = named(r"\eta", own.rate) * named(r"\lambda_1", L.l1), named("N", L.N)
    formula, numbers = r"\eta\, \lambda_1 / N", pull.over(N)
    if own.optimizer == "adam":
        formula = r"\frac{\eta\, \lambda_1}{N (\sqrt{\hat{v}} + \epsilon)}"
        numbers = pull.over(N * _adam_size(last, k))
    yield work(r"\tau", formula, numbers, tau)
    name, new = r"\Delta w", ctx.after.w[k]
    step = named(name, _proposed(last)[k])
    if new == 0:  # so the weight had been at −Δw
        yield work(name, "-w", -named("w", -change), change, update=True)
    elif new > 0:
        yield work(name, r"\Delta w - \tau", step - named(r"\tau", tau), change, update=True)
    else:
        yield work(name, r"\Delta w + \tau", step + named(r"\tau", tau), change, update=True)


def _optimiser_lines(ctx: Context, k: int) -> Iterator[Working]:
    a, last, previous = ctx.algorithm, ctx.after.last, ctx.after.previous
    change, name = _proposed(last)[k], r"\Delta w"
    eta, g = named(r"\eta", a.rate), named("g", last.gradient[k])
    if a.optimizer == "sgd":
        yield work(name, r"-\eta\, g", -eta * g, change)
    elif a.optimizer == "momentum":
        numbers = named(r"\alpha", a.momentum) * named(name, previous.change[k]) - eta * g
        yield work(name, r"\alpha\, \Delta w - \eta\, g", numbers, change, update=True)
    elif a.optimizer == "adam":
        yield from _adam_lines(ctx, k)
    elif not last.change.any():
        yield work(name, "", None, 0.0)
    elif a.optimizer == "quickprop":
        yield _quickprop_line(ctx, k)
    else:
        yield _newton_line(ctx, k)


def _adam_lines(ctx: Context, k: int) -> Iterator[Working]:
    last, g = ctx.after.last, named("g", ctx.after.last.gradient[k])
    (old_m, old_v), (new_m, new_v) = ((x[k] for x in u.memory) for u in (ctx.after.previous, last))
    numbers = named(r"\beta_1", BETA_1) * named("m", old_m) + num(1 - BETA_1) * g
    yield work("m", r"\beta_1 m + (1 - \beta_1) g", numbers, new_m, update=True)
    numbers = named(r"\beta_2", BETA_2) * named("v", old_v) + num(1 - BETA_2) * g**2
    yield work("v", r"\beta_2 v + (1 - \beta_2) g^2", numbers, new_v, update=True)
    m_hat = named(r"\hat{m}", new_m / (1 - BETA_1**last.count))
    numbers = -(named(r"\eta", ctx.algorithm.rate) * m_hat).over(_adam_size(last, k))
    formula = r"-\eta\, \hat{m} / (\sqrt{\hat{v}} + \epsilon)"
    yield work(r"\Delta w", formula, numbers, _proposed(last)[k])


def _adam_size(last: Update, k: int) -> Expression:
    v_hat = named(r"\hat{v}", last.memory[1][k] / (1 - BETA_2**last.count))
    return sqrt(v_hat) + named(r"\epsilon", EPSILON)


def adam_remark(ctx: Context) -> str:
    first, second = (show(1 - beta**ctx.after.last.count, 5) for beta in (BETA_1, BETA_2))
    return f" As m and v began at 0, m̂ = m/{first} and v̂ = v/{second}."


def _quickprop_line(ctx: Context, k: int) -> Working:
    last, previous = ctx.after.last, ctx.after.previous
    g, case = last.gradient[k], quickprop_cases(last.gradient, previous)[k]
    given: Given = {r"\Delta w": previous.change[k]}
    if case == 0:
        given = {r"\eta": ctx.algorithm.rate, "g": g}
        formula, numbers = r"-\eta\, g", -num(ctx.algorithm.rate) * g
    elif case == 1:
        given |= {"g": g, r"g_{\mathrm{prev}}": previous.gradient[k]}
        formula = r"\Delta w \frac{g}{g_{\mathrm{prev}} - g}"
        numbers = num(previous.change[k]) * (num(g) / (num(previous.gradient[k]) - g))
    else:
        formula = rf"{'-' if g > 0 else ''}{GROWTH}\, |\Delta w|"
        numbers = num(-GROWTH * np.sign(g)) * abs(previous.change[k])
    if last.halvings:
        formula += rf" \cdot \frac{{1}}{{{2**last.halvings}}}"
        numbers *= num(1) / 2**last.halvings
    return work(r"\Delta w", formula, numbers, last.change[k], update=True, given=given)


def _newton_line(ctx: Context, k: int) -> Working:
    """The whole solution if it fits; otherwise this weight's row of (H + μI) Δw = −g."""
    last = ctx.after.last
    if len(last.change) <= 3:
        H = ctx.algorithm.objective(ctx.data).hessian(ctx.previous.state.w)
        numbers = -(inverse(H + last.damping * np.eye(len(H))) @ last.gradient)
        given: Given = {"H": H, r"\mu": last.damping, "g": last.gradient}
        return work(r"\Delta w", r"-(H + \mu I)^{-1} g", numbers, last.change, given=given)
    own, others = (values[k] for values in last.memory)
    top = named("g_k", last.gradient[k]) + named(r"\sum_{j \ne k} H_{kj} \Delta w_j", others)
    below = named("H_{kk}", own) + named(r"\mu", last.damping)
    formula = r"-\frac{g_k + \sum_{j \ne k} H_{kj} \Delta w_j}{H_{kk} + \mu}"
    return work(r"\Delta w_k", formula, -(top / below), last.change[k])


def weight_line(ctx: Context, k: int, updates: int) -> Working:
    old, new = ctx.previous.state.w[k], ctx.after.w[k]
    place = ctx.algorithm.objective(ctx.data).layout.place(k)
    letter = "b" if place.source is None else "w"
    if updates == 1:
        added, change = r"\Delta w", ctx.after.last.change[k]
    else:
        added, change = r"\sum \Delta w", new - old
    numbers = named(letter, old) + named(added, change)
    return work(symbol(place), f"{letter} + {added}", numbers, new, update=True)
