"""Reads `--redis` URLs, makes connections to what they name, and keeps their passwords out of messages."""

import re
from typing import Any
from urllib.parse import parse_qs, unquote

from redis.asyncio.connection import Connection, ConnectionPool, SSLConnection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

Endpoint = tuple[str, int]

_SENTINEL = re.compile(r"(rediss?)\+sentinel://([^/?]*@)?([^/?@]+)/([^/?]+)(/\d+)?/?(?:\?(.*))?")
_CLUSTER = re.compile(r"(rediss?)\+cluster://([^/?]*@)?([^/?@]+)(/\d+)?/?(?:\?(.*))?")
_FORMS = (
    "The Redis URL must look like redis://[user:password@]host[:port][/db], "
    "redis+sentinel://host:port,host:port/name or redis+cluster://host:port,host:port, with rediss for TLS. "
    "Percent-encode any punctuation in a password."
)


class RedisAddress:
    def __init__(self, url: str) -> None:
        """Raises ValueError with words that are safe to show."""
        self.seeds: list[Endpoint] = []
        """Whom to ask for the master: the Sentinels, or some of a cluster's servers."""
        self.service = ""
        """The name by which the Sentinels know the master, if there are any."""
        self.is_cluster, self.for_redis_cli = False, "-h EACH_SERVER -p ITS_PORT"
        try:
            self._options = self._read(url.strip())
            # An "@" after the host means that a password was cut short by a "/", "?" or "#" in it.
            if re.match(r"[^/]+//[^/?#]*[/?#][^=]*@", url):
                raise ValueError
            self._sentinel_login = {key: self._options.pop(f"sentinel_{key}", None) for key in ("username", "password")}
            self.has_tls = isinstance(self._connection(self._options), SSLConnection)
        except (ValueError, KeyError, TypeError):
            raise ValueError(_FORMS) from None
        except RedisError:
            raise ValueError("In the Redis URL, ssl_cert_reqs must be none, optional or required.") from None
        if self.is_cluster and self.database:
            raise ValueError("A Redis Cluster has only database 0. Take the database number out of the URL.")
        tls_passwords = parse_qs(url.partition("?")[2]).get("ssl_password", [])
        self._secrets = [self._options.get("password"), self._sentinel_login["password"], *tls_passwords]

    def _read(self, url: str) -> dict[str, Any]:
        """Gives the options of a connection to the master."""
        if match := _SENTINEL.fullmatch(url):
            scheme, login, hosts, self.service, db, query = match.groups("")
            self.seeds = _endpoints(hosts, 26379)
            self.shown = f"Redis {self.service} (through Sentinel at {hosts})"
        elif match := _CLUSTER.fullmatch(url):
            scheme, login, hosts, db, query = match.groups("")
            self.seeds, self.is_cluster = _endpoints(hosts, 6379), True
            self.shown = f"Redis Cluster at {hosts}"
        else:
            options: dict[str, Any] = dict(parse_url(url))
            where = options.get("path") or f"{options['host']}:{options.get('port', 6379)}"
            self.shown = f"Redis at {where}"
            self.for_redis_cli = f"-s {where}" if "path" in options else "-h {} -p {}".format(*where.rsplit(":", 1))
            return options
        return dict(parse_url(f"{scheme}://{login}master{db}?{query}"))

    @property
    def database(self) -> int:
        return int(self._options.get("db", 0))

    def scrub(self, text: str) -> str:
        for secret in filter(None, self._secrets):
            text = text.replace(secret, "***").replace(unquote(secret), "***")
        return text

    def connection(self, to: Endpoint | None) -> Connection:
        """An unopened connection to an endpoint, or else to the URL's own host."""
        return self._connection({**self._options, "host": to[0], "port": to[1]} if to else self._options)

    def watch_connection(self, to: Endpoint) -> Connection:
        """A connection on which to ask where the master is. Sentinels have a login of their own."""
        if self.is_cluster:
            return self.connection(to)
        tls = {key: value for key, value in self._options.items() if key.startswith(("ssl_", "connection_class"))}
        return self._connection({**self._sentinel_login, **tls, "host": to[0], "port": to[1]})

    @staticmethod
    def _connection(options: dict[str, Any]) -> Connection:
        # A retry could run a write twice, and on Python 3.11 a socket timeout can swallow a cancellation.
        own = {"retry": Retry(NoBackoff(), 0), "socket_timeout": None, "protocol": 2, "decode_responses": False}
        pool = ConnectionPool(**{**options, **own})
        connection: Connection = pool.make_connection()  # type: ignore[no-untyped-call]
        return connection


def _endpoints(hosts: str, default_port: int) -> list[Endpoint]:
    parsed = [parse_url(f"redis://{host.strip()}") for host in hosts.split(",")]
    return [(each["host"], each.get("port", default_port)) for each in parsed]
