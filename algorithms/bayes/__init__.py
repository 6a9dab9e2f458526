"""Gaussians: fitting one, and classifying with one for each class."""
