"""What has happened between two states, apart from a standing offer, a countdown or the result."""

from noughts.game.board import MARKS, OTHER, Mark
from noughts.protocol.replies import State
from noughts_cli.client.room import ends_a_pairing
from noughts_cli.present.room import terms
from noughts_cli.present.room.choices import played
from noughts_cli.present.room.countdowns import ABSENCES
from noughts_cli.present.room.words import Who, name, who


def news(before: State, after: State, me: Mark | None, who: Who = who) -> list[str]:
    if before.room != after.room:
        return [f"Found an opponent: {who(after, OTHER[me], me)}. You are {me}."] if me and after.turn else []
    said = []
    same_game = before.game == after.game
    for mark in MARKS:
        said += _new_name(before, after, mark, me)
    # A pairing that is cut short goes straight to the end of its second game.
    if not (same_game or (after.match and after.result)):
        said.append(f"Game {after.game} begins." + (f" You are {me}." if me else ""))
        if terms.of_room(before) != terms.of_room(after):
            said.append(f"From now on: {terms.in_words(terms.of_room(after))}.")
    for mark in MARKS if same_game else ():
        said += _about_player(before, after, mark, me, who)
    for ply in range(len(before.moves) if same_game else after.given, len(after.moves)):
        said.append(f"{who(after, MARKS[ply % 2], me)} played {after.moves[ply]}.")
    return said


def _new_name(before: State, after: State, mark: Mark, me: Mark | None) -> list[str]:
    """By the seat, as a rematch may have swapped the marks."""
    now = after.players[mark]
    for old_mark, was in before.players.items():
        if was and now and was.seat == now.seat and was.name != now.name:
            if mark == me:
                return [f"You are now {name(after, mark)} ({mark})."]
            if after.match:
                # Only a tournament's host can rename, and the old name may be why.
                return [f"{mark} is now called {name(after, mark)}."]
            return [f"{who(before, old_mark)} is now {who(after, mark)}."]
    return []


def _about_player(before: State, after: State, mark: Mark, me: Mark | None, who: Who) -> list[str]:
    was, now, subject = before.players[mark], after.players[mark], who(after, mark, me)
    if was is None or now is None:
        return [f"{subject} joined."] if now else [f"{who(before, mark, me)} left."] if was else []
    said = []
    if now.left and not was.left:
        said.append(f"{subject} left the room.")
    elif now.online != was.online and mark != me and not ends_a_pairing(after):
        if now.online:
            # In a tournament's room, both seats are filled before anyone has come.
            is_new = after.match and after.game == 1 and len(played(after)) < 2
            said.append(f"{subject} is {'here' if is_new else 'back'}.")
        elif not any(each.mark == mark and each.kind in ABSENCES for each in after.deadlines):
            said.append(f"{subject} is offline.")
    declined = {
        "draw": was.can_offer_draw and not now.can_offer_draw,
        "rematch": now.rematch_after not in (None, was.rematch_after),
    }
    for offer in filter(declined.get, declined):
        whose = f"Your {offer} offer" if mark == me else f"The {offer} offer of {subject}"
        said.append(f"{whose} was declined.")
    return said
