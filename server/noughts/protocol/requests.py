"""Every request. `parsing` turns a frame into one."""

from typing import Literal, Self

from pydantic import Field, model_validator

from noughts.game.analysis import Result
from noughts.game.board import Mark
from noughts.protocol.admin import AdminRequest
from noughts.protocol.fields import (
    LONGEST_TOKEN,
    SHORTEST_TOKEN,
    MarkChoice,
    Model,
    Name,
    NameOrNone,
    OwnToken,
    Request,
    RoomCode,
    SeatNumber,
    Start,
    Terms,
    TimeControl,
    Title,
    Topic,
    TypedCell,
    TypedGame,
    TypedLevel,
    TypedMark,
    TypedReaction,
    check_start,
)
from noughts.protocol.games import Game
from noughts.protocol.names import ANONYMOUS
from noughts.words import t

NAME_NEEDED = t("Type your name to join the tournament.")


class Create(Request):
    type: Literal["create"] = "create"
    name: Name = ANONYMOUS
    mark: MarkChoice | None = None
    bot: TypedLevel | None = None
    clock: TimeControl | None = None
    public: bool = False
    start: Start | None = None
    token: OwnToken | None = None
    program: bool = False
    patient: bool = False
    sharp: bool = False

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.patient and self.public:
            # Translators: in a patient room, nobody loses just by being away.
            raise ValueError(t("A public room cannot be patient: a stranger is not waited for."))
        check_start(self.start, self.sharp)
        return self


class Join(Request):
    type: Literal["join"] = "join"
    room: RoomCode
    name: Name = ANONYMOUS
    token: OwnToken | None = None
    nonce: OwnToken | None = None
    program: bool = False


class Resume(Request):
    type: Literal["resume"] = "resume"
    room: RoomCode
    token: str
    nonce: OwnToken | None = None


class CreateLink(Request):
    type: Literal["create_link"] = "create_link"
    code: RoomCode
    token: str


class Watch(Request):
    type: Literal["watch"] = "watch"
    room: RoomCode


class QuickMatch(Request):
    type: Literal["quick_match"] = "quick_match"
    name: Name = ANONYMOUS
    token: OwnToken | None = None
    program: bool = False


class ListRooms(Request):
    type: Literal["list_rooms"] = "list_rooms"


class SeatToken(Model):
    room: str
    token: str


class ListSeats(Request):
    type: Literal["list_seats"] = "list_seats"
    seats: list[SeatToken] = Field(max_length=30)


class ListGames(Request):
    type: Literal["list_games"] = "list_games"
    room: RoomCode | None = None


class ReportPlayer(Request):
    type: Literal["report_player"] = "report_player"
    room: RoomCode
    seat: SeatNumber


class Leave(Request):
    type: Literal["leave"] = "leave"


class Ping(Request):
    type: Literal["ping"] = "ping"


class DrawQrCode(Request):
    """Asks for the QR code of a link that holds a token, and so must never be in an HTTP request."""

    type: Literal["qr_code"] = "qr_code"
    text: str = Field(max_length=300, pattern="^[!-~]+$")


class InRoom(Request):
    """A player's request, which may say what they were looking at."""

    if_version: int | None = None

    def is_stale(self, game: int, ply: int) -> bool:
        return False


class AddBot(InRoom):
    type: Literal["add_bot"] = "add_bot"
    level: TypedLevel = "perfect"


class Rename(InRoom):
    type: Literal["rename"] = "rename"
    name: Name = ANONYMOUS


class React(InRoom):
    type: Literal["react"] = "react"
    reaction: TypedReaction


class InGame(InRoom):
    """A request about one game of a room."""

    game: int | None = None

    def is_stale(self, game: int, ply: int) -> bool:
        return self.game not in (None, game)


class InPosition(InGame):
    """A request about one position of a game."""

    ply: int | None = None

    def is_stale(self, game: int, ply: int) -> bool:
        return self.game not in (None, game) or self.ply not in (None, ply)


class Move(InPosition):
    type: Literal["move"] = "move"
    cell: TypedCell


class OfferDraw(InPosition):
    type: Literal["offer_draw"] = "offer_draw"


class AcceptDraw(InPosition):
    type: Literal["accept_draw"] = "accept_draw"


class DeclineDraw(InPosition):
    type: Literal["decline_draw"] = "decline_draw"


class Resign(InPosition):
    type: Literal["resign"] = "resign"


class Claim(InGame):
    type: Literal["claim"] = "claim"


