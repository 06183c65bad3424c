"""The Python client, with every type that it gives. Both terminal modes are built on it."""

from noughts.game.analysis import Result
from noughts.protocol.coaching import Analysis, Label, Review, Step
from noughts.protocol.errors import Refused
from noughts.protocol.replies import Clock, Deadline, FinishedGame, Match, Player, Reaction, State, Terms, TimeControl
from noughts.protocol.tournament_replies import (
    Entrant,
    HardPosition,
    Pairing,
    Report,
    ReportedGame,
    ReportedPlayer,
    Standing,
)
from noughts_cli.client.admin import Admin
from noughts_cli.client.room import Client, Ticket
from noughts_cli.client.tournament import Tournament
from noughts_cli.errors import Unreachable

__all__ = ["Admin", "Client", "Refused", "Tournament", "Unreachable"]
# What those give, and its parts.
__all__ += ["Analysis", "Review", "Standing", "State", "Ticket"]
__all__ += ["Clock", "Deadline", "FinishedGame", "Match", "Player", "Reaction", "Result", "Terms", "TimeControl"]
__all__ += ["Entrant", "HardPosition", "Label", "Pairing", "Report", "ReportedGame", "ReportedPlayer", "Step"]
