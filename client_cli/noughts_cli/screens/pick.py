"""Asks for one of a few things, by its number."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from noughts_cli.screens.page import clickable

Options = dict[str, Callable[[], object]]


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
