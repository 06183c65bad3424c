"""The `noughts bot` commands."""

import click
from click import argument, option

from noughts_cli.bots import LOADING_FACTOR, MAX_GAMES, TIME_LIMIT
from noughts_cli.commands import options
from noughts_cli.errors import Problem

_LONGEST_TIME_LIMIT = 86_400
_UNCONFINED = "These bots could read and change your files: confining them takes Linux 6.2 or later, with Landlock."


def _seconds(context: click.Context, parameter: click.Parameter, seconds: float) -> float:
    # Click's own range lets nan through.
    if not 0 < seconds <= _LONGEST_TIME_LIMIT:
        raise click.BadParameter(f"give more than 0 seconds, and up to {_LONGEST_TIME_LIMIT}")
    return seconds


_file = argument("file")
_name = option(
    "--name", metavar="N", envvar="NOUGHTS_NAME", help="What the others see; else NOUGHTS_NAME, or the file's name."
)
_seed = option("--seed", metavar="S", type=int, help="Makes a run repeat. It also seeds a bot's `random` and numpy.")
_json = option("--json", "as_json", is_flag=True, help="Print one JSON object.")
time_limit_option = option(
    "--time-limit",
    metavar="SECONDS",
    default=TIME_LIMIT,
    callback=_seconds,
    help=f"For a bot's move; {TIME_LIMIT:g} by default. Loading its file may take {LOADING_FACTOR} times as long.",
)


@click.group(invoke_without_command=True)
@click.pass_context
def bot(context: click.Context) -> None:
    """Check, match, rank or host bots that you have written.

    A bot is a Python file that defines choose(board, mark) and returns a cell, such as "b2". The board is nine of
    X, O and . for a3 b3 c3 a2 b2 c2 a1 b1 c1, and the mark is "X" or "O". It runs only on this machine.
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


@bot.command()
@_file
@option("--sample", metavar="N", type=click.IntRange(min=1), help="Ask only N positions, once each. For a slow bot.")
@_seed
@time_limit_option
@_json
def check(file: str, sample: int | None, seed: int | None, time_limit: float, as_json: bool) -> None:
    """Try a bot on every position, and explain its mistakes."""
    from noughts_cli.bots import running
    from noughts_cli.bots.check import run_check

    running.run(run_check(file, sample, time_limit, seed, as_json), as_json)


@bot.command()
@argument("a")
@argument("b")
@option("--games", metavar="N", type=click.IntRange(min=1), default=100, help="100 by default.")
@option("--forfeit", is_flag=True, help="A bot that fails loses that game, and the match goes on.")
@_seed
@time_limit_option
@_json
def match(a: str, b: str, games: int, forfeit: bool, seed: int | None, time_limit: float, as_json: bool) -> None:
    """Play two bots against each other.

    A and B are each a file, perfect, easy or random. A is X in the first game, and the marks alternate.
    """
    from noughts_cli.bots import running
    from noughts_cli.bots.match import run_match

    running.run(run_match(a, b, games, forfeit, time_limit, seed, as_json), as_json)


@bot.command()
@argument("folder")
@_seed
@time_limit_option
@_json
@option("--csv", metavar="FILE", type=click.Path(dir_okay=False, writable=True), help="Also save it for a spreadsheet.")
@option("--trust", is_flag=True, help="Run the bots with your own rights: your files, environment and network.")
def rank(folder: str, seed: int | None, time_limit: float, as_json: bool, csv: str | None, trust: bool) -> None:
    """Check every bot in a folder, and play a round robin.

    Each meets each other with both marks. A win is 1 point and a draw is a half, and fewer mistakes break a tie.
    A bot that fails is listed last, and none of its games count. The bots can read their folder, and nothing of yours.
    """
    from noughts_cli.bots import running
    from noughts_cli.bots.process import can_confine
    from noughts_cli.bots.rank import run_rank
    from noughts_cli.commands.flows.questions import agrees

    confined = not trust and can_confine()
    if not (confined or trust or agrees(f"{_UNCONFINED} Run them anyway?", by_default=False)):
        raise Problem(f"{_UNCONFINED} To run them anyway, add --trust.")
    running.run(run_rank(folder, time_limit, seed, as_json, csv, confined), as_json)


@bot.command(help=f"Keep a public room open, and play all comers.\n\nIt plays up to {MAX_GAMES} at once, until Ctrl+C.")
@_file
@options.server
@_name
@time_limit_option
def host(file: str, server: str | None, name: str | None, time_limit: float) -> None:
    from noughts_cli.bots import online, running

    running.run(online.run_host(file, server, name, time_limit))


@bot.command()
@_file
@options.room
@options.server
@_name
@time_limit_option
def join(file: str, room: str, server: str | None, name: str | None, time_limit: float) -> None:
    """Play in one room, or through a whole tournament."""
    from noughts_cli.bots import online, running

    running.run(online.run_join(file, room, server, name, time_limit))
