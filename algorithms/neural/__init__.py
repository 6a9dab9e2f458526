"""Layered networks trained by backpropagation."""
