"""What must hold of every language's file, and of the made-up one."""

import re
import subprocess
import sys
from functools import cache
from random import Random

import pytest

from noughts.game.analysis import analyze
from noughts.game.board import board_of
from noughts.node.languages import Language, offered
from noughts.protocol.names import MAX_NAME
from noughts.tournaments.names import NICKNAMES, nickname
from noughts.tournaments.tournament import MAX_PLAYERS
from tests.harness import made_up, plain_game

NAMED = re.compile(r"[a-c][1-3](?:-[a-c][1-3])*|(?<![A-Za-zÀ-ÿ])[XO](?![A-Za-zÀ-ÿ])")


@cache
def explanations():
    """All that is said of any move in any position, each once."""
    said = set()
    for text in plain_game.reachable():
        board = board_of(text, "X")
        for label in analyze(board).cells.values():
            said |= {label["why"], label["label"], *(idea.text for idea in label["ideas"])}
    return said


def names_the_same(language):
    for english in explanations():
        said = language.say(english)
        assert set(NAMED.findall(said)) == set(NAMED.findall(english)), (english, said)
        yield said


def test_every_explanation_goes_through_the_catalogue(tmp_path):
    said = list(names_the_same(Language(made_up.TAG, made_up.write(tmp_path))))
    assert (len(said) > 1000, [each for each in said if made_up.bypassing(each) or "{" in each]) == (True, [])


@pytest.mark.parametrize("tag", offered())
def test_every_explanation_names_the_same_cells_and_marks_as_the_english(tag):
    assert len(list(names_the_same(offered()[tag]))) == len(explanations())


@pytest.mark.parametrize("tag", offered())
def test_a_full_tournament_has_whole_nicknames_and_no_two_alike(tag):
    say, rng, given = offered()[tag].say, Random(1), []
    whole = set(map(say, NICKNAMES))
    assert [name for name in whole if len(name) > MAX_NAME] == []
    for _ in range(MAX_PLAYERS):
        given.append(nickname(rng, given, say, lambda name: False))
    assert len(whole.intersection(given)) == MAX_PLAYERS


def test_the_help_loads_no_language():
    command = [sys.executable, "-X", "importtime", "-m", "noughts_cli", "--help"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert ("click" in loaded, "babel" in loaded, "languages" in loaded) == (True, False, False)
