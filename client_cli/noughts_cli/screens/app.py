"""The application around any one screen."""

from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen


class NoughtsApp(App[None]):
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False
    TITLE = "noughts"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]

    def __init__(self, first: Screen[None]) -> None:
        super().__init__()
        self._first = first

    def on_mount(self) -> None:
        self.push_screen(self._first)

    def run_alone(self) -> None:
        self.run()
        if self.return_code == 130:
            raise KeyboardInterrupt

    def action_interrupt(self) -> None:
        self.exit(return_code=130)
