import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from noughts.protocol.parsing import REQUESTS, BadRequest
from tests.harness.parsing import parse


def read(**fields):
    return parse(json.dumps(fields).encode())


def test_letter_case_blanks_nulls_and_unknown_fields_do_not_matter():
    request = read(type="create", mark=" o ", bot="EASY ", name=None, public=None, colour="red")
    assert (request.mark, request.bot, request.name, request.public) == ("O", "easy", "Anonymous", False)
    assert (read(type="move", cell=" B2\n").cell, read(type="watch", room=" k7qf2m ").room) == ("b2", "K7QF2M")


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("李" * 24, "李" * 24),
        ("e\u0301" * 24, "é" * 24),
        ("\x1b[31mAnn\x07\x9b", "[31mAnn"),
        ("\u202eAnn\u2066\u200f", "Ann"),
        ("Ann\nBo\u2028C", "Ann Bo C"),
        ("می\u200cخواهم", "می\u200cخواهم"),
        ("\u200b \u200d", "Anonymous"),
    ],
)
def test_names_are_cleaned(name, kept):
    assert read(type="create", name=name).name == kept


@pytest.mark.parametrize(
    "fields",
    [
        *({"type": "move", "cell": cell} for cell in (-1, True, 1.5, None, "d4", "", ["b2"])),
        *({"type": "create", "name": name} for name in ("x" * 25, "\ud800", 7)),
        *({"type": "create", "clock": {"initial": s}} for s in (4, 3601, "60", True, float("nan"))),
        {"type": "move", "cell": "b2", "ply": True},
        {"type": "join", "room": "K7QF2M", "token": "secret"},
        {"type": "analyze", "board": "XO"},
        {"type": "analyze"},
        {"type": "dance"},
        {"type": ["move"]},
    ],
)
def test_a_bad_request_is_refused_with_its_id_and_never_its_token(fields):
    with pytest.raises(BadRequest) as refusal:
        read(id="mine", **fields)
    assert refusal.value.id == "mine"
    assert "secret" not in refusal.value.message


TEXT = st.text(st.characters(), max_size=30) | st.sampled_from(["b2", "X", "easy", "....X...."])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["initial", "increment"]), inner),
    max_leaves=4,
)
FIELDS = sorted({field for model in REQUESTS.values() for field in model.model_fields})
FRAMES = st.builds(
    lambda kind, rest: json.dumps({"type": kind, **rest}).encode(),
    st.sampled_from(sorted(REQUESTS)),
    st.dictionaries(st.sampled_from(FIELDS), VALUES, max_size=5),
)


@settings(max_examples=800)
@given(FRAMES | st.binary() | st.sampled_from([b"[" * 4000, b"9" * 4096, b'{"id":1e999}']))
def test_any_frame_is_a_request_or_a_refusal_that_can_be_sent(frame):
    try:
        assert parse(frame).type in REQUESTS
    except BadRequest as refusal:
        assert refusal.message.isprintable()  # noqa: PT017
