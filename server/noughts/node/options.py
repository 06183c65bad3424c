"""Reads the options of `noughts serve`, which `noughts.serve()` takes too, into a node's settings."""

import os
from collections.abc import Iterable
from ipaddress import ip_network
from pathlib import Path
from typing import Any, TypedDict

from noughts.node.moderation.word_list import read_file
from noughts.node.settings import DEFAULT_HOST, NO_LIMITS, Limits, Settings

PathOrText = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """A server's options, each named as the command names it. A list may also be text, with commas."""

    host: str
    replicas: int
    allow_data_loss: bool
    public_url: str
    no_strangers: bool
    blocked_words: PathOrText | None
    contact: str
    origin: str | Iterable[str]
    trusted_proxy: str | Iterable[str]
    no_metrics: bool
    log_level: str
    grace: float
    room_ttl: float
    no_limits: bool
    requests_per_second: float
    sockets_per_address: float
    rooms_per_minute: float
    tournaments_per_minute: float
    megabytes_per_day: float
    misses_per_minute: float
    max_spectators: float
    max_sockets: float
    idle_timeout: float


def settings_from(
    port: int, data: PathOrText | None, redis: str | None, admin_token: str | None, options: Options
) -> Settings:
    """The settings that these options give. Raises ValueError, with one line that says what to do."""
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"serve() has no option {min(unknown)}. It has {', '.join(Options.__annotations__)}.")
    given: dict[str, Any] = dict(options)
    limits = {name: given.pop(name) for name in Limits.__slots__ if name in given}
    for name, amount in (limits | {name: given[name] for name in ("grace", "room_ttl") if name in given}).items():
        if not 0 < amount <= 1e9:
            raise ValueError(f"--{name.replace('_', '-')} takes a number above 0.")
    if redis and data:
        raise ValueError("Give either --redis or --data, not both.")
    if given.get("replicas") and not redis:
        raise ValueError("--replicas counts the replicas of a Redis. Give --redis URL too, or leave it out.")
    if given.get("log_level", "info") not in ("debug", "info", "warning"):
        raise ValueError("--log-level takes debug, info or warning.")
    if (public_url := given.pop("public_url", "").rstrip("/")) and not public_url.startswith(("http://", "https://")):
        raise ValueError("Begin --public-url with https:// or http://, as people's browsers will.")
    try:
        proxies = tuple(ip_network(each, strict=False) for each in _listed(given.pop("trusted_proxy", ())))
    except ValueError:
        raise ValueError("--trusted-proxy takes addresses or networks, such as 10.0.0.0/8,127.0.0.1.") from None
    return Settings(
        host=given.pop("host", "").strip().strip("[]") or DEFAULT_HOST,
        port=port,
        redis=redis or None,
        data=Path(data).expanduser() if data else None,
        admin_token=(admin_token or "").strip(),
        limits=NO_LIMITS if given.pop("no_limits", False) else Limits(**limits),
        origins=tuple(each.lower().rstrip("/") for each in _listed(given.pop("origin", ()))),
        trusted_proxies=proxies,
        metrics=not given.pop("no_metrics", False),
        strangers=not given.pop("no_strangers", False),
        public_url=public_url,
        blocked_words=_read_words(Path(file).expanduser()) if (file := given.pop("blocked_words", None)) else None,
        contact=given.pop("contact", "").strip(),
        **given,
    )


def _listed(value: str | Iterable[str]) -> Iterable[str]:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _read_words(file: Path) -> tuple[str, ...]:
    try:
        return read_file(file)
    except OSError as error:
        raise ValueError(f"Cannot read --blocked-words {file}: {error.strerror}.") from None
    except ValueError as error:
        raise ValueError(f"Cannot use --blocked-words {file}: {error}") from None
