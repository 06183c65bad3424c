"""Rooms and tournaments in the core: how each is stored, what its subscribers are sent, and how a round is run."""
