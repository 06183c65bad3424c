"""Every request that changes a tournament, and how to tell that it took effect. Each names all that it is about."""

from collections.abc import Callable

from noughts.protocol.tournament_replies import Standing
from noughts_cli.client.changes import Attempt, Change


def _change(not_done: str, maybe_not_done: str, took_effect: Callable[[Attempt[Standing]], bool]) -> Change[Standing]:
    return Change(not_done, maybe_not_done, took_effect, (), lambda standing: {})


def _is_in(standing: Standing, player: int) -> bool:
    return any(each.player == player and not each.left for each in standing.players)


TOURNAMENT_CHANGES: dict[str, Change[Standing]] = {
    "set_entry": _change(
        "Entry was not changed.",
        "Entry may not have been changed.",
        lambda it: it.now.open == it.request["open"],
    ),
    "start_round": _change(
        "Round {round} was not started.",
        "Round {round} may not have been started.",
        lambda it: it.now.round >= it.request["round"],
    ),
    "end_round": _change(
        "Round {round} was not ended.",
        "Round {round} may not have been ended.",
        lambda it: it.now.round > it.request["round"] or it.now.status in ("between", "finished"),
    ),
    "remove_player": _change(
        "The player was not removed.",
        "The player may not have been removed.",
        lambda it: _is_in(it.before, it.request["player"]) and not _is_in(it.now, it.request["player"]),
    ),
    "finish_tournament": _change(
        "The tournament was not finished.",
        "The tournament may not have been finished.",
        lambda it: it.now.status == "finished",
    ),
    "leave_tournament": _change(
        "You have not left the tournament.",
        "You may not have left the tournament.",
        lambda it: not it.is_inside,
    ),
    # It changes nothing, but it waits for the store as the others do. Only its reply will do.
    "tournament_report": _change("The report did not come.", "The report did not come.", lambda it: False),
}
