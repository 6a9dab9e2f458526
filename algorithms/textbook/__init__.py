"""The mathematics, one idea to a file, as plain functions from arrays to arrays.

These are the functions that run, and that the Code view shows. They know nothing of the rest of
the project. X is always N × p: a row for each point, and a column for each input.
"""
