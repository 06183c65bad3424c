"""What the privacy page says of this server. Each time comes from the setting or the constant that enforces it."""

import math

from noughts.node.live.room import PATIENT_LASTS
from noughts.node.moderation import idlers, moderation, reports
from noughts.node.settings import Settings
from noughts.node.site.pages import Blanks
from noughts.rooms import matches

_UNITS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}


def blanks(settings: Settings) -> Blanks:
    seconds = {
        "room": settings.room_ttl,
        "patient_room": settings.room_ttl * PATIENT_LASTS,
        "tournament": matches.KEPT_FOR_MS / 1000,
        "report": reports.KEPT_FOR_MS / 1000,
        "no_show": idlers.KEPT_FOR_MS / 1000,
        "sweep": moderation.SWEEP_EVERY,
    }
    times = ((name, _in_words(math.ceil(each))) for name, each in seconds.items())
    return (*times, ("contact", settings.contact), ("strangers", "yes" if settings.strangers else ""))


def _in_words(seconds: int) -> str:
    """In the largest unit that gives a whole number."""
    count, unit = next((seconds // size, unit) for unit, size in _UNITS.items() if seconds % size == 0)
    return f"{count} {unit}" if count == 1 else f"{count} {unit}s"
