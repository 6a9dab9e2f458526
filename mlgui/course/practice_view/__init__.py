"""Shows practice in the window, and prints worksheets."""
