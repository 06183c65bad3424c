"""A server's address, read from whatever people paste."""

import os
import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from noughts.game.notation import Unreadable, quoted
from noughts.node.settings import DEFAULT_HOST, DEFAULT_PORT
from noughts.protocol.invitations import Invitation, find_invitation, is_code, without_keys

_SECURE = {"http": False, "ws": False, "https": True, "wss": True}
_THIS_MACHINE = ("localhost", "::1", "0.0.0.0", "::")
# A key may be pasted without its link, or cut short.
_MAY_HOLD_A_KEY = re.compile(r"key\W|[\w\-]{12}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Address:
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    secure: bool = False
    path: str = ""

    @classmethod
    def read(cls, text: str | None) -> "Address":
        """The address in `host:port`, or in an http, https, ws or wss URL. None is the default server."""
        if text is None:
            return cls()
        if not isinstance(text, str):
            raise Unreadable(f'{text!r} is not a server address. Give text, such as "127.0.0.1:8765".')
        text = without_keys(text).strip()
        try:
            url = urlsplit(text if "://" in text else f"//{text}")
            secure = _SECURE[url.scheme or "ws"]
            port = url.port or (DEFAULT_PORT if not url.scheme else 443 if secure else 80)
            path = unquote(url.path).rstrip("/")
            site = path.rsplit("/", 2)[0] if ends_in_a_code(path) else path.removesuffix("/ws")
            if url.hostname and re.fullmatch(r"[\w.:\-]+", url.hostname) and re.fullmatch(r"[\w./~\-]*", path):
                return cls(url.hostname.encode("idna").decode(), port, secure, site)
        except (ValueError, KeyError):
            pass
        raise Unreadable(f"{quoted(text)} is not a server address. Use host:port, or an http, https, ws or wss URL.")

    @classmethod
    def chosen(cls, text: str | None) -> "Address":
        """A command's server: the one that it names, or else NOUGHTS_SERVER, or else the default."""
        if text is not None:
            return cls.read(text)
        try:
            return cls.read(usual_server())
        except Unreadable as error:
            raise Unreadable(f"NOUGHTS_SERVER: {error}") from None

    @property
    def is_local(self) -> bool:
        return self.host in _THIS_MACHINE or re.fullmatch(r"127(\.\d+){1,3}", self.host) is not None

    @property
    def _host_and_port(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def site(self) -> str:
        place = self._host_and_port.removesuffix(":443" if self.secure else ":80")
        return f"{'https' if self.secure else 'http'}://{place}{self.path}"

    @property
    def socket(self) -> str:
        return f"ws{self.site.removeprefix('http')}/ws"

    @property
    def option(self) -> str:
        """The option that a command needs in order to find this server, if any."""
        return "" if self == Address() and not usual_server() else f" --server {self}"

    def in_public(self, site: str | None) -> "Address":
        """The address to give other people: the `site` that the server gave as its own, if any."""
        return Address.read(site) if site else self

    def link(self, code: str) -> str:
        return f"{self.site}/r/{code}"

    def __str__(self) -> str:
        return self.site if self.secure or self.path else self._host_and_port


def ends_in_a_code(path: str) -> bool:
    """Whether a path is a room's or a tournament's. A small-letter word, as in /t/arcade, is a site's own folder."""
    last = re.search(r"/[rt]/(?![a-z]+/*$)(\w+)/*$", path)
    return last is not None and is_code(last[1].upper())


def usual_server() -> str | None:
    return os.environ.get("NOUGHTS_SERVER", "").strip() or None


def read_invitation(text: str, server: str | None) -> tuple[str, Address]:
    """A room's code and server. An invitation that names a server knows better than `server` does."""
    invitation = invitation_in(text)
    return invitation.code, Address.chosen(invitation.server or server)


def invitation_in(text: str) -> Invitation:
    if invitation := find_invitation(text):
        return invitation
    if _MAY_HOLD_A_KEY.search(text):
        raise Unreadable(
            "That names no room. Give a code, such as K7QF2M, or a whole link. "
            "A personal one looks like http://host:8765/r/K7QF2M#key=..."
        )
    raise Unreadable(
        f"{quoted(text.strip())} names no room. "
        "Check the code: one looks like K7QF2M, and a link like http://host:8765/r/K7QF2M."
    )
