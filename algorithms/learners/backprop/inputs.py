"""A network's inputs: the columns, then any squares, products and sines of them."""

import numpy as np

from algorithms.core.arrays import MOST_CELLS, Floats
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.textbook.backprop import EXTRA_INPUTS

Extras = tuple[str, ...]  # keys of EXTRA_INPUTS, in its order
MOST_PRODUCTS = 2500


def expanded(X: Floats, extras: Extras) -> Floats:
    return np.hstack([X, *(EXTRA_INPUTS[name](X) for name in extras)]) if extras else X


def inputs_of(data: Data, extras: Extras) -> Floats:
    def make() -> Floats:
        products = data.p * (data.p - 1) // 2 * ("products" in extras)
        if products > MOST_PRODUCTS or products * data.N > MOST_CELLS:
            raise InputError(
                f"{data.p:,} columns have {products:,} products at each of {data.N:,} points. The "
                f"limit is {MOST_PRODUCTS:,} products, and {MOST_CELLS:,} numbers in all. Turn "
                "Products off, or use fewer columns."
            )
        return expanded(data.X, extras)

    return data.cached(("network inputs", extras), make) if extras else data.X


def check_same_inputs(init: Init, extras: Extras) -> None:
    """Weights of the right shape may yet have been trained on other inputs."""
    whole_model = "activation" in init.fields or "extra_inputs" in init.fields
    given = init.fields.get("extra_inputs") or ()
    if whole_model and not (isinstance(given, list | tuple) and tuple(given) == extras):
        raise InputError(
            "The starting weights are for other extra inputs than this network has. Give it the "
            "same ones, or start afresh."
        )
