"""What a room's screen says around the board: its title, and the panel beside it."""

from rich.text import Text

from noughts.game.board import Mark
from noughts.protocol.replies import State
from noughts_cli.present.personal_link import local_warning
from noughts_cli.present.room import words
from noughts_cli.present.room.choices import played
from noughts_cli.present.room.countdowns import countdowns, describe, free_to_leave, will_wait
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.screens.picture import FAINT
from noughts_cli.screens.scoreboard import scoreboard

_SUGGESTION = "Two draws in a row. Press t for tricky starts and a fast clock."


def title(state: State) -> str:
    parts = [f"round {state.match.round}" if state.match else f"room {state.room}"]
    parts += [f"game {state.game} of 2"] if state.match else [f"game {state.game}"] if state.game > 1 else []
    parts += [words.time_control(state)] if state.clock else []
    parts += ["tricky starts"] if state.sharp else ["from a position"] if state.given else []
    parts += [f"{state.spectators} watching"] if state.spectators else []
    return " · ".join(parts)


def lines(presenter: RoomPresenter, said: dict[Mark, str], hint: str) -> list[Text | str]:
    """`said` has the reactions that are on show. A hint takes the place of the invitation or the moves."""
    client, choices, me = presenter.client, presenter.choices, presenter.me
    state = client.state
    panel: list[Text | str] = [*scoreboard(client, me, said, not presenter.ON_ONE_DEVICE)]
    panel += [Text(line, "bold #f0c674") for line in [presenter.offer] if line]
    timely = [describe(each, state, me, client.time_until) for each in countdowns(state)]
    panel += [Text(line, "#f0c674") for line in (*timely, free_to_leave(state, me), choices.rematch_wait) if line]
    if calm := will_wait(state, me, client.time_until):
        panel.append(calm)
    if presenter.suggests_terms:
        panel.append(Text(_SUGGESTION, "#f0c674"))
    panel.append("")
    if hint:
        panel.append(hint)
    elif state.status == "waiting" and not state.quick:
        panel += [Text.assemble("Room code: ", (state.room, "bold")), "", "In a browser:", presenter.link]
        panel.append(Text(local_warning(presenter.link), FAINT))
    elif played(state):
        panel.append(Text(f"Moves: {' '.join(played(state))}", FAINT))
    return panel
