"""A user's own `train` generator, run in another process and stepped like any learner."""
