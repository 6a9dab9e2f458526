"""The networks in words, working and marks."""
