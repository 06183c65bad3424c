"""The operator's blocked words. Each is matched whole, so that a rude word inside an innocent name does no harm."""

import csv
import re
from collections.abc import Iterable

import regex

from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import ANONYMOUS, folded
from noughts.words import t

# A run of letters, a run of digits, or any other single character but those that people use for a space.
# Chinese has no spaces, so each character is a word.
_WORD = regex.compile(r"[[\p{L}\p{M}]--\p{Han}]+|\p{N}+|[^\s._\-]", regex.VERSION1)
_COMMENT = re.compile(r"(^|\s)#.*")


def read_list(text: str) -> tuple[str, ...]:
    """Words and phrases, between line breaks, commas, semicolons or tabs. A # begins a comment."""
    lines = (re.sub("[;\t\uff0c\u3001\u060c]", ",", _COMMENT.sub("", line)) for line in text.splitlines())
    rows = (row for line in lines for row in csv.reader([line], skipinitialspace=True))
    return tuple(entry.strip() for row in rows for entry in row if entry.strip())


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(folded(text)))


class BlockedWords:
    def __init__(self, entries: Iterable[str]) -> None:
        self._phrases = set(map(_words, entries))
        self._lengths = {len(phrase) for phrase in self._phrases if phrase}

    def check(self, name: str | None, title: str = "") -> None:
        if not self._phrases:
            return
        if name and name != ANONYMOUS and self._are_in(name):
            raise Refused(Code.NAME_REFUSED, t("That name is not allowed on this site. Choose another."))
        if self._are_in(title):
            raise Refused(Code.NAME_REFUSED, t("That title is not allowed on this site. Choose another."))

    def _are_in(self, text: str) -> bool:
        words = _words(text)
        runs = (words[start : start + length] for length in self._lengths for start in range(len(words)))
        return not self._phrases.isdisjoint(runs)
