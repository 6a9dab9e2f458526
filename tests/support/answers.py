"""For each exercise: a second right answer, written unlike the solution, and some wrong ones."""

START = """
def start(p, hidden):
    W1 = np.sin(np.arange(1, p * hidden + 1)).reshape(p, hidden)
    return W1, np.cos(np.arange(1, hidden + 1)) / 2, np.linspace(-1, 1, hidden), 0.0
"""
RIGHT = {
    "perceptron": """
def train(X, t, rate=1):
    A = [[*x, 1] for x in X.tolist()]
    v, n, clean = [0] * len(A[0]), 0, 0
    while clean < len(A):
        clean += 1
        if t[n] * sum(a * b for a, b in zip(v, A[n])) <= 0:
            v, clean = [a + rate * t[n] * b for a, b in zip(v, A[n])], 0
            yield dict(b=v[-1], w=v[:-1], mine="extra")
        n = (n + 1) % len(A)
""",
    "least-squares": """
def train(X, t, epochs=5, rate=0.1):
    A, v = np.c_[X, np.ones(len(X))], np.zeros((X.shape[1] + 1, 1))
    for _ in range(epochs):
        v += rate * A.T @ (t[:, None] - A @ v) / len(A)
        yield {"w": v[:-1], "b": v[-1]}
""",
    "logistic": """
def train(X, t, rate=0.1, epochs=5):
    t[t < 0] = 0
    w, b = np.zeros(X.shape[1]), 0
    for _ in range(epochs):
        p = 0.5 + 0.5 * np.tanh((X.dot(w) + b) / 2)
        for x, target, q in zip(X, t, p):
            w, b = w + rate * (target - q) * x / len(X), b + rate * (target - q) / len(X)
        yield {"w": w, "b": b}
""",
    "gaussian-bayes": """
def train(X, t):
    labels, counts = np.unique(t, return_counts=True)
    found = {"priors": counts / counts.sum()}
    yield found
    found["means"] = np.stack([X[t == c].mean(0) for c in labels])
    found["covariances"] = [np.cov(X[t == c].T, bias=True) for c in labels]
    yield found
""",
    "fisher": """
def train(X, t):
    S = sum(np.atleast_2d(np.cov(X[t == c], rowvar=False, ddof=0)) for c in (1, -1))
    w = 7 * np.linalg.inv(S) @ (X[t == 1].mean(0) - X[t == -1].mean(0))
    return {"w": w, "b": -(np.mean(X[t == 1] @ w) + np.mean(X[t == -1] @ w)) / 2}
""",
    "kmeans": """
def train(X, k=2):
    centres, old = [x for x in X[:k]], None
    while old is None or not np.allclose(old, centres):
        old, groups = list(centres), [[] for _ in range(k)]
        for x in X:
            groups[min(range(k), key=lambda j: np.linalg.norm(x - centres[j]))].append(x)
        centres = [sum(g) / len(g) if g else c for g, c in zip(groups, centres)]
        yield {"centers": centres}
""",
    "em": """
def train(X, k=2, rounds=9):
    pi, m, C = np.ones(k) / k, X[:k], np.tile(np.eye(X.shape[1]), (k, 1, 1))
    for _ in range(rounds):
        D = X[:, None] - m
        d2 = np.einsum("nki,kij,nkj->nk", D, np.linalg.inv(C), D)
        logs = np.log(pi) - (d2 + np.linalg.slogdet(C)[1]) / 2
        q = np.exp(logs - np.logaddexp.reduce(logs, axis=1)[:, None])
        pi, m = q.mean(0), np.array([np.average(X, 0, column) for column in q.T])
        C = np.array([np.atleast_2d(np.cov(X.T, aweights=column, bias=True)) for column in q.T])
        yield {"weights": pi, "means": m, "covariances": C}
""",
    "backpropagation": START
    + """
def train(X, t, hidden=2, rate=0.1, epochs=3):
    W, v, c, d = start(X.shape[1], hidden)
    for _ in range(epochs):
        total = [0, 0, 0, 0]
        for x, target in zip(X, t):
            a = x @ W + c
            miss = np.tanh(a) @ v + d - target
            back = miss * v / np.cosh(a) ** 2
            parts = np.outer(x, back), miss * np.tanh(a), back, miss
            total = [s + part for s, part in zip(total, parts)]
        W, v, c, d = (old - rate * s / len(X) for old, s in zip((W, v, c, d), total))
        yield {"weights": (W, v), "biases": (c, d)}
""",
    "kernel": """
def kernel(X, Z, gamma):
    return np.exp(gamma * (2 * X @ Z.T - (X * X).sum(1)[:, None] - (Z * Z).sum(1)))
def train(X, t, gamma=1.0):
    a, y = [0] * len(X), 0 * t
    while min(t * y) <= 0:
        n = list(t * y <= 0).index(True)
        a[n], y = a[n] + 1, y + t[n] * kernel(X, X[[n]], gamma)[:, 0]
        yield {"a": a, "y": y}
""",
    "smo": """
from itertools import combinations
def train(X, t, C=1, passes=1):
    s = np.zeros(len(X))  # a·t, which stays between low and high
    low, high = np.minimum(0, C * t), np.maximum(0, C * t)
    for i, j in list(combinations(range(len(X)), 2)) * passes:
        d = X[i] - X[j]
        if d.any():
            move = (t[i] - t[j] - s @ X @ d) / (d @ d)
            move = min(move, high[i] - s[i], s[j] - low[j])
            move = max(move, low[i] - s[i], s[j] - high[j])
            s[i], s[j] = s[i] + move, s[j] - move
        yield {"a": s * t}
""",
}

