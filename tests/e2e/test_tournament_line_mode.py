"""A tournament in line mode, with the real command."""

import json
import os
import time

from tests.harness.processes import ROOT, eventually
from tests.harness.terminal import terminal as on_a_terminal
from tests.harness.tournaments import gather, points, sit

PUBLIC = "https://games.example"


def hidden(lab):
    return [json.loads(each.read_text())["is_hidden"] for each in places(lab)]


def places(lab):
    return list((lab.folder / "state/noughts/tournaments").glob("*.json"))


async def join(lab, server, host, *options):
    return await lab.command("join", host.tournament["code"], "--server", server.address, *options)


async def entered(lab, server, *others, **options):
    host, players = await gather(lab, [server], others, **options)
    ann = await join(lab, server, host, "--name", "Ann")
    await ann.expect("You are in as Ann.")
    return host, ann, *players


async def test_a_player_is_asked_for_a_name_and_is_taken_through_two_rounds(lab):
    server = await lab.server("--public-url", PUBLIC)
    host, [bo] = await gather(lab, [server], ["Bo"], title="Year \x1b5")
    ann = await lab.command("join", f"{server.site}/t/{host.tournament['code']}")
    ann.type("", "x" * 25, "Ann", "b2 please")
    for words in (": Year 5", "need a name", "up to 24", "You are in as Ann.", "You have no game right now."):
        await ann.expect(words)
    await host.do("start_round", round=1)
    await ann.expect("Round 1: two games")
    await sit(bo, 1)
    await ann.expect(") is here.")
    ann.type("name Cy", "hint")
    await ann.expect("you keep the name")
    await ann.expect("no hints in a tournament")
    await bo.do("resign")
    assert (await ann.expect("The second game starts in "))[0] in "45"
    await bo.do("rematch")
    await ann.expect("is ready for the second game.")
    ann.type("ready", "b2")
    if (await bo.until(lambda state: state["game"] == 2))["players"]["X"]["name"] == "Bo":
        await bo.do("move", cell="a1")
    await bo.until(lambda state: "b2" in state["moves"])
    await bo.do("resign")
    await ann.expect("Round 1 is over. Waiting for the host. You are 1st of 2, with 2 points.")
    ann.type("rematch")
    await ann.expect("You have no game right now.")

    await host.do("start_round", round=2)
    await ann.expect("Round 2: two games")
    await host.do("finish_tournament")
    await ann.expect("Draw: the host ended the round.")
    await ann.expect("You finished 1st of 2, with 2 points.")
    ann.type("games", "review 2", "review", "review 9")
    for words in (
        "2. Round 1, game 2: Ann",
        f"4. Round 2, game 2: Draw. {PUBLIC}/review?",
        "b2",
        "not the number of a game",
    ):
        await ann.expect(words)
    assert (await ann.finish(), ann.errors) == (0, "")
    assert json.loads(places(lab)[0].read_text())["token"] not in ann.output + server.output


async def test_running_it_again_returns_to_the_same_place_with_its_earlier_games(lab, server):
    host, ann, _ = await entered(lab, server, "Bo")
    await host.do("start_round", round=1)
    await ann.expect("Round 1: two games")
    await host.do("end_round", round=1)
    await host.do("start_round", round=2)
    await ann.expect("Round 2: two games")
    ann.process.kill()
    await ann.finish()
    for again in (lambda: join(lab, server, host), lambda: lab.command("resume")):
        ann = await again()
        await ann.expect("Round 2: two games")
        ann.type("games", "quit")
        await ann.expect("2. Round 1, game 2: Draw.")
        assert (await ann.finish(), "To go back: noughts resume" in ann.output) == (0, True)
    await (await join(lab, server, host, "--name", "Cy")).expect("You will play in the next round.")
    assert points((await host.do("set_entry", open=True))["tournament"]) == {"Ann": 0, "Bo": 0, "Cy": 0}


async def test_the_token_is_on_disk_before_it_is_sent(lab, server):
    host, relay = await lab.peer(server, "create_tournament"), await lab.relay(server.port)
    relay.delay = 0.1
    first = await join(lab, relay, host, "--name", "Ann")
    await eventually(lambda: host.tournament["players"])
    first.process.kill()
    await first.finish()
    assert "You are in" not in first.output
    await (await join(lab, relay, host)).expect("1 player so far. Waiting for the host to start round 1. You are in as")


async def test_leaving_forfeits_the_pairing_and_forgets_the_place(lab, server):
    host, ann, _ = await entered(lab, server, "Bo")
    await host.do("start_round", round=1)
    await ann.expect("Round 1: two games")
    ann.type("leave")
    assert (await ann.finish(), "You have left the tournament." in ann.output, places(lab)) == (0, True, [])
    assert points(await host.until_tournament(status="between")) == {"Ann": 0, "Bo": 2}


async def test_whoever_cannot_play_is_told_why_in_one_line(lab, server):
    host, ann = await entered(lab, server)
    where = (host.tournament["code"], "--server", server.address)
    ann.type("quit")
    await ann.finish()
    await host.do("remove_player", player=1)
    assert "not yours any more" in (await lab.failure("join", *where))[1]
    assert "--name" in (await lab.failure("join", *where))[1]
    bo = await join(lab, server, host, "--name", "Bo")
    await bo.expect("You are in")
    await host.do("remove_player", player=2)
    assert (await bo.finish(), "the host removed you" in bo.errors) == (1, True)
    await host.do("set_entry", open=False)
    for name in ((), ("--name", "Cy")):
        assert "To see the standings: noughts watch" in (await lab.failure("join", *where, *name))[1]
    assert "No tournament" in (await lab.failure("join", f"{server.site}/t/222222"))[1]
    assert "No room" in (await lab.failure("join", "222222", "--server", server.address))[1]
    assert hidden(lab) == [True, True]


