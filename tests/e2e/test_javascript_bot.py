import re

from tests.harness.processes import node


async def test_the_javascript_example_plays_a_whole_game_and_does_not_lose(server):
    # Node 20 has its WebSocket behind this flag, which later ones still take.
    output = await node("--experimental-websocket", "--no-warnings", "examples/bot.mjs", f"ws://{server.address}/ws")
    assert re.fullmatch(r"(?:[a-c][1-3] ){5,9}won by (X|nobody)\n", output)
