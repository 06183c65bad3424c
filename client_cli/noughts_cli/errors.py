"""The errors of the Python client and of the commands."""

# The exit status after Ctrl+C.
INTERRUPTED = 130


class Unreachable(ConnectionError):
    """The server cannot be reached, or the connection broke before it answered."""

    def __init__(self, message: str | None = None, *, in_a_command: str | None = None) -> None:
        # The message is for a program's author, who has no options such as --server.
        super().__init__(message)
        self._in_a_command = in_a_command


def for_a_command(error: Exception) -> str:
    """An error's message for someone who ran `noughts`."""
    return (isinstance(error, Unreachable) and error._in_a_command) or str(error)


class Problem(Exception):
    """An error that ends the command, with one line that says what to do."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status
