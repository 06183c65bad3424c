"""A node: puts the parts together, starts them and stops them."""

import asyncio
import errno
import os
import socket
from collections.abc import Callable
from random import Random, SystemRandom

from structlog.typing import FilteringBoundLogger

from noughts.batcher import Spawn
from noughts.node.handlers.claims import Claims
from noughts.node.handlers.dispatch import Dispatcher
from noughts.node.handlers.entering import Entering
from noughts.node.handlers.lobby import Lobby
from noughts.node.handlers.matchmaking import Matchmaker
from noughts.node.handlers.misses import Misses
from noughts.node.handlers.session import Sessions
from noughts.node.handlers.tournaments import Tournaments
from noughts.node.limits import PerAddress
from noughts.node.live.clock import ServiceClock
from noughts.node.live.heartbeat import Heartbeat
from noughts.node.live.live_value import Services
from noughts.node.live.notes import RoomNotes, TournamentNotes
from noughts.node.live.peeking import Peeker
from noughts.node.live.registry import Registries, Registry
from noughts.node.live.room import LiveRoom, room_kind
from noughts.node.live.round_keeper import RoomAccess
from noughts.node.live.stored_copy import stamps
from noughts.node.live.tournament import TOURNAMENTS, tournament_registry
from noughts.node.settings import Settings
from noughts.node.site.routes import Site
from noughts.node.supervisor import Supervisor
from noughts.node.telemetry.changes import ChangeLog
from noughts.node.telemetry.metrics import Metrics
from noughts.node.transport.admission import Admission
from noughts.node.transport.connection import Shared
from noughts.node.transport.keepalive import Keepalive
from noughts.node.transport.listener import Listener
from noughts.node.work_queue import Overload, WorkQueue
from noughts.store.base import Store, StoreDown
from noughts.store.sqlite import SqliteStore

# Gives the store, its name, and the advice for when it cannot be used.
OpenStore = Callable[[Settings, Spawn], tuple[Store, str, str]]


class CannotStart(Exception):
    """Its message is one line that says what to do."""


def _open_store(settings: Settings, spawn: Spawn) -> tuple[Store, str, str]:
    if settings.redis is None:
        name = f"the data folder {settings.data}" if settings.data else "memory"
        advice = "Choose another with --data DIR, or share rooms through --redis URL."
        return SqliteStore(settings.data, spawn), name, advice
    # Imported here so that a throwaway bot game never loads redis.
    from noughts.store.redis import RedisStore
    from noughts.store.redis_address import RedisAddress

    try:
        address = RedisAddress(settings.redis)
    except ValueError as error:
        raise CannotStart(str(error)) from None
    what = "a running Redis that has its replicas" if settings.replicas else "a running Redis"
    advice = f"Give --redis the URL of {what}, or leave it out."
    return RedisStore(address, spawn, settings.replicas), address.shown, advice


