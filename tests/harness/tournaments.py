"""A tournament on bare sockets."""

import asyncio

from tests.harness.peer import play


async def gather(lab, nodes, names, **options):
    """Gives the host, and the players, who take the nodes in turn."""
    host = await lab.peer(nodes[0], "create_tournament", **options)
    code = host.tournament["code"]
    players = [
        await lab.peer(nodes[index % len(nodes)], "enter_tournament", tournament=code, name=name)
        for index, name in enumerate(names, 1)
    ]
    return host, players


async def sit(player, number):
    """Takes a player to their room of this round."""
    pairings = (await player.until_tournament(round=number))["pairings"]
    if player.state:
        await player.ask("leave")
    room = next(each["room"] for each in pairings if player.player in each["players"])
    await player.do("resume", room=room, token=player.entry_token)


async def start(host, players, number, **options):
    await host.do("start_round", round=number, **options)
    await asyncio.gather(*(sit(player, number) for player in players))


async def play_both(one, other, *games):
    """Plays a pairing's games, and does not wait for the second to start by itself."""
    x, o = (one, other) if one.mark == "X" else (other, one)
    await play(x, o, games[0])
    for peer in (x, o):
        await peer.do("rematch")
    await x.until(lambda state: state["game"] == 2)
    await play(o, x, games[1])


def points(tournament):
    return {each["name"]: each["points"] for each in tournament["players"]}
