"""Players' names, which are shown to other people and so must stay plain text."""

import re
import unicodedata

import regex

from noughts.game.notation import normalized
from noughts.words import t

MAX_NAME = 24
MAX_TITLE = 60
ANONYMOUS = "Anonymous"

# Joiners and tags are invisible too, but Persian, Indic scripts and emoji are spelled with them.
_SPELLING = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")
# Unicode files these as symbols or letters, though each is drawn as a blank: no property finds them.
_DRAWN_BLANK = r"\u2800\ufffc\U00013441\U00013442\U0001d159"
# A combining mark needs something to sit on.
_INK = regex.compile(rf"[^\p{{Default_Ignorable_Code_Point}}\p{{White_Space}}\p{{Mark}}{_DRAWN_BLANK}]")
_UNSEEN = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# What keyboards give for an apostrophe and a hyphen, and Turkish's two i's, which case folding keeps apart from i.
_AS_TYPED = str.maketrans("\u2018\u2019\u02bc`\u00b4\u2010\u2011\u2013\u2014\u0130\u0131", "'''''----ii")


def printable(text: str) -> str:
    """The text as one line, with no control, direction-changing or other invisible formatting characters."""
    if not text.isprintable():
        text = "".join(
            char
            for char in text
            if char in "\t\n\r" or unicodedata.category(char) not in ("Cc", "Cf", "Cs") or _SPELLING.match(char)
        )
    return " ".join(text.split())


def has_ink(text: str) -> bool:
    return _INK.search(printable(text)) is not None


def folded(text: str) -> str:
    """What is the same for a text in any case, in full-width or styled letters, and from any keyboard."""
    return normalized("NFKC", _UNSEEN.sub("", text).translate(_AS_TYPED)).casefold()


def read_name(text: str) -> str:
    name = _read(text)
    if len(name) > MAX_NAME:
        too_long = t("A name can have up to {most} characters, and this one has {number}.")
        raise ValueError(too_long.filled(most=MAX_NAME, number=len(name)))
    return name or ANONYMOUS


def read_title(text: str) -> str:
    title = _read(text)
    if len(title) > MAX_TITLE:
        too_long = t("A title can have up to {most} characters, and this one has {number}.")
        raise ValueError(too_long.filled(most=MAX_TITLE, number=len(title)))
    return title


def _read(text: str) -> str:
    """A name or a title as it is stored, or empty if there is nothing to see."""
    if text.isascii():
        return printable(text)
    if re.search("[\ud800-\udfff]", text):
        raise ValueError(t("That name or title is not valid Unicode."))
    words = normalized("NFC", printable(text))
    return words if _INK.search(words) else ""
