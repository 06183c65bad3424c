"""The `noughts` command: its subcommands and their help, the menu, and how a failure ends it."""

import gc
import sys
from typing import Any, NoReturn

import click

from noughts.game.board import Impossible
from noughts.game.notation import Unreadable
from noughts.protocol.errors import Refused
from noughts_cli.commands import admin, backup, bot, coach, options, play, serve
from noughts_cli.errors import INTERRUPTED, Problem, Unreachable, for_a_command
from noughts_cli.present.output import STOPPED, has_a_person

_SECTIONS: dict[str, list[click.Command]] = {
    "Play": [play.play, play.join, play.resume],
    "Watch": [play.list_rooms, play.watch],
    "Learn": [coach.practice, coach.review, coach.solve],
    "Write a bot, or run a server": [bot.bot, serve.serve, admin.admin, backup.backup, backup.restore],
}
_EXAMPLES = [
    ("noughts play --bot easy", "Play the bot."),
    ("noughts play --name Ann", "Invite a friend, with a link and a code."),
    ("noughts join K7QF2M", "Join with a code, or with a link."),
    ("noughts review c3 a3 b2 b3 a1", "See where a game was lost."),
    ("noughts serve --host 0.0.0.0", "Run a server for your network."),
    ("noughts play --help", "See one command's options."),
]


class _InSections(click.Group):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{each.name:<8}", each.get_short_help_str(80)) for each in commands])
        with formatter.section("Examples"):
            formatter.write_dl(_EXAMPLES)
        click.Command.format_options(self, ctx, formatter)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] == "help":
            if args[1:]:
                return super().resolve_command(ctx, [args[1], "--help"])
            click.echo(ctx.get_help())
            ctx.exit()
        if args[0] not in self.commands:
            from noughts.protocol.invitations import is_code

            if is_code(args[0].upper()) or "/r/" in args[0] or "/t/" in args[0]:
                raise Problem("To go there, put join before the code or the link, as in: noughts join K7QF2M", 2)
        return super().resolve_command(ctx, args)


@click.group(
    cls=_InSections,
    commands=[command for commands in _SECTIONS.values() for command in commands],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
@options.plain
@click.version_option(package_name="noughts")
@click.pass_context
def noughts(context: click.Context, full_screen: bool) -> None:
    """Tic-tac-toe rooms, a perfect bot and a coach. On a terminal, `noughts` alone opens a menu."""
    if context.invoked_subcommand:
        # A --plain before the command counts as one after it.
        context.default_map = {context.invoked_subcommand: {"full_screen": not full_screen}}
    elif has_a_person():
        from noughts_cli.commands.flows import menu

        menu.run(full_screen)
    else:
        click.echo(context.get_help())


@noughts.result_callback()
def _say_last(exit_message: str | None, full_screen: bool) -> None:
    """Prints and flushes here, where click ends quietly if the reader has gone. At exit, Python would complain."""
    print(f"{exit_message}\n" if exit_message else "", end="", flush=True)


def main() -> None:
    # At the default threshold, a sixth of a start goes on searching newly imported modules for garbage.
    gc.set_threshold(20_000)
    streams: list[Any] = [sys.stdin, sys.stdout, sys.stderr]
    for stream in filter(None, streams):
        stream.reconfigure(errors="replace")
    try:
        noughts(sys.argv[1:], prog_name="noughts", standalone_mode=False)
    except click.Abort:
        _fail(STOPPED, INTERRUPTED)
    except click.ClickException as error:
        message = error.format_message().rstrip(".")
        command = next((word for word in sys.argv[1:] if not word.startswith("-")), None)
        _fail(f"{message}{'' if message.endswith('?') else '.'} Try --help.", 1 if command == "admin" else 2)
    except Problem as error:
        _fail(str(error), error.status)
    except (Refused, Unreachable, Unreadable, Impossible) as error:
        _fail(for_a_command(error), 1)


def _fail(message: str, status: int) -> NoReturn:
    from noughts.protocol.invitations import without_keys
    from noughts.protocol.names import printable

    print(printable(without_keys(message)), file=sys.stderr)
    sys.exit(status)
