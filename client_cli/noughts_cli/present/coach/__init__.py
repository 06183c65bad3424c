"""Analyses, reviews and practice in the terminal: all that their two modes share."""
