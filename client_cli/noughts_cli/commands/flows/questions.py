"""What a command asks before it hands over to one of the two modes."""

from collections.abc import Callable

from noughts.protocol.errors import Refused
from noughts.protocol.names import ANONYMOUS, has_ink, read_name
from noughts_cli.errors import Problem
from noughts_cli.plain.keyboard import QUIT, ask
from noughts_cli.present import names
from noughts_cli.present.names import Use
from noughts_cli.present.output import has_a_person, say
from noughts_cli.present.room.words import seen_as


def agrees(question: str, by_default: bool = True) -> bool:
    """Asks for yes or no. A script is never asked, and never agrees."""
    answers = {"": by_default, "y": True, "yes": True, **dict.fromkeys(("n", "no", *QUIT), False)}
    prompt = f"{question} {'[Y/n]' if by_default else '[y/N]'}"
    while has_a_person() and (typed := ask(prompt)) is not None:
        if typed.lower() in answers:
            return answers[typed.lower()]
        prompt = "Type y for yes, or n for no."
    return False


def required_name(name: str) -> str:
    """A name for a tournament, as the server will show it. Raises ValueError with a sentence."""
    if not has_ink(name):
        raise ValueError("You need a name to join a tournament.")
    return read_name(name)


def name_for(use: Use, given: str | None) -> str | None:
    """The name to send. A person is shown it before strangers are."""
    name = names.choose(use, given, _confirm_name)
    if use is Use.STRANGERS and has_a_person():
        say(seen_as(name or ANONYMOUS))
    return name


def _confirm_name(last: str) -> str:
    if name := _read_name(f"Strangers will see your name. Press Enter for {last}, or type another:", read_name, last):
        return name
    raise Problem("No game was started. Give a name for strangers with --name.", 2)


def another_name(refused: str | None, refusal: Refused) -> str:
    """Asks for a name in place of one that the site refused, which is forgotten. A script is never asked."""
    names.forget(refused)
    if has_a_person():
        say(refusal.message)
        if name := _read_name("Type another name:", read_name):
            return name
    raise Problem(f"{refusal} Give it with --name.")


def ask_for_name() -> str:
    """Asks for a name for a tournament. The remembered one is only offered, as a class may share its computers."""
    last = names.remembered()
    prompt = f"Type your name, or press Enter for {last}:" if last else "Type your name, as the others will see it:"
    if name := _read_name(prompt, required_name, last or ""):
        return name
    raise Problem("You need a name to join a tournament. Give yours with --name.", 2)


def _read_name(prompt: str, read: Callable[[str], str], by_default: str = "") -> str | None:
    """Asks until a name is valid. Gives None if the input ends."""
    while (typed := ask(prompt)) is not None:
        try:
            return read(typed or by_default)
        except ValueError as error:
            say(str(error))
    return None
