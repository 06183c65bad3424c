"""What a teacher needs of the Python client: names, places, latecomers, a new key and deletion."""

import asyncio
import sys

import pytest

from noughts.tournaments.names import NICKNAMES
from noughts_cli import Refused, Tournament, Unreachable
from tests.harness.bad_network import cut_after, cut_before, late_by, lost, on_virtual_time
from tests.harness.processes import ROOT, eventually
from tests.harness.tournament_clients import play_through, points, reaches, tournaments


def name_of(tournament, player):
    return next(each.name for each in tournament.standing.players if each.player == player)


def count(tournament):
    return len(tournament.standing.players)


def lose_the_stores_next_reply(scene):
    def hang_up(*write):
        scene.cluster.on_write = lambda *write: None
        scene.cluster.master.reset_links("connection closed")

    scene.cluster.on_write = hang_up


@pytest.mark.parametrize("fault", [lost, cut_before, cut_after, late_by(10)], ids=lambda each: each.__name__)
def test_whatever_befalls_a_frame_each_of_the_hosts_changes_happens_once(fault):
    async def play(scene, faults):
        async with tournaments(scene, True, *[False] * 4) as (host, ann, bo, ann_again, intruder):
            code = (await host.create(nicknames=True, untimed=True)).code
            await ann.enter(code, name="Ann")
            await host.start_round()
            await bo.enter(code, name="Bo")
            await scene.until(lambda: count(host) == count(ann) == 2)
            names, endings = {name_of(ann, 1)}, set()
            ann.on_change = lambda: names.add(name_of(ann, 1))
            host.on_change = lambda: endings.add(host.ended)

            scene.link.mistreat(faults)
            assert len((await host.pair_latecomers()).pairings) == 2
            await host.rename_player(1)
            await host.end_round()
            await bo.leave()
            await scene.until(lambda: any(each.left for each in host.standing.players))
            await host.remove_player(2)
            await ann_again.enter(code, name="Ann")
            await host.restore_player(1, newcomer=3)
            await scene.until(lambda: ann.ended and ann_again.player == 1)
            assert (len(names), names <= set(NICKNAMES), name_of(host, 1) in names) == (2, True, True)
            await host.rename_player(1, "Annie")
            await intruder.enter(code, token=host.token)
            await host.new_host_key()
            await scene.until(lambda: intruder.ended)
            assert (points(host), endings) == ({"Annie": 0, "Player 2": 0}, {None})
            assert "link has been replaced" in intruder.ended
            await intruder.enter(code, token=host.token)
            await host.delete()
            await scene.until(lambda: ann_again.ended)
            assert ("deleted" in host.ended, ann_again.ended, scene.rooms) == (True, host.ended, {})
            return scene.link.frames

    frames = on_virtual_time(lambda scene: play(scene, {}))
    assert frames >= 16
    for frame in range(frames):
        on_virtual_time(lambda scene, frame=frame: play(scene, {frame: fault}))


@pytest.mark.parametrize("trouble", ["the frame lands late", "the store cannot tell", "the server stays away"])
def test_a_new_host_key_never_locks_its_own_host_out(trouble):
    async def play(scene):
        async with tournaments(scene, True, False) as (host, spare):
            code = (await host.create()).code
            old = host.token
            if trouble == "the frame lands late":
                # As another socket's doing, after the host has stopped waiting for it.
                scene.link.mistreat({0: lambda wire, sender, send: None})
                with pytest.raises(TimeoutError):
                    await asyncio.wait_for(host.new_host_key("n" * 22), 1)
                await spare.enter(code, token=old)
                await spare.new_host_key("n" * 22)
                await scene.until(lambda: host.token != old)
            elif trouble == "the store cannot tell":
                lose_the_stores_next_reply(scene)
                await host.new_host_key()
            else:
                scene.link.mistreat({1: lambda wire, sender, send: scene.link.go_down()})
                with pytest.raises(Unreachable, match="may not have been replaced"):
                    await host.new_host_key()
                scene.link.is_down = False
                await host.enter(code, token=host.token)
            assert ((await host.set_entry(False)).open, host.token != old, host.ended) == (False, True, None)

    on_virtual_time(play, nodes=1)


