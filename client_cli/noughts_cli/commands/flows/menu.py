"""Plain `noughts` on a terminal. Each entry does what one of the commands does."""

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
from noughts_cli.present.coach.starts import NextGame
from noughts_cli.present.menu import Action, Entry, Question
from noughts_cli.present.room import terms, words
from noughts_cli.saved import person, records, waiting
from noughts_cli.saved.records import Saved, SavedPlace, SavedSeat

# One for each digit.
_MOST_LISTED = 9
_YOUR_TURN = "Your turn"
_GAME_AT_STAKE = "A game is in progress, and this terminal could not go back to it."
_PLACE_AT_STAKE = "This terminal has a place in a tournament, and only the host could give it back."


def run(full_screen: bool) -> None:
    """What fails leads back to the menu, with the reason."""
    notice = waiting.take_notes()
    while action := _choose(_entries(full_screen), notice, full_screen):
        try:
            if not action():
                return
            notice = ""
        except (Problem, Refused, Unreachable, Unreadable, Impossible) as error:
            if isinstance(error, Problem) and error.status == INTERRUPTED:
                raise
            notice = printable(for_a_command(error))


def _choose(entries: list[Entry], notice: str, full_screen: bool) -> Action | None:
    if full_screen:
        from noughts_cli.screens.menu import choose

        return choose(entries, notice)
    from noughts_cli.lines import menu

    return menu.choose(entries, notice)


def _entries(full_screen: bool) -> list[Entry]:
    def play(bot: str | None = None, sharp: bool = False, one_device: bool = False) -> None:
        rooms.play(None, None, full_screen, bot=bot, sharp=sharp, one_device=one_device)

    def play_next(wanted: NextGame | None) -> bool:
        if wanted:
            rooms.play_next(wanted, None, None)
        return wanted is None

    bots = [
        Entry("Easy", "It makes mistakes. Can you spot them?", partial(play, "easy")),
        Entry("Perfect", "It never loses. Can you hold it to a draw?", partial(play, "perfect")),
    ]
    sharp = [
        Entry("Against the Easy bot", terms.ABOUT_SHARP, partial(play, "easy", sharp=True)),
        Entry("Against the Perfect bot", terms.ABOUT_SHARP, partial(play, "perfect", sharp=True)),
        Entry("Invite a friend", terms.ABOUT_SHARP, partial(play, sharp=True)),
        Entry("On one device", terms.ABOUT_SHARP, partial(play, sharp=True, one_device=True)),
    ]
    join = Question("The code or the link that you were sent.", lambda text: rooms.join(text, None, None, full_screen))
    lessons = [
        Entry(
            "Practise",
            "Four exercises, then puzzles, going on from where you were.",
            lambda: play_next(coach.practice(None, False, full_screen)),
        ),
        Entry(
            "Explore positions",
            "See what every move leads to, and why.",
            lambda: play_next(coach.solve([], None, None, None, False, full_screen)),
        ),
    ]
    held = returning.look_up(records.everything())
    everything = [each for each in records.everything() if not each.is_hidden]
    return [
        Entry("Play the bot", "Easy or Perfect. It needs no server.", bots),
        Entry("Invite a friend", "You get a link and a code to pass on.", play),
        Entry("Play on one device", "Two of you, taking turns here.", partial(play, one_device=True)),
        Entry("Join", "A game or a tournament, by its code or link.", join),
        _saved_games(everything, held, full_screen),
        Entry("Sharp starts", "For those who always draw: begin from a tricky position.", sharp),
        Entry("Learn", "Exercises, puzzles and a board that explains.", lessons),
        *([_not_you(everything, held)] if person.is_remembered() else []),
    ]


def _not_you(everything: list[Saved], held: dict[SavedSeat, HeldSeat]) -> Entry:
    """No server is told, so the earlier person's place is still there for a host to give back."""

    def is_over(saved: Saved) -> bool:
        if isinstance(saved, SavedSeat) and saved in held:
            return held[saved].state.result is not None
        return isinstance(saved, SavedPlace) and saved.is_over

    live = [each for each in everything if not is_over(each)]
    costs = dict.fromkeys(_PLACE_AT_STAKE if isinstance(each, SavedPlace) else _GAME_AT_STAKE for each in live)
    question = [
        Entry("Keep it", " ".join(costs), lambda: True),
        Entry("Yes, start fresh", "That is forgotten too.", _start_fresh),
    ]
    about = "Start fresh: forget the name, games, places and practice saved here."
    return Entry("Not you?", about, question if live else _start_fresh)


def _start_fresh() -> bool:
    try:
        person.forget()
    except OSError as error:
        raise Problem(f"Not everything could be forgotten: {error}") from None
    return True


def _saved_games(everything: list[Saved], held: dict[SavedSeat, HeldSeat], full_screen: bool) -> Entry:
    games: dict[str | None, Entry] = {}
    for saved in everything:
        seat = held.get(saved) if isinstance(saved, SavedSeat) else None
        # Another terminal may have just finished with it.
        with suppress(OSError):
            resume = partial(returning.resume, saved.room, None, full_screen)
            board = seat.state.board if seat else EMPTY
            games.setdefault(saved.room, Entry(_label(saved, seat), _where_and_when(saved), resume, board))
    listed = sorted(games.values(), key=lambda entry: not entry.label.startswith(_YOUR_TURN))[:_MOST_LISTED]
    turns = sum(entry.label.startswith(_YOUR_TURN) for entry in listed)
    label = f"Return to a game (your turn in {turns})" if turns else "Return to a game"
    about = "Your seat is kept when you quit." if listed else "You have none just now."
    return Entry(label, about, listed or partial(returning.resume, None, None, full_screen))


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
