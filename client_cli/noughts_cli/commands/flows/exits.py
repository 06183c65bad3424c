"""How a room or a tournament ends, in either mode."""

import asyncio
from collections.abc import Awaitable

from noughts_cli.client import Client, Tournament
from noughts_cli.errors import INTERRUPTED, Problem
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.present.tournament.presenter import TournamentPresenter

_MISTAKES_KEPT = "Your mistakes are saved as puzzles: noughts practice mistakes"


async def last_words(
    mode: Awaitable[None], presenter: RoomPresenter | TournamentPresenter, client: Client | Tournament
) -> str:
    """Runs a mode, and gives what to say after it. Raises Problem for Ctrl+C, a broken screen or a lost place."""
    stop = None
    try:
        await mode
    except asyncio.CancelledError:
        stop = Problem("Stopped.", INTERRUPTED)
    except Problem as failure:
        stop = failure
    notes, way_back = presenter.unanswered.last_words(), presenter.exit_message() or ""
    # Once the place is gone, that says it all.
    notes = [] if client.ended else notes
    if stop and stop.status == INTERRUPTED:
        raise Problem(" ".join([str(stop), *notes, way_back or "Run the command again when you like."]), INTERRUPTED)
    if stop:
        raise Problem(" ".join([str(stop), *notes, way_back + " --plain" * ("noughts resume" in way_back)]).rstrip())
    if client.ended and not presenter.leaving:
        raise Problem(client.ended)
    return "\n".join(filter(None, [*notes, _MISTAKES_KEPT * presenter.has_kept_mistakes, way_back]))
