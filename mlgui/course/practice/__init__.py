"""Practice: predicting the next step of any run, and exam-style questions."""
