"""The named blanks of a message."""

import re

_BLANK = re.compile(r"\{(\w+)\}", re.ASCII)


def blanks_of(text: str) -> set[str]:
    """A brace that is no part of a blank counts as one, so that it matches nothing."""
    return {*_BLANK.findall(text), *re.findall("[{}]", _BLANK.sub("", text))}
