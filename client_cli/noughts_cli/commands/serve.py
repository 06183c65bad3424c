"""`noughts serve`: its options, and what it prints when it is ready."""

import os
import re
import shutil
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click
from click import option
from click.core import ParameterSource

from noughts.node.settings import DEFAULT_HOST, DEFAULT_PORT, Limits, Settings
from noughts_cli.errors import INTERRUPTED, Problem

if TYPE_CHECKING:
    from noughts.node.app import Node

_SETTINGS, _LIMITS = Settings(), Limits()
# Kubernetes and Docker set these for any service whose name begins with noughts, such as noughts-redis.
_OF_A_SERVICE = re.compile(r"\w*_(SERVICE_(HOST|PORT)|PORT_\d|PORT=\w+://|ENV_)")


def _amount_option(flag: str, defaults: object, unit: str, text: str) -> click.Option:
    default = getattr(defaults, flag[2:].replace("-", "_"))
    return click.Option([flag], type=float, default=default, metavar=unit, help=text)


class _Port(click.Option):
    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        """Kubernetes sets NOUGHTS_PORT to a URL, for a service of that name."""
        value = super().resolve_envvar_value(ctx)
        return None if value and "://" in value else value


def _public_url(value: str) -> str:
    from noughts_cli.address import Address, ends_in_a_code

    if not value.strip():
        return ""
    if not value.strip().lower().startswith(("http://", "https://")):
        raise click.BadParameter("begin it with https:// or http://, as people's browsers will.")
    if ends_in_a_code(value.strip()):
        raise click.BadParameter(
            "it ends as a link to a room does. Give the front page's address, or use another path."
        )
    return Address.read(value).site


_AMOUNTS: list[click.Parameter] = [
    _amount_option("--grace", _SETTINGS, "S", "How long a player may be away, or take over a timed game's first move."),
    _amount_option("--room-ttl", _SETTINGS, "S", "How long a room lasts after a player last used it."),
    _amount_option("--requests-per-second", _LIMITS, "N", "Limit for each socket."),
    _amount_option("--sockets-per-address", _LIMITS, "N", "Limit of sockets open at once."),
    _amount_option("--rooms-per-minute", _LIMITS, "N", "Limit of new rooms for each address."),
    _amount_option("--tournaments-per-minute", _LIMITS, "N", "Limit of new tournaments for each address."),
    _amount_option("--megabytes-per-day", _LIMITS, "N", "Limit on what each address adds to the store and the log."),
    _amount_option("--misses-per-minute", _LIMITS, "N", "Limit of wrong codes and tokens for each address."),
    _amount_option("--max-spectators", _LIMITS, "N", "Limit for each room."),
    _amount_option("--max-sockets", _LIMITS, "N", "Limit for this node."),
    _amount_option("--idle-timeout", _LIMITS, "S", "Limit on a socket idling outside any room."),
]

_FIRST = ("host", "port", "data", "public_url", "no_strangers", "admin_token", "contact")


