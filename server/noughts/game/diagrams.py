"""Reads a board as people type it, draw it or print it from a program."""

import re

from noughts.game.notation import Unreadable, plain, quoted
from noughts.words import t, tn

_ROW_GAP = re.compile(r"[/\n;]")
# Such as ```json, on a line of its own.
_FENCE = re.compile(r"^```(?![xo])[a-z]*$", re.MULTILINE)
_CELL_SIGNS = {
    # With the Cyrillic and Greek letters of the same shape.
    **dict.fromkeys("x×❌❎✖✕✗✘\u0445\u03c7", "X"),  # noqa: RUF001
    **dict.fromkeys("o⭕○◯🅾\u3007\u043e\u03bf", "O"),
    **dict.fromkeys(".-_·*be•–—➖⬜⬛◻◼◽◾□▢▫▪🔲🔳", "."),  # noqa: RUF001
    # What a digit stands for depends on the other cells.
    **{digit: digit for digit in "0123456789"},
}
_PADDING = set(" \t|,[](){}\"'`")
_DRAWN = str.maketrans(
    {
        **dict.fromkeys(map(chr, range(0x2500, 0x2580)), "+"),
        **dict.fromkeys("│┃║┆┇┊┋╎╏¦", "|"),
        **dict.fromkeys("‘’“”", '"'),  # noqa: RUF001
        # These only dress the sign before them as an emoji or a key.
        **dict.fromkeys("\ufe0e\ufe0f\u20e3"),
        "\r": "\n",
    }
)
_EXAMPLE = "XO./.X./..O"
_NUMBERINGS = ("123456789", "012345678", "789456123")
_SHORT_STRING = re.compile(r"""(["'])([^"'\n]{0,3})\1""")


def read_board(text: str) -> str:
    """The nine characters of a board, which may still be one that cannot happen."""
    text = plain(text).replace("\\n", "\n").translate(_DRAWN)
    text = _FENCE.sub("", text)
    # A program's words for an empty cell, and the last column of the UCI endgame data.
    text = re.sub(r"\b(?:null|none|nil)\b", ".", re.sub(r",(?:positive|negative)\s*$", "", text))
    try:
        cells = _read_written(text)
    except Unreadable:
        # Only now, as a blank is padding wherever the board is whole without it.
        cells = _read_listed(text) or _read_spaced(text)
        if not cells:
            raise
    return _without_digits(cells)


def _read_written(text: str) -> str:
    rows = [row for row in _ROW_GAP.split(text) if row.strip()]
    if len(rows) == 5 and _is_frame(rows[1]) and _is_frame(rows[3]) and "+" in rows[1] and "+" not in rows[0]:
        # By place, as a row of dashes between bars looks like a rule.
        rows = rows[::2]
    elif len(rows) > 3:
        rows = [row for row in rows if not _is_frame(row)]
    if len(rows) == 3:
        labelled = rows[0].lstrip().startswith("3")
        return "".join(_read_row(row, number, labelled) for number, row in enumerate(rows, 1))
    cells = _read_signs("".join(rows))
    if len(cells) != 9:
        raise Unreadable(
            t(
                "A board has nine squares, but this one has {number}. "
                "Start with the top row, and write a dot for each empty square: {example}",
                number=len(cells),
                example=_EXAMPLE,
            )
        )
    return cells


def _is_frame(row: str) -> bool:
    """A rule between rows, or the column letters."""
    row = row.strip()
    if set(row) <= set("-+=|: ") and re.search(r"\+|:-|-:|--- ?\| ?---", row):
        return True
    return bool(re.fullmatch(r"[-+=|]{4,}|[| ]*a\W*b\W*c[| ]*", row))


