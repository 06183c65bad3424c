"""A tournament on the full screen."""

from contextlib import asynccontextmanager

import pytest

from noughts_cli import Tournament
from noughts_cli.address import Address
from noughts_cli.present.tournament.presenter import TournamentPresenter
from noughts_cli.saved.files import FORMAT
from noughts_cli.saved.records import SavedPlace
from noughts_cli.screens.tournament import TournamentScreen
from tests.harness.processes import eventually
from tests.harness.screens import on_screen, shows, text_of
from tests.harness.tournaments import gather, points, sit


@asynccontextmanager
async def as_ann(server, host):
    code = host.tournament["code"]
    async with Tournament(server.address) as tournament:
        await tournament.enter(code, name="Ann")
        place = SavedPlace(FORMAT, server.address, code, "Ann", tournament.token)
        screen = TournamentScreen(TournamentPresenter(tournament, Address.read(server.address), place))
        async with on_screen(screen) as pilot:
            yield pilot


async def test_each_round_takes_a_player_to_the_game_and_back_with_no_key(lab, server):
    host = await lab.peer(server, "create_tournament", title="[b]Cup")
    robo = await lab.peer(server, "enter_tournament", tournament=host.tournament["code"], name="[i]Ro", program=True)
    async with as_ann(server, host) as pilot:
        await shows(pilot, ": [b]Cup", "2 players so far.", "You are in as Ann.", "program, online   [i]Ro")
        await host.do("start_round", round=1, start={"moves": ["a3", "b3"]})
        await sit(robo, 1)
        await shows(pilot, "round 1 · game 1 of 2", "program · online", "r resign")
        assert "i name" not in text_of(pilot)
        await robo.do("resign")
        await shows(pilot, "The second game starts in 3 s", "m ready now")
        await shows(pilot, "game 2 of 2")
        if (await robo.until(lambda state: state["game"] == 2))["players"]["X"]["program"]:
            await robo.do("move", cell="a1")
        await shows(pilot, "Your move")
        await pilot.press("b", "2")
        await robo.until(lambda state: "b2" in state["moves"])
        await host.do("end_round", round=1)
        await shows(pilot, "Draw: the host ended the round.", "v review")
        await pilot.press("k")
        await shows(pilot, "end=round_ended")
        assert ("rematch" in text_of(pilot), "ready now" in text_of(pilot)) == (False, False)
        await shows(pilot, "Round 1 is over.", "You are 1st of 2, with 1.5 points.", "Your last game: Draw: the host")

        await pilot.press("g")
        await shows(pilot, "Round 1, game 1: Ann", "▶ Round 1, game 2: Draw")
        await pilot.press("v")
        await shows(pilot, "close the review", "The host ended the round")
        assert "try again" not in text_of(pilot)
        await host.do("start_round", round=2)
        await shows(pilot, "round 2 · game 1 of 2")
        await pilot.press("l")
        await shows(pilot, "Leave the tournament for good?")
        await pilot.press("y")
        await eventually(lambda: pilot.app.return_code == 0)
    assert points(await host.until_tournament(round=2, status="between")) == {"Ann": 1.5, "[i]Ro": 2.5}


async def test_a_long_table_opens_on_the_players_own_row_and_scrolls(lab, server):
    host, _ = await gather(lab, [server], [f"Pupil {number:02}" for number in range(30)])
    async with as_ann(server, host) as pilot:
        await shows(pilot, "you               Ann")
        assert "Pupil 00" not in text_of(pilot)
        await pilot.press("up", "up")
        await shows(pilot, "Pupil 00", "Pupil 12")


async def test_a_watcher_follows_the_standings_and_has_no_players_keys(lab, server):
    host, _ = await gather(lab, [server], ["Ann"])
    async with Tournament(server.address) as tournament:
        await tournament.watch(host.tournament["code"])
        screen = TournamentScreen(TournamentPresenter(tournament, Address.read(server.address)))
        async with on_screen(screen) as pilot:
            await host.do("start_round", round=1)
            await shows(pilot, "Round 1 has 2 games to go.", "You are watching.", "online            Ann")
            assert [key for key in ("g your games", "l leave", "q quit") if key in text_of(pilot)] == ["q quit"]


async def test_an_opponent_who_goes_back_to_the_standings_is_not_called_offline(lab, server):
    host, [bo] = await gather(lab, [server], ["Bo"])
    async with as_ann(server, host) as pilot:
        await host.do("start_round", round=1)
        await sit(bo, 1)
        await shows(pilot, "game 1 of 2", "· online")
        await host.do("end_round", round=1)
        await shows(pilot, "Draw: the host ended the round.")
        screen = pilot.app.screen
        await bo.ask("leave")
        await eventually(lambda: not all(each.online for each in screen._client.state.players.values()))
        await pilot.pause()
        assert "offline" not in text_of(pilot)


@pytest.mark.parametrize("in_a_game", [False, True])
async def test_a_leave_whose_reply_is_lost_is_still_a_leave(lab, server, in_a_game):
    host, _ = await gather(lab, [server], ["Bo"])
    relay = await lab.relay(server.port)
    async with as_ann(relay, host) as pilot:
        tournament = pilot.app.screen._tournament
        if in_a_game:
            await host.do("start_round", round=1)
            await shows(pilot, "game 1 of 2")
        await pilot.press("l")
        await shows(pilot, "Leave the tournament for good?")
        relay.pipes[0].lose_replies = True
        await pilot.press("y")
        await eventually(lambda: all(each["name"] == "Bo" or each["left"] for each in host.tournament["players"]))
        await eventually(lambda: len(pilot.app.screen_stack) == 2)
        relay.cut()
        await eventually(lambda: tournament.ended)
        assert tournament.ended == "You have left the tournament."


async def test_the_screen_follows_a_nickname_a_place_given_back_a_new_name_and_a_deletion(lab, server):
    host, _ = await gather(lab, [server], ["Ann", "Bo"], nicknames=True, untimed=True)
    await host.do("start_round", round=1)
    names = {each["player"]: each["name"] for each in (await host.do("end_round", round=1))["tournament"]["players"]}
    async with as_ann(server, host) as pilot:
        await shows(pilot, ", a nickname. Only the host sees your name.")
        await pilot.press("o")
        await shows(pilot, f"/t/{host.tournament['code']}#key=once-")
        await pilot.press("escape")
        await host.do("restore_player", player=1, newcomer=3)
        await shows(pilot, f"the place and the points of {names[1]}.", f"You are in as {names[1]}", "with 0 points.")
        await pilot.press("g")
        await shows(pilot, "Round 1, game 2: Draw")
        await host.do("start_round", round=2)
        await shows(pilot, "round 2 · game 1 of 2", " s to move.")
        assert "0+0" not in text_of(pilot)
        await host.do("rename_player", player=2, name="Bob")
        await shows(pilot, "is now called Bob.")
        assert names[2] not in text_of(pilot)
        await host.do("rename_player", player=1, name="[b]Annie")
        await shows(pilot, "You are now [b]Annie")
        await host.do("end_round", round=2)
        await shows(pilot, "The host has changed your name to [b]Annie.", "you               [b]Annie")
        await host.do("delete_tournament")
        await eventually(lambda: pilot.app.return_code == 0)
