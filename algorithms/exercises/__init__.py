"""What each coding exercise is checked against. Their words are in resources/exercises/."""
