"""Every request that changes a tournament, and how to tell that it took effect. Each names all that it is about."""

from noughts.protocol.tournament_replies import Entrant, Standing
from noughts_cli.client.base import Attempt, RetryRule


def _rows(it: Attempt[Standing]) -> tuple[Entrant | None, Entrant | None]:
    """The rows of the player whom the request names: before, and now."""
    before, now = ({each.player: each for each in standing.players} for standing in (it.before, it.now))
    return before.get(it.request["player"]), now.get(it.request["player"])


def _is_removed(it: Attempt[Standing]) -> bool:
    """Whether the player is removed, which is only once their name has gone. One who has just left keeps it."""
    before, now = _rows(it)
    return before is not None if now is None else now.left and now.name == f"Player {now.player}"


def _is_renamed(it: Attempt[Standing]) -> bool:
    """Whether the player has the new name. With none asked for, any new one counts, or a repeat would give a second."""
    before, now = _rows(it)
    if before is None or now is None:
        return False
    name = str(it.request.get("name") or "").strip()
    return now.name == name if name else now.name != before.name


TOURNAMENT_CHANGES: dict[str, RetryRule[Standing]] = {
    "set_entry": RetryRule(
        "Entry was not changed.",
        "Entry may not have been changed.",
        lambda it: it.now.open == it.request["open"],
    ),
    "start_round": RetryRule(
        "Round {round} was not started.",
        "Round {round} may not have been started.",
        lambda it: it.now.round >= it.request["round"],
    ),
    "end_round": RetryRule(
        "Round {round} was not ended.",
        "Round {round} may not have been ended.",
        lambda it: it.now.round > it.request["round"] or it.now.status in ("between", "finished"),
    ),
    "pair_latecomers": RetryRule(
        "The late players were not added.",
        "The late players may not have been added.",
        lambda it: (
            it.now.round == it.before.round == it.request["round"] and len(it.now.pairings) > len(it.before.pairings)
        ),
    ),
    "remove_player": RetryRule("The player was not removed.", "The player may not have been removed.", _is_removed),
    "rename_player": RetryRule("The player was not renamed.", "The player may not have been renamed.", _is_renamed),
    "restore_player": RetryRule("The place was not given back.", "The place may not have been given back."),
    "new_host_key": RetryRule("The spare link was not replaced.", "The spare link may not have been replaced."),
    "delete_tournament": RetryRule(
        "The tournament was not deleted.",
        "The tournament may not have been deleted.",
        lambda it: not it.is_inside,
    ),
    "finish_tournament": RetryRule(
        "The tournament was not finished.",
        "The tournament may not have been finished.",
        lambda it: it.now.status == "finished",
    ),
    "leave_tournament": RetryRule(
        "You have not left the tournament.",
        "You may not have left the tournament.",
        lambda it: not it.is_inside,
    ),
    # It changes nothing, but it waits for the store as the others do.
    "tournament_report": RetryRule("The report did not come.", "The report did not come."),
}
