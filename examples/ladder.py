"""A club's ladder: beat the member above you, and you change places. Stop it and start it whenever you like.

Run it as: python examples/ladder.py SERVER Ann Bo Cy Di, with NOUGHTS_ADMIN_TOKEN set.
"""

import asyncio
import json
import os
import sys
from pathlib import Path

from noughts_cli import Admin

FILE = Path("ladder.json")


async def main(server: str, members: list[str]) -> None:
    club = json.loads(FILE.read_text() if FILE.exists() else '{"played": 0, "cursor": 0}')
    ladder = club.setdefault("ladder", members)

    async def challenge() -> tuple[str, int]:
        rung = club["played"] % (len(ladder) - 1)
        # After a restart, the same reference gives the same room and the same links.
        reference = f"ladder {club['played']}"
        match = await admin.arrange([{"name": it, "id": it} for it in ladder[rung : rung + 2]], reference=reference)
        for player in match.players:
            print(f"Send {player.name} this link: {player.link}", flush=True)
        return reference, rung

    async with Admin(server, os.environ["NOUGHTS_ADMIN_TOKEN"]) as admin:
        reference, rung = await challenge()
        async for game in admin.results(after=club["cursor"], follow=True):
            if game.reference != reference:
                continue
            if game.result.winner and game.players[game.result.winner].id == ladder[rung + 1]:
                ladder[rung], ladder[rung + 1] = ladder[rung + 1], ladder[rung]
            # The cursor is saved with the ladder, in one step, so no result is missed or counted twice.
            club |= {"played": club["played"] + 1, "cursor": game.cursor}
            FILE.with_suffix(".new").write_text(json.dumps(club))
            FILE.with_suffix(".new").replace(FILE)
            print("Ladder:", ", ".join(ladder), flush=True)
            reference, rung = await challenge()


asyncio.run(main(sys.argv[1], sys.argv[2:]))
