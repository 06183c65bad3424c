"""The full-screen client at 80x24, judged by the characters on its screen."""

from types import SimpleNamespace

import pytest
from textual.events import Paste

from noughts_cli import Client
from noughts_cli.address import Address
from noughts_cli.present.personal_link import qr_code
from noughts_cli.present.room import words
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.screens.analysis import AnalysisScreen
from noughts_cli.screens.game import GameScreen
from noughts_cli.screens.picture import BoardView
from tests.harness.later_server import later_server
from tests.harness.screens import in_room, on_screen, practice_screen, rows_of, shows, text_of, with_a_friend


async def test_a_game_by_typed_cell_arrows_and_mouse_then_its_review_and_a_rematch(lab, server):
    async with in_room(server) as (pilot, client):
        code = client.state.room
        await shows(pilot, f"noughts join {code} --server {server.address}", f"/r/{code}", "p Perfect bot")
        o = await lab.peer(server, "join", room=code, name="[/bold] [@click=app.quit")
        await shows(pilot, "Your move (X).", "[/bold] [@click=app.quit")
        await pilot.press("c", "3")
        await o.until(lambda state: state["moves"])
        await o.do("move", cell="a3")
        await o.do("offer_draw")
        await shows(pilot, "offers a draw", "y accept the draw", "last")
        await pilot.press("n")
        await o.until(lambda state: not state["draw_offer"])
        await pilot.press("left", "down", "enter")
        await o.until(lambda state: len(state["moves"]) == 3)
        await o.do("move", cell="b3")
        await shows(pilot, "played b3")
        await pilot.click(BoardView, offset=(8, 14))
        await shows(pilot, "You win on a1-b2-c3.", "* line *")
        await pilot.press("v", "left", "left")
        await shows(pilot, "The first mistake", "better", "two ways to win, on b1")
        await pilot.press("v", "v", "v", "v", "m")
        await o.until(lambda state: state["rematch_offer"])
        await o.do("rematch")
        await shows(pilot, "Game 2 begins. You are O.", "O Ann 1 you")
        o.drop()
        await shows(pilot, "is offline, and will lose in")


async def test_one_key_seats_a_bot_hints_are_off_until_asked_for_and_resigning_asks_first(server):
    async with in_room(server, clock=(60, 2)) as (pilot, client):
        await pilot.press("p")
        await shows(pilot, "Perfect bot", "h hints", "1:00", "s to make your first move.")
        assert "Draw" not in text_of(pilot)
        await pilot.press("h")
        await shows(pilot, "Draw", "* best *", "a start on")
        await pilot.press("d", "4")
        await shows(pilot, "Offer a draw?")
        await pilot.press("n", "r", "n", "b", "2")
        await shows(pilot, "Moves: b2")
        assert client.state.result is None
        await pilot.press("r", "y")
        await shows(pilot, "you resigned")


async def test_m_accepts_a_rematch_too_and_says_how_long_to_wait_after_a_decline(lab, server):
    async with with_a_friend(lab, server) as (pilot, _, o):
        await o.do("resign")
        await shows(pilot, "m rematch")
        await pilot.press("m")
        await o.until(lambda state: state["rematch_offer"])
        await o.do("decline_rematch")
        await shows(pilot, "Your rematch offer was declined.", "You can offer a rematch again in")
        assert "m rematch" not in text_of(pilot)
        await o.do("rematch")
        await shows(pilot, "offers a rematch")
        await pilot.press("m")
        await shows(pilot, "Game 2 begins.")


async def test_a_key_that_is_not_offered_says_why_until_that_is_no_longer_so(lab, server):
    async with with_a_friend(lab, server, public=True) as (pilot, _, o):
        await shows(pilot, " s to move.")
        await pilot.press("d", "y")
        await o.until(lambda state: state["draw_offer"])
        await o.do("decline_draw")
        await shows(pilot, "was declined")
        await pilot.press("d")
        await shows(pilot, "Make a move before you offer again.")
        await pilot.press("b", "2")
        await shows(pilot, "d offer a draw")
        assert "Make a move" not in text_of(pilot)


async def test_an_offer_that_comes_while_the_same_one_is_being_asked_about_takes_the_questions_place(lab, server):
    async with with_a_friend(lab, server) as (pilot, _, o):
        await shows(pilot, "d offer a draw")
        await pilot.press("d")
        await shows(pilot, "Offer a draw?")
        await o.do("offer_draw")
        await shows(pilot, "offers a draw.", "n decline")
        await pilot.press("n")
        await o.until(lambda state: not state["draw_offer"])