def test_a_nickname_that_was_stored_though_the_node_could_not_tell_is_the_only_one():
    async def play(scene):
        async with tournaments(scene, False, False) as (host, ann):
            await ann.enter((await host.create()).code, name="Ann")
            await scene.until(lambda: count(host))
            names = set()
            host.on_change = lambda: names.add(name_of(host, 1))
            lose_the_stores_next_reply(scene)
            await host.rename_player(1)
            await host.set_entry(False)
            assert len(names - {"Ann"}) == 1

    on_virtual_time(play)


def test_a_host_who_was_put_out_is_not_told_that_the_tournament_is_deleted():
    async def play(scene):
        async with tournaments(scene, True, False) as (host, other):
            await other.enter((await host.create()).code, token=host.token)
            scene.link.mistreat({0: lost})
            deleting = asyncio.create_task(host.delete())
            await other.new_host_key()
            with pytest.raises(Refused, match=r"may not have been deleted.*link has been replaced"):
                await deleting

    on_virtual_time(play)


def test_the_rooms_follow_a_restored_latecomer_and_the_report_knows_who_they_are():
    async def play(scene):
        async with tournaments(scene, *[False] * 4) as (host, ann, bo, ann_again):
            code = (await host.create(title="Year 5", nicknames=True)).code
            await ann.enter(code, name="Ann")
            await bo.enter(code, name="Bo")
            await ann.close()
            await scene.until(lambda: [each.online for each in host.standing.players] == [False, True])
            await host.start_round()
            await ann_again.enter(code, name="Ann again")
            playing = asyncio.create_task(play_through(ann_again))
            await host.restore_player(1, newcomer=3)
            await host.pair_latecomers()
            await reaches(host, "between")
            await host.finish()
            assert ([(end.match.round, end.game) for end in await playing], ann_again.player) == ([(1, 2)], 1)
            report = await host.report()
            assert (report.title, report.date is not None) == ("Year 5", True)
            assert {each.real_name: each.accuracy is None for each in report.players} == {"Ann": False, "Bo": True}

    on_virtual_time(play)


@pytest.mark.parametrize("option", ["nicknames", "untimed"])
async def test_a_reused_token_never_gives_a_tournament_with_real_names_or_a_clock_instead(server, option):
    async with Tournament(server.address) as host, Tournament(server.address) as again:
        await host.create()
        with pytest.raises(Refused, match=f"{option}.* opened. That token is the host's of one that was made"):
            await again.create(token=host.token, **{option: True})
        assert (again.token, (await host.set_entry(False)).status) == (None, "open")


async def test_a_program_is_restored_and_plays_with_nicknames_and_no_clock(lab, server):
    async with Tournament(server.address) as host, Tournament(server.address) as lost_device:
        code = (await host.create(nicknames=True, untimed=True)).code
        await lost_device.enter(code, name="Dice")
        dice = await lab.command(ROOT / "examples/tournament.py", code, server.address, executable=sys.executable)
        bot = await lab.command("bot", "join", ROOT / "examples/first_bot.py", code, "--server", server.address)
        await eventually(lambda: count(host) == 3)
        newcomer = max(each.player for each in (await host.report()).players if each.real_name == "Dice")
        await host.restore_player(1, newcomer)
        await host.start_round()
        await reaches(host, "between")
        await host.finish()
        assert (await dice.finish(), await bot.finish(), dice.errors + bot.errors) == (0, 0, "")
        assert (name_of(host, 1) in dice.output, sum(points(host).values())) == (True, 2)
        assert all(each.moves for each in (await host.report()).players)
