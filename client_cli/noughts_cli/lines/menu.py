"""The menu in line mode."""

from functools import partial

from noughts.protocol.names import ANONYMOUS
from noughts_cli.lines.keyboard import QUIT, read_line
from noughts_cli.present import names
from noughts_cli.present.menu import Action, Entry, Question
from noughts_cli.present.output import say


def choose(entries: list[Entry], notice: str) -> Action | None:
    """None if the person quits. A blank line leads back to the top."""
    shown = entries
    while True:
        for number, entry in enumerate(shown, 1):
            say(f"{number}. {entry.label}{'' if entry.label.endswith('?') else '.'} {entry.about}")
        if notice:
            say(notice)
        if shown is entries:
            say(f"You play as {names.own() or ANONYMOUS}. To change that, type: name Ann")
        say("Type a number, or quit." if shown is entries else "Type a number, or press Enter to go back.")
        if (line := read_line()) is None or line.strip().lower() in QUIT:
            return None
        text, notice = line.strip().lower().rstrip("."), ""
        chosen = next(
            (each for at, each in enumerate(shown, 1) if text.rstrip("?") in (str(at), _as_typed(each))), None
        )
        match chosen.leads_to if chosen else None:
            case None if text.startswith("name "):
                notice = names.change(line.strip()[len("name ") :])
            case None if text:
                notice = "" if text in ("?", "help") else "That is not one of the choices."
            case None:
                shown = entries
            case list() as more:
                shown = more
            case Question(prompt, then):
                if answer := _ask(prompt):
                    return partial(then, answer)
            case action:
                return action


def _as_typed(entry: Entry) -> str:
    return entry.label.lower().rstrip("?")


def _ask(prompt: str) -> str:
    say(prompt)
    while (text := (read_line() or "").strip()) == "?":
        say("Type or paste it here, or press Enter to go back.")
    return text
