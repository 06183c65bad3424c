import asyncio
import random
import sys

from noughts_cli import Refused, Tournament


async def main(code: str, server: str | None = None) -> None:
    async with Tournament(server) as tournament:
        await tournament.enter(code, name="Dice", program=True)
        async for client in tournament.rooms():
            async for state in client.states():
                if state.turn == client.mark:
                    try:
                        await client.move(random.choice(state.empty_cells))
                    except Refused as refusal:
                        print(refusal.message)
        for player in tournament.standing.players:
            print(player.rank, player.points, player.name)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
