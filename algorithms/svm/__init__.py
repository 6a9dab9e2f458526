"""Support vector machines: five short adapters on one solver.

Read `problem.py` for the dual that they share, `smo.py` for one step on it, and then
`classification.py` and `regression.py` for the machines themselves.
"""
