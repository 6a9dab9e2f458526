"""Runs experiments in a worker process and turns their steps into frames. No Qt."""
