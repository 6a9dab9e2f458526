"""Learners whose output is a weighted sum of the inputs, or of fixed features."""
