"""Finds the code of a room or a tournament, with any server and key, in whatever people paste or type."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from noughts.game.notation import Unreadable, unfolded
from noughts.words import t

# Without 0, O, 1, I and L, nor the letters that pass for 8, 6, 5, 2 and V.
ALPHABET = "23456789ACDEFHJKMNPQRTVWXY"
CODE_LENGTH = 6
# How the key of a link that works once begins.
ONE_USE = "once-"
_SIGN = f"[{ALPHABET}]"
_CODE = re.compile(f"{_SIGN}{{{CODE_LENGTH}}}")

_FLAGS = re.ASCII | re.IGNORECASE
_START, _END = r"(?<![a-z\d])", r"(?![a-z\d])"
# It only looks ahead, or a site's path such as /t/match would take the r of the /r/ that follows.
_IN_LINK = re.compile(rf"/[rt](?=/((?:[^a-z\d]*{_SIGN}){{{CODE_LENGTH}}}){_END})", _FLAGS)
_WORD = re.compile(rf"{_START}{_CODE.pattern}{_END}", _FLAGS)
_LABELLED = re.compile(
    rf"{_START}(?:room|tournament|code|join|watch|resume)(?: is)?\W+({_SIGN}{{3}}\W?{_SIGN}{{3}}){_END}", _FLAGS
)
# Phones turn two hyphens into a dash.
_SERVER_OPTION = re.compile(r"(?:--|\u2013|\u2014)server[ =][\"'<]?([\w.:/~\[\]\-]+)")
# Mail escapes the signs as in a URL, and shells and chats with a backslash.
_KEY = re.compile(r"\\?(?:#|%23)key\\?(?:=|%3D)((?:[\w\-~\\\u00ad\u200b]|%(?!20|26)|\.(?=[\w\-]))*)", _FLAGS)
_SCHEMES = ("https", "http", "wss", "ws")


@dataclass(frozen=True, slots=True)
class Invitation:
    code: str
    server: str | None = None
    key: str | None = field(default=None, repr=False)
    """The token in a personal link."""


def personal_link(link: str, key: str) -> str:
    """A link with a key after its #, which is the part that a browser never sends."""
    return f"{link}#key={quote(key, safe='').replace('.', '%2E')}"


def without_keys(text: str) -> str:
    return _KEY.sub("", text)


def is_code(text: str) -> bool:
    return _CODE.fullmatch(text) is not None


def read_code(text: str) -> str:
    """Text with no code in it gives "", which is a room that does not exist and not a malformed request."""
    if is_code(text):
        return text
    invitation = find_invitation(text)
    return invitation.code if invitation else ""


def find_invitation(text: str) -> Invitation | None:
    """The invitation in a text, or None if it has no code. Raises Unreadable for two. Its server is not checked."""
    keys = list(_KEY.finditer(text))
    if not keys:
        return _find_code(text)
    # A key belongs to the link that it ends, and must go to no other server.
    before, after = without_keys(text[: keys[-1].start()]), text[keys[-1].end() :]
    option = _SERVER_OPTION.search(after)
    found = _find_code(f"{before} {option[0]}" if option else before)
    key = unquote(re.sub(r"[\\\u00ad\u200b]", "", keys[-1][1]))
    # A token may end in an underscore, so only those that close Markdown's emphasis are left out.
    word = before.rpartition(" ")[2]
    return found and Invitation(found.code, found.server, key.removesuffix(word[: len(word) - len(word.lstrip("_"))]))


def _find_code(text: str) -> Invitation | None:
    text = " ".join(unfolded(unquote(text)).split())
    option = _SERVER_OPTION.search(text)
    server = _unbracketed(option[1].rstrip(".:~")) if option else None
    text = _SERVER_OPTION.sub("", text)
    if links := list(_IN_LINK.finditer(text)):
        # The last is the newest in a chat, and follows its caption in Markdown.
        link = links[-1]
        return Invitation(_squeezed(link[1]), _server_ending(text[: link.start()]) or server)
    # A code alone may be spaced in any way, and may have kept its link's query.
    if is_code(code := _squeezed(re.sub(r"\b/?[?#]\S*", "", text))):
        return Invitation(code)
    # A host's name may be spelt like a code.
    words = [word for word in text.split() if "://" not in word and not re.search("/[rt]/", word)]
    codes = list(dict.fromkeys(map(_squeezed, _likeliest_codes(" ".join(words)))))
    if len(codes) > 1:
        raise Unreadable(
            t(
                "That has two room codes, {code} and {other_code}. Give only one.",
                code=codes[0],
                other_code=codes[1],
            )
        )
    return Invitation(codes[0], server) if codes else None


def _likeliest_codes(sentence: str) -> list[str]:
    """Words such as "rather" are spelt like a code, so one counts only for its capitals, its label or its digits."""
    words = _WORD.findall(sentence)
    return (
        [word for word in words if word.isupper()]
        or _LABELLED.findall(sentence)
        or [word for word in words if not word.isalpha() and not word.isdigit()]
    )


def _squeezed(text: str) -> str:
    return re.sub("[^A-Za-z0-9]+", "", text).upper()


def _server_ending(text: str) -> str:
    """The last word, less anything that a sentence has stuck to its front."""
    front, mark, rest = text.rpartition(" ")[2].rpartition("://")
    if mark:
        return next((scheme for scheme in _SCHEMES if front.lower().endswith(scheme)), front) + mark + rest
    return _unbracketed(re.sub(r"^[^\w\[]+", "", rest))


def _unbracketed(server: str) -> str:
    """The brackets of an IPv6 address come as a pair, and one alone is the sentence's."""
    extra = server.count("[") - server.count("]")
    return server.removeprefix("[") if extra > 0 else server.removesuffix("]") if extra < 0 else server
