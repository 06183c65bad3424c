"""The codes that a server makes."""

import hashlib
from collections import Counter
from itertools import islice, product
from math import log2
from random import Random

from noughts.protocol.invitations import ALPHABET, CODE_LENGTH, is_code, read_code
from noughts.rooms.secrets import LIKE_A_WORD, codes_for, new_code, new_codes


def nothing(code):
    return False


def test_no_new_code_is_like_a_word_and_an_old_one_that_is_can_still_be_read():
    words = ["FCK", "KKK", "WTF", "XXX", "NTM", "HDP", "TMD", "FAT", "JAP", "DYKE", "5EX", "53X", "A55", "6AY", "FA9"]
    assert [word for word in words if not LIKE_A_WORD.search(word)] == []
    rng = Random(0)
    made = [new_code(rng, nothing) for _ in range(5000)]
    assert [code for code in made if LIKE_A_WORD.search(code) or not is_code(code)] == []
    assert (len(set(made)), read_code("fck8yy")) == (5000, "FCK8YY")


def test_codes_lose_under_one_bit():
    """The rule looks at three signs at a time, so all codes can be counted by their last two."""
    allowed = [three for three in map("".join, product(ALPHABET, repeat=3)) if not LIKE_A_WORD.search(three)]
    by_end = Counter(map("".join, product(ALPHABET, repeat=2)))
    for _ in range(CODE_LENGTH - 2):
        by_end, shorter = Counter(), by_end
        for three in allowed:
            by_end[three[1:]] += shorter[three[:2]]
    assert 0.8 < CODE_LENGTH * log2(len(ALPHABET)) - log2(by_end.total()) < 0.95


def test_a_token_leads_to_the_code_that_it_always_did_if_that_will_do():
    kept = 0
    for key in map(str, range(200)):
        number = int.from_bytes(hashlib.sha256(f"{key} 0".encode()).digest())
        released = "".join(ALPHABET[number // 26**place % 26] for place in range(6))
        first, second = islice(codes_for(key, nothing), 2)
        assert (first == released) == (not LIKE_A_WORD.search(released))
        assert next(codes_for(key, first.__eq__)) == second
        kept += first == released
    assert kept > 80


def test_there_are_codes_even_if_all_are_blocked():
    assert len(set(islice(new_codes(Random(0), lambda code: True), 3))) == 3
