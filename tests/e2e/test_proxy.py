"""deploy/haproxy.cfg, run by the real HAProxy."""

import asyncio
import ssl

import pytest
import trustme
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from noughts_cli import Client
from tests.harness.peer import Peer
from tests.harness.processes import ROOT, Daemon, eventually, free_port, http, program


async def start_proxy(lab, nodes, **env):
    port = free_port()
    env.update(LISTEN=f"127.0.0.1:{port}", **{f"NODE{n}": node.address for n, node in enumerate(nodes, 1)})
    command = [program("haproxy"), "-W", "-db", "-f", ROOT / "deploy/haproxy.cfg"]
    proxy = Daemon(command, "Loading success", lab.place(), env)
    # Only a stop that the master process sees also ends its worker.
    proxy.kill = lambda: (proxy.process.terminate(), proxy.process.wait())
    proxy.port = port
    return await lab.run(proxy)


async def test_a_game_through_the_proxy_outlives_each_of_its_nodes(lab):
    redis = await lab.redis()
    nodes = [await lab.server("--redis", redis.url, "--trusted-proxy", "127.0.0.1") for _ in range(3)]
    proxy = await start_proxy(lab, nodes)
    port = proxy.port
    assert [(await http(port, path))[0] for path in ("/", "/healthz", "/metrics")] == [200, 200, 404]
    async with Client(f"127.0.0.1:{port}") as x, Client(f"127.0.0.1:{port}") as o:
        await o.join((await x.create()).room)
        assert sorted([(await node.metrics())["noughts_sockets"] for node in nodes]) == [0, 1, 1]
        for ply, cell in enumerate(["a1", "a2", "b1", "b2", "c1"]):
            mover = (x, o)[ply % 2]
            await eventually(lambda mover=mover: mover.state.turn == mover.mark)
            if ply < 3:
                nodes[ply].kill() if ply else await nodes[ply].stop()
            await mover.move(cell)
            if ply < 3:
                await nodes[ply].start()
        assert x.state.result.winner == "X"
    for node in nodes:
        node.kill()
    assert (await http(port, f"/r/{x.state.room}?x=Zaphod"))[0] == 503
    assert [each for each in ("127.0.0.1", x.state.room, "Zaphod") if each in proxy.output] == []


async def sockets(node):
    return (await node.metrics())["noughts_sockets"]


async def test_the_proxy_prefers_healthy_nodes_and_with_none_uses_any(lab):
    redis = await lab.redis()
    (sick, relay), sound = await lab.relayed_server(redis), await lab.server("--redis", redis.url)
    port = (await start_proxy(lab, [sick, sound, sound])).port
    front = await lab.relay(port)
    relay.cut_off = True
    await sick.until_health(503)

    async def shunned():
        return [(await http(port, "/healthz"))[0] for _ in range(6)] == [200] * 6

    await eventually(shunned)
    peers = [await lab.peer(front, "create") for _ in range(4)]
    assert (await sockets(sick), await sockets(sound)) == (0, 4)
    redis.kill()

    async def used_again():
        assert (await http(port, "/"))[0] == 200
        peer = await lab.peer(front, "ping")
        found = await sockets(sick)
        await peer.socket.close()
        return found

    await eventually(used_again)
    for peer in peers:
        await peer.do("ping")


@pytest.mark.parametrize("fault", ["paused", "cut off"])
async def test_a_client_is_led_from_a_failing_node_to_a_sound_one_and_keeps_its_time(lab, fault):
    redis = await lab.redis()
    relays = dict(await asyncio.gather(*(lab.relayed_server(redis) for _ in range(3))))
    async with Client(f"127.0.0.1:{(await start_proxy(lab, list(relays))).port}") as x:
        await x.create(clock=(6, 0))
        [faulty] = [node for node in relays if await sockets(node)]
        o = await lab.peer(next(node for node in relays if node is not faulty), "join", room=x.state.room)
        await x.move("b2")
        await o.do("move", cell="a1")
        if fault == "paused":
            faulty.freeze()
        else:
            relays[faulty].cut_off = True
        await o.do("offer_draw")
        await eventually(lambda: x.state.draw_offer or x.state.result or o.state["result"])
        assert o.state["result"] is None
        assert (await x.move("c3")).moves == ("b2", "a1", "c3")


async def test_the_proxy_ends_tls_and_a_client_cannot_choose_its_address(lab):
    node = await lab.server("--trusted-proxy", "127.0.0.1", "--sockets-per-address", "1")
    authority, certificate, context = trustme.CA(), lab.folder / "site.pem", ssl.create_default_context()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(certificate)
    authority.configure_trust(context)
    port = (await start_proxy(lab, [node] * 3, CERTIFICATE=str(certificate))).port

    def dial(source, claimed):
        options = {"origin": f"https://127.0.0.1:{port}", "additional_headers": {"X-Forwarded-For": claimed}}
        return connect(f"wss://127.0.0.1:{port}/ws", ssl=context, proxy=None, local_addr=(source, 0), **options)

    peers = [Peer(await dial(source, "127.0.0.9")) for source in ("127.0.0.2", "127.0.0.3")]
    with pytest.raises(InvalidStatus, match="429"):
        await dial("127.0.0.2", "127.0.0.8")
    await peers[0].do("create")
    assert (await peers[1].do("join", room=peers[0].room))["status"] == "playing"
    await asyncio.gather(*(peer.socket.close() for peer in peers))
