"""Asks for a line of text."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from noughts.protocol.names import MAX_NAME


class _Line(Input):
    def on_paste(self, event: events.Paste) -> None:
        """Textual keeps only the first line, and an invitation's link may be on the second."""
        event.prevent_default()
        event.stop()
        self.replace(" ".join(event.text.split()), *self.selection)


class Ask(ModalScreen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss")]

    def __init__(self, prompt: str, current: str = "", longest: int = 0) -> None:
        super().__init__()
        self._prompt, self._current, self._longest = prompt, current, longest

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(f"{self._prompt} Press Enter, or Esc to cancel.", markup=False)
            yield _Line(self._current, max_length=self._longest, compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value)


def ask_name(current: str) -> Ask:
    return Ask("What is your name?", current, MAX_NAME)