class Rematch(InGame):
    type: Literal["rematch"] = "rematch"
    terms: Terms | None = None


class DeclineRematch(InGame):
    type: Literal["decline_rematch"] = "decline_rematch"


class Analyze(Request, Start):
    type: Literal["analyze"] = "analyze"


class Ending(Model):
    winner: TypedMark | None = None
    reason: str


class ReviewGame(Request):
    """Asks for a game's review, by the fields of one of a room's `games`, or by its link in place of the moves."""

    type: Literal["review"] = "review"
    moves: TypedGame
    first: TypedMark | None = None
    given: int | None = None
    result: Ending | None = None
    players: dict[Mark, Name] | None = None

    @property
    def game(self) -> Game:
        game = self.moves
        result = Result(self.result.winner, self.result.reason) if self.result else game.result
        given = game.given if self.given is None else self.given
        return Game(game.moves, given, result, self.players or game.players, self.first or game.first)


class Practice(Request):
    type: Literal["practice"] = "practice"
    topic: Topic = "lines"
    task: str | None = None


class Answer(Request):
    type: Literal["answer"] = "answer"
    task: str
    answer: str


class CreateTournament(Request):
    type: Literal["create_tournament"] = "create_tournament"
    title: Title = ""
    clock: TimeControl = Field(default_factory=lambda: TimeControl(initial=60, increment=2))
    token: OwnToken | None = None
    boards: bool = False
    nicknames: bool = False
    untimed: bool = False
    date: str | None = Field(default=None, pattern="^2[0-9]{3}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])$")


class EnterTournament(Request):
    type: Literal["enter_tournament"] = "enter_tournament"
    tournament: RoomCode
    name: NameOrNone = None
    token: str | None = None
    nonce: OwnToken | None = None
    program: bool = False
    boards: bool = False

    @model_validator(mode="after")
    def _known_or_named(self) -> Self:
        if self.name is None and self.token is None:
            raise ValueError(NAME_NEEDED)
        if self.name and self.token is not None and not SHORTEST_TOKEN <= len(self.token) <= LONGEST_TOKEN:
            raise ValueError(
                t(
                    "The token should have {shortest} to {longest} characters.",
                    shortest=SHORTEST_TOKEN,
                    longest=LONGEST_TOKEN,
                )
            )
        return self


class WatchTournament(Request):
    type: Literal["watch_tournament"] = "watch_tournament"
    tournament: RoomCode
    boards: bool = False


class LeaveTournament(Request):
    type: Literal["leave_tournament"] = "leave_tournament"


class SetEntry(Request):
    type: Literal["set_entry"] = "set_entry"
    open: bool


class StartRound(Request):
    type: Literal["start_round"] = "start_round"
    round: int
    start: Start | None = None


class EndRound(Request):
    type: Literal["end_round"] = "end_round"
    round: int


class RemovePlayer(Request):
    type: Literal["remove_player"] = "remove_player"
    player: int


class RenamePlayer(Request):
    type: Literal["rename_player"] = "rename_player"
    player: int
    name: NameOrNone = None


class RestorePlayer(Request):
    type: Literal["restore_player"] = "restore_player"
    player: int
    newcomer: int


class PairLatecomers(Request):
    type: Literal["pair_latecomers"] = "pair_latecomers"
    round: int


class NewHostKey(Request):
    type: Literal["new_host_key"] = "new_host_key"
    token: OwnToken | None = None


class DeleteTournament(Request):
    type: Literal["delete_tournament"] = "delete_tournament"


class FinishTournament(Request):
    type: Literal["finish_tournament"] = "finish_tournament"


class TournamentReport(Request):
    type: Literal["tournament_report"] = "tournament_report"


RoomEntry = Create | Join | Resume | Watch | QuickMatch
Action = (
    AddBot | Rename | React | Move | OfferDraw | AcceptDraw | DeclineDraw | Resign | Claim | Rematch | DeclineRematch
)
TournamentEntry = CreateTournament | EnterTournament | WatchTournament
HostCommand = (
    SetEntry | StartRound | PairLatecomers | EndRound | RenamePlayer | RemovePlayer | RestorePlayer | FinishTournament
)
WriteRequest = Action | Leave | HostCommand | NewHostKey | DeleteTournament | LeaveTournament
Question = Analyze | ReviewGame | Practice | Answer
Query = ListRooms | ListSeats | ListGames | TournamentReport | DrawQrCode | Ping
AnyRequest = RoomEntry | TournamentEntry | WriteRequest | Question | Query | CreateLink | ReportPlayer | AdminRequest