def _read_row(row: str, number: int, labelled: bool) -> str:
    gap = r"(?:\s|(?=\|))" if labelled else r"\s"
    unlabelled = re.sub(rf"^\s*{4 - number}{gap}", "", row)
    # Unless the rows above have labels, a 1 that starts the bottom row is a keypad's empty cell.
    if cells := _boxed(unlabelled, 3) or ("" if labelled else _boxed(row, 3)):
        return cells
    raise Unreadable(
        # Translators: {example} is a board as it should be typed.
        tn(
            "Row {number} from the top has {count} square, not three. "
            "Write a dot, not a space, for each empty square: {example}",
            "Row {number} from the top has {count} squares, not three. "
            "Write a dot, not a space, for each empty square: {example}",
            len(_read_signs(unlabelled)),
            number=number,
            example=_EXAMPLE,
        )
    )


def _boxed(text: str, count: int) -> str:
    """Exactly so many cells, or "". Bars, commas or tabs between the cells show where the blank ones are."""
    if len(cells := _read_signs(text)) == count:
        return cells
    boxes = [_read_signs(box) or "." for box in re.split(r"[|,\t]", text)]
    if len(boxes) == count + 2 and boxes[0] == boxes[-1] == ".":
        boxes = boxes[1:-1]
    return "".join(boxes) if len(boxes) == count == len("".join(boxes)) else ""


def _read_listed(text: str) -> str:
    """A board as a program or a spreadsheet writes it, or ""."""
    strings = [string for _, string in _SHORT_STRING.findall(text)]
    if [len(string) for string in strings] == [3, 3, 3] and set(_SHORT_STRING.sub("", text)) <= {"\n", *_PADDING}:
        return _by_place("".join(strings))
    if not set(text) <= {"\n", ";", *_PADDING, *_CELL_SIGNS}:
        return ""
    flat = text.replace("\n", "")
    if len(rows := re.findall(r"[\[({]([^\[\](){}]*)[\])}]", flat)) != 3:
        rows = [row for row in text.split("\n") if row.strip(" ")]
    if len(rows) == 3:
        cells = "".join(_boxed(row.replace(";", ","), 3) for row in rows)
        return cells if len(cells) == 9 else ""
    return _boxed(flat.replace(";", ","), 9) if len(rows) == 1 or "[" in flat else ""


def _read_spaced(text: str) -> str:
    """A board with one character for each cell, blanks and all, or ""."""
    lines = [line for line in text.split("\n") if line]
    if [len(line) for line in lines] == [3, 3, 3]:
        return _by_place("".join(lines))
    # Within one line, blanks may be padding if the empty cells have a sign, or if they fall where padding would.
    if len(lines) != 1 or any(_CELL_SIGNS.get(sign) == "." for sign in text):
        return ""
    [line] = lines
    if re.fullmatch(".../.../...", line) and line.count("/ ") < 2:
        return _by_place(line.replace("/", ""))
    return _by_place(line) if len(line) == 9 and "  " in line else ""


def _by_place(signs: str) -> str:
    cells = "".join("." if sign == " " else _CELL_SIGNS.get(sign, "") for sign in signs)
    return cells if len(cells) == 9 else ""


def _without_digits(cells: str) -> str:
    """A 0 is an O, unless the empty cells show their own numbers and it is one of those."""
    if not set(cells) & set("123456789"):
        return cells.replace("0", "O")
    # With no X, a 0 is likelier to be a program's empty cell, and 1 and 2 its marks.
    marks = "XO0" if "X" in cells else "XO"
    for numbers in _NUMBERINGS:
        if all(cell == number or cell in marks for cell, number in zip(cells, numbers, strict=True)):
            read = ("." if cell == number else cell for cell, number in zip(cells, numbers, strict=True))
            return "".join(read).replace("0", "O")
    raise Unreadable(t("Those numbers could mean marks or squares. Use X, O, and a dot for an empty square."))


def _read_signs(text: str) -> str:
    for sign in text:
        if sign not in _CELL_SIGNS and sign not in _PADDING:
            raise Unreadable(
                t("{text} cannot go on a board. Use X, O, and a dot for an empty square.", text=quoted(sign))
            )
    return "".join(_CELL_SIGNS.get(sign, "") for sign in text)