class _MostUsedFirst(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        first = [each for each in self.params if each.name in _FIRST]
        amounts = [each for each in self.params if each in _AMOUNTS or each.name == "no_limits"]
        more = [each for each in self.get_params(ctx) if each not in first + amounts]
        for title, options in {"For a small site": first, "More options": more, "Times and limits": amounts}.items():
            with formatter.section(title):
                formatter.write_dl([row for each in options if (row := each.get_help_record(ctx))])


@click.command(cls=_MostUsedFirst, context_settings={"auto_envvar_prefix": "NOUGHTS", "show_default": True})
@option("--host", default=DEFAULT_HOST, metavar="H", help="The address to listen on; 0.0.0.0 for all.")
@option(
    "--port", default=DEFAULT_PORT, type=click.IntRange(0, 65535), cls=_Port, metavar="P", help="0 takes a free port."
)
@option("--redis", metavar="URL", help="Keep rooms in this Redis.")
@option(
    "--replicas",
    default=0,
    type=click.IntRange(0, 100),
    metavar="N",
    help="Stop play if Redis has fewer replicas than this. All that are online are always waited for.",
)
@option("--allow-data-loss", is_flag=True, help="Start even on a Redis that would forget games.")
@option("--data", type=Path, metavar="DIR", help="Keep rooms here, not in your data folder.")
@option("--public-url", type=_public_url, default="", metavar="URL", help="The site's address, behind a proxy.")
@option("--no-strangers", is_flag=True, help="No public rooms and no quick match.")
@option("--admin-token", default="", metavar="TOKEN", help="Let `noughts admin` in with this. Keep it secret.")
@option("--blocked-words", type=Path, metavar="FILE", help="Refuse names and titles that hold one of these words.")
@option("--contact", default="", metavar="TEXT", help="How to reach you, for the privacy page.")
@option("--origin", default="", metavar="URLS", help="Other sites that may connect or frame a page, with commas.")
@option("--trusted-proxy", default="", metavar="NETS", help="Networks whose X-Forwarded-For is believed, with commas.")
@option("--no-metrics", is_flag=True, help="Do not serve /metrics.")
@option(
    "--log-level",
    default=_SETTINGS.log_level,
    type=click.Choice(["debug", "info", "warning"], case_sensitive=False),
    help="debug logs every move too.",
)
@option("--no-limits", is_flag=True, help="Lift the limits below, for load tests.")
def serve(port: int, data: Path | None, redis: str | None, admin_token: str, **options: Any) -> None:
    """Run a server.

    Each option can also be set as NOUGHTS_<NAME> in the environment.
    """
    from noughts.node.app import CannotStart
    from noughts.node.options import Options, settings_from
    from noughts.node.process import run

    refuse_near_misses()
    redis, data = one_store(redis, data)
    try:
        settings = settings_from(port, data, redis, admin_token, cast(Options, options))
    except ValueError as error:
        raise Problem(str(error), status=2) from None
    try:
        received = run(settings, _announce)
    except CannotStart as error:
        raise Problem(str(error)) from None
    if received is None:
        raise Problem("The server has stopped on a fault of its own: see node_failed in its log. Every game is saved.")
    if received is signal.SIGINT:
        raise Problem("Stopped. Every game is saved: start the server again to carry on.", status=INTERRUPTED)


serve.params += _AMOUNTS


def refuse_near_misses() -> None:
    """Refuses a misspelt variable, which would leave one of this command's settings at its default, in silence."""
    from difflib import get_close_matches

    def letters(name: str) -> str:
        return re.sub(r"[\W_]", "", name.upper())

    options = [str(each.name) for each in click.get_current_context().command.params if isinstance(each, click.Option)]
    known = {letters(name): f"NOUGHTS_{name.upper()}" for name in options}
    for variable, value in os.environ.items():
        if variable in known.values() or _OF_A_SERVICE.match(f"{variable}={value}"):
            continue
        typed = letters(variable)
        for prefix in get_close_matches("NOUGHTS", [typed[:6], typed[:7], typed[:8]], 1, 0.85):
            for meant in get_close_matches(typed.removeprefix(prefix), known, 1, 0.72):
                raise Problem(f"{variable} is not a setting. Name it {known[meant]}, or unset it.", status=2)


def one_store(redis: str | None, data: Path | None) -> tuple[str | None, Path | None]:
    """The store to use. A flag wins over the environment, and with neither it is the user's data folder."""
    from platformdirs import user_data_path

    if redis and data:
        source = click.get_current_context().get_parameter_source
        typed = [name for name in ("redis", "data") if source(name) is ParameterSource.COMMANDLINE]
        if len(typed) != 1:
            raise Problem("Give either --redis or --data, not both.", status=2)
        redis = redis if typed == ["redis"] else None
    return (redis, None) if redis else (None, (data or user_data_path("noughts")).expanduser())


def _program() -> str:
    """How to run this program from another terminal, where it may not be on the PATH."""
    return "noughts" if shutil.which("noughts") or sys.argv[0].endswith(".py") else sys.argv[0]


def _announce(node: "Node") -> None:
    import segno

    from noughts_cli.address import Address
    from noughts_cli.commands.flows import network

    everywhere = node.settings.host in ("0.0.0.0", "::")
    host = network.network_address() if everywhere else node.settings.host
    local = f"[{host}]:{node.port}" if ":" in host else f"{host}:{node.port}"
    address = Address.read(node.settings.public_url or local)
    print(f"noughts is ready, with its rooms in {node.store_name}.")
    print(f"  In a browser:   {address.site}")
    print(f"  In a terminal:  {_program()} play{address.option}")
    if everywhere and not node.settings.public_url and network.is_in_a_container():
        print("That address is this container's own. Give the one that people use with --public-url.")
    if (everywhere or node.settings.public_url) and (sys.stdout.encoding or "").lower().startswith("utf"):
        segno.make_qr(address.site).terminal(compact=True, border=2)
    sys.stdout.flush()