class Node:
    """The simulator gives its own store and its own chance."""

    def __init__(
        self,
        settings: Settings,
        log: FilteringBoundLogger,
        open_store: OpenStore = _open_store,
        rng: Random | None = None,
    ) -> None:
        self.settings, self.port, self._log = settings, settings.port, log
        self._supervisor = Supervisor()
        rng, spawn, limits = rng or SystemRandom(), self._supervisor.spawn, settings.limits
        store, self.store_name, self._store_advice = open_store(settings, spawn)
        self._store, self._metrics = store, (metrics := Metrics())
        self._changes = ChangeLog(log, metrics)
        self._overload = Overload(log)
        queue, misses = WorkQueue(self._overload), PerAddress(limits.misses_per_minute)

        self._clock = clock = ServiceClock(round(settings.grace * 1000), rng)
        notes, room_ttl, new_stamps = (
            RoomNotes(self._changes, metrics),
            max(1, round(settings.room_ttl * 1000)),
            stamps(rng),
        )
        for_rooms = Services(room_kind(room_ttl), store, clock, new_stamps, notes, spawn, log)
        rooms = Registry(lambda code, on_unused: LiveRoom(code, for_rooms, settings.public_url, on_unused))
        peeker = Peeker(rooms, store, clock)
        for_tournaments = Services(TOURNAMENTS, store, clock, new_stamps, TournamentNotes(log, metrics), spawn, log)
        tournaments = tournament_registry(
            for_tournaments, RoomAccess(rooms, peeker, clock, spawn), limits.max_spectators
        )
        held = Registries({"room": rooms, "tournament": tournaments})
        self._admission = admission = Admission(settings, self._overload, metrics, log)
        self._heartbeat = heartbeat = Heartbeat(store, clock, held, log, rng)

        matchmaker = Matchmaker(rooms, store, Claims(store, clock, new_stamps, room_ttl), spawn, rng)
        entering = Entering(rooms, matchmaker, Misses(misses), settings, rng)
        lobby = Lobby(peeker, store, clock, spawn, lambda: notes.listing_changes, settings.strangers)
        hosting = Tournaments(tournaments, Misses(misses), limits.tournaments_per_minute, queue, rng)
        dispatcher = Dispatcher(entering, lobby, hosting, queue, lambda: heartbeat.healthy, rng, log)
        sessions = Sessions(dispatcher, limits.idle_timeout, metrics)

        site = Site(settings, store, queue, misses, self.is_ready, self._render_metrics, log)
        shared = Shared(admission, Keepalive(), sessions, site, queue, metrics, spawn, limits.requests_per_second)
        self._listener = Listener(shared)

        metrics.sockets.set_function(lambda: admission.sockets)
        metrics.rooms.set_function(rooms.__len__)
        metrics.tournaments.set_function(tournaments.__len__)
        metrics.timers.set_function(held.timers)
        metrics.queued.set_function(queue.__len__)
        metrics.store_up.set_function(lambda: heartbeat.healthy)

    @property
    def name(self) -> str:
        return self._clock.node

    def is_ready(self) -> bool:
        return self._heartbeat.healthy and not (self._admission.is_full or self._overload.is_on)

    def _render_metrics(self) -> bytes:
        self._changes.flush()
        return self._metrics.render()

    async def start(self) -> None:
        """Raises CannotStart."""
        try:
            # The port comes first: a second server started by mistake should hear of that, not of the folder.
            self.port = await self._listener.bind(self.settings.host, self.settings.port)
        except (OSError, UnicodeError) as error:
            raise _cannot_listen(self.settings, error) from None
        await self._supervisor.start()
        try:
            await self._heartbeat.start()
            for warning in await self._store.warnings():
                self._log.warning("store_unsafe", advice=warning)
            await self._listener.start()
        except (StoreDown, OSError) as error:
            await self.stop()
            if isinstance(error, OSError):
                raise _cannot_listen(self.settings, error) from None
            raise CannotStart(f"Cannot use {self.store_name}: {error}. {self._store_advice}") from None
        self._supervisor.spawn(self._heartbeat.run())
        self._supervisor.spawn(self._metrics.measure_lag())

    async def failure(self) -> Exception:
        """Waits until a background task has died. The node must then be stopped."""
        return await self._supervisor.failure()

    async def stop(self) -> None:
        self._admission.close()
        await asyncio.gather(self._heartbeat.stop(), self._listener.drain())
        await self._store.close()
        await self._supervisor.stop()
        self._changes.flush()


def _cannot_listen(settings: Settings, error: Exception) -> CannotStart:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        return CannotStart(f"Port {settings.port} is in use. Stop what is using it, or choose another with --port.")
    cause = os.strerror(number) if number and not isinstance(error, socket.gaierror) else "no such host"
    return CannotStart(f"Cannot listen on {settings.host!r}, port {settings.port}: {cause}. Check --host and --port.")
