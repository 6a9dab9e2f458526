"""Each learner's steps in words, working and marks."""
