"""Support vector machines: five short adapters on one solver.

`solver.py` takes the steps, and `classification.py`, `regression.py` and `one_class.py` each
state their machine's dual.
"""
