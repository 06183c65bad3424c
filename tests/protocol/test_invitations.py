import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from noughts.game.notation import Unreadable
from noughts.protocol.invitations import (
    ALPHABET,
    Invitation,
    find_invitation,
    is_code,
    personal_link,
    read_code,
    without_keys,
)
from noughts.protocol.parsing import BadRequest
from tests.harness.parsing import parse

SITE = "https://example.org:8443"
LINK = f"{SITE}/r/HF6VMF"


@pytest.mark.parametrize(
    "text",
    [
        *(f"{LINK}{end}" for end in (".", ")", "/", "…", "%20see%20you", "?from=a2c3d4", " see you there", "见")),
        *(f"{left}{LINK}{right}" for left, right in ("()", "<>", "[]", "“”", "**", "__", "「」")),
        f"Play noughts with me: {LINK}",
        f"me:{LINK}",
        f"[example.org/r/HF6VMF]({LINK})",
        f"https://mail.example/?url={LINK.replace(':', '%3A').replace('/', '%2F')}&data=a2c3d4",
        f"Jay234 would rather join the 3rd game, no matter the room effect: {LINK}",
        f"MY ROOM RATHER: {LINK}",
        f"{LINK} from https://example.com/r/tictactoe",
        f"{SITE}/r/hf6-vmf",
        *(f"{SITE}/r/{code}" for code in ("HF٦VMF", "HF۶VMF", "ＨＦ６ｖｍｆ", "HF\u200f٦\u200fVMF", "HF%D9%A6VMF")),
        f"{SITE}/r/H F 6 V M F",
        f"noughts join HF6VMF --server {SITE}",
        f"Run `noughts watch hf6vmf --server={SITE}`.",
        f"noughts join —server {SITE} HF6VMF",
        f"Room HF6VMF. You are X.\nTo invite someone: noughts join HF6VMF --server {SITE}\nOr send this link: {LINK}\n",
    ],
)
def test_a_link_or_a_command_names_its_room_and_its_server(text):
    assert find_invitation(text) == Invitation("HF6VMF", SITE)


@pytest.mark.parametrize("server", ["pi.local:8765", "[::1]:9", "http://[::1]:9", "https://a2c3d4.org/games", "market"])
@pytest.mark.parametrize("form", ["{}/r/HF6VMF", "({}/r/HF6VMF)", "[{}/r/HF6VMF]", "[join HF6VMF --server {}]"])
def test_the_server_is_kept_as_it_was_written(form, server):
    assert find_invitation(form.format(server)) == Invitation("HF6VMF", server)


@pytest.mark.parametrize(
    "text",
    [
        *("hf6vmf", "HF6 VMF", "hf6–vmf", "hf 6v mf", "H.F.6.V.M.F", "ＨＦ６ＶＭＦ", "\ufeffHF6\u200bVM\u00adF"),
        *("Room HF6VMF", "room hf6 vmf, rather", "noughts join HF6VMF", "/r/HF6VMF", "房间HF6VMF见", "(HF6VMF)"),
        *("hf6vmf on the 3rd", "hf6vmf?from=mail", "Hf6vmf, no matter", "HF6VMF or hf6vmf", "call 234567 about hf6vmf"),
        "Room HF6VMF is full. To watch it: noughts watch HF6VMF",
    ],
)
def test_a_code_as_people_pass_it_on(text):
    assert find_invitation(text) == Invitation("HF6VMF")


KEY = "a-K7QF2M-x_9fkq0Zw3lPo_"


@pytest.mark.parametrize(
    "text",
    [
        *(f"{left}{LINK}#key={KEY}{right}" for left, right in (("", "."), "()", "<>", "“”", "**", "__", ("", "%20hi"))),
        f"[my seat]({LINK}/?utm=1#key={KEY})",
        f"https://mail.example/?url={LINK}%23key%3D{KEY}&data=1",
        f"{LINK}\\#key\\={KEY}".replace("_", "\\_"),
        f"{LINK}#key={KEY}\nand invite him to http://other.example/r/ACDEFH",
        f"noughts resume HF6VMF#key={KEY} --server {SITE}",
        f"{SITE}/t/HF6VMF#key={KEY}",
    ],
)
def test_a_personal_link_has_its_key_which_is_never_shown(text):
    assert find_invitation(text) == Invitation("HF6VMF", SITE, KEY)
    assert "9fkq" not in repr(find_invitation(text)) + without_keys(text)


def test_a_token_of_ones_own_survives_its_link():
    assert find_invitation(personal_link(LINK, "a/b+c=dé.")).key == "a/b+c=dé."


@given(st.text(ALPHABET, min_size=6, max_size=6))
def test_any_code_beats_the_words_around_it(code):
    for form in ("{}", "{}.", "Room {}. Type accept or decline.", "rather noughts join {}", "the cat h/r/{} market"):
        assert read_code(form.format(code)) == read_code(form.format(code.lower())) == code


@pytest.mark.parametrize(
    "text",
    [
        "",
        "hello there",
        "http://a2c3d4.org",
        "rather a matter",
        "HF6VM",
        "HF6VMFX",
        "HF6VM0",
        f"{SITE}/r/HF6VM0 rather",
        SITE,
    ],
)
def test_text_with_no_code_is_no_room_and_no_bad_request(text):
    assert parse(json.dumps({"type": "watch", "room": text}).encode()).room == ""


@pytest.mark.parametrize(
    "text", ["HF6VMF K7QF2M", "hf6vmf,k7qf2m", "Room ACDEFH or HJKMNP", "room acdefh or room hjkmnp"]
)
def test_two_codes_are_ambiguous(text):
    with pytest.raises(BadRequest, match="two room codes"):
        parse(json.dumps({"type": "join", "room": text}).encode())


def test_a_link_beats_a_code_and_the_last_link_beats_the_others():
    assert read_code(f"Room K7QF2M is full, so use {LINK}, not ACDEFH") == "HF6VMF"
    assert find_invitation(f"http://old/r/K7QF2M\n{LINK}") == Invitation("HF6VMF", SITE)


@given(st.lists(st.text(max_size=4) | st.sampled_from(["/r/", "HF6", "VMF", "room ", "--server ", "://", "%"])))
def test_any_text_gives_a_code_or_nothing(parts):
    try:
        code = read_code("".join(parts))
    except Unreadable as error:
        assert "two room codes" in str(error)  # noqa: PT017
    else:
        assert code == "" or is_code(code)


@pytest.mark.parametrize("text", ["٢٣٤ ٥٦٧", "۲۳۴۵۶۷", "２３４－５６７", "\u2068234567\u2069", "code ٢٣٤٥٦٧"])
def test_a_code_is_read_in_any_digits(text):
    assert read_code(text) == "234567"
