"""The opening of a WebSocket to a server, and for each failure a message that says what to do."""

import logging
import ssl
from contextlib import suppress
from urllib.parse import urljoin

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidProxy, InvalidProxyStatus, InvalidStatus, ProxyError, WebSocketException
from websockets.proxy import get_proxy, parse_proxy
from websockets.uri import parse_uri

from noughts_cli.address import Address
from noughts_cli.errors import Unreachable

# A full tournament's report has 4,000 links, each with two names in it.
_MAX_REPLY = 8 * 2**20
NO_ANSWER = "No noughts server answers"
# The library would print a traceback over the board for a broken connection.
_LOGGER = logging.getLogger("noughts_cli.websockets")
_LOGGER.disabled = True


class _Connect(connect):
    """A `connect` that follows no redirect, as tokens and names are meant only for the server that was named."""

    def process_redirect(self, exc: Exception) -> Exception:
        return exc


async def dial(address: Address) -> ClientConnection:
    proxy = None if address.is_local else get_proxy(parse_uri(address.socket))
    try:
        return await _Connect(
            address.socket,
            compression=None,
            max_size=_MAX_REPLY,
            proxy=proxy,
            open_timeout=10,
            ping_interval=None,
            close_timeout=1,
            logger=_LOGGER,
        )
    except InvalidStatus as error:
        status = error.response.status_code
        what = f"The server at {address} turned the connection away (HTTP {status})"
        if status in (429, 502, 503):
            raise Unreachable(f"{what}. Try again shortly.") from None
        if status // 100 == 3 and (locations := error.response.headers.get_all("Location")):
            raise _redirected(address, locations[0]) from None
        raise _check_the_address(what, "Check that {} names a noughts server") from None
    except ssl.SSLError as error:
        advice = "Check {} and its certificate. To trust one that you made yourself, name its file in SSL_CERT_FILE"
        raise _check_the_address(f"TLS with {address} failed ({error.reason})", advice) from None
    except (OSError, WebSocketException, ImportError, ValueError) as error:
        if proxy and isinstance(error, ProxyError | InvalidProxy | OSError | ImportError | ValueError):
            raise _stopped_by(proxy, address, error) from None
        advice = "Start one with `noughts serve`, or name another with {}"
        raise _check_the_address(f"{NO_ANSWER} at {address}", advice) from None


def _redirected(address: Address, location: str) -> Unreachable:
    with suppress(ValueError):
        site = Address.read(urljoin(address.socket, location)).site
        return _check_the_address(f"The server at {address} redirects to {site}", "If you trust that, give it as {}")
    return _check_the_address(f"The server at {address} redirects elsewhere", "Check that {} names a noughts server")


def _stopped_by(proxy: str, address: Address, error: Exception) -> Unreachable:
    """The error for a proxy that failed. Its URL is never shown, as it may hold a password."""
    way_round = f"To go around it, add {address.host} to no_proxy."
    try:
        parsed = parse_proxy(proxy)
    except (InvalidProxy, ValueError):
        return Unreachable(f"The proxy that is set, as in https_proxy, is not a valid URL. {way_round}")
    status = f" (HTTP {error.response.status_code})" if isinstance(error, InvalidProxyStatus) else ""
    return Unreachable(f"The proxy at {parsed.host}:{parsed.port} did not connect to {address}{status}. {way_round}")


def _check_the_address(what: str, advice: str) -> Unreachable:
    """The error for a doubtful address. The advice has a gap for the way in which its reader names a server."""
    in_a_program, in_a_command = (f"{what}. {advice.format(way)}." for way in ("the `server` argument", "--server"))
    return Unreachable(in_a_program, in_a_command=in_a_command)
