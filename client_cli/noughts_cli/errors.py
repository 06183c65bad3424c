"""How things go wrong on the player's side."""


class Unreachable(ConnectionError):
    """The server cannot be reached, or the connection broke before it answered."""


class Problem(Exception):
    """Ends the command with one line that says what to do."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status
