"""A node: puts the parts together, starts them and stops them."""

import asyncio
import errno
import os
import socket
from collections.abc import Callable
from functools import partial
from random import Random, SystemRandom

from structlog.typing import FilteringBoundLogger

from noughts.batcher import Spawn
from noughts.node.backup import RESTORING
from noughts.node.core.clock import ServiceClock
from noughts.node.core.committer import Committer
from noughts.node.core.heartbeat import Heartbeat
from noughts.node.core.peer import Peer, PeerServices
from noughts.node.core.registry import Registries
from noughts.node.fair_queue import FairQueue, Overload
from noughts.node.handlers.admin import Admin
from noughts.node.handlers.arranging import Arranger
from noughts.node.handlers.dispatch import Dispatcher, routes
from noughts.node.handlers.erasing import Eraser
from noughts.node.handlers.links import LinkRequests
from noughts.node.handlers.lobby import Lobby
from noughts.node.handlers.matchmaking import IdempotencyKeys, Matchmaker
from noughts.node.handlers.moderating import Moderator
from noughts.node.handlers.rooms import RoomRequests
from noughts.node.handlers.status import Status
from noughts.node.handlers.tournaments import TournamentRequests
from noughts.node.limits import Guesses
from noughts.node.live.rooms import Rooms
from noughts.node.live.tournaments import Tournaments
from noughts.node.moderation.admin_token import AdminToken
from noughts.node.moderation.blocks import Blocks
from noughts.node.moderation.idlers import Idlers
from noughts.node.moderation.reports import Reports
from noughts.node.moderation.stored_list import SWEEP_EVERY
from noughts.node.moderation.words import BlockedWords
from noughts.node.quotas import Quotas
from noughts.node.settings import Settings
from noughts.node.site.routes import Site
from noughts.node.supervisor import Chore, Supervisor
from noughts.node.telemetry.changes import ChangeLog
from noughts.node.telemetry.metrics import Metrics
from noughts.node.timers import Timeouts
from noughts.node.transport.admission import Admission
from noughts.node.transport.connection import Shared
from noughts.node.transport.listener import Listener
from noughts.store.base import Store, StoreDown, StoreMisconfigured
from noughts.store.sqlite import SqliteStore

OpenStore = Callable[[Settings, Spawn], tuple[Store, str, str]]


class CannotStart(OSError):
    """The reason that a node cannot start, in one line that says what to do."""


def open_store(settings: Settings, spawn: Spawn, for_a_backup: bool = False) -> tuple[Store, str, str]:
    """Gives the store, its name, and the advice for when it cannot be used."""
    if settings.redis is None:
        name = f"the data folder {settings.data}" if settings.data else "memory"
        advice = "Choose another with --data DIR, or share rooms through --redis URL."
        return SqliteStore(settings.data, spawn, as_copy=for_a_backup), name, advice
    # Imported here so that a throwaway bot game never loads redis.
    from noughts.store.redis import RedisStore
    from noughts.store.redis_address import RedisAddress

    try:
        address = RedisAddress(settings.redis)
    except ValueError as error:
        raise CannotStart(str(error)) from None
    what = "a running Redis that has its replicas" if settings.replicas else "a running Redis"
    store = RedisStore(address, spawn, None if for_a_backup else settings.replicas, settings.allow_data_loss)
    return store, address.shown, f"Give --redis the URL of {what}, or leave it out."


def cannot_use(name: str, advice: str, fault: StoreDown) -> CannotStart:
    return CannotStart(f"Cannot use {name}: {fault}." + ("" if isinstance(fault, StoreMisconfigured) else f" {advice}"))


