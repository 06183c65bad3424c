"""The application around any one screen."""

import asyncio
from typing import ClassVar

from rich.console import RenderableType
from rich.traceback import Traceback
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from noughts_cli.errors import INTERRUPTED, Problem
from noughts_cli.present.coach.starts import NextGame

_NOT_UTF_8 = "This terminal sent a key that is not UTF-8, which the full screen cannot read. Use --plain."


class NoughtsApp(App[NextGame]):
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False
    TITLE = "noughts"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]

    def __init__(self, first: Screen[None]) -> None:
        super().__init__()
        self._first = first
        self._failure = "The screen failed. Use --plain."

    @property
    def failure(self) -> str | None:
        return self._failure if self.return_code == 1 else None

    def on_mount(self) -> None:
        self.push_screen(self._first)

    def run_alone(self) -> NextGame | None:
        return self._outcome(self.run(), KeyboardInterrupt)

    async def run_in_loop(self) -> NextGame | None:
        return self._outcome(await self.run_async(), asyncio.CancelledError)

    def _outcome(self, wanted: NextGame | None, interrupt: type[BaseException]) -> NextGame | None:
        if self.return_code == INTERRUPTED:
            raise interrupt
        if self.failure:
            raise Problem(self.failure)
        return wanted

    def action_interrupt(self) -> None:
        self.exit(return_code=INTERRUPTED)

    def _fatal_error(self) -> None:
        """Textual's own report of a bug shows each function's variables, and one may hold a seat's token."""
        self.panic(Traceback(width=None))

    def panic(self, *renderables: RenderableType) -> None:
        """Textual's reader of keys dies on a byte that is not UTF-8, and reports it only by this call."""
        errors = [each.trace.stacks[0].exc_type for each in renderables if isinstance(each, Traceback)]
        if errors == [UnicodeDecodeError.__name__]:
            self._failure = _NOT_UTF_8
            self.exit(return_code=1)
        else:
            super().panic(*renderables)
