"""A ranking as CSV that a spreadsheet opens with its accents, and without running anything in it."""

import csv
import os
import re
from dataclasses import fields
from pathlib import Path

from noughts.protocol.names import printable
from noughts_cli.bots.rank import Row
from noughts_cli.errors import Problem

# Where the separator is a semicolon, a cell also begins after one. The last four are the full-width signs.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])')


def require_a_place_for(file: Path) -> None:
    """So that a slip is found before the wait, and not after it."""
    if file.suffix.lower() == ".py":
        raise Problem(f"--csv would write over {file}. Give a name such as ranking.csv.", 2)
    if not os.access(file, os.W_OK) and not os.access(file.parent, os.W_OK | os.X_OK):
        raise Problem(f"{file} cannot be written: its folder is missing or read-only.", 2)


def write_csv(file: Path, rows: list[Row]) -> None:
    try:
        # The mark at its start tells Excel that it is UTF-8.
        with file.open("w", encoding="utf-8-sig", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(field.name for field in fields(Row))
            for row in rows:
                verdict = row.rank, f"{row.points:g}", row.mistakes, _text(row.error or "")
                writer.writerow([_text(row.file), *verdict, row.won, row.drawn, row.lost])
    except OSError as error:
        raise Problem(f"{file} could not be written: {error.strerror}. Is it open in a spreadsheet?") from None


def _text(text: str) -> str:
    return _FORMULA.sub(r"\1'", printable(text))
