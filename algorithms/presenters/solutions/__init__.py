"""Each learner's equation, result and complete working."""
