"""What the privacy page says of this server. Each time comes from the setting or the constant that enforces it."""

import math

from noughts.node.live.rooms import PATIENT_LASTS
from noughts.node.moderation import idlers, reports, stored_list
from noughts.node.settings import Settings
from noughts.node.site.pages import Blanks
from noughts.rooms import matches
from noughts.store.base import RESULTS_KEPT_FOR_MS
from noughts.words import tn


def blanks(settings: Settings) -> Blanks:
    seconds = {
        "room": settings.room_ttl,
        "patient_room": settings.room_ttl * PATIENT_LASTS,
        "tournament": matches.KEPT_FOR_MS / 1000,
        "result": RESULTS_KEPT_FOR_MS / 1000,
        "report": reports.KEPT_FOR_MS / 1000,
        "no_show": idlers.KEPT_FOR_MS / 1000,
        "sweep": stored_list.SWEEP_EVERY,
    }
    times = ((name, _in_words(math.ceil(each))) for name, each in seconds.items())
    parts = {
        "strangers": settings.strangers,
        "redis": settings.redis,
        "files": not settings.redis,
        "admin": settings.admin_token,
    }
    return (*times, ("contact", settings.contact), *((name, "yes" if is_on else "") for name, is_on in parts.items()))


def _in_words(seconds: int) -> str:
    """A length of time, in the largest unit that gives a whole number."""
    if seconds % 86_400 == 0:
        # Translators: this and the next three are the times in the privacy page's sentences.
        return tn("{count} day", "{count} days", seconds // 86_400)
    if seconds % 3600 == 0:
        return tn("{count} hour", "{count} hours", seconds // 3600)
    if seconds % 60 == 0:
        return tn("{count} minute", "{count} minutes", seconds // 60)
    return tn("{count} second", "{count} seconds", seconds)
