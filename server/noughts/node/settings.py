"""What an operator can set. Light to import, as the command line reads its defaults from here."""

from dataclasses import dataclass, field, fields
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8765
UNLIMITED = float("inf")
_SHORTEST_ADMIN_TOKEN = 16


@dataclass(frozen=True, slots=True)
class Limits:
    """The limits of one node. The defaults leave room for a school of 900 behind one address."""

    requests_per_second: float = 50
    sockets_per_address: float = 2500
    rooms_per_minute: float = 1000
    misses_per_minute: float = 120
    max_spectators: float = 1000
    max_sockets: float = 20_000
    idle_timeout: float = 120
    tournaments_per_minute: float = 60
    megabytes_per_day: float = 250
    # These have no option of their own.
    sockets_per_seat: float = 20
    max_entrants: float = 300
    """The most entrants in one tournament, with those who played and left."""
    admin_guesses_per_minute: float = 5
    reports_per_address: float = 20
    errors_per_minute: float = 20
    """The most lines in the log for each kind of error."""

    @property
    def work_per_second(self) -> float:
        """An address's work quota: by default about half a core. It grows with either limit that it would undercut."""
        return max(5000, 2 * self.sockets_per_address, 100 * self.requests_per_second)


NO_LIMITS = Limits(*[UNLIMITED] * len(fields(Limits)))


@dataclass(frozen=True, slots=True)
class Settings:
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    redis: str | None = field(default=None, repr=False)
    data: Path | None = None
    """The data folder. With neither this nor `redis`, rooms are kept in memory."""
    replicas: int = 0
    allow_data_loss: bool = False
    grace: float = 60
    room_ttl: float = 86_400
    limits: Limits = field(default_factory=Limits)
    origins: tuple[str, ...] = ()
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    metrics: bool = True
    log_level: str = "info"
    public_url: str = ""
    """Where people find the front page, with no slash at its end."""
    strangers: bool = True
    """Whether there are public rooms and quick matches."""
    admin_token: str = field(default="", repr=False)
    """The admin's secret. Without one, the site has no admin."""
    blocked_words: tuple[str, ...] | None = None
    contact: str = ""
    """How to reach whoever runs the site."""

    def __post_init__(self) -> None:
        if self.admin_token and len(self.admin_token.strip()) < _SHORTEST_ADMIN_TOKEN:
            raise ValueError(
                f"The admin token needs at least {_SHORTEST_ADMIN_TOKEN} characters. "
                "Make one with `openssl rand -hex 24`, and put it in NOUGHTS_ADMIN_TOKEN."
            )