async def test_two_draw_offers_that_cross_leave_nothing_to_answer(lab, server):
    relay = await lab.relay(server.port)
    async with in_room(relay) as (pilot, client):
        o = await lab.peer(server, "join", room=client.state.room)
        await shows(pilot, "d offer a draw")
        relay.hold()
        await pilot.press("d", "y")
        await shows(pilot, "Sending your draw offer...")
        await o.do("offer_draw")
        await shows(pilot, "You both offered a draw.")
        await pilot.press("n")
        relay.release()
        await shows(pilot, "Draw by agreement.")
        assert [words for words in ("decline", "get through", "Sending", "is over") if words in text_of(pilot)] == []


async def test_a_watcher_picks_whom_to_report_and_the_report_is_saved(lab, server):
    x = await lab.peer(server, "create", name="Ann", public=True)
    await lab.peer(server, "join", room=x.room, name="Bo")
    async with Client(server.address) as client:
        await client.watch(x.room)
        async with on_screen(GameScreen(RoomPresenter(client, Address.read(server.address)))) as pilot:
            await pilot.press("f", "2")
            await shows(pilot, "Report Bo (O) to whoever runs this site?")
            await pilot.press("y")
            await shows(pilot, "Your report has been saved")


async def test_a_name_is_set_in_the_room_and_leaving_before_the_first_move_is_free(lab, server):
    async with with_a_friend(lab, server) as (pilot, _, o):
        await shows(pilot, "r resign", "i name", "l leave")
        await pilot.press("i", "x", "escape", "i", *"Quill", "enter")
        await shows(pilot, "You are now Quill (X).")
        await o.do("rename", name="Bo")
        await shows(pilot, "Anonymous (O) is now Bo (O).")
        await pilot.press("l")
        await shows(pilot, "you won't lose")
        await pilot.press("y")
        assert (await o.until(lambda state: state["status"] == "waiting"))["players"]["O"]["score"] == 0


async def test_the_clock_counts_on_while_the_connection_is_down(lab, server):
    relay = await lab.relay(server.port)
    async with in_room(relay, bot="easy", clock=(60, 0)) as (pilot, client):
        await client.move("b2")
        relay.kill()
        await shows(pilot, "Your clock may be running.")
        await shows(pilot, words.clock(client.time_left("X") - 1.5))


async def test_a_bot_is_marked_and_values_from_a_later_server_are_taken_in_its_stride(server):
    async with later_server(server) as address:
        async with in_room(SimpleNamespace(address=address)) as (pilot, _):
            await shows(pilot, "The room is adjourned.", "Time runs out for you")
        async with in_room(SimpleNamespace(address=address), bot="easy") as (pilot, _):
            await shows(pilot, "O Easy bot 0 bot")
            await pilot.press("r", "y")
            await shows(pilot, "Easy bot wins.")


@pytest.mark.parametrize(("size", "names"), [((80, 24), ""), ((120, 40), "&x=Ann&o=Easy+bot")])
async def test_a_finished_games_link_shows_only_when_asked_for_and_then_whole(server, size, names):
    async with in_room(server, size, bot="easy") as (pilot, client):
        await client.move("b2")
        moves = "".join((await client.resign()).moves)
        link = f"{server.site}/review?moves={moves}{names}&end=resignation&winner=O"
        await shows(pilot, "Easy bot wins: you resigned.", "k copy link")
        assert ("review?" in text_of(pilot), "bot)" in text_of(pilot)) == (False, False)
        await pilot.press("k")
        await shows(pilot, link, "q quit")
        assert link in [row.strip() for row in rows_of(pilot)]
        await pilot.press("g")
        await shows(pilot, "finished games")
        await pilot.press("k")
        await shows(pilot, link)


@pytest.mark.parametrize("size", [(80, 24), (60, 16)])
async def test_what_did_not_happen_stays_on_show_through_later_updates(lab, server, size):
    relay = await lab.relay(server.port)
    async with in_room(relay, size, mark="O") as (pilot, client):
        x = await lab.peer(server, "join", room=client.state.room)
        await shows(pilot, "d offer a draw")
        relay.pipes[0].lose_requests = relay.pipes[0].lose_replies = True
        await pilot.press("d", "y")
        await shows(pilot, "Sending your draw offer...")
        await x.do("move", cell="b2")
        relay.cut()
        await shows(pilot, "Couldn't offer a draw. Your opponent has moved")
        await x.do("offer_draw")
        await shows(pilot, "y accept the draw", "Couldn't offer a draw.")
        await pilot.press("n")
        await x.until(lambda state: not state["draw_offer"])
        assert "Couldn't offer" not in text_of(pilot)


