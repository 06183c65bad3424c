"""Finds the words in a page, to translate them or to list them for translators.

They are its text, and the attributes that people read. Whatever is inside `translate="no"` is left alone. An element's
`data-context` tells two senses of its English apart, and a "Translators:" comment is about the next words.
"""

import re
from collections.abc import Callable
from html import escape, unescape
from html.parser import HTMLParser
from typing import NamedTuple

_READ = re.compile(r'(?<=\s)(aria-label|placeholder|title|alt)="([^"]*)"')
_SPACES = " \t\r\n"
_VOID = frozenset(("area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"))
_CODE = ("script", "style")


class Phrase(NamedTuple):
    text: str
    context: str | None
    comment: str


class _Element(NamedTuple):
    tag: str
    context: str | None
    is_left_alone: bool


def reworded(html: str, reword: Callable[[Phrase], str]) -> str:
    rewriter = _Rewriter(reword)
    rewriter.feed(html)
    rewriter.close()
    return "".join(rewriter.written)


class _Rewriter(HTMLParser):
    def __init__(self, reword: Callable[[Phrase], str]) -> None:
        super().__init__()
        self.written: list[str] = []
        self._reword, self._comment, self._open = reword, "", [_Element("", None, False)]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_startendtag(tag, attrs)
        if tag not in _VOID:
            is_left_alone = self._open[-1].is_left_alone or ("translate", "no") in attrs
            self._open.append(_Element(tag, dict(attrs).get("data-context"), is_left_alone))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        def attribute(match: re.Match[str]) -> str:
            return f'{match[1]}="{escape(self._words(unescape(match[2]), dict(attrs).get("data-context")))}"'

        self.written.append(_READ.sub(attribute, self.get_starttag_text() or ""))

    def handle_endtag(self, tag: str) -> None:
        if self._open.pop().tag != tag:
            raise ValueError(f"The </{tag}> on line {self.getpos()[0]} does not close the last element to be opened.")
        self.written.append(f"</{tag}>")

    def handle_data(self, data: str) -> None:
        tag, context, _ = self._open[-1]
        self.written.append(data if tag in _CODE else escape(self._words(data, context), quote=False))

    def handle_comment(self, data: str) -> None:
        if data.strip().startswith("Translators:"):
            self._comment = " ".join(data.split()[1:])
        else:
            self.written.append(f"<!--{data}-->")

    def handle_decl(self, decl: str) -> None:
        self.written.append(f"<!{decl}>")

    def _words(self, text: str, context: str | None) -> str:
        if self._open[-1].is_left_alone or not any(map(str.isalpha, text)):
            return text
        before, words, after = text.partition(text.strip(_SPACES))
        phrase, self._comment = Phrase(re.sub(f"[{_SPACES}]+", " ", words), context, self._comment), ""
        return before + self._reword(phrase) + after
