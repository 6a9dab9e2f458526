"""Answers, from what the student is shown, to the questions on neighbours, trees and the like."""

import math

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.stats import entropy
from sklearn.cluster import DBSCAN
from sklearn.metrics import mutual_info_score
from sklearn.neighbors import KNeighborsRegressor


def vote(s):
    nearest = sorted((math.dist(x, s["x₀"]), t) for x, t in zip(s["X"], s["t"], strict=True))[:3]
    return nearest[2][0], nearest[0][1] > 0, sum(t for _, t in nearest) > 0


def local_mean(s):
    fits = (
        KNeighborsRegressor(2, weights=w).fit(s["x"][:, None], s["t"])
        for w in ("uniform", "distance")
    )
    return [fit.predict([[s["x₀"]]])[0] for fit in fits]


def density(s):
    fit = DBSCAN(s["ε"], min_samples=int(s["m"])).fit(s["x"][:, None])
    return len(fit.core_sample_indices_), fit.labels_.max() + 1, np.sum(fit.labels_ < 0)


def merges(s):
    return [linkage(s["x"][:, None], method)[:, 2] for method in ("single", "complete")]


def information_gain(s):
    gains = [mutual_info_score(x, s["t"]) / math.log(2) for x in s["X"].T]
    return entropy(np.unique(s["t"], return_counts=True)[1], base=2), gains, np.argmax(gains)


def regression_split(s):
    def fit(cut):
        sides = s["t"][s["x"] < cut], s["t"][s["x"] > cut]
        return sum(np.sum((t - t.mean()) ** 2) for t in sides), cut, [t.mean() for t in sides]

    error, cut, means = min(map(fit, np.convolve(s["x"], [0.5, 0.5], "valid")))
    return cut, means, error


def out_of_bag(s):
    every, unseen = [], []
    for n, t in enumerate(s["t"]):
        every.append(t * sum(s[f"h{m}"][n] for m in "₁₂₃") < 0)
        if own := [s[f"h{m}"][n] for m in "₁₂₃" if not s[f"d{m}"][n]]:
            unseen.append(t * sum(own) < 0)
    return np.mean(every), np.mean(unseen)


def boost(s):
    stumps = [sign * np.where(s["x"] > cut, 1, -1) for cut in s["x"] for sign in (1, -1)]
    h = min(stumps, key=lambda h: np.sum(h != s["t"]))
    error = np.mean(h != s["t"])
    alpha = math.log((1 - error) / error) / 2
    w = np.exp(-alpha * h * s["t"])
    return error, alpha, (w.max() / w.sum(), w.min() / w.sum())


def lasso(s):
    """The minimum along a weight is at 0, or at that of one of the two parabolas."""
    w = np.zeros(2)
    for j, x in enumerate(s["X"].T):
        rest = s["t"] - s["X"] @ w
        tries = [0, *((x @ rest + side * s["λ"]) / (x @ x) for side in (1, -1))]
        w[j] = tries[np.argmin([np.sum((rest - v * x) ** 2) / 2 + s["λ"] * abs(v) for v in tries])]
    return *w, np.abs(s["t"] @ s["X"]).max()


def process(s):
    """As Bayesian linear regression, with a unit prior on the slope and the constant."""
    Phi, phi = np.column_stack([s["x"], [1, 1]]), np.array([s["x₀"], 1])
    covariance = np.linalg.inv(np.eye(2) + Phi.T @ Phi / s["σ²"])
    return phi @ covariance @ Phi.T @ s["t"] / s["σ²"], s["σ²"] + phi @ covariance @ phi


def components(s):
    _, lengths, U = np.linalg.svd(s["X"] - s["X"].mean(axis=0))
    variances = lengths**2 / 4
    return U.T @ np.diag(variances) @ U, variances[0], U[0], variances[0] / variances.sum()


ORACLES = {
    "knn": vote,
    "knn-regression": local_mean,
    "dbscan": density,
    "hierarchical": merges,
    "information-gain": information_gain,
    "regression-split": regression_split,
    "out-of-bag": out_of_bag,
    "adaboost": boost,
    "lasso": lasso,
    "gaussian-process": process,
    "pca": components,
}
