"""The Python client leaves a node that is silent or unhealthy, but never before it has another."""

from noughts_cli import Client
from tests.harness.processes import eventually


def always_online(peer, mark):
    return all(frame["state"]["players"][mark]["online"] for frame in peer.frames if "state" in frame)


async def test_a_pong_says_whether_the_node_is_healthy(lab):
    redis = await lab.redis()
    server = await lab.server("--redis", redis.url)
    peer = await lab.peer(server)
    assert (await peer.do("ping"))["healthy"] is True
    redis.kill()
    await server.until_health(503)
    assert (await peer.do("ping"))["healthy"] is False


async def test_a_client_resumes_on_a_second_socket_before_it_closes_a_silent_one(lab):
    server = await lab.server()
    relay = await lab.relay(server.port)
    async with Client(relay.address) as x:
        o = await lab.peer(server, "join", room=(await x.create()).room)
        [first] = relay.pipes
        first.lose_requests = first.lose_replies = True
        await o.do("offer_draw")
        await eventually(lambda: x.state.draw_offer and first.ended)
        await x.move("b2")
        await o.until(lambda state: state["moves"])
        assert always_online(o, "X")


async def test_a_client_that_finds_no_healthy_node_keeps_its_socket(lab):
    redis = await lab.redis()
    server = await lab.server("--redis", redis.url)
    relay = await lab.relay(server.port)
    async with Client(relay.address) as x:
        o = await lab.peer(server, "join", room=(await x.create()).room)
        redis.kill()
        # Until it has tried to resume: a handshake, then a request.
        await eventually(lambda: any(len(pipe.requests) > 1 for pipe in relay.pipes[1:]))
        assert await o.refusal("resign") == "unavailable"
        assert not relay.pipes[0].ended
        await redis.start()
        await o.insist("offer_draw")
        await eventually(lambda: x.state.draw_offer)
        assert (await x.move("b2")).moves == ("b2",)
        assert always_online(o, "X")
