"""The experiment as one immutable value, and the edits that make a new one. No Qt."""
