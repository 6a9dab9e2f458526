"""Each idea of the textbook as an algorithm: its parameters, state, start, step and endings."""