class Node:
    """One server of a site. The simulator gives it its own store and its own random numbers."""

    def __init__(
        self,
        settings: Settings,
        log: FilteringBoundLogger,
        open_store: OpenStore = open_store,
        rng: Random | None = None,
    ) -> None:
        self.settings, self.port, self._log = settings, settings.port, log
        self.metrics = metrics = Metrics()
        self._supervisor = Supervisor(log, metrics)
        self.failure = self._supervisor.failure
        rng, spawn, limits = rng or SystemRandom(), self._supervisor.spawn, settings.limits
        # Only a bug in the store's own tasks, the committer or the heartbeat ends the node.
        spawn_vital = partial(spawn, vital=True)
        store, self.store_name, self._store_advice = open_store(settings, spawn_vital)
        self._store, self._overload, self._warned = store, Overload(log), set[tuple[str, str]]()
        queue, quotas, guesses = FairQueue(self._overload), Quotas(limits), Guesses(limits.misses_per_minute)

        words = BlockedWords(settings.blocked_words or ())
        self._clock = ServiceClock(round(settings.grace * 1000), rng, words.blocks)
        committer = Committer(store, self._clock, spawn_vital, metrics)
        self._registries = registries = Registries(committer, limits, log, metrics, rng)
        self._heartbeat = heartbeat = Heartbeat(committer, registries, log, rng)

        blocks, reports, idlers = Blocks(registries, spawn, rng), Reports(registries, spawn), Idlers(registries, spawn)
        self._admission = admission = Admission(settings, self._overload, blocks.note_proxy, metrics, log)
        changes, room_ttl = ChangeLog(log, metrics), max(1, round(settings.room_ttl * 1000))
        rooms = Rooms(registries, room_ttl, settings.public_url, changes, idlers.note)
        tournaments = Tournaments(registries, rooms, queue, changes, spawn)

        matchmaker = Matchmaker(rooms, store, IdempotencyKeys(registries, room_ttl), blocks, idlers, spawn, rng)
        lobby = Lobby(rooms, tournaments, store, blocks, settings.strangers, spawn)
        status = Status(rooms, tournaments, store, heartbeat, lambda: admission.sockets, self.is_ready, spawn)
        eraser = Eraser(rooms, tournaments, registries, blocks, reports, partial(queue.wait, quotas.unlimited))
        token, arranger = AdminToken(settings, log), Arranger(rooms, store, settings, rng)
        moderator = Moderator(rooms, lobby, blocks, reports, settings.strangers)
        links = LinkRequests(rooms, tournaments, guesses, settings.public_url, rng)
        table = routes(
            RoomRequests(rooms, matchmaker, blocks, reports, guesses, settings, rng),
            TournamentRequests(tournaments, guesses, queue, limits, rng),
            links,
            lobby,
            Admin(token, log, status, moderator, eraser, arranger, links),
            status,
            rng,
        )
        self._dispatcher = dispatcher = Dispatcher(table, queue, words, log, metrics)
        idle = Timeouts[Peer](limits.idle_timeout, Peer.close_if_idle)
        services = PeerServices(dispatcher.answer, registries.disconnect, idle, metrics)
        site = Site(settings, store, queue, quotas, guesses, token, self.is_ready, log, metrics)
        self._listener = Listener(Shared(admission, services, site, queue, quotas, spawn, limits.requests_per_second))

        # Each chore, with the seconds between its runs. A store's settings and its master can change.
        self._chores: dict[Chore, float] = {
            self._check_store: 10,
            tournaments.finish_changes: 15,
            matchmaker.merge_seeks: 1,
            **{each.sweep: SWEEP_EVERY for each in (blocks.stored, blocks.proxies, reports.stored, idlers.stored)},
            **({arranger.keep_time: 5} if settings.admin_token else {}),
        }
        metrics.sockets.set_function(lambda: admission.sockets)
        metrics.rooms.set_function(rooms.__len__)
        metrics.tournaments.set_function(tournaments.__len__)
        metrics.timers.set_function(lambda: sum(live.alarm.is_set for live in registries))
        metrics.queued.set_function(queue.__len__)
        metrics.store_up.set_function(lambda: heartbeat.healthy)

    @property
    def name(self) -> str:
        return self._clock.node

    def is_ready(self) -> bool:
        return self._heartbeat.healthy and not (self._admission.is_full or self._overload.is_on)

    async def start(self) -> None:
        """Raises CannotStart."""
        try:
            # The port comes first: a second server started by mistake should be told of that, not of the folder.
            self.port = await self._listener.bind(self.settings.host, self.settings.port)
        except (OSError, UnicodeError) as error:
            raise _cannot_listen(self.settings, error) from None
        try:
            await self._heartbeat.start()
            if await self._store.read(RESTORING):
                raise StoreMisconfigured("a restore into it has not finished. Wait for it, or run it again")
            await self._check_store()
            await self._listener.start()
        except BaseException as error:
            await self.stop()
            if isinstance(error, OSError):
                raise _cannot_listen(self.settings, error) from None
            if isinstance(error, StoreDown):
                raise cannot_use(self.store_name, self._store_advice, error) from None
            raise
        self._supervisor.spawn(self._heartbeat.run(), vital=True)
        self._supervisor.spawn(self.metrics.measure_lag())
        for chore, seconds in self._chores.items():
            self._supervisor.spawn(self._supervisor.repeat(chore, seconds))

    async def _check_store(self) -> None:
        warnings = set((await self._store.warnings()).items())
        for event, advice in warnings - self._warned:
            self._log.warning(event, advice=advice)
        self._warned = warnings

    async def stop(self) -> None:
        self._admission.close()
        await asyncio.gather(self._heartbeat.stop(), self._listener.drain())
        await self._dispatcher.stop()
        await self._store.close()
        await self._supervisor.stop()
        for live in self._registries:
            live.alarm.cancel()


def _cannot_listen(settings: Settings, error: Exception) -> CannotStart:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        return CannotStart(f"Port {settings.port} is in use. Stop what is using it, or choose another with --port.")
    cause = os.strerror(number) if number and not isinstance(error, socket.gaierror) else "no such host"
    return CannotStart(f"Cannot listen on {settings.host!r}, port {settings.port}: {cause}. Check --host and --port.")
