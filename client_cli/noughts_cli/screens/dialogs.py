"""What opens over a screen: a question at its foot (yes or no, a text, one of a few things), or a personal link."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid, Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen, Screen
from textual.widget import Widget
from textual.widgets import Button, Input, Static

from noughts_cli.client import Client, Refused, Tournament, Unreachable
from noughts_cli.present import personal_link

KEY_NAMES = {"left": "←", "right": "→", "up": "↑", "down": "↓", "enter": "Enter", "escape": "Esc", "tab": "Tab"}
KEY_STYLE = "bold #f0c674"
_ROWS_AROUND_A_QR_CODE, _CHECK_LINK_EVERY = 3, 2.0
Answer = TypeVar("Answer")


def clickable(key: str, words: str) -> str:
    return f"[@click=screen.press('{key}')][{KEY_STYLE}]{KEY_NAMES.get(key, key)}[/] {words}[/]"


class Dialog(ModalScreen[Answer]):
    def __init__(self, question: str, answers: Widget) -> None:
        super().__init__()
        self._contents = Vertical(Static(question, markup=False), answers)

    def compose(self) -> ComposeResult:
        yield self._contents


class Confirm(Dialog[bool]):
    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [
        ("y", "dismiss(True)"),
        ("n,escape", "dismiss(False)"),
        ("left,right", "app.focus_next"),
    ]

    def __init__(self, question: str) -> None:
        yes = Button("Yes (y)", id="yes", variant="error", compact=True)
        super().__init__(question, Horizontal(yes, Button("No (n)", id="no", compact=True)))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")


class _TextBox(Input):
    def on_paste(self, event: events.Paste) -> None:
        """Textual keeps only the first line, and an invitation's link may be on the second."""
        event.prevent_default()
        event.stop()
        self.replace(" ".join(event.text.split()), *self.selection)


class Ask(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss")]

    def __init__(self, prompt: str, current: str = "", longest: int = 0) -> None:
        box = _TextBox(current, max_length=longest, compact=True)
        super().__init__(f"{prompt} Press Enter, or Esc to cancel.", box)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value)


class Pick(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape,q", "dismiss")]

    def __init__(self, question: str, options: Mapping[str, Callable[[], object]], columns: int = 1) -> None:
        labels = {str(number): label for number, label in enumerate(options, 1)}
        grid = Grid(*(Static(Content.from_markup(clickable(key, "$it"), it=label)) for key, label in labels.items()))
        grid.styles.grid_size_columns = columns
        super().__init__(f"{question} Or Esc to cancel.", grid)
        self._actions = {key: options[label] for key, label in labels.items()}

    def on_key(self, event: events.Key) -> None:
        self.action_press(event.key)

    def action_press(self, key: str) -> None:
        if key in self._actions and self.is_current:
            self.dismiss()
            # An answer goes to the screen that asked, so any next question must come from the one beneath.
            self.app.screen.call_later(self._actions[key])


class PersonalLinkScreen(Screen[None]):
    """A personal link and its QR code fill the screen, so that neither is taken for the invitation."""

    BINDINGS: ClassVar[list[BindingType]] = [("k", "press('k')"), ("escape,q", "dismiss")]

    def __init__(self, link: str, client: Client | Tournament) -> None:
        super().__init__()
        self._link, self._qr_code, self._client = link, personal_link.qr_code(link), client

    def on_mount(self) -> None:
        self.run_worker(self._hide_once_used())

    async def _hide_once_used(self) -> None:
        """Goes back to the game when another device has spent the link, which nobody must copy."""
        while True:
            await asyncio.sleep(_CHECK_LINK_EVERY)
            with suppress(Refused, Unreachable):
                if not await self._client.link_works(self._link) and self.is_active:
                    self.dismiss()
                    return

    def compose(self) -> ComposeResult:
        about = f"{personal_link.ONLY_FOR_YOU}\n\n{personal_link.how_to_use(self._link)}"
        yield Static("noughts · your personal link", id="title")
        with Horizontal(id="middle"):
            yield Static("\n".join(self._qr_code), id="qr-code", markup=False)
            yield Static(about, id="warning", markup=False)
        yield Static(self._link, id="link", markup=False)
        yield Static(id="keys")

    def _show_keys(self, notice: str) -> None:
        self.query_one("#keys", Static).update(f"{clickable('k', 'copy')}  {clickable('escape', 'hide it')}  {notice}")

    def on_resize(self) -> None:
        """The QR code is shown whole or not at all."""
        width, height = self.app.size
        fits = len(self._qr_code) + _ROWS_AROUND_A_QR_CODE + len(self._link) // width <= height
        self.query_one("#qr-code").display = fits
        self._show_keys("" if fits else "A taller window shows its QR code.")

    def action_press(self, key: str) -> None:
        if key == "k":
            self.app.copy_to_clipboard(self._link)
            self._show_keys("Copied, if your terminal allows it.")
        else:
            self.dismiss()
