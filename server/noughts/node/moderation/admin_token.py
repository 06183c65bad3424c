"""The site's admin token, which an address may get wrong only a few times a minute."""

import hashlib
import hmac

from structlog.typing import FilteringBoundLogger

from noughts.node.limits import PerAddress
from noughts.node.settings import Settings
from noughts.protocol.errors import Code, Refused
from noughts.words import t


class AdminToken:
    def __init__(self, settings: Settings, log: FilteringBoundLogger) -> None:
        self._token, self._log = settings.admin_token, log
        self._guesses = PerAddress(settings.limits.admin_guesses_per_minute)

    def check(self, address: str, given: str) -> None:
        """Refuses a wrong token. Past the limit it refuses the right one too, or a guesser could tell it apart."""
        if not self._token:
            # Translators: this file speaks only to an admin.
            raise Refused(Code.NOT_AN_ADMIN, t("This server has no admin. Start it with --admin-token."))
        if self._guesses.is_exhausted(address):
            raise Refused(Code.RATE_LIMITED, t("Too many wrong admin tokens from your address. Wait a minute."))
        if not hmac.compare_digest(_digest(given), _digest(self._token)):
            self._guesses.charge(address)
            self._log.warning("admin_refused")
            raise Refused(Code.NOT_AN_ADMIN, t("That is not this server's admin token."))


def _digest(token: str) -> bytes:
    """A token's hash, so that comparing reveals nothing of its length either."""
    return hashlib.sha256(token.strip().encode(errors="surrogatepass")).digest()
