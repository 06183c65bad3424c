"""The noughts server. Nothing in this package is public API: see `noughts_cli` for that."""
