"""Readers, writers and the scene format. No Qt."""