async def test_a_watcher_sees_the_standings_in_which_no_name_passes_for_a_program(lab, server):
    host, _ = await gather(lab, [server], ["program, online  Bo"])
    code = host.tournament["code"]
    await lab.peer(server, "enter_tournament", tournament=code, name="Robo", program=True)
    watcher = await lab.command("watch", code, "--server", server.address)
    await watcher.expect("   -       0  online            program, online Bo\n")
    await watcher.expect("   -       0  program, online   Robo\n")
    await host.do("start_round", round=1)
    await watcher.expect("Round 1 has 2 games to go.")
    await host.do("finish_tournament")
    assert (await watcher.finish(), "The tournament is finished." in watcher.output) == (0, True)


async def test_the_sample_of_a_saved_place_opens(lab, server):
    sample = json.loads((ROOT / "tests/formats/1/tournament-place.json").read_text())
    code = (await lab.peer(server, "create_tournament")).tournament["code"]
    await lab.peer(server, "enter_tournament", tournament=code, name=sample["name"], token=sample["token"])
    (folder := lab.folder / "state/noughts/tournaments").mkdir(parents=True)
    (folder / "sample.json").write_text(json.dumps(sample | {"server": server.address, "tournament": code}))
    await (await lab.command("resume")).expect(
        "1 player so far. Waiting for the host to start round 1. You are in as Bo 李."
    )


async def test_a_player_is_told_of_a_nickname_a_place_given_back_a_new_name_and_a_deletion(lab, server):
    host, _ = await gather(lab, [server], ["Ann", "Bo"], nicknames=True, untimed=True)
    await host.do("rename_player", player=2, name="Rude")
    await host.do("start_round", round=1)
    ann = await join(lab, server, host, "--name", "Ann")
    await ann.expect(", a nickname. Only the host sees your name.")
    await host.do("end_round", round=1)
    await host.do("rename_player", player=1, name="Annie")
    await host.do("restore_player", player=1, newcomer=3)
    await ann.expect("The host has given you the place and the points of Annie.")
    await ann.expect("You are joint 1st of 2, with 0 points.")
    ann.type("games")
    assert "Rude" in await ann.expect("2. Round 1, game 2: Draw.")
    await host.do("remove_player", player=2)
    await host.do("rename_player", player=1, name="Anne")
    await ann.expect("The host has changed your name to Anne.")
    ann.type("games")
    assert "Player+2" in await ann.expect("2. Round 1, game 2: Draw.")
    await host.do("start_round", round=2)
    await ann.expect(" s to move.")
    await host.do("delete_tournament")
    assert (await ann.finish(), "its host has deleted it" in ann.errors, hidden(lab)) == (1, True, [True])
    assert "0+0" not in ann.output


async def test_two_who_never_moved_are_told_why_nobody_scored_even_weeks_later(lab):
    server = await lab.server("--grace", "0.2")
    host, ann, bo = await entered(lab, server, "Bo", untimed=True)
    await host.do("start_round", round=1)
    await sit(bo, 1)
    await ann.expect("The second game starts in")
    await bo.do("rematch")
    ann.type("ready")
    why = "with 0 points. Nobody scored in your games of round 1, because neither of you moved."
    await ann.expect(why)
    ann.type("quit")
    await ann.finish()
    os.utime(places(lab)[0], (time.time() - 60 * 86_400,) * 2)
    await (await lab.command("resume")).expect(why)


async def test_a_personal_link_adds_this_device_and_no_other_link_changes_anything(lab, server):
    host, [ann, bo] = await gather(lab, [server], ["Ann", "Bo"])
    link, tokens = f"{server.site}/t/{host.tournament['code']}#key=", [each.entry_token for each in (host, ann, bo)]
    keys = [(await host.do("create_link", code=host.tournament["code"], token=each))["key"] for each in tokens]
    anns = link + ann.entry_token
    for command in ("join", "resume"):
        terminal = await lab.command(command, anns)
        await terminal.expect("You are in as Ann.")
        terminal.type("link", "quit")
        anns = link + await terminal.expect(link)
        assert (await terminal.finish(), ann.entry_token in terminal.output) == (0, False)
    [saved] = [each.read_text() for each in places(lab)]
    for command, key, why in (
        (["join", "--name", "Cy"], keys[0], "the host's link"),
        (["join", "--name", "Cy"], "w" * 24, "link does not work"),
        (["join", "--name", "Cy"], keys[1], "already been used"),
        (["resume"], keys[2], "another place in tournament"),
    ):
        _, errors = await lab.failure(*command, link + key)
        assert (why in errors, key in errors) == (True, False)
    assert "has ended" in (await lab.failure("resume", f"{server.site}/t/222222#key={ann.entry_token}"))[1]
    assert [each.read_text() for each in places(lab)] == [saved]
    assert points((await host.do("set_entry", open=True))["tournament"]) == {"Ann": 0, "Bo": 0}

    async with on_a_terminal(lab.folder / "state", "resume", link + keys[2], "--plain") as (screen, _):
        await screen.shows("Play as Bo from now on?")
        screen.type(b"y\n")
        await screen.shows("You are in as Bo.")
    assert {json.loads(each.read_text())["token"] for each in places(lab)} == set(tokens[1:])
    assert not any(each in server.output for each in tokens)
    assert (
        await lab.peer(server, "enter_tournament", tournament=host.tournament["code"], token=keys[0])
    ).entry_token == tokens[0]
