"""Shows the formula sheet and the glossary."""
