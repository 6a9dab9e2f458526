"""Practice questions and their marking. They need no Qt; `practice_view` shows them."""
