"""The course: its topics, labs, lessons and practice, and how far the student has come."""
