"""The fourteen days of J. R. Quinlan, "Induction of decision trees" (1986)."""

import numpy as np

CSV = """outlook,temperature,humidity,wind,play
sunny,hot,high,weak,no
sunny,hot,high,strong,no
overcast,hot,high,weak,yes
rain,mild,high,weak,yes
rain,cool,normal,weak,yes
rain,cool,normal,strong,no
overcast,cool,normal,strong,yes
sunny,mild,high,weak,no
sunny,cool,normal,weak,yes
rain,mild,normal,weak,yes
sunny,mild,normal,strong,yes
overcast,mild,high,strong,yes
overcast,hot,normal,weak,yes
rain,mild,high,strong,no
"""


def weather():
    """X as 0/1 columns, the labels, and the columns' names."""
    heads, *rows = (line.split(",") for line in CSV.split())
    table, columns = np.array(rows), {}
    for head, column in zip(heads[:-1], table.T, strict=False):
        values = np.unique(column)
        columns |= {f"{head}={v}": column == v for v in values[len(values) == 2 :]}
    return np.array(list(columns.values()), float).T, table[:, -1], tuple(columns)
