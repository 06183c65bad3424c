"""A tournament in the terminal: all that its two modes share."""
