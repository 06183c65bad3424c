"""Tools for working on noughts, which `make` runs."""
