"""The top of a room's panel: the two players with the series score, and how the game stands."""

from rich.text import Text

from noughts.game.board import MARKS, Mark
from noughts.protocol.replies import State
from noughts_cli.client import Client
from noughts_cli.client.room import ends_a_pairing
from noughts_cli.present.room import words
from noughts_cli.screens.picture import COLOURS, FAINT, OUTCOME_COLOURS

_WIDTH = 36


def scoreboard(client: Client, me: Mark | None, reactions: dict[Mark, str], shows_presence: bool) -> list[Text]:
    state = client.state
    draws = f"draws {state.draws} ".rjust(_WIDTH) if state.draws else ""
    status = Text(
        words.status(state, me, words.who_beside_scoreboard), "bold reverse" if me and state.turn == me else "bold"
    )
    players = [line for mark in MARKS for line in _player(client, mark, me, reactions.get(mark), shows_presence)]
    return [*players, Text(draws, FAINT), *_banner(state, me), status]


def _player(client: Client, mark: Mark, me: Mark | None, reaction: str | None, shows_presence: bool) -> list[Text]:
    player, left = client.state.players[mark], client.time_left(mark)
    facts = [] if left is None else [words.clock(left)]
    if mark == me:
        facts.append("you")
    elif player and player.bot:
        # On a line of its own, where no name can reach.
        facts.append("bot")
    elif player:
        facts += ["program"] if player.program else []
        # After a tournament's second game, everyone goes back to the standings.
        if shows_presence and not reaction and client.connected and not ends_a_pairing(client.state):
            facts.append("left" if player.left else "online" if player.online else "offline")
    pointer = "▶" if client.state.turn == mark else " "
    name = Text.assemble(f"{pointer} ", (mark, f"bold {COLOURS[mark]}"), f" {words.name(client.state, mark)}")
    score = f" {player.score} " if player and client.state.status != "waiting" else ""
    name.truncate(_WIDTH - len(score), overflow="ellipsis", pad=True)
    name.append(score, "bold on #353b45")
    below = Text.assemble((f"    {' · '.join(facts)}", FAINT if left is None else ""))
    if reaction:
        below.append(f"{'  ' if facts else ''}{reaction}", "bold")
        # A second row would move everything below it.
        below.truncate(_WIDTH)
    return [name, below]


def _banner(state: State, me: Mark | None) -> list[Text]:
    if state.result is None:
        return []
    winner = state.result.winner
    if winner is None:
        title, style = "=  Draw  =", "bold on #454c57"
    elif me in (None, winner):
        title, style = f"★ ★ ★  {'YOU' if me else winner} WON  ★ ★ ★", f"bold #1b1d21 on {OUTCOME_COLOURS['win']}"
    else:
        title, style = "You lost", f"bold {OUTCOME_COLOURS['loss']} on #4a2a2e"
    return [Text.assemble((title.center(_WIDTH), style))]
