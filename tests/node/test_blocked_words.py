"""Blocked words: how a list is read, and which names, codes and nicknames it stops."""

import json
from itertools import product
from random import Random

import pytest

from noughts.node.moderation.word_list import read_list
from noughts.node.moderation.words import BlockedWords
from noughts.protocol.errors import Refused
from noughts.protocol.invitations import ALPHABET
from noughts.tournaments.names import NICKNAMES, nickname
from tests.harness.tournaments import gather, points


def is_refused(entry, name):
    try:
        BlockedWords([entry]).check(name)
    except Refused:
        return True
    return False


@pytest.mark.parametrize(
    ("entry", "refused", "allowed"),
    [
        ("smelly", "Smelly_9|SmellyPete|PeteSmelly|SMELLYPete|SMELLYpete|sMeLLy|smelly99", "Smellyvale|Smel Ly|smell"),
        ("smelly", "ＳＭＥＬＬＹ!|sme\u200dlly|ꜱᴍᴇʟʟʏ|🆂🅼🅴🅻🅻🆈|s\u0336melly|smellyعلي|小明smelly", "smélly|smeły"),
        ("very bad", "Very  Bad|very-bad|very_bad|Very.Bad|VeryBad|verybad", "very|very badger|ver ybad"),
        ("a$$", "an A$$", "a|A cat"),
        ("d'oh", "D\u2019oh|doh", "oh"),
        ("\u201crude\u201d", "rude", "Prudence"),
        ("débile", "DEBILE|Débile|de\u0301bile|LéoDébile|ZoéDebile", "débilé|débilement"),
        ("cono", "Cono", "coño"),
        ("nœud", "NOEUD|Nœud", "nud"),
        ("blöd", "BLÖD|blod|Bloed", "blöde"),
        ("straße", "STRASSE", "Strasser"),
        ("głupi", "Glupi", "głupio"),
        ("χαζός", "ΧΑΖΟΣ", "χαζ"),
        ("дурёха", "МашаДуреха", "дура"),
        ("أحمق", "احمق|أَحْمَق|علي إحمق|أحـــمق", "أحمد"),
        ("احمَق", "أحمق|احمق", "حمق"),
        ("غبية", "غبيه|غبیة", "غبي"),
        ("غباء", "غبا", "غبار"),
        ("טיפש", "טִיפֵּשׁ", "טיפ"),
        ("笨蛋", "大笨蛋|小明笨蛋了|笨 蛋", "蛋"),
        ("ばか", "たろうばかです", "はか"),
        ("バカ", "タロウバカ|ﾊﾞｶ", "ハカ"),
        ("바보", "철수바보", "바봉"),
        ("โง่", "สมชายโง่มาก", "โงน"),
        ("ល្ងង់", "សុខល្ងង់", "សុខ"),
        ("कुत्ता", "राम कुत्ता", "कत्त"),
        ("12.", "12.", "Year 12|Year 12 B|12"),
        ("69", "Team 69|Bo69|69.|٦٩", "1969|Year 6 9"),
        ("🖕", "Bo🖕🏽", "Bo👍"),
        ("---", "", "Ann|Ann-Marie"),
    ],
)
def test_an_entry_stops_names_as_children_type_them(entry, refused, allowed):
    names = [name for name in f"{refused}|{allowed}".split("|") if name]
    assert "|".join(name for name in names if is_refused(entry, name)) == refused


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        (
            '\ufeff# ours\r\n\r\n Rude \t"very bad" , x;a$$\n傻瓜、笨蛋 # too',
            "Rude/very bad/x/a$$/傻瓜/笨蛋",
        ),
        ("rude, bad\nsmelly, stinky", "rude/bad/smelly/stinky"),
        ("rude,\nsmelly,\n69,88\n13.\n2 of us\nf***\nf*ck\n<3", "rude/smelly/69/88/13./2 of us/f***/f*ck/<3"),
        ('"sh|t"\n"fuc*"\n"oh, no; no"\nבנז"ל\x1a', 'sh|t/fuc*/oh, no; no/בנז"ל'),
    ],
)
def test_a_plain_list_is_read_as_people_save_it(text, entries):
    assert "/".join(read_list(text)) == entries


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "table") for text in ("smelly,2,Mild", "smelly\t-2", '"smelly";"1.5"', "smelly 12\nrude 7")),
        *((text, "table") for text in ("word,level\nsmelly,mild", "smelly, mild\nrude, mild")),
        *((json.dumps(["smelly", "rude"], indent=indent), "JSON") for indent in (None, 2)),
        *((text, "JSON") for text in ('{"word": "smelly"}', "<w>smelly</w>", "// mild, or worse", "```csv")),
        *((text, "numbered") for text in ("1. smelly", "1)smelly", "* smelly")),
        *((text, "label") for text in ("smelly|2", "words:", "smelly = 2", "smelly (mild)", "smelly - mild")),
        *((text, "wildcard") for text in ("smell*", "*smelly", "**smelly**", r"\bsmelly\b", "sm[e3]lly")),
        ('"smelly, rude', "never closes"),
        ("smelly " * 9, "over 60 characters"),
        pytest.param("a" * 200_000, "over 60 characters", id="a very long entry"),
    ],
)
def test_a_file_that_is_no_plain_list_is_refused_with_its_line_and_the_cause(text, cause):
    with pytest.raises(ValueError, match=f"^line 3, .*{cause}"):
        read_list(f"# ours\n\n{text}")


