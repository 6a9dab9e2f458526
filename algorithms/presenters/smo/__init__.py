"""The support vector machines in words, working and marks."""
