"""Lessons: plain files of pages, each with a scene and a task checked from its real state."""
