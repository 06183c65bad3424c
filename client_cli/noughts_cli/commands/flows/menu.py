"""Plain `noughts` on a terminal. Each item does what one of the commands does."""

import asyncio
import time
from contextlib import suppress
from functools import partial

from noughts.game.board import EMPTY, OTHER, Impossible
from noughts.game.notation import Unreadable
from noughts.protocol.errors import Refused
from noughts.protocol.names import printable
from noughts.protocol.replies import HeldSeat
from noughts_cli.commands.flows import coach, returning, rooms
from noughts_cli.errors import INTERRUPTED, Problem, Unreachable, for_a_command
from noughts_cli.present.menu import Item, Question
from noughts_cli.present.room import words
from noughts_cli.saved import person, records, unanswered
from noughts_cli.saved.records import Saved, SavedPlace, SavedSeat
from noughts_cli.saved.saver import briefly, look_up

# One for each digit.
_MOST_LISTED = 9
_YOUR_TURN, _STRANGERS = "Your turn", "Play a stranger"
_GAME_AT_STAKE = "You are in the middle of a game. If you start fresh, you cannot go back to it."
_PLACE_AT_STAKE = "You are in a tournament. If you start fresh, only the host can let you back in."


def run(full_screen: bool) -> None:
    """Runs the menu. Each action leads back to it, with its exit message or the reason why it failed."""
    if full_screen:
        from noughts_cli.screens.menu import choose
    else:
        from noughts_cli.plain.menu import choose

    outcome: str | Item | None = unanswered.take_notes()
    while action := choose(asyncio.run(_items(full_screen)), outcome or ""):
        try:
            outcome = action()
        except (Problem, Refused, Unreachable, Unreadable, Impossible) as error:
            if isinstance(error, Problem) and error.status == INTERRUPTED:
                raise
            outcome = printable(for_a_command(error))


async def _items(full_screen: bool) -> list[Item]:
    async def has_no_strangers() -> bool:
        return await rooms.public_rooms(None) is None

    play = partial(rooms.play, None, None, full_screen)
    bots = [
        Item("Easy", "It makes mistakes. Can you spot them?", partial(play, bot="easy")),
        Item("Perfect", "It never loses. Can you get a draw?", partial(play, bot="perfect")),
    ]
    sharp = [
        Item("Play the Easy bot", words.ABOUT_SHARP, partial(play, bot="easy", sharp=True)),
        Item("Play the Perfect bot", words.ABOUT_SHARP, partial(play, bot="perfect", sharp=True)),
        Item("Invite a friend", words.ABOUT_SHARP, partial(play, sharp=True)),
        Item("Play on one device", words.ABOUT_SHARP, partial(play, sharp=True, one_device=True)),
    ]
    join = Question("Type or paste your code or link.", lambda text: rooms.join(text, None, None, full_screen))
    practice, solve = partial(coach.practice, full_screen), partial(coach.solve, full_screen)
    lessons = [
        Item("Practise", "Four exercises, then puzzles. You go on from where you were.", practice),
        Item("Explore positions", "See where every move leads, and why.", solve),
    ]
    held, is_closed = await asyncio.gather(look_up(records.everything()), briefly(has_no_strangers()))
    seats = {token: each for token, each in held.items() if isinstance(each, HeldSeat)}
    everything = [each for each in records.everything() if not each.is_hidden]
    strangers = Item(_STRANGERS, "A quick match, or a public room.", partial(_strangers, full_screen))
    return [
        Item("Play the bot", "Easy or Perfect. It works offline.", bots),
        Item("Invite a friend", "You get a link and a code to send them.", play),
        Item("Play on one device", "Two of you take turns here.", partial(play, one_device=True)),
        Item("Join", "Use a code or a link, for a game or a tournament.", join),
        _saved_games(everything, seats, full_screen),
        Item("Tricky starts", "Always a draw? Start from a tricky position.", sharp),
        Item("Learn", "Exercises, puzzles and a board that explains.", lessons),
        *([] if is_closed else [strangers]),
        *([_not_you(everything, seats)] if person.paths() else []),
    ]


