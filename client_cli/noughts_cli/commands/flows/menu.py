"""Plain `noughts` on a terminal. Each entry does what one of the commands does."""

import time
from contextlib import suppress
from functools import partial

from noughts.game.board import Impossible
from noughts.game.notation import Unreadable
from noughts.protocol.errors import Refused
from noughts.protocol.names import printable
from noughts_cli.commands.flows import coach, rooms
from noughts_cli.errors import INTERRUPTED, Problem, Unreachable, for_a_command
from noughts_cli.present.coach.starts import NextGame, Start
from noughts_cli.present.menu import Action, Entry, Question
from noughts_cli.saved import records
from noughts_cli.saved.records import Saved, SavedPlace

# One for each digit.
_MOST_LISTED = 9


def run(full_screen: bool) -> None:
    """What fails leads back to the menu, with the reason."""
    notice = ""
    while action := _choose(_entries(full_screen), notice, full_screen):
        try:
            return action()
        except (Problem, Refused, Unreachable, Unreadable, Impossible) as error:
            if isinstance(error, Problem) and error.status == INTERRUPTED:
                raise
            notice = printable(for_a_command(error))
    return None


def _choose(entries: list[Entry], notice: str, full_screen: bool) -> Action | None:
    if full_screen:
        from noughts_cli.screens.menu import choose

        return choose(entries, notice)
    from noughts_cli.lines import menu

    return menu.choose(entries, notice)


def _entries(full_screen: bool) -> list[Entry]:
    def play(bot: str | None) -> None:
        rooms.play(None, None, None, bot, None, False, Start(), full_screen)

    def play_next(wanted: NextGame | None) -> None:
        if wanted:
            rooms.play_next(wanted, None, None)

    bots = [
        Entry("Easy", "It makes mistakes. Can you spot them?", partial(play, "easy")),
        Entry("Perfect", "It never loses. Can you hold it to a draw?", partial(play, "perfect")),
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
    return [
        Entry("Play the bot", "Easy or Perfect. It needs no server.", bots),
        Entry("Invite a friend", "You get a link and a code to pass on.", partial(play, None)),
        Entry("Join", "A game or a tournament, by its code or link.", join),
        _saved_games(full_screen),
        Entry("Learn", "Exercises, puzzles and a board that explains.", lessons),
    ]


def _saved_games(full_screen: bool) -> Entry:
    games: dict[str | None, Entry] = {}
    for saved in records.everything():
        # Another terminal may have just finished with it.
        with suppress(OSError):
            resume = partial(rooms.resume, saved.room, None, full_screen)
            games.setdefault(saved.room, Entry(_label(saved), _where_and_when(saved), resume))
    listed = list(games.values())[:_MOST_LISTED]
    about = "Your seat is kept when you quit." if listed else "You have none just now."
    return Entry("Return to a game", about, listed or partial(rooms.resume, None, None, full_screen))


def _label(saved: Saved) -> str:
    if saved.room is None:
        return "A game that was being set up"
    return printable(f"Tournament {saved.room}" if isinstance(saved, SavedPlace) else f"Room {saved.room}")


def _where_and_when(saved: Saved) -> str:
    when = time.strftime("%d %b at %H:%M", time.localtime(saved.path.stat().st_mtime))
    return printable(f"On {saved.server}. You were last there on {when}.")