# A change to the solution, and then the step, the field and words from the hint.
WRONG = {
    "perceptron": [
        ("rate * t[n] * X[n]", "rate * X[n]", 2, "w", "t is left out of the update of w"),
        ("b = b + rate * t[n]", "pass", 1, "b", "bias is not updated"),
        ("<= 0", "< 0", 1, "w", "≤ 0, not < 0"),
        ("updated = True\n                y", "y", 6, "w", "after one pass"),
        ('"touched": n}', '"touched": n}\n                break', 4, "w", "Keep the order"),
        (
            "    updated = True\n",
            '    updated = True\n    yield {"w": w, "b": b}\n',
            1,
            "w",
            "before the first",
        ),
    ],
    "least-squares": [
        ("errors / len(X), errors.mean()", "errors, errors.sum()", 1, "w", "Divide by N"),
        ("b - rate * db", "b", 1, "b", "agrees with finite differences, so look in train"),
        ("X @ w + b - t", "t - X @ w - b", 1, "w", "By finite differences, ∂E/∂w[0] is"),
        ("X @ w + b - t", "2 * (X @ w + b - t)", 1, "w", "twice too large"),
    ],
    "logistic": [
        (
            "-t / (1 + np.exp(t * (X @ w + b)))",
            "1 / (1 + np.exp(-X @ w - b)) - t",
            1,
            "w",
            "0 and 1",
        ),
        ("np.exp(t * (", "np.exp(-t * (", 2, "w", "sign inside the sigmoid"),
        ("slopes.mean()", "slopes.sum()", 1, "b", "Divide by N"),
    ],
    "gaussian-bayes": [
        ("D / len(own)", "D / (len(own) - 1)", 1, "covariances", "N − 1"),
        ("len(own) / len(X)", "len(own)", 1, "priors", "are counts"),
        ("D / len(own)", "D / len(X)", 1, "covariances", "all the points"),
    ],
    "fisher": [
        (
            "/ len(D1) + D2.T @ D2 / len(D2)",
            "/ (len(D1) - 1) + D2.T @ D2 / (len(D2) - 1)",
            1,
            "w",
            "N − 1",
        ),
        ("m2 - m1", "m1 - m2", 1, "w", "wrong way"),
        ("(m1 + m2) / 2", "X.mean(axis=0)", 1, "b", "mean of all the points"),
    ],
    "kmeans": [
        (".mean(axis=0)", ".sum(axis=0)", 1, "centres", "sum of its points"),
        ("in np.unique(clusters)", "in range(k)", 1, "centres", "empty cluster has no mean"),
        ("    while True:", "    for _ in [1]:", 2, "centres", "after one round"),
    ],
    "em": [
        ("q = q * weights", "pass", 2, "weights", "weights π are left out"),
        ("@ D / sizes[j]", "@ D / (sizes[j] - 1)", 1, "covariances", "N_k − 1"),
        (" / np.sqrt(np.linalg.det(2 * np.pi * C))", "", 2, "weights", "1/√det C"),
    ],
    "backpropagation": [
        (" * (1 - z**2)", "", 1, "weights[0]", "h′ is missing"),
        ("1 - z**2", "1 - np.tanh(z) ** 2", 1, "weights[0]", "applied twice"),
        (") / len(X)", ")", 1, "weights[0]", "Divide by N"),
    ],
    "kernel": [
        ("-gamma * squares", "-gamma * np.sqrt(squares)", 1, "y", "not squared"),
        ("-gamma * squares", "-squares / (2 * gamma**2)", 1, "y", "as a width"),
        (".sum(axis=2)", ".mean(axis=2)", 1, "y", "averaged"),
        ("X[:, None] - Z", "Z[:, None] - X", None, "kernel(X, Z)", "has shape (2, 5)"),
    ],
    "smo": [
        (", L, H)", ", -9e9, 9e9)", 5, "a", "not clipped"),
        ("- 2 * K[i, j]", "- K[i, j]", 1, "a", "lacks its 2"),
        ("a[i] += t[i] * t[j] * (a[j] - new)", "pass", 1, "a", "does not move"),
    ],
}
