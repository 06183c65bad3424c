"""What a room's screen says around the board: its title, and the panel beside it."""

from rich.text import Text

from noughts.game.board import MARKS, Mark
from noughts.protocol.replies import State
from noughts_cli.client.room import ends_a_pairing
from noughts_cli.present.personal_link import local_warning
from noughts_cli.present.room import words
from noughts_cli.present.room.choices import played
from noughts_cli.present.room.countdowns import countdowns, describe, free_to_leave, will_wait
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.screens.picture import COLOURS, FAINT, OUTCOME_COLOURS

_WIDTH = 36
_SUGGESTION = "Two draws in a row. Press t for tricky starts and a fast clock."


def title(state: State) -> str:
    parts = [f"round {state.match.round}" if state.match else f"room {state.room}"]
    parts += [f"game {state.game} of 2"] if state.match else [f"game {state.game}"] if state.game > 1 else []
    parts += [words.time_control(state)] if state.clock else []
    parts += ["tricky starts"] if state.sharp else ["from a position"] if state.given else []
    parts += [f"{state.spectators} watching"] if state.spectators else []
    return " · ".join(parts)


def rows(presenter: RoomPresenter, said: dict[Mark, str], hint: str) -> list[Text | str]:
    """The panel's rows. `said` has the reactions on show. A hint takes the place of the invitation or the moves."""
    client, choices, me = presenter.client, presenter.choices, presenter.me
    state = client.state
    status = words.status(state, me, presenter.who)
    panel: list[Text | str] = [row for mark in MARKS for row in _player(presenter, mark, said.get(mark))]
    panel += [Text(f"draws {state.draws} ".rjust(_WIDTH) if state.draws else "", FAINT), *_banner(state, me)]
    panel.append(Text(status, "bold reverse" if me and state.turn == me else "bold"))
    panel += [Text(text, "bold #f0c674") for text in [presenter.offer] if text]
    timely = [describe(each, state, me, client.time_until) for each in countdowns(state)]
    panel += [Text(text, "#f0c674") for text in (*timely, free_to_leave(state, me), choices.rematch_wait) if text]
    if calm := will_wait(state, me, client.time_until):
        panel.append(calm)
    if presenter.suggests_terms:
        panel.append(Text(_SUGGESTION, "#f0c674"))
    panel.append("")
    if hint:
        panel.append(hint)
    elif presenter.is_inviting:
        panel += [Text.assemble("Room code: ", (state.room, "bold")), "", "In a browser:", presenter.link]
        panel.append(Text(local_warning(presenter.link), FAINT))
    elif played(state):
        panel.append(Text(f"Moves: {' '.join(played(state))}", FAINT))
    return panel


def _player(presenter: RoomPresenter, mark: Mark, reaction: str | None) -> list[Text]:
    client = presenter.client
    player, left = client.state.players[mark], client.time_left(mark)
    facts = [] if left is None else [words.clock(left)]
    if mark == presenter.me:
        facts.append("you")
    elif player and player.bot:
        # On a row of its own, where no name can reach.
        facts.append("bot")
    elif player:
        facts += ["program"] if player.program else []
        # After a tournament's second game, everyone goes back to the standings.
        if client.connected and not (presenter.ON_ONE_DEVICE or reaction or ends_a_pairing(client.state)):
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
