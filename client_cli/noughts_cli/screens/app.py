"""The application around any one screen."""

from typing import ClassVar

from rich.console import RenderableType
from rich.traceback import Traceback
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from noughts_cli.errors import INTERRUPTED, Problem
from noughts_cli.present.coach.starts import NextGame
from noughts_cli.present.output import STOPPED

_NOT_UTF_8 = "This terminal sent a key that is not UTF-8, which the full screen cannot read. Use --plain."


async def show(screen: Screen[None]) -> NextGame | None:
    """Runs a screen, and gives the game that was chosen on it. Raises Problem for Ctrl+C, or if the screen fails."""
    app = NoughtsApp(screen)
    wanted = await app.run_async()
    if app.return_code == INTERRUPTED:
        raise Problem(STOPPED, INTERRUPTED)
    if app.return_code:
        raise Problem(app.failure)
    return wanted


class NoughtsApp(App[NextGame]):
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False
    TITLE = "noughts"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]

    def __init__(self, first: Screen[None]) -> None:
        super().__init__()
        self._first = first
        self.failure = "The screen failed. Use --plain."

    def on_mount(self) -> None:
        self.push_screen(self._first)

    def action_interrupt(self) -> None:
        self.exit(return_code=INTERRUPTED)

    def _fatal_error(self) -> None:
        """Textual's own report of a bug shows each function's variables, and one may hold a seat's token."""
        self.panic(Traceback(width=None))

    def panic(self, *renderables: RenderableType) -> None:
        """Textual's reader of keys dies on a byte that is not UTF-8, and reports it only by this call."""
        errors = [each.trace.stacks[0].exc_type for each in renderables if isinstance(each, Traceback)]
        if errors == [UnicodeDecodeError.__name__]:
            self.failure = _NOT_UTF_8
            self.exit(return_code=1)
        else:
            super().panic(*renderables)
