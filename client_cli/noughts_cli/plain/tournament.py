"""A tournament in line mode: the standings, and each of the player's rooms."""

from contextlib import suppress

from noughts.game.notation import Unreadable, quoted, read_cell
from noughts_cli.client.tournament import pairing_of, room_to_play
from noughts_cli.plain.game import PlainGame, ring, show_personal_link
from noughts_cli.plain.keyboard import Prompt
from noughts_cli.present.coach import drawing
from noughts_cli.present.output import say
from noughts_cli.present.room.games import outcome, review_of
from noughts_cli.present.tournament import words
from noughts_cli.present.tournament.presenter import NO_GAMES, TournamentPresenter

_PLAYERS_HELP = """\
b2            play a square: a to c from the left, 1 to 3 from the bottom
draw          offer a draw; answer one with yes or no
resign        give up this game
ready         start the second game now, if your opponent is ready too
board         show the board and the clocks again
review        go through your last game
games         list your finished games
review 2      go through one of them
link          get a link to go on playing on another device; or: link qr
leave         leave the tournament for good, and lose this round's games
"""
_HELP = """\
standings     show everyone's points
help          show this list
quit          stop for now; you keep your place"""
_BEST_SHOWN = 10


class PlainTournament(Prompt):
    def __init__(self, presenter: TournamentPresenter) -> None:
        super().__init__(presenter.tournament)
        self._presenter, self._tournament = presenter, presenter.tournament
        self._game: PlainGame | None = None
        self._connected = True
        self._shown: object = None

    async def run(self) -> None:
        standing, me = self._tournament.standing, self._tournament.player
        say(f"This is {words.title(standing)}\n{'' if me else 'You are watching. '}Type help for the commands.")
        # Before the first round, the summary says it.
        if standing.round and (nickname := words.nickname(standing, me)):
            say(nickname)
        self._presenter.on_change = self._on_change
        self._on_change()
        await self._take_commands(self._needs_a_move_or_is_over, self._play(), self._until(lambda: False))

    async def _play(self) -> None:
        async for room in self._presenter.rooms():
            self._game = PlainGame(room)
            ring()
            say(f"Round {self._tournament.standing.round}: two games, with the marks swapped.")
            self._game.begin()
            async for _ in room.client.states():
                self._changed.set()
            self._game = None
            self._on_change()
        # The games can still be reviewed.
        await self._until(lambda: False)

    def _on_change(self) -> None:
        """The standings are shown when they matter to the reader, and never in the middle of their game."""
        self._changed.set()
        tournament = self._tournament
        standing, me = tournament.standing, tournament.player
        if self._game or tournament.ended:
            return
        if tournament.connected != self._connected:
            self._connected = tournament.connected
            say("Reconnected." if tournament.connected else words.RECONNECTING)
        if identity := self._presenter.take_update():
            say(identity)
        detail = (me, pairing_of(standing, me)) if me else [each.points for each in standing.players]
        update = words.status(standing, me) if standing.status == "open" else (standing.status, standing.round, detail)
        if update != self._shown and not room_to_play(standing, me):
            if standing.round or not me:
                self._show(_BEST_SHOWN)
            else:
                say(words.status(standing, me) if self._shown else words.summary(standing, me))
            self._shown = update
            if standing.status == "finished":
                say("Type games to go through yours, or quit." if me else "Type quit when you are done.")

    def _show(self, most: int | None) -> None:
        standing, me = self._tournament.standing, self._tournament.player
        say(words.table(standing, me, most))
        if most and len(standing.players) > most:
            say(f"For all {len(standing.players)} players, type standings.")
        say(words.summary(standing, me))

    def _needs_a_move_or_is_over(self) -> bool:
        return self._game.needs_a_move() if self._game else self._tournament.standing.status == "finished"

    async def obey(self, text: str, typed_at: float) -> None:
        command = text.lower()
        word, _, rest = command.partition(" ")
        if command == "help":
            say((_PLAYERS_HELP if self._tournament.player else "") + _HELP)
        elif command == "standings":
            self._show(None)
        elif command == "leave":
            await self._presenter.leave()
        elif not self._tournament.player:
            say("You are watching this tournament. Type help for the commands.")
        elif command in ("link", "link qr"):
            show_personal_link(await self._presenter.personal_link(), with_qr_code=bool(rest))
        elif command == "games":
            await self._list_games()
        elif word == "review":
            await self._review(rest)
        else:
            await self._pass_to_the_game("rematch" if command == "ready" else text, typed_at)

    async def _pass_to_the_game(self, text: str, typed_at: float) -> None:
        with suppress(Unreadable):
            if self._scripted and read_cell(text):
                await self._until(self._needs_a_move_or_is_over)
        if self._game:
            await self._game.obey(text, typed_at)
        else:
            say("You have no game right now. Type help for the commands.")

    async def _list_games(self) -> None:
        games = await self._presenter.own_games()
        for number, (label, game) in enumerate(games.items(), 1):
            say(f"{number}. {label}: {outcome(game)}. {self._presenter.link_to(game)}")
        say("To go through one, type review and its number." if games else NO_GAMES)

    async def _review(self, number: str) -> None:
        games = {str(at): game for at, game in enumerate((await self._presenter.own_games()).values(), 1)}
        if game := games.get(number or str(len(games))):
            say(drawing.review(review_of(game)))
        else:
            say(f"{quoted(number)} is not the number of a game. Type games for the list." if games else NO_GAMES)
