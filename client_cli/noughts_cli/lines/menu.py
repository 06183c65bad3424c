"""The menu in line mode."""

from functools import partial

from noughts_cli.lines.keyboard import QUIT, read_line
from noughts_cli.present.menu import Action, Entry, Question
from noughts_cli.present.output import say


def choose(entries: list[Entry], notice: str) -> Action | None:
    """None if the person quits. A blank line leads back to the top."""
    shown = entries
    while True:
        if notice:
            say(notice)
        numbered = {str(number): entry for number, entry in enumerate(shown, 1)}
        for number, entry in numbered.items():
            say(f"{number}. {entry.label}. {entry.about}")
        say("Type a number, or quit." if shown is entries else "Type a number, or press Enter to go back.")
        if (line := read_line()) is None or line.strip().lower() in QUIT:
            return None
        chosen, notice = numbered.get(line.strip().rstrip(".")), ""
        match chosen.leads_to if chosen else None:
            case None:
                shown = shown if line.strip() else entries
            case list() as more:
                shown = more
            case Question(prompt, then):
                say(prompt)
                if text := (read_line() or "").strip():
                    return partial(then, text)
            case action:
                return action
