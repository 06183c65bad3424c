"""The menu in line mode."""

from functools import partial

from noughts.protocol.names import ANONYMOUS
from noughts_cli.plain.keyboard import QUIT, read_line
from noughts_cli.present import names
from noughts_cli.present.menu import ASK_NAME, Action, Item, Question
from noughts_cli.present.output import say


def choose(items: list[Item], opening: str | Item) -> Action | None:
    """The action chosen, or None to quit. The menu opens on a notice or on an item's list."""
    notice = opening if isinstance(opening, str) else ""
    shown = opening.leads_to if isinstance(opening, Item) and isinstance(opening.leads_to, list) else items
    if names.is_yet_to_be_asked():
        say(ASK_NAME)
        if (name := read_line()) is None or name.strip().lower() in QUIT:
            return None
        notice = names.change(name) or notice
    while True:
        for number, item in enumerate(shown, 1):
            say(f"{number}. {item.label}{'' if item.label.endswith('?') else '.'} {item.about}")
        if notice:
            say(notice)
        if shown is items:
            say(f"You play as {names.own() or ANONYMOUS}. To change that, type: name Ann")
        say("Type a number, or quit." if shown is items else "Type a number, or press Enter to go back.")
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
                shown = items
            case list() as more:
                shown = more
            case Question(prompt, then):
                if answer := _ask(prompt):
                    return partial(then, answer)
            case action:
                return action


def _as_typed(item: Item) -> str:
    return item.label.lower().rstrip("?")


def _ask(prompt: str) -> str:
    say(prompt)
    while (text := (read_line() or "").strip()) == "?":
        say("Type or paste it here, or press Enter to go back.")
    return text
