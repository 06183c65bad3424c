"""The Python client in a tournament, on virtual time."""

import asyncio
import sys
from unittest.mock import patch

import pytest

from noughts_cli import Client, Refused, Unreachable
from tests.harness.bad_network import cut_after, cut_before, late_by, lost, on_virtual_time
from tests.harness.processes import ROOT, eventually
from tests.harness.tournament_clients import play_through, points, reaches, tournaments


def test_two_rounds_are_hosted_played_and_watched():
    async def play(scene):
        async with tournaments(scene, *[False] * 4) as (host, ann, bo, watcher):
            code = (await host.create(title="Cup", clock=(30, 1))).code
            await ann.enter(code, name="Ann")
            await bo.enter(code, name="Bo", program=True)
            await watcher.watch(code)
            playing = asyncio.gather(*map(play_through, (ann, bo, watcher)))
            for start in (None, "a3 b3"):
                await host.start_round(start)
                await reaches(host, "between")
            await host.finish()
            ends, _, watched = await playing
            assert [(end.match.round, end.game, end.given) for end in ends] == [(1, 2, 0), (2, 2, 2)]
            assert (ends[0].time_control.initial, watched, watcher.token, watcher.player) == (30, [], None, None)
            assert (watcher.standing.title, points(watcher)) == ("Cup", {"Ann": 2, "Bo": 2})
            assert [each.name for each in watcher.standing.players if each.program] == ["Bo"]
            assert [game.result.winner for game in (await host.report()).games] == ["X"] * 4
            with pytest.raises(Refused, match="host"):
                await ann.report()

    on_virtual_time(play)


@pytest.mark.parametrize("fault", [lost, cut_before, cut_after, late_by(10)], ids=lambda each: each.__name__)
@pytest.mark.parametrize("victim", ["host", "player"])
def test_whatever_befalls_a_frame_each_step_happens_once(victim, fault):
    async def play(scene, faults):
        async with tournaments(scene, victim == "host", victim == "player", False) as (host, ann, bo):
            scene.link.mistreat(faults)
            code = (await host.create()).code
            await ann.enter(code, name="Ann")
            await bo.enter(code, name="Bo")
            await host.remove_player(bo.player)
            await host.set_entry(False)
            await scene.until(lambda: [each.online for each in host.standing.players] == [True])
            assert (await host.start_round()).round == 1
            client = await anext(ann.rooms())
            assert (await host.end_round()).status == "between"
            await scene.until(lambda: client.state.match.cause)
            await ann.leave()
            await host.finish()
            assert (len((await host.report()).games), points(host), ann.token) == (2, {"Ann": 0}, None)
            return scene.link.frames

    frames = on_virtual_time(lambda scene: play(scene, {}))
    assert frames > 8
    for frame in range(frames):
        on_virtual_time(lambda scene, frame=frame: play(scene, {frame: fault}))


def test_a_token_returns_to_its_place_and_its_game_but_not_to_a_finished_pairing():
    async def play(scene):
        async with tournaments(scene, *[False] * 5) as (host, ann, ann_again, ann_later, host_again):
            code = (await host.create()).code
            await ann.enter(code, name="Ann")
            await host.start_round()
            await (await anext(ann.rooms())).move("b2")
            await ann.close()
            await ann_again.enter(code, token=ann.token)
            assert (await anext(ann_again.rooms())).state.moves[0] == "b2"
            with pytest.raises(Refused, match="the link is wrong"):
                await host_again.enter(f"/t/{code}#key={'w' * 24}", name="Cy")
            await host_again.enter(f"/t/{code}#key={host.token}", name="Cy")
            await host_again.end_round()
            await ann_later.enter(code, token=ann.token)
            playing = asyncio.create_task(play_through(ann_later))
            await host_again.finish()
            assert await playing == []

    on_virtual_time(play)


@pytest.mark.parametrize("is_cut_off", [False, True])
def test_the_rooms_end_for_a_player_who_is_removed_in_mid_game(is_cut_off):
    async def play(scene):
        async with tournaments(scene, False, True, False) as (host, ann, bo):
            code = (await host.create()).code
            await ann.enter(code, name="Ann")
            await bo.enter(code, name="Bo")
            await host.start_round()
            playing = asyncio.create_task(play_through(ann))
            await asyncio.sleep(1)
            if is_cut_off:
                scene.link.go_down()
            await host.remove_player(ann.player)
            scene.link.is_down = False
            assert (len(await playing), ann.token) == (1, None)
            assert ("not yours any more" if is_cut_off else "removed you") in ann.ended
            assert points(host) == {"Player 1": 0, "Bo": 2}

    on_virtual_time(play)


def test_a_player_gives_up_on_a_server_that_stays_away_and_keeps_the_token():
    async def play(scene):
        async with tournaments(scene, False, True) as (host, ann):
            await ann.enter((await host.create()).code, name="Ann")
            await host.start_round()
            await reaches(ann, "playing")
            scene.link.go_down()
            with pytest.raises(Unreachable, match="back to the tournament"):
                await play_through(ann)
            assert ann.token

    on_virtual_time(play)


async def test_the_example_plays_a_tournament(lab, server):
    host = await lab.peer(server, "create_tournament")
    arguments = (ROOT / "examples/tournament.py", host.tournament["code"], server.address)
    dice = await lab.command(*arguments, executable=sys.executable)
    await eventually(lambda: host.tournament["players"])
    await host.do("start_round", round=1)
    [dices_own] = (await host.until_tournament(status="between"))["players"]
    await host.do("finish_tournament")
    assert (await dice.finish(), dice.output) == (0, f"1 {dices_own['points']} Dice\n")


def test_leaving_succeeds_when_it_was_stored_though_the_node_could_not_tell():
    async def play(scene):
        async with tournaments(scene, False, False) as (host, ann):
            await ann.enter((await host.create()).code, name="Ann")
            scene.cluster.on_write = lambda *write: scene.cluster.master.reset_links("connection closed")
            leaving = asyncio.create_task(ann.leave())
            await scene.until(lambda: not host.standing.players and ann.ended)
            await leaving

    on_virtual_time(play, nodes=1)


def test_a_player_who_is_removed_as_they_sit_down_is_given_no_client_without_a_seat():
    async def play(scene):
        async with tournaments(scene, *[False] * 3) as (host, ann, bo):
            code = (await host.create()).code
            await ann.enter(code, name="Ann")
            await bo.enter(code, name="Bo")
            await host.start_round()
            resume = Client.resume

            async def resume_and_be_removed(client, room, token):
                await resume(client, room, token)
                await host.remove_player(ann.player)
                await scene.until(lambda: client.ticket is None)

            with patch.object(Client, "resume", resume_and_be_removed):
                assert [client async for client in ann.rooms()] == []

    on_virtual_time(play)
