import asyncio
import socket
from collections import Counter
from ipaddress import ip_network

import pytest
from websockets.exceptions import InvalidStatus

from noughts.node.settings import Limits
from noughts.node.transport.admission import client_address
from tests.harness.peer import Peer, play
from tests.harness.processes import NOUGHTS, eventually, http
from tests.harness.virtual import on_virtual_nodes


async def turned_away(server, **options):
    with pytest.raises(InvalidStatus) as refusal:
        await Peer.connect(server.port, **options)
    return refusal.value.response.status_code


async def test_a_classroom_of_sixty_behind_one_address_meets_no_limit(lab):
    server = await lab.server()

    async def pupil():
        assert (await http(server.port, "/"))[0] == 200
        lost = await lab.peer(server)
        assert await lost.refusal("join", room="222222") == "unknown_room"
        await lab.peer(server, "create", bot="easy")
        return await play(*await lab.pair(server), "a1 a2 b1 b2 c1")

    assert all(state["result"] for state in await asyncio.gather(*(pupil() for _ in range(60))))


async def test_requests_over_the_rate_are_refused_and_a_flood_is_cut_off(lab):
    server = await lab.server("--requests-per-second", "1")
    peer = await lab.peer(server)
    replies = await asyncio.gather(*(peer.ask("ping") for _ in range(40)))
    assert (replies[0]["type"], replies[-1]["code"]) == ("pong", "rate_limited")
    peer.socket.transport.write(b"\x89\x80\0\0\0\0" * 3000)
    assert await peer.closed() == 1008
    await lab.peer(server, "ping")


async def test_limits_on_rooms_guesses_and_spectators(lab):
    server = await lab.server("--rooms-per-minute", "2", "--misses-per-minute", "2", "--max-spectators", "1")
    host, _ = [await lab.peer(server, "create") for _ in range(2)]
    await lab.peer(server, "watch", room=host.room)
    peer = await lab.peer(server)
    assert await peer.refusal("create") == await peer.refusal("watch", room=host.room) == "rate_limited"
    for _ in range(3):
        assert await peer.refusal("join", room="222222") == "unknown_room"
        assert (await http(server.port, "/r/222222"))[0] == 404
    codes = [await peer.refusal("resume", room=host.room, token=token) for token in "xxy"]
    assert codes == ["bad_token", "bad_token", "rate_limited"]
    assert await peer.refusal("join", room=host.room) == "rate_limited"
    assert (await http(server.port, "/r/222222"))[0] == (await http(server.port, f"/r/{host.room}"))[0]
    assert (await lab.resumed(server, host)).mark == "X"


async def test_limits_on_sockets_believe_forwarding_headers_only_from_a_trusted_proxy(lab):
    def forwarded(number):
        return {"additional_headers": {"X-Forwarded-For": f"127.0.1.{number}"}}

    direct = await lab.server("--sockets-per-address", "1")
    first = await Peer.connect(direct.port, **forwarded(1))
    assert await turned_away(direct, **forwarded(2)) == 429
    first.drop()

    proxied = await lab.server("--sockets-per-address", "1", "--max-sockets", "2", "--trusted-proxy", "127.0.0.1")
    first = await Peer.connect(proxied.port, **forwarded(1))
    assert await turned_away(proxied, **forwarded(1)) == 429
    second = await Peer.connect(proxied.port, **forwarded(2))
    assert await turned_away(proxied, **forwarded(3)) == await proxied.health() == 503
    first.drop()
    second.drop()
    await proxied.until_health(200)


@pytest.mark.parametrize(
    ("peer", "header", "address"),
    [
        ("10.0.0.1", ["6.6.6.6, 1.2.3.4", "10.0.0.2"], "1.2.3.4"),
        ("::ffff:10.0.0.1", ["1.2.3.4"], "1.2.3.4"),
        ("10.0.0.1", ["rubbish"], "10.0.0.1"),
        ("2001:db8::1234", ["1.2.3.4"], "2001:db8::/64"),
    ],
)
def test_the_client_is_the_nearest_hop_that_is_not_trusted(peer, header, address):
    assert client_address(peer, header, [ip_network("10.0.0.0/8")]) == address


@on_virtual_nodes(limits=Limits(idle_timeout=1))
async def test_only_a_socket_outside_any_room_is_closed_for_idling(lab, server):
    player, idler = await lab.peer(server, "create"), await lab.peer(server)
    assert await idler.closed() == 1000
    await player.do("leave")
    assert await player.closed() == 1000


async def test_a_silent_peer_shows_as_offline_and_a_quiet_one_does_not(lab, server):
    relay = await lab.relay(server.port)
    x, _ = await lab.pair(server, relay)
    relay.pipes[0].lose_requests = relay.pipes[0].lose_replies = True
    assert (await x.until_online("O", False))["players"]["X"]["online"]


async def test_a_spectator_who_stops_reading_is_dropped_and_play_goes_on(lab):
    server = await lab.server("--no-limits")
    player = await lab.peer(server, "create", bot="easy", name="𝕏" * 24)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    narrow.connect(("127.0.0.1", server.port))
    stalled = await Peer.connect(server.port, sock=narrow)
    await stalled.do("watch", room=player.room)
    stalled.socket.transport.pause_reading()
    await player.until(lambda state: state["spectators"] == 1)
    while player.state["spectators"]:
        for _ in range(100):
            await player.socket.send('{"type":"resign"}')
            await player.socket.send('{"type":"rematch"}')
        await player.do("ping")
    assert (await server.metrics())['noughts_dropped_total{reason="slow_reader"}'] == 1
    assert set(Counter(frame["type"] for frame in player.frames)) == {"joined", "state", "pong"}
    stalled.drop()


async def test_running_out_of_file_descriptors_does_not_end_the_server(lab):
    server = await lab.server("--no-limits", launcher=["sh", "-c", 'ulimit -n 100; exec "$0" "$@"', NOUGHTS])
    x, o = await lab.pair(server)
    hogs = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(150)]
    assert await asyncio.to_thread(hogs[-1].recv, 1) == b""
    assert (await play(x, o, "b2 a1"))["moves"] == ["b2", "a1"]
    for hog in hogs:
        hog.close()

    async def serves():
        return (await asyncio.gather(server.health(), return_exceptions=True)) == [200]

    await eventually(serves)
