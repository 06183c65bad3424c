"""The names under which entrants are shown. No two in a tournament read alike."""

import unicodedata
from collections.abc import Iterable
from itertools import count, product
from random import Random

from noughts.protocol.names import MAX_NAME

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
    suffixes = (f" ({number})" if number > 1 else "" for number in count(1))
    names = (name[: MAX_NAME - len(suffix)].rstrip() + suffix for suffix in suffixes)
    return next(each for each in names if _as_read(each) not in taken)


def _as_read(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).casefold().replace(" ", "")
    return folded if folded.isprintable() else "".join(filter(str.isprintable, folded))
