"""Sentences for people, with their blanks. The rules make them, and the node puts each into its reader's language.

`make messages` finds the calls of `t`, `tn` and `tc`, so their English must be a literal. A comment that begins with
"Translators:" goes into the catalogues with the next call.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal, Self

ENGLISH = "en"
CONTEXT_END = "\x04"
# Puts words into one language. `str` does so for English.
Say = Callable[[str], str]
_Style = Literal["standard", "or", "sentences"]


class Words(str):
    """Text that can be translated. As a string it is its English, and any change to it gives plain text."""

    __slots__ = ()


class Message(Words):
    __slots__ = ("blanks", "key")
    key: str
    """The key in gettext: the English before its blanks are filled, in the singular, after any context."""
    blanks: Mapping[str, object]

    @classmethod
    def of(cls, english: str, key: str, blanks: Mapping[str, object]) -> Self:
        message = cls(english)
        message.key, message.blanks = key, blanks
        return message

    def filled(self, **blanks: object) -> "Message":
        """Fills a message that was made with its blanks left open. It takes only those that it has."""
        own = {name: value for name, value in blanks.items() if f"{{{name}}}" in self}
        return Message.of(self.format_map(own), self.key, own)


class Series(Words):
    __slots__ = ("parts", "style")
    parts: tuple[str, ...]
    style: _Style

    @classmethod
    def of(cls, english: str, parts: tuple[str, ...], style: _Style) -> Self:
        series = cls(english)
        series.parts, series.style = parts, style
        return series


def t(text: str, /, **blanks: object) -> Message:
    return Message.of(text.format_map(blanks) if blanks else text, text, blanks)


def tn(one: str, many: str, count: int, /, **blanks: object) -> Message:
    blanks["count"] = count
    return Message.of((one if count == 1 else many).format_map(blanks), one, blanks)


def tc(context: str, text: str, /, **blanks: object) -> Message:
    """A message with a context, for English that has two senses."""
    return Message.of(text.format_map(blanks) if blanks else text, context + CONTEXT_END + text, blanks)


def listed(items: Iterable[str], joiner: Literal["and", "or"] = "and") -> Words:
    *rest, last = parts = tuple(items)
    english = f"{', '.join(rest)} {joiner} {last}" if rest else last
    return Series.of(english, parts, "or" if joiner == "or" else "standard")


def sentences(*whole: str) -> Words:
    """Sentences one after another. Each must make sense by itself."""
    return Series.of(" ".join(whole), whole, "sentences")


def words_of(error: Exception) -> str:
    """An error's message, which unlike `str(error)` can still be translated."""
    return error.args[0] if error.args and isinstance(error.args[0], Words) else str(error)
