"""The shortcuts, held equal to the library."""

from itertools import pairwise
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from noughts.node.transport import framing
from noughts.node.transport.framing import Closed, Framer, text_header


def unmasked(first_byte, payload):
    """With a mask of zeros, a payload that is itself a frame looks like one on the wire."""
    size = bytes([0x80 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2)
    return bytes([first_byte]) + size + bytes(4) + payload


PING = unmasked(0x81, b'{"type":"ping"}')
payloads = st.sampled_from(
    [b"", PING, b"x" * 125, b"x" * 126, "é".encode(), b"\xff", b"\x03\xe8", b"\x03\xe9"]
) | st.binary(max_size=8)
frames = st.builds(unmasked, st.sampled_from([0x81] * 6 + [0x8A, 0x89, 0x82, 0x01, 0x00, 0x80, 0x88, 0xC1]), payloads)


def received(reads):
    framer, events = Framer(), []
    for read in reads:
        events += framer.receive(read)
        if events and isinstance(events[-1], Closed):
            return [*events[:-1], "no message"], [*framer.data_to_send(), events[-1].answer, b""]
        if not framer.is_open:
            break
    return events, framer.data_to_send()


@given(st.lists(frames, max_size=6), st.data())
def test_the_short_path_gives_what_the_library_gives_however_the_bytes_are_split(sent, data):
    stream = b"".join(sent)
    # Most cuts fall where a frame ends, or where its payload begins, as those are the ones that can mislead.
    likely = [len(b"".join(sent[:count])) + extra for count in range(len(sent) + 1) for extra in (0, 6)]
    cuts = data.draw(st.sets(st.sampled_from(likely) | st.integers(0, len(stream)), max_size=12))
    reads = [stream[start:end] for start, end in pairwise(sorted({0, len(stream), *cuts})) if stream[start:end]]
    with patch.object(framing, "short_frame", lambda data: None):
        expected = received(reads)
    assert received(reads) == expected


def test_the_short_path_is_taken_again_after_a_split_frame():
    with patch.object(framing, "short_frame", lambda data: "short" if data == PING else None):
        assert received([PING[:3], PING[3:] + PING, PING])[0] == [b'{"type":"ping"}'] * 2 + ["short"]


@given(st.sampled_from([0, 125, 126, 65535, 65536]))
def test_a_text_frame_is_the_one_that_the_library_would_write(size):
    assert text_header(size) + b"x" * size == Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)


@given(st.sampled_from([b"", b"\x03\xe8", b"\x03\xe9"]))
def test_a_usual_close_takes_the_short_path_and_is_echoed(code):
    assert Framer().receive(unmasked(0x88, code)) == [Closed(Frame(Opcode.CLOSE, code).serialize(mask=False))]
