"""The kinds of question. The answers come from the real algorithms, and the working explains."""
