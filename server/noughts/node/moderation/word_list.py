"""Reads a file of blocked words. One that is no plain list is refused, as it would block the wrong names or none."""

import re
from pathlib import Path
from typing import NamedTuple

import regex

from noughts.game.notation import quoted
from noughts.protocol.names import MAX_TITLE, printable

_MOST_MEGABYTES = 8
_COMMENT = re.compile(r"(^|\s)#.*")
_SEPARATOR = re.compile('("[^"]*")|[;\t\uff0c\uff1b\u3001\u060c\u061b]')
_IN_QUOTES = re.compile(r'"[^"]*"')
_CELL = re.compile(r'(?:^|,)((?:"[^"]*"|[^,])*+)')
_NUMBER, _BESIDE_A_NUMBER = re.compile(r"-?\d++(\.\d+)?"), re.compile(r"^\d+ | [\d.\-]++$")
# What gives another kind of file away, outside quotes. The group's name is the cause.
_NOT_PLAIN = regex.compile(
    r"""(?P<is_JSON_or_markup> ^[\[{`] | [\[{]$ | ^<[\p{L}!?] | ^// )
    | (?P<is_numbered_or_bulleted> ^(\d+[.)]|[*+>\u2022])\s | ^\d+[.)]\p{L} )
    | (?P<has_a_label_or_a_note> [\p{L}"]\ ?[|=:] | \ [\p{Dash_Punctuation}/]++\  | \ \( )
    | (?P<has_a_wildcard_or_a_pattern> (^|,\ ?)\*++\p{L} | \p{L}\.?\*(,|$) | \\[bw] | \[\w++\] | ^\^\w )
    | (?P<has_a_quote_that_never_closes> (^|,\ ?)"(?!") )""",
    regex.VERBOSE,
)


class _Row(NamedTuple):
    number: int
    text: str
    cells: list[str]

    def refused(self, cause: str) -> ValueError:
        return ValueError(f"line {self.number}, {quoted(self.text)}, {cause}.")


def read_file(file: Path) -> tuple[str, ...]:
    """The entries of a file. Raises OSError, or ValueError with the line and the cause."""
    with file.open("rb") as source:
        data = source.read(_MOST_MEGABYTES * 10**6 + 1)
    if len(data) > _MOST_MEGABYTES * 10**6:
        raise ValueError(f"it is over {_MOST_MEGABYTES} MB, or has no end.")
    return read_list(data.decode(errors="replace"))


def read_list(text: str) -> tuple[str, ...]:
    """Words and phrases, between line breaks, commas, semicolons or tabs. A # begins a comment."""
    rows = [row for number, line in enumerate(text.splitlines(), 1) if line and (row := _row(number, line)).text]
    if telltale := _row_of_a_table(rows):
        raise telltale.refused("looks like a row of a table. Keep only the words, one on each line")
    return tuple(cell for row in rows for cell in row.cells if cell)


def _row(number: int, line: str) -> _Row:
    text = printable(_SEPARATOR.sub(lambda found: found[1] or ",", _COMMENT.sub("", line.lstrip("\ufeff"))))
    row = _Row(number, text, [cell.strip('" ') for cell in _CELL.findall(text)])
    if "\0" in line or "\ufffd" in text:
        raise row.refused("is not UTF-8 text. Save the file as plain text, in UTF-8")
    if not text.replace(" ", "").isalpha() and (sign := _NOT_PLAIN.search(_IN_QUOTES.sub('""', text))):
        cause = str(sign.lastgroup).replace("_", " ")
        raise row.refused(f'{cause}. Give plain words, one on each line, and put any odd one in "quotes"')
    if max(map(len, row.cells)) > MAX_TITLE:
        raise row.refused(f"has an entry of over {MAX_TITLE} characters. Put line breaks or commas between entries")
    return row


def _row_of_a_table(rows: list[_Row]) -> _Row | None:
    """Commas part a list's entries too. A table shows itself by its numbers, or by its columns."""
    wide = [row for row in rows if sum(map(bool, row.cells)) > 1]
    for row in wide:
        if len({bool(_NUMBER.fullmatch(cell)) for cell in row.cells if cell}) > 1:
            return row
    if len(wide) > max(1, len(rows) / 2) and len({len(row.cells) for row in wide}) == 1:
        columns = [[cell for cell in column if cell] for column in zip(*(row.cells for row in wide), strict=True)]
        # A person puts a space after a comma, and gives no word twice.
        if ", " not in wide[0].text or any(len(set(column)) < len(column) for column in columns):
            return wide[0]
    return rows[0] if len(rows) > 1 and all(_BESIDE_A_NUMBER.search(row.text) for row in rows) else None
