"""Reporting a stranger to whoever runs the site, for both terminal modes."""

import asyncio

from noughts.game.board import Mark
from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import State
from noughts_cli.client import Client
from noughts_cli.errors import Unreachable, for_a_command
from noughts_cli.present.room import words
from noughts_cli.present.room.choices import is_untouched

REPORTED = "Your report has been saved for whoever runs this site."
_NOT_SAVED, _MAYBE_NOT_SAVED = "Your report was not saved.", "Your report may not have been saved."


def question(shown: State, mark: Mark) -> str:
    return f"Report {words.who(shown, mark)} to whoever runs this site?"


async def report(client: Client, shown: State, mark: Mark) -> None:
    """It is for the one who had `mark` in `shown`. Until the room's first move, a seat can pass to someone else."""
    player, now = shown.players[mark], client.state
    assert player
    is_same = any(each and (each.seat, each.name) == (player.seat, player.name) for each in now.players.values())
    if shown.room != now.room or (is_untouched(shown) and not is_same):
        raise Refused(Code.STALE, f"{_NOT_SAVED} That player has left or changed their name.")
    try:
        await client.report_player(player.seat)
    except Refused as refusal:
        outcome = _MAYBE_NOT_SAVED if refusal.code == Code.UNAVAILABLE else _NOT_SAVED
        raise Refused(refusal.code, f"{outcome} {refusal.message}") from None
    except Unreachable as error:
        raise Unreachable(f"{_MAYBE_NOT_SAVED} {for_a_command(error)}") from None
    except asyncio.CancelledError as error:
        error.add_note(_MAYBE_NOT_SAVED)
        raise
