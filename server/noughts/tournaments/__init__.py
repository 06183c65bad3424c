"""A tournament as a value, and its rules as pure functions. Its games are played in rooms."""
