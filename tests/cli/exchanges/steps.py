"""What the exchanges share. The frames between an exchange's two `yield`s are the ones to mistreat.

Before the first it sets the scene. After the second, once every late frame has come, it checks the outcome.
"""

EXCHANGES = []


def exchange(function):
    EXCHANGES.append(function)
    return function


def names(state):
    return sorted(player.name for player in state.players.values() if player)


async def playing(scene, moves="b2 a1"):
    """Ann is X, and Bo is O."""
    ann, bo = scene.ann, scene.bo
    await bo.join((await ann.create(name="Ann")).room, name="Bo")
    for ply, cell in enumerate(moves.split()):
        mover = (ann, bo)[ply % 2]
        await scene.until(lambda mover=mover: mover.state.turn == mover.mark)
        await mover.move(cell)
    await in_step(scene)
    return ann, bo


async def finished(scene):
    ann, bo = await playing(scene)
    await bo.resign()
    await in_step(scene)
    return ann, bo


async def in_step(scene):
    await scene.until(lambda: scene.ann.state.version == scene.bo.state.version)


async def once(scene, holds, act):
    await scene.until(holds)
    await act()
