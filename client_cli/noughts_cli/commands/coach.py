"""The coach's commands: solve, review and practice."""

from typing import Any

import click
from click import argument, option

from noughts_cli.commands import options

_moves = argument("moves", nargs=-1, metavar="[MOVE]...")
_json = option("--json", "as_json", is_flag=True, help="Print the protocol's frame.")


@click.command()
@_moves
@option("--board", metavar="BOARD", help="Top row first: XO./.X./..O")
@options.first
@option("--why", metavar="CELL", help="Explain and draw only this square.")
@_json
@options.server
@options.name
@options.plain
def solve(**given: Any) -> str | None:
    """Label and explain every move.

    With no position, opens the analysis board, from which you can play.
    A - in place of the moves or the board reads standard input.
    """
    from noughts_cli.commands.flows import coach

    return coach.solve(**given)


@click.command()
@_moves
@options.first
@_json
def review(moves: tuple[str, ...], first: str | None, as_json: bool) -> None:
    """Go through a game, and explain each mistake.

    In place of the moves, give the game's link, in quotes.
    """
    from noughts_cli.commands.flows import coach

    coach.review(moves, first, as_json)


@click.command()
@argument("topic", required=False)
@option("--reset", is_flag=True, help="Clear your progress and your saved mistakes.")
@options.plain
def practice(topic: str | None, reset: bool, full_screen: bool) -> str | None:
    """Four exercises, then puzzles, going on from where you were.

    TOPIC is where to start: lines, win-first, must-block, hold, mixed, win, block, fork, stop-fork, opening,
    or mistakes, for those of your own games.
    """
    from noughts_cli.commands.flows import coach

    return coach.practice(full_screen, topic, reset)
