"""Fills the gaps in a table with values taken from its training rows."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.arrays import Floats


def usual_values(training: Floats, categories: Sequence[str]) -> Floats:
    """Each column's mean. The 0/1 columns of one category stand for its commonest value.

    `categories` names the category that each column is part of, or is empty for it.
    """
    known = ~np.isnan(training)
    usual: Floats = np.where(known, training, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    for name in dict.fromkeys(filter(None, categories)):
        own = np.flatnonzero([category == name for category in categories])
        shares = usual[own]
        # A value that has no column of its own is the one with zeros in them all.
        usual[own] = np.eye(len(own) + 1)[np.argmax([1 - shares.sum(), *shares])][1:]
    return usual


def filled(X: Floats, usual: Floats) -> Floats:
    return np.where(np.isnan(X), usual, X)
