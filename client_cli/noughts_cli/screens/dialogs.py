"""The questions that cover the foot of a screen: yes or no, a text, or one of a few things."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid, Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

KEY_NAMES = {"left": "←", "right": "→", "up": "↑", "down": "↓", "enter": "Enter", "escape": "Esc", "tab": "Tab"}
KEY_STYLE = "bold #f0c674"
Options = dict[str, Callable[[], object]]


def clickable(key: str, words: str) -> str:
    return f"[@click=screen.press('{key}')][{KEY_STYLE}]{KEY_NAMES.get(key, key)}[/] {words}[/]"


class Confirm(ModalScreen[bool]):
    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [
        ("y", "dismiss(True)"),
        ("n,escape", "dismiss(False)"),
        ("left,right", "app.focus_next"),
    ]

    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(self._question, markup=False)
            with Horizontal():
                yield Button("Yes (y)", id="yes", variant="error", compact=True)
                yield Button("No (n)", id="no", compact=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")


class _TextBox(Input):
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
            yield _TextBox(self._current, max_length=self._longest, compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value)


class Pick(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape,q", "dismiss")]

    def __init__(self, question: str, options: Options, columns: int = 1) -> None:
        super().__init__()
        self._question, self._columns = question, columns
        self._options = {str(number): option for number, option in enumerate(options.items(), 1)}

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(f"{self._question} Or Esc to cancel.", markup=False)
            with Grid() as grid:
                grid.styles.grid_size_columns = self._columns
                for key, (label, _) in self._options.items():
                    yield Static(Content.from_markup(clickable(key, "$label"), label=label))

    def on_key(self, event: events.Key) -> None:
        self.action_press(event.key)

    def action_press(self, key: str) -> None:
        if key in self._options and self.is_current:
            self.dismiss()
            self._options[key][1]()
