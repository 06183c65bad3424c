"""Reads `--redis` URLs, makes connections to what they name, and keeps their passwords out of messages."""

import re
from typing import Any
from urllib.parse import parse_qs, unquote

from redis.asyncio.connection import Connection, ConnectionPool, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

_SENTINEL = re.compile(r"(rediss?)\+sentinel://([^/?]*@)?([^/?@]+)/([^/?]+)(/\d+)?/?(?:\?(.*))?")
_FORMS = (
    "The Redis URL must look like redis://[user:password@]host[:port][/db], rediss://… for TLS, or "
    "redis+sentinel://host:port,host:port/name. Percent-encode any punctuation in a password."
)


class RedisAddress:
    def __init__(self, url: str) -> None:
        """Raises ValueError with words that are safe to show."""
        self._sentinels: list[tuple[str, int]] = []
        self.service = ""
        """The name by which the Sentinels know the master, if there are any."""
        try:
            if match := _SENTINEL.fullmatch(url.strip()):
                scheme, login, hosts, self.service, db, query = match.groups("")
                self._sentinels = [_host_and_port(host) for host in hosts.split(",")]
                self._options: dict[str, Any] = dict(parse_url(f"{scheme}://{login}master{db}?{query}"))
                self.shown = f"Redis {self.service} (through Sentinel at {hosts})"
            else:
                self._options = dict(parse_url(url.strip()))
                where = self._options.get("path") or f"{self._options['host']}:{self._options.get('port', 6379)}"
                self.shown = f"Redis at {where}"
            # An "@" after the host means that a password was cut short by a "/", "?" or "#" in it.
            if re.match(r"[^/]+//[^/?#]*[/?#][^=]*@", url):
                raise ValueError
            self._sentinel_password = self._options.pop("sentinel_password", None)
            self._connection(self._options)
        except (ValueError, KeyError, TypeError):
            raise ValueError(_FORMS) from None
        except RedisError:
            raise ValueError("In the Redis URL, ssl_cert_reqs must be none, optional or required.") from None
        query_values = parse_qs(url.partition("?")[2])
        self._secrets = [
            self._options.get("password"),
            self._sentinel_password,
            *query_values.get("ssl_password", []),
        ]

    @property
    def database(self) -> int:
        return int(self._options.get("db", 0))

    def scrub(self, text: str) -> str:
        for secret in filter(None, self._secrets):
            text = text.replace(secret, "***").replace(unquote(secret), "***")
        return text

    def connection(self, master: tuple[str, int] | None) -> Connection:
        """Not yet opened. It leads to the master that the Sentinels named, or else to the URL's own host."""
        return self._connection({**self._options, "host": master[0], "port": master[1]} if master else self._options)

    def sentinel_connections(self) -> list[Connection]:
        tls = {key: value for key, value in self._options.items() if key.startswith(("ssl_", "connection_class"))}
        options = {"password": self._sentinel_password, **tls}
        return [self._connection({**options, "host": host, "port": port}) for host, port in self._sentinels]

    @staticmethod
    def _connection(options: dict[str, Any]) -> Connection:
        # A retry could run a write twice, and on Python 3.11 a socket timeout can swallow a cancellation.
        own = {
            "retry": Retry(NoBackoff(), 0),
            "socket_timeout": None,
            "protocol": 2,
            "decode_responses": False,
        }
        pool = ConnectionPool(**{**options, **own})
        connection: Connection = pool.make_connection()  # type: ignore[no-untyped-call]
        return connection


def _host_and_port(text: str) -> tuple[str, int]:
    options = parse_url(f"redis://{text}")
    return options["host"], options.get("port", 26379)
