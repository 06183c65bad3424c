"""The Python client. Both terminal modes are built on it."""

from noughts.protocol.coaching import Analysis, Review
from noughts.protocol.errors import Refused
from noughts.protocol.replies import State
from noughts.protocol.tournament_replies import Standing
from noughts_cli.client.admin import Admin
from noughts_cli.client.room import Client
from noughts_cli.client.room_place import Ticket
from noughts_cli.client.tournament import Tournament
from noughts_cli.errors import Unreachable

__all__ = [
    "Admin",
    "Analysis",
    "Client",
    "Refused",
    "Review",
    "Standing",
    "State",
    "Ticket",
    "Tournament",
    "Unreachable",
]
