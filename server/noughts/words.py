"""Sentences for people, with their blanks. The rules make them, and the node puts each into its reader's language.

`make messages` finds the calls of `t`, `tn` and `tc`, so their English must be a literal. A comment above one that
begins with "Translators:" goes into the catalogues with it.
"""

from collections.abc import Iterable, Mapping
from typing import Literal, Self

ENGLISH = "en"
CONTEXT_END = "\x04"


class Words(str):
    """It is its English wherever a string will do. Any change to it gives plain text, which cannot be translated."""

    __slots__ = ()


class Message(Words):
    __slots__ = ("blanks", "key")
    key: str
    """As in gettext: the English before its blanks are filled, in the singular, after any context."""
    blanks: Mapping[str, object]

    @classmethod
    def of(cls, key: str, english: str, blanks: Mapping[str, object]) -> Self:
        message = cls(english.format_map(blanks) if blanks else english)
        message.key, message.blanks = key, blanks
        return message


class Series(Words):
    __slots__ = ("items", "style")
    items: tuple[str, ...]
    style: Literal["standard", "or", "sentences"]

    @classmethod
    def of(cls, english: str, items: tuple[str, ...], style: Literal["standard", "or", "sentences"]) -> Self:
        series = cls(english)
        series.items, series.style = items, style
        return series


def t(text: str, /, **blanks: object) -> Words:
    return Message.of(text, text, blanks)


def tn(one: str, many: str, count: int, /, **blanks: object) -> Words:
    return Message.of(one, one if count == 1 else many, {**blanks, "count": count})


def tc(context: str, text: str, /, **blanks: object) -> Words:
    """For English that has two senses."""
    return Message.of(context + CONTEXT_END + text, text, blanks)


def listed(items: Iterable[str], joiner: Literal["and", "or"] = "and") -> Words:
    *rest, last = whole = tuple(items)
    english = f"{', '.join(rest)} {joiner} {last}" if rest else last
    return Series.of(english, whole, "or" if joiner == "or" else "standard")


def sentences(*whole: Words) -> Words:
    """One after another. Each must make sense by itself."""
    return Series.of(" ".join(whole), whole, "sentences")


def words_of(error: Exception) -> str:
    """As `str(error)`, but still able to be translated."""
    return error.args[0] if error.args and isinstance(error.args[0], Words) else str(error)
