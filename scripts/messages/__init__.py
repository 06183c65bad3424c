"""Keeps the catalogues in `server/noughts/languages` in step with the source."""
