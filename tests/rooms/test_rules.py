import pytest

from noughts.protocol.errors import Refused
from noughts.rooms.history import finished_games
from tests.harness.simulation import GRACE, Simulation, ending, refusal

CLOCK = {"initial": 10, "increment": 2}


def test_the_first_error_that_fits_a_move_wins():
    room = Simulation(guest=None)
    assert refusal(room, "ann", "move", cell="b2", ply=1) == "stale"
    assert refusal(room, "ann", "move", cell="b2") == "not_started"
    room.join("bo")
    room.play("b2")
    assert refusal(room, "ann", "move", cell="b2") == "not_your_turn"
    assert refusal(room, "bo", "move", cell="b2") == "cell_taken"
    assert refusal(room, "bo", "rematch") == "game_in_progress"
    assert refusal(room, "bo", "add_bot") == "room_full"
    room.do("ann", "resign")
    assert refusal(room, "ann", "move", cell="b2", game=2) == "stale"
    assert refusal(room, "ann", "move", cell="b2") == "game_over"


def test_nobody_accepts_their_own_offer_and_repeating_it_changes_nothing():
    room = Simulation()
    room.do("ann", "offer_draw")
    offered = room.state
    room.do("ann", "offer_draw")
    assert refusal(room, "ann", "accept_draw") == refusal(room, "ann", "decline_draw") == "no_draw_offer"
    assert room.state == offered


def test_an_offer_outlasts_the_offerers_move_but_not_the_opponents():
    room = Simulation()
    room.do("ann", "offer_draw")
    room.play("b2")
    assert room.state.draw_offer == "X"
    room.play("a1")
    assert room.state.draw_offer is None
    assert refusal(room, "ann", "offer_draw") == "draw_offer_too_soon"
    room.play("c3")
    room.do("ann", "offer_draw")
    assert room.state.draw_offer == "X"


def test_an_offer_that_meets_an_offer_is_an_agreement_even_from_one_who_was_declined():
    room = Simulation()
    for who, kind in [("ann", "offer_draw"), ("bo", "decline_draw"), ("bo", "offer_draw"), ("ann", "offer_draw")]:
        room.do(who, kind)
    assert (ending(room), room.state.draws) == ((None, "agreement"), 1)


def test_a_bot_opens_as_x_takes_a_draw_and_always_takes_a_rematch():
    room = Simulation(bot="perfect", mark="O")
    assert len(room.state.moves) == 1
    room.do("ann", "offer_draw")
    assert ending(room) == (None, "agreement")
    room.do("ann", "rematch")
    assert (room.state.game, room.state.moves, room.state.players["X"].seat) == (2, (), 0)


def test_a_bot_with_a_forced_win_declines_a_draw():
    room = Simulation(bot="perfect", mark="O")
    blunder = {"b2": "a2", "a2": "c1", "c2": "a1", "b1": "a3", "b3": "a1"}.get(room.state.moves[0], "a2")
    room.play(blunder)
    room.do("ann", "offer_draw")
    assert (room.state.result, room.state.draw_offer) == (None, None)
    assert refusal(room, "ann", "offer_draw") == "draw_offer_too_soon"


def test_a_rematch_needs_both_swaps_the_marks_and_keeps_the_score():
    room = Simulation(clock=CLOCK)
    room.play("a1 a2 b1 b2 c1")
    room.do("ann", "rematch")
    assert refusal(room, "ann", "decline_rematch") == "no_rematch_offer"
    room.do("bo", "decline_rematch")
    room.do("bo", "rematch")
    assert (room.state.game, room.state.rematch_offer) == (1, "O")
    room.do("ann", "rematch")
    state = room.state
    assert (state.game, state.players["O"].seat, state.players["O"].score, state.clock.O) == (2, 0, 1, 10_000)


def test_leaving_frees_the_seat_before_the_first_move_and_resigns_after_it():
    room = Simulation()
    room.do("bo", "leave")
    assert (room.state.status, room.state.players["O"]) == ("waiting", None)
    with pytest.raises(Refused, match="given up"):
        room.join("bo")
    room.join("cy")
    room.play("b2")
    room.do("cy", "leave")
    assert (ending(room), room.state.players["O"].left) == (("X", "resignation"), True)
    assert refusal(room, "ann", "rematch") == "opponent_left"
    room.do("ann", "leave")
    assert room.room is None


def test_only_an_unbroken_absence_loses_the_game():
    room = Simulation()
    room.play("b2")
    for _ in range(2):
        room.connect("bo")
        room.connect("bo", False)
        room.wait(GRACE - 1)
        assert ending(room) is None
    room.wait(1)
    assert ending(room) == ("X", "abandoned")


def test_the_first_move_does_not_restart_an_absence():
    room = Simulation()
    room.connect("bo", False)
    room.wait(GRACE - 1)
    room.play("b2")
    room.wait(1)
    assert ending(room) == ("X", "abandoned")


@pytest.mark.parametrize("options", [{}, {"bot": "easy"}])
def test_a_game_waits_when_no_person_is_there_to_claim_it(options):
    room = Simulation(**options)
    room.play("b2")
    room.connect("bo", False)
    room.connect("ann", False)
    room.wait(GRACE * 10)
    assert ending(room) is None


def test_a_player_on_a_dead_node_wins_nothing():
    room = Simulation()
    room.play("b2")
    room.connect("bo", False)
    room.live.remove("ann")
    room.wait(GRACE * 2)
    assert (ending(room), room.state.players["X"].online) == (None, False)


@pytest.mark.parametrize(
    ("who", "public", "status"), [("bo", False, "waiting"), ("ann", True, "waiting"), ("ann", False, "playing")]
)
def test_before_the_first_move_an_absence_frees_any_seat_but_a_private_creators(who, public, status):
    room = Simulation(public=public)
    room.connect(who, False)
    room.wait(GRACE)
    assert room.state.status == status


def test_clocks_start_once_both_have_moved_and_the_flag_falls_on_time():
    room = Simulation(clock=CLOCK)
    for cell in ("b2", "a1"):
        room.wait(30_000)
        assert room.state.clock.running is None
        room.play(cell)
    room.wait(3000)
    room.play("c3")
    room.wait(9999)
    assert (room.state.clock.X, room.state.clock.O, room.state.clock.running) == (9000, 1, "O")
    room.wait(1)
    assert (ending(room), room.state.clock.O, room.state.clock.running) == (("X", "timeout"), 0, None)


@pytest.mark.parametrize(("moves", "winner"), [("", "O"), ("b2", "X")])
def test_not_making_a_first_move_loses_a_timed_game(moves, winner):
    room = Simulation(clock=CLOCK)
    room.play(moves)
    room.wait(GRACE)
    assert ending(room) == (winner, "timeout")


def test_a_finished_game_keeps_its_link_through_renames():
    room, links = Simulation(), []
    for name in ("Anna", "Annie"):
        room.do("ann", "resign")
        links.append(finished_games(room.room)[-1].link)
        room.do("ann", "rename", name="Passing")
        room.do("ann", "rematch")
        room.do("bo", "rematch")
        room.do("ann", "rename", name=name)
    room.do("ann", "resign")
    first, second, third = finished_games(room.room)
    assert [first.link, second.link] == links
    assert (second.players["O"], third.players["X"]) == ("Anna", "Annie")


def test_a_player_can_change_their_name_at_any_time():
    room = Simulation(guest=None)
    for name, step in [("A", lambda: room.join("bo")), ("B", lambda: room.do("bo", "resign")), ("C", lambda: None)]:
        room.do("ann", "rename", name=name)
        step()
        assert room.state.players["X"].name == name
