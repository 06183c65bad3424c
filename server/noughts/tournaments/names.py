"""The names under which entrants are shown. No two in a tournament read alike."""

import re
from collections.abc import Callable, Iterable
from itertools import count, product
from random import Random

from noughts.protocol.names import MAX_NAME, folded

_NUMBER = re.compile(r" \(\d+\)$")

# None of these may be a way to tease a child.
_QUALITIES = """Bold Brave Bright Calm Cheery Clever Cosmic Daring Eager Friendly Gentle Golden Happy Jolly Keen Kind
    Lively Lucky Merry Mighty Nimble Quick Silver Sunny"""
_ANIMALS = """Badger Bison Dolphin Eagle Falcon Fox Gecko Heron Jaguar Koala Lemur Lion Lynx Otter Owl Panda Penguin
    Puffin Robin Swan Tiger Toucan Wolf Zebra"""
NICKNAMES = tuple(map(" ".join, product(_QUALITIES.split(), _ANIMALS.split())))


def nickname(rng: Random, others: Iterable[str]) -> str:
    taken = list(others)
    return told_apart(rng.choice(sorted(set(NICKNAMES).difference(taken)) or NICKNAMES), taken)


def told_apart(name: str, others: Iterable[str]) -> str:
    """A second Ann is Ann (2)."""
    taken = set(map(_as_read, others))
    names = (_numbered(name, f" ({number})") if number > 1 else name for number in count(1))
    return next(each for each in names if _as_read(each) not in taken)


def matcher(name: str) -> Callable[[str], bool]:
    """Tells whether a stored name is this one, in any case and with any number."""
    wanted = folded(name)

    def is_the_name(stored: str) -> bool:
        number = _NUMBER.search(stored)
        return folded(stored) in (wanted, folded(_numbered(name, number[0])) if number else wanted)

    return is_the_name


def _numbered(name: str, suffix: str) -> str:
    return name[: MAX_NAME - len(suffix)].rstrip() + suffix


def _as_read(name: str) -> str:
    read = folded(name).replace(" ", "")
    return read if read.isprintable() else "".join(filter(str.isprintable, read))
