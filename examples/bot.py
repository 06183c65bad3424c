import asyncio
import random
import sys

from noughts_cli import Client


async def main(server: str | None = None) -> None:
    async with Client(server) as client:
        for _ in range(3):
            await client.create(name="Dice", bot="easy")
            async for state in client.states():
                if state.result:
                    print(" ".join(state.moves), "won by", state.result.winner or "nobody")
                    break
                if state.turn == client.mark:
                    await client.move(random.choice(state.empty_cells))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
