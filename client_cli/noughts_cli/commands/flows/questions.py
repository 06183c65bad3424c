"""What a command asks before it hands over to one of the two modes."""

from noughts.protocol.names import has_ink, read_name
from noughts_cli.errors import Problem
from noughts_cli.lines.keyboard import read_line
from noughts_cli.present import names
from noughts_cli.present.output import has_a_person, say


def agrees(question: str) -> bool:
    """A script is never asked, and never agrees."""
    if not has_a_person():
        return False
    say(f"{question} [Y/n]")
    line = read_line()
    return line is not None and line.strip().lower() in ("", "y", "yes")


def required_name(name: str) -> str:
    """As the server will show it. Raises ValueError with a sentence."""
    if not has_ink(name):
        raise ValueError("A tournament needs a name for its standings.")
    return read_name(name)


def ask_for_name() -> str:
    """The remembered name is only offered, as a class may share its computers."""
    last = names.remembered()
    while True:
        say(f"Type your name, or press Enter for {last}:" if last else "Type your name, as the others will see it:")
        if (line := read_line()) is None:
            raise Problem("A tournament needs a name for its standings. Give yours with --name.", 2)
        try:
            name = required_name(line.strip() or last or "")
        except ValueError as error:
            print(error)
        else:
            names.remember(name)
            return name
