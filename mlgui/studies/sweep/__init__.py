"""The Sweep dialog: what to try, and a small picture of each result."""
