"""A personal link and its QR code, on a screen of their own, so that neither is taken for the invitation."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Static

from noughts_cli.present import personal_link
from noughts_cli.screens.dialogs import clickable

_OTHER_ROWS = 3


class PersonalLinkScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("k", "press('k')"), ("escape,q", "dismiss")]

    def __init__(self, link: str) -> None:
        super().__init__()
        self._link, self._qr_code = link, personal_link.qr_code(link)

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
        fits = len(self._qr_code) + _OTHER_ROWS + len(self._link) // width <= height
        self.query_one("#qr-code").display = fits
        self._show_keys("" if fits else "A taller window shows its QR code.")

    def action_press(self, key: str) -> None:
        if key == "k":
            self.app.copy_to_clipboard(self._link)
            self._show_keys("Copied, if your terminal allows it.")
        else:
            self.dismiss()
