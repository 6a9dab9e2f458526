"""Layered networks trained by backpropagation. Begin at `training.py`."""
