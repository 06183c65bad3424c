"""Every reader of people's text takes linear time, as a node runs them all on its event loop.

Nothing here is timed. The texts are far longer than a node lets in: so long that a linear reader needs some
milliseconds for one, and a quadratic reader needs minutes, and so is stopped as a test that hangs.
"""

from contextlib import suppress
from ipaddress import ip_network
from random import Random

import pytest
from websockets.datastructures import Headers
from websockets.http11 import Request

from noughts.game import practice
from noughts.game.diagrams import read_board
from noughts.game.notation import normalized, read_cell, read_moves
from noughts.node.moderation.word_list import read_list
from noughts.node.moderation.words import BlockedWords
from noughts.node.site.files import File, static_file
from noughts.node.site.preference import preferred
from noughts.node.transport.admission import client_address
from noughts.node.transport.handshake import usual_handshake
from noughts.protocol.games import read_game, read_position
from noughts.protocol.invitations import find_invitation
from noughts.protocol.names import MAX_TITLE, folded, read_name, read_title

pytestmark = pytest.mark.timeout(20)

LENGTH = 150_000
# Combining marks that normalising must sort: two out of order, and one letter that comes apart into two.
MARKS = ["\u0301\u0316", "\u0f73"]


def request(path="/", **headers):
    return Request(path, Headers({name.replace("_", "-"): value for name, value in headers.items()}))


def language_by_headers(text):
    preferred(request(Accept_Language=text, Cookie=text))


def language_by_query(text):
    preferred(request(f"/?{text}"))


def encoding(text):
    File.of("html", b"").served(request(Accept_Encoding=text, If_None_Match=text))


def file_name(text):
    static_file(text, preferred(request()))


def forwarded_address(text):
    client_address("10.0.0.1", [text], [ip_network("10.0.0.0/8")])


def handshake(text):
    usual_handshake(f"GET /ws HTTP/1.1\r\n{text}".encode())


def blocked_words(text):
    BlockedWords(["rude", "very rude words"]).check(None, text)


def practice_task(text):
    practice.resume(text)


def practice_answer(text):
    practice.check("lines:", text, Random(0))


# A reader, a text with {} where the run goes, and the units of which a run is made.
RUNS = [
    (read_game, "?moves={}", ["+", ".", ".+", "+x", "+x+", "%20", "%", "&", "&x=", "&amp;", "#"]),
    (read_game, "?moves=a1{}1", ["+", ")", "+a", "%0A"]),
    (read_game, "?moves=a1+{}1", ["a"]),
    (read_game, "{}", ["?", "?a", "? ", "?moves", "moves=", "?moves="]),
    (read_position, "{}!", ["x ", " ", "1", "1,", "a1"]),
    (read_position, "x{}!", [" "]),
    (read_position, "?board={}!", ["+", "."]),
    (read_moves, "{}!", ["1", "1 ", "1.", ".", " ", "-", "a1", "a1 ", "x a1 o ", "\u0661", "\u200b", "\ufdfa", *MARKS]),
    (read_moves, "1{}!", [" "]),
    (read_cell, "{}!", [" ", "1"]),
    (read_board, "{}!", [" ", "\n", "/", ".", "x", "|", ",", "[", "[]", '"', "```\n", "null ", ",positive ", "\\n"]),
    (read_board, "{}", ["[", "[ ", "[,", "[]", '"x"', "\t"]),
    (read_board, "```{}!", ["a"]),
    (read_board, ",positive{}!", [" "]),
    (read_board, "x/x/x/{}!", ["-", "|", "| ", "--- ", ":"]),
    (read_board, "x/x/x/a{}b!", [" ", "|"]),
    (read_board, "{}x/x/x", [" ", "|", "3 "]),
    (find_invitation, "{}", ["/r/", "/r", "/r/-", "/t/a", "/", "?", "a?", "a/", "#", "%", "%23", "\\", "-", "a", "a "]),
    (find_invitation, "{}", ["#key=", "#key", "--server ", "--server=a ", "room ", "room-", "ACDEFH ", "://", *MARKS]),
    (find_invitation, "/r/a{}o", ["-", " ", "/"]),
    (find_invitation, "room{}o", ["-", " is"]),
    (find_invitation, "/r/ACDEFH#key={}", ["a", ".", "a.", "%", "\\"]),
    (find_invitation, "{}/r/ACDEFH#key=a", ["_", "[", "(", "://"]),
    (find_invitation, "ACDEFH --server {}a", [".", "["]),
    (read_name, "{}", [" ", "a", "a ", "\0", "\u200d", "\u2800", "\u0301", *MARKS]),
    (folded, "{}", ["\u200d", "\ufdfa", *MARKS]),
    (blocked_words, "{}", ["a", "a ", "a1", ".", "!", "very ", "\u4e00", "aB", "AB", "1.", "\u0e01", *MARKS]),
    (blocked_words, "a{}!", ["\u0301", "\u200d"]),
    (read_list, "{}!", ["a", "a,", "1", "1,", " 1", '"', '",', '""', "[a", "[", "-", " -", "#", " ", "\t"]),
    (practice_task, "lines:{}", ["a1-", ":"]),
    (practice_task, "hold:{}", ["a1,"]),
    (practice_answer, "{}", [" ", "a1 b1 c1 "]),
    (language_by_headers, "{}!", [" ", ",", ", ", ";", "a", "a,", "a;q=1,", ";lang=a"]),
    (language_by_headers, "a{}!", [" ", "; "]),
    (language_by_query, "lang={}", ["+", "-", "%", "&", "&lang=a"]),
    (encoding, "{}", ["gzip;q=0,", " "]),
    (encoding, "gzip;q=0.{}!", ["0", " "]),
    (file_name, "app-{}!", ["a", "a-"]),
    (forwarded_address, "{}!", ["1", "1.", "1:", ":", "[", " ", ","]),
    (forwarded_address, "[{}!", ["]", "]:1"]),
    (forwarded_address, "{}10.0.0.2", ["10.0.0.2,"]),
    (handshake, "{}", ["a", "a: ", "a: b\r\n", "\r\n"]),
]


@pytest.mark.parametrize(("read", "text", "unit"), [(read, text, unit) for read, text, units in RUNS for unit in units])
def test_a_long_run_is_read_or_refused_without_hanging(read, text, unit):
    with suppress(ValueError):
        read(text.format(unit * (LENGTH // len(unit))))


@pytest.mark.parametrize(("name", "choice"), [("Accept-Language", "de"), ("Cookie", "lang=de")])
def test_a_header_that_is_repeated_is_read_for_a_language_only_as_far_as_one_line(name, choice):
    filler = [(name, "a," * 4000)]
    assert preferred(Request("/", Headers([*filler, (name, choice)]))).tag == "de"
    assert preferred(Request("/", Headers([*filler * 2, (name, choice)]))).tag == "en"


def test_a_long_text_keeps_each_accent_on_its_letter():
    assert normalized("NFC", "e\u0301" * 1000) == "\u00e9" * 1000
    assert read_title("\u03b1\u0314\u0342\u0345" * MAX_TITLE) == "\u1f87" * MAX_TITLE
