"""The operator's blocked words. Each is matched whole, so that a rude word inside an innocent name does no harm.

Entries are looked up by their bare letters, with no gaps or accents, so a long list takes no longer than a short one.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, combinations

import regex

from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import is_code
from noughts.protocol.names import ANONYMOUS, folded
from noughts.words import t

# The letter before a change of case: smelly|Pete, SMELLY|Pete and SMELLY|pete.
_CASE_CHANGES = regex.compile(
    r"""\p{Lowercase}[\p{M}\p{Default_Ignorable_Code_Point}]*+(?=\p{Uppercase})
    | \p{Uppercase}(?=\p{Uppercase}\p{Lowercase}) | (?<=\p{Uppercase})\p{Uppercase}(?=\p{Lowercase})""",
    regex.VERBOSE,
)
_GAP = r"\s.\p{Connector_Punctuation}\p{Dash_Punctuation}\p{Quotation_Mark}"
# Letters that need no space between words, as in Chinese, Japanese, Korean, Thai, Khmer and Javanese.
_UNSPACED = r"\p{lb=ID}\p{lb=CJ}\p{lb=SA}\p{lb=AK}\p{lb=AS}\p{Hangul}"
_WORD_OR_GAP = regex.compile(
    rf"""( \p{{Latin}}+ | \p{{N}}+ | [{_UNSPACED}]\p{{M}}* | [\p{{L}}\p{{M}}--\p{{Latin}}--[{_UNSPACED}]]+
    | (?<=\p{{N}})[._\-](?!\p{{L}}) | (?<!\p{{L}})[._\-](?=\p{{N}})  # "12." is not "12"
    | [^{_GAP}\0] ) | [{_GAP}]""",
    regex.VERSION1 | regex.VERBOSE,
)
# What a writer may add or leave out: vowel signs, the hamza, the nukta, stretching, and marks that no letter has.
_OPTIONAL = regex.compile(
    r"[\p{Inherited}[\p{Mn}&&[\p{Arabic}\p{Hebrew}]]\N{ARABIC LETTER HAMZA}\p{ccc=Nukta}\p{jt=Join_Causing}]",
    regex.VERSION1,
)
# Arabic letters that are typed for each other: a group for each.
_ARABIC = regex.compile(
    r"(?P<ALEF>\p{jg=Alef})|(?P<WAW>\p{jg=Waw})|(?P<YEH>[\p{jg=Yeh}\p{jg=Farsi_Yeh}])|(?P<HEH>\p{jg=Teh_Marbuta})"
)
# Only their names tell which letters a ligature, a small capital, a letter in a box or one with a stroke stands for.
_LATIN = re.compile(r"LATIN (?:\w+ )?(?:LETTER|LIGATURE) (?:SMALL CAPITAL )?([A-Z]$|[AO]E$|[A-Z](?= WITH))")


@lru_cache(4096)
def _spelling(char: str) -> str:
    """The one spelling by which a character is compared, with its accent."""
    if _OPTIONAL.match(char):
        return ""
    if arabic := _ARABIC.match(char):
        return unicodedata.lookup(f"ARABIC LETTER {arabic.lastgroup}")
    latin = _LATIN.search(name := unicodedata.name(char, ""))
    return latin[1].lower() if latin and " WITH " not in name else str(unicodedata.decimal(char, char))


@lru_cache(4096)
def _unaccented(char: str) -> str:
    if latin := _LATIN.search(unicodedata.name(char, "")):
        return latin[1].lower()
    # In a script with no capitals, such as kana, a mark makes another letter.
    return unicodedata.normalize("NFD", char)[0] if char.islower() else char


def _bare(letters: str) -> str:
    """The letters without their accents, at the same length."""
    return letters if letters.isascii() else "".join(map(_unaccented, letters))


def _words(text: str) -> list[str]:
    """The words of a text, with an empty one for each gap, such as a space."""
    text = folded(text if text.islower() else _CASE_CHANGES.sub("\\g<0>\0", text))
    return _WORD_OR_GAP.findall(text if text.isascii() else "".join(map(_spelling, text)))


def _edges(words: list[str]) -> set[int]:
    return set(accumulate(map(len, words), initial=0))


class BlockedWords:
    def __init__(self, entries: Iterable[str]) -> None:
        self._entries: dict[str, tuple[str, ...]] = {}
        for entry in entries:
            # German has an e for an umlaut that cannot be typed.
            spelt_out = unicodedata.normalize("NFD", entry).replace("\N{COMBINING DIAERESIS}", "e")
            for words in map(_words, {entry, unicodedata.normalize("NFC", spelt_out)}):
                if bare := _bare("".join(words)):
                    self._entries[bare] = (*self._entries.get(bare, ()), " ".join(words))
        self._lengths = set(map(len, self._entries))

    def check(self, name: str | None, title: str = "") -> None:
        if name and name != ANONYMOUS and self._are_in(name):
            raise Refused(Code.NAME_REFUSED, t("That name is not allowed on this site. Choose another."))
        if title and self._are_in(title):
            raise Refused(Code.NAME_REFUSED, t("That title is not allowed on this site. Choose another."))

    def blocks(self, made: str) -> bool:
        """Whether a code or a nickname that the server has made is blocked. Any three signs of a code count."""
        if self._entries and is_code(made):
            code = made.lower()
            parts = [code[start:end] for start, end in combinations(range(len(code) + 1), 2) if end - start > 2]
            return not self._entries.keys().isdisjoint([*parts, *_words(code)])
        return self._are_in(made)

    def _are_in(self, text: str) -> bool:
        """A name may leave out an entry's accents and gaps, but may add none: "Ana L" is not one word."""
        if not self._entries:
            return False
        words = _words(text)
        letters, edges = "".join(words), _edges(words)
        gaps = {end for end, word in zip(accumulate(map(len, words)), words, strict=True) if not word}
        bare = _bare(letters)

        def is_at(entry: str, start: int, end: int) -> bool:
            own_edges, pairs = _edges(entry.split()), zip(letters[start:end], "".join(entry.split()), strict=True)
            adds_a_gap = any(at in gaps and at - start not in own_edges for at in range(start, end))
            return not adds_a_gap and all(typed in (listed, _unaccented(listed)) for typed, listed in pairs)

        spans = ((start, start + length) for start in edges for length in self._lengths if start + length in edges)
        return any(is_at(entry, start, end) for start, end in spans for entry in self._entries.get(bare[start:end], ()))
