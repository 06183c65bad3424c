"""The six reactions, for both terminal modes."""

import os

from noughts.game.notation import Unreadable
from noughts.protocol.names import printable
from noughts_cli.present.output import can_print_symbols

EMOJI = {"hello": "👋", "well_played": "👏", "oops": "🙈", "thinking": "🤔", "good_game": "🤝", "thanks": "🙏"}


def in_words(name: str) -> str:
    """With its emoji, where that can be printed. Linux's own console has none."""
    words = printable(name).replace("_", " ")
    has_emoji = name in EMOJI and can_print_symbols() and os.environ.get("TERM") != "linux"
    return f"{EMOJI[name]} {words}" if has_emoji else words


def typed_reaction(text: str) -> str:
    name = "_".join(text.lower().strip("!. ").split())
    if name not in EMOJI:
        raise Unreadable(f"After say, give one of: {', '.join(EMOJI).replace('_', ' ')}.")
    return name
