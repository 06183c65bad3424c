"""The website: its pages, files and link previews, and the health and metrics routes."""
