"""Boards that differ only by a turn or a mirror."""

from functools import cache

_QUARTER_TURN = (6, 3, 0, 7, 4, 1, 8, 5, 2)
_MIRROR = (2, 1, 0, 5, 4, 3, 8, 7, 6)


@cache
def upright(text: str) -> str:
    """The same board for a position however it is turned or mirrored."""
    images = [text]
    for step in (_QUARTER_TURN,) * 3 + (_MIRROR,) + (_QUARTER_TURN,) * 3:
        images.append("".join(images[-1][index] for index in step))
    return max(images)
