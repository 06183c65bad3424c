"""The menu in line mode."""

from functools import partial

from noughts.protocol.names import ANONYMOUS
from noughts_cli.plain.keyboard import QUIT, ask
from noughts_cli.present import names
from noughts_cli.present.menu import ASK_NAME, Action, Item, Question
from noughts_cli.present.output import say


def choose(items: list[Item], opening: str | Item) -> Action | None:
    """The action chosen, or None to quit. The menu opens on a notice or on an item's list."""
    notice = opening if isinstance(opening, str) else ""
    shown = opening.leads_to if isinstance(opening, Item) and isinstance(opening.leads_to, list) else items
    if names.is_yet_to_be_asked():
        if (name := ask(ASK_NAME)) is None or name.lower() in QUIT:
            return None
        notice = names.change(name) or notice
    while True:
        by_answer: dict[str, Action | Question | list[Item]] = {}
        for number, item in enumerate(shown, 1):
            say(f"{number}. {item.label}{'' if item.label.endswith('?') else '.'} {item.about}")
            by_answer = {str(number): item.leads_to, item.label.lower().rstrip("?"): item.leads_to} | by_answer
        if notice:
            say(notice)
        if shown is items:
            say(f"You play as {names.own() or ANONYMOUS}. To change that, type: name Ann")
        typed = ask("Type a number, or quit." if shown is items else "Type a number, or press Enter to go back.")
        if typed is None or typed.lower() in QUIT:
            return None
        text, notice = typed.lower().rstrip("."), ""
        match by_answer.get(text.rstrip("?")):
            case None if text.startswith("name "):
                notice = names.change(typed[len("name ") :])
            case None if text:
                notice = "" if text in ("?", "help") else "That is not one of the choices."
            case None:
                shown = items
            case list() as more:
                shown = more
            case Question(prompt, then):
                while (answer := ask(prompt)) == "?":
                    prompt = "Type or paste it here, or press Enter to go back."
                if answer:
                    return partial(then, answer)
            case action:
                return action