async def test_a_node_says_how_many_entries_it_read_or_why_it_cannot(lab):
    async def failure(file):
        return (await lab.failure("serve", "--port", "0", "--blocked-words", file))[1]

    (file := lab.place()).write_text("rude\nsmelly, very bad")
    [read] = (await lab.server("--blocked-words", file)).logged("blocked_words")
    assert read["entries"] == 3
    for encoding, line in (("utf-16-le", 1), ("latin-1", 2)):
        file.write_text("rude\ndébile", encoding)
        assert f"line {line}," in (said := await failure(file))
        assert "not UTF-8" in said
    assert "no end" in await failure("/dev/zero")
    assert "No such file" in await failure(lab.place())


def test_a_code_holds_a_word_anywhere_and_a_short_one_only_whole():
    codes = ["HJQ2C4", "2CHJQ4", "CD69HJ", "C269HJ", "HJ2QC4"]
    assert list(filter(BlockedWords(["hjq", "69"]).blocks, codes)) == codes[:3]


def test_nicknames_outlast_a_list_that_blocks_them():
    assert nickname(Random(0), ["Snow Fox"], str, "Snow Fox".__ne__) == "Snow Fox (2)"
    assert nickname(Random(0), [], str, lambda name: True) == "Anonymous"


async def test_no_code_or_nickname_that_a_node_makes_holds_a_blocked_word(lab):
    places = {name.split()[0] for name in NICKNAMES} - {"Moon"}
    (file := lab.place()).write_text("\n".join([*places, *map("".join, product("2345", ALPHABET, ALPHABET))]))
    server = await lab.server("--blocked-words", file)
    codes, names = [], []
    for number in range(8):
        host, _ = await gather(lab, [server], ["Ann", "Bo"], nicknames=True)
        await host.do("rename_player", player=1)
        await host.do("start_round", round=1)
        names += points(host.tournament)
        ways = [("create", {}), ("create", {"token": str(number) * 22}), ("quick_match", {}), ("quick_match", {})]
        codes += [(await lab.peer(server, kind, **fields)).room for kind, fields in ways]
        codes += [host.tournament["code"], host.tournament["pairings"][0]["room"]]
    assert [code for code in codes if set(code[:4]) & set("2345")] == []
    assert {name.split()[0] for name in names} == {"Moon"}
