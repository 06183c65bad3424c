"""Reads every explanation as a person would, and checks each of its claims on a board."""

import re

import pytest

from noughts.game.analysis import analyze
from noughts.game.board import board_of
from tests.harness import plain_game as plain

CELL, LINE = "([abc][123])", "([abc][123]-[abc][123]-[abc][123])"
LINES = r"((?:[abc][123]-[abc][123]-[abc][123](?:, | and | or )?)+)"
BOTH = f"both {CELL} and {CELL}"


def on(board, line):
    indexes = [plain.NAMES.index(cell) for cell in line.split("-")]
    assert tuple(sorted(indexes)) in plain.TRIPLES
    return sorted(board[index] for index in indexes)


def wins(board, mark):
    return {cell for cell in plain.empties(board) if plain.winner(plain.placed(board, cell, mark)) == mark}


class Reader:
    """Plays along with the words. `self.board` is the position reached, and `self.last` is who made it."""

    def __init__(self, board, cell):
        self.before, self.cell, self.me = board, cell, plain.turn(board)
        self.them = plain.other(self.me)
        self.start()

    def start(self):
        self.board, self.last, self.last_cell = plain.placed(self.before, self.cell, self.me), self.me, self.cell

    def put(self, cell, mark=None):
        assert not plain.winner(self.board)
        assert mark in (None, plain.turn(self.board))
        self.last, self.last_cell = plain.turn(self.board), cell
        self.board = plain.placed(self.board, cell, self.last)

    def instead(self, cell):
        assert plain.value(self.before, cell)[0] == "win"
        assert cell != self.cell
        self.board = self.before
        self.put(cell)

    def completes(self, lines):
        assert all(on(self.board, line) == [self.last] * 3 for line in re.findall(LINE, lines))

    def blocks(self, line):
        assert self.cell in line
        assert on(self.before, line) == [".", self.them, self.them]

    def threatens(self, line):
        assert self.last_cell in line
        assert on(self.board, line) == [".", self.last, self.last]

    def keeps(self, line):
        assert on(self.before, line) == on(self.board, line) == [".", self.me, self.me]

    def forced(self, mark, cell):
        assert wins(self.board, self.last) == {cell}
        assert not wins(self.board, mark)
        self.put(cell, mark)

    def forks(self, first, second):
        assert first != second
        assert {first, second} <= wins(self.board, self.last)
        assert not wins(self.board, plain.other(self.last))

    def leaves_open(self, line, mark, cell):
        self.put(cell, mark)
        self.completes(line)

    def no_defence(self):
        assert {plain.value(self.board, cell)[0] for cell in plain.legal(self.board)} == {"loss"}

    def stops(self, mark, cell, first, second):
        assert mark == self.them
        assert {first, second} <= wins(plain.placed(self.before, cell, mark), mark)
        assert all(len(wins(plain.placed(self.board, each, mark), mark)) < 2 for each in plain.empties(self.board))

    def shuts_out(self, mark, lines):
        for line in re.findall(LINE, lines):
            assert (mark, self.me in on(self.before, line), self.me in on(self.board, line)) == (self.them, False, True)

    def starts(self, count, mark, lines):
        found = re.findall(LINE, lines)
        assert (mark, len(found)) == (self.me, ["one", "two", "three", "four"].index(count) + 1)
        assert all(self.cell in line and on(self.board, line) == [".", ".", mark] for line in found)

    def dead(self):
        through = [triple for triple in plain.TRIPLES if plain.NAMES.index(self.cell) in triple]
        assert all({"X", "O"} <= {self.before[index] for index in triple} for triple in through)

    def draws(self):
        assert plain.value(self.before, self.cell)[0] == "draw"


CLAIMS = {
    f"[Pp]asses up a (?:faster )?win: (?:after )?{CELL}": Reader.instead,
    "Playing [abc][123]": Reader.start,
    f"[Cc]ompletes {LINES}": Reader.completes,
    f"[Bb]locks {LINE}": Reader.blocks,
    f"[Tt]hreatens {LINE}": Reader.threatens,
    f"keeps the threat on {LINE}": Reader.keeps,
    f"([XO])(?:'s| must)? block on {CELL}": Reader.forced,
    f"([XO]) (?:play|tries|forks with) {CELL}": lambda reader, mark, cell: reader.put(cell, mark),
    f"if {CELL}": Reader.put,
    f"threaten(?:s|ing) {BOTH}": Reader.forks,
    f"[Ll]eaves {LINE} open, so ([XO]) wins on {CELL}": Reader.leaves_open,
    "no defence": Reader.no_defence,
    f"Stops ([XO])'s fork on {CELL}, aimed at {BOTH}": Reader.stops,
    f"Keeps ([XO]) from ever completing {LINES}": Reader.shuts_out,
    rf"Starts (\w+) lines? for ([XO]): {LINES}": Reader.starts,
    "already holds both marks": Reader.dead,
    "is a draw|only draws": Reader.draws,
}
ANY_CLAIM = re.compile("|".join(CLAIMS))
PATTERNS = {re.compile(pattern): check for pattern, check in CLAIMS.items()}


@pytest.mark.slow
def test_every_claim_in_every_explanation_is_true_on_the_board():
    checked = 0
    for text in plain.reachable():
        labels = analyze(board_of(text, "X")).cells
        could_win = any(label["outcome"] == "win" for label in labels.values())
        for cell, label in labels.items():
            why, reader = label["why"], Reader(text, cell)
            assert 1 <= why.count(".") <= 2, why
            assert why.startswith("Passes up") == (could_win and not label["best"]), why
            assert not re.search(CELL, ANY_CLAIM.sub("", why)), f"a cell is named outside any claim: {why}"
            if label["outcome"] != "draw":
                assert re.search(f"(?:ompletes|eaves) {LINE}|{BOTH}", why.rpartition("Playing")[2]), why
            assert ANY_CLAIM.search(why)
            for claim in ANY_CLAIM.finditer(why):
                check, found = next((c, m) for p, c in PATTERNS.items() if (m := p.fullmatch(claim[0])))
                check(reader, *found.groups())
            checked += 1
    assert checked == 16_167