async def test_a_waiting_move_is_marked_and_every_failure_is_shown_whole(lab, server):
    relay = await lab.relay(server.port)
    async with in_room(relay) as (pilot, client):
        o = await lab.peer(server, "join", room=client.state.room)
        await shows(pilot, "Your move")
        await pilot.press("5")
        await shows(pilot, "'5' could mean more")
        relay.cut_off = True
        await pilot.press("a", "2", "d", "y", "r", "y")
        await shows(pilot, " sending ", "Sending your move a2, then your draw offer, then your resignation...")
        await o.do("resign")
        await o.do("rematch")
        relay.mend()
        await shows(pilot, "Your move a2 was not played.", "Couldn't resign.")
        assert (
            " ".join(" ".join(rows_of(pilot)).split()).count("The game is over. Ask for a rematch to play again.") == 1
        )


async def test_every_screen_lists_its_keys(server, tmp_path):
    async def lists(pilot, *keys):
        await shows(pilot, "? keys")
        await pilot.press("question_mark")
        await shows(pilot, "Ctrl+C stop at once", *keys)
        await pilot.press("escape")
        await shows(pilot, "? keys")
        assert "Ctrl+C" not in text_of(pilot)

    async with in_room(server, bot="easy") as (pilot, client):
        await lists(pilot, "a1-c3  choose a square by name", "r      resign")
        await client.move("b2")
        await client.resign()
        await pilot.press("g")
        await shows(pilot, "finished games")
        await lists(pilot, "Enter  review")
        await pilot.press("enter")
        await lists(pilot, "Esc    close the review")
        await shows(pilot, "review · move")
    practice = practice_screen(tmp_path)
    for screen, key in ((AnalysisScreen("X"), "u      undo"), (practice, "p      progress")):
        async with on_screen(screen) as pilot:
            await lists(pilot, key)


async def test_a_friend_is_waited_for_and_then_the_claim_is_offered(lab):
    server = await lab.server("--grace", "0.3")
    async with with_a_friend(lab, server, name="Bo", patient=True) as (pilot, _, o):
        await shows(pilot, "Your move")
        pilot.app.post_message(Paste("B2\n"))
        await o.until(lambda state: state["moves"] == ["b2"])
        await o.do("move", cell="a1")
        o.drop()
        await shows(pilot, "If they stay away on their turn, you can claim the win.")
        await pilot.press(*"c3")
        await shows(pilot, "The game will wait for Bo (O).", "w claim the win")
        await pilot.press("w", "y")
        await shows(pilot, "You win: Bo (O) was away for too long.")


async def test_a_reaction_moves_nothing_and_can_be_muted_and_the_personal_link_waits_to_be_asked_for(lab, server):
    async with with_a_friend(lab, server, name="Bo") as (pilot, client, o):
        await shows(pilot, "joined")
        before = rows_of(pilot)
        await o.do("react", reaction="well_played")
        await shows(pilot, "well played")
        [changed] = [at for at, row in enumerate(rows_of(pilot)) if row != before[at]]
        assert "O Bo" in before[changed - 1]
        await pilot.press("s", "7", "s", "3")
        await o.until(lambda state: state["reaction"]["reaction"] == "oops")
        await o.do("leave")
        o = await lab.peer(server, "join", room=client.state.room, name="Cy")
        await o.do("react", reaction="thanks")
        await o.do("offer_draw")
        await shows(pilot, "offers a draw")
        assert ("thanks" in text_of(pilot), client.ticket.token in text_of(pilot)) == (False, False)
        await pilot.press("o")
        link = f"{server.site}/r/{client.state.room}#key={await client.create_link()}"
        await shows(pilot, "Only for you", link, *qr_code(link))
        assert (client.ticket.token in text_of(pilot), await client.link_works(link)) == (False, True)
        await lab.peer(server, "resume", room=client.state.room, token=link.partition("#key=")[2])
        await shows(pilot, "offers a draw")
