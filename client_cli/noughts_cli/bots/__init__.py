"""Bots that people have written, whose code runs only in `child`. `--help` imports only these limits."""

TIME_LIMIT = 10.0
"""Seconds for one call of `choose`."""
LOADING_FACTOR = 3
"""A file may take this many time limits to load."""
CHECKING_FACTOR = 30
"""In a ranking, a check may take this many time limits, and never less than this many of the default."""
MAX_GAMES = 20
"""How many rooms a host has at once."""