def _strangers(full_screen: bool) -> Item:
    """The ways to meet a stranger. The public rooms are fetched only now, as they soon change."""
    public = partial(rooms.play, None, None, full_screen, public=True)
    items = [
        Item("Quick match", "Play whoever is waiting, on a clock.", partial(rooms.quick, None, None, full_screen)),
        Item("Open a public room", "Anyone can join or watch.", public),
    ]
    for state in asyncio.run(rooms.public_rooms(None)) or []:
        join = partial(rooms.join, state.room, None, None, full_screen)
        watch = partial(rooms.watch, state.room, None, full_screen)
        verb, action = ("Play", join) if state.status == "waiting" else ("Watch", watch)
        about = f"Room {printable(state.room)}: {words.terms(words.terms_of(state))}."
        items.append(Item(f"{verb} {words.players(state)}", about, action, state.board))
    return Item(_STRANGERS, "", items[:_MOST_LISTED])


def _not_you(everything: list[Saved], seats: dict[str, HeldSeat]) -> Item:
    """The item that forgets a person. No server knows, so their place is still there for a host to give back."""

    def is_over(saved: Saved) -> bool:
        if isinstance(saved, SavedSeat) and saved.token in seats:
            return seats[saved.token].state.result is not None
        return isinstance(saved, SavedPlace) and saved.is_over

    live = [each for each in everything if not is_over(each)]
    costs = dict.fromkeys(_PLACE_AT_STAKE if isinstance(each, SavedPlace) else _GAME_AT_STAKE for each in live)
    question = [
        Item("Keep it", " ".join(costs), lambda: None),
        Item("Yes, start fresh", "Forget that too.", _start_fresh),
    ]
    about = "Start fresh: forget the name, games, places and practice saved here."
    return Item("Not you?", about, question if live else _start_fresh)


def _start_fresh() -> None:
    try:
        for path in person.paths():
            path.unlink(missing_ok=True)
    except OSError as error:
        raise Problem(f"Not everything could be forgotten: {error}") from None


def _saved_games(everything: list[Saved], seats: dict[str, HeldSeat], full_screen: bool) -> Item:
    games: dict[str | None, Item] = {}
    for saved in everything:
        seat = seats.get(saved.token) if isinstance(saved, SavedSeat) else None
        # Another terminal may have just finished with it.
        with suppress(OSError):
            resume = partial(returning.resume, saved.room, None, full_screen)
            board = seat.state.board if seat else EMPTY
            games.setdefault(saved.room, Item(_label(saved, seat), _where_and_when(saved), resume, board))
    listed = sorted(games.values(), key=lambda item: not item.label.startswith(_YOUR_TURN))[:_MOST_LISTED]
    turns = sum(item.label.startswith(_YOUR_TURN) for item in listed)
    label = f"Return to a game (your turn in {turns})" if turns else "Return to a game"
    about = "Your seat is kept when you quit." if listed else "You have none right now."
    return Item(label, about, listed or partial(returning.resume, None, None, full_screen))


def _label(saved: Saved, held: HeldSeat | None) -> str:
    if saved.room is None:
        return "A game that was being set up"
    if isinstance(saved, SavedPlace):
        return printable(f"Tournament {saved.tournament}")
    room = printable(f"Room {saved.room}")
    if held is None:
        return room
    state = held.state
    if isinstance(saved, SavedSeat) and saved.other_token:
        return f"{room}, on one device"
    for mark, player in state.players.items():
        if player and player.seat != held.seat:
            is_my_turn = state.turn == OTHER[mark] or state.rematch_offer == mark
            stage = _YOUR_TURN if is_my_turn else "Their turn" if state.turn else "Finished"
            return f"{stage}: {printable(saved.room)}, {words.name(state, mark)}"
    return f"{room}, with a free seat"


def _where_and_when(saved: Saved) -> str:
    when = time.strftime("%d %b at %H:%M", time.localtime(saved.path.stat().st_mtime))
    return printable(f"On {saved.server}. You were last there on {when}.")
