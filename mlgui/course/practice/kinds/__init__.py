"""The kinds of question. Where an algorithm gives an answer, the real one is run for it."""
