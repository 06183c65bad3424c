"""What a command asks before it hands over to one of the two modes."""

from noughts.protocol.errors import Refused
from noughts.protocol.names import has_ink, read_name
from noughts_cli.errors import Problem
from noughts_cli.lines.keyboard import QUIT, read_line
from noughts_cli.present import names
from noughts_cli.present.output import has_a_person, say


def agrees(question: str, by_default: bool = True) -> bool:
    """A script is never asked, and never agrees."""
    if not has_a_person():
        return False
    say(f"{question} {'[Y/n]' if by_default else '[y/N]'}")
    answers = {"": by_default, "y": True, "yes": True, **dict.fromkeys(("n", "no", *QUIT), False)}
    while (line := read_line()) is not None:
        if (answer := answers.get(line.strip().lower())) is not None:
            return answer
        say("Type y for yes, or n for no.")
    return False


def required_name(name: str) -> str:
    """As the server will show it. Raises ValueError with a sentence."""
    if not has_ink(name):
        raise ValueError("A tournament needs a name for its standings.")
    return read_name(name)


def another_name(refused: str | None, refusal: Refused) -> str:
    """In place of one that the site does not allow, which is forgotten. A script is never asked."""
    names.forget(refused)
    why = refusal.message
    while has_a_person():
        say(f"{why}\nType another name:")
        if (line := read_line()) is None:
            break
        try:
            name = read_name(line)
        except ValueError as error:
            why = str(error)
        else:
            names.remember(line)
            return name
    raise Problem(f"{refusal} Give it with --name.")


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
