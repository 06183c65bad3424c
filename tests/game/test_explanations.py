"""Reads every explanation as a person would, and checks each of its claims on a board."""

import re

import pytest

from noughts.game.analysis import analyze
from noughts.game.board import board_of
from tests.harness import plain_game as plain

CELL, LINE = "([abc][123])", "([abc][123]-[abc][123]-[abc][123])"
LINES = r"((?:[abc][123]-[abc][123]-[abc][123](?:, | and | or )?)+)"
BOTH = f"two ways to win, on {CELL} and {CELL}"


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
        self.board, self.last, self.last_cell = plain.placed(self.before, self.cell, self.me), self.me, self.cell

    def put(self, cell, mark=None):
        assert not plain.winner(self.board)
        assert mark in (None, plain.turn(self.board))
        self.last, self.last_cell = plain.turn(self.board), cell
        self.board = plain.placed(self.board, cell, self.last)

    def instead(self, mark, cell):
        assert plain.value(self.before, cell)[0] == "win"
        assert cell != self.cell
        self.board = self.before
        self.put(cell, mark)

    def completes(self, lines):
        assert all(on(self.board, line) == [self.last] * 3 for line in re.findall(LINE, lines))

    def blocks(self, line):
        assert self.cell in line
        assert on(self.before, line) == [".", self.them, self.them]

    def threatens(self, line):
        assert self.last_cell in line
        assert on(self.board, line) == [".", self.last, self.last]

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

    def traps(self):
        assert {plain.value(self.board, cell)[0] for cell in plain.legal(self.board)} == {"loss"}

    def tries(self, mark, cell):
        self.traps()
        self.put(cell, mark)

    def is_slow(self):
        outcome, moves = plain.value(self.before, self.cell)
        assert outcome == "win"
        assert any(
            plain.value(self.before, cell) in (("win", 1), ("win", moves - 1)) for cell in plain.legal(self.before)
        )

    def stops(self, mark, cell, first, second):
        assert mark == self.them
        assert {first, second} <= wins(plain.placed(self.before, cell, mark), mark)
        assert all(len(wins(plain.placed(self.board, each, mark), mark)) < 2 for each in plain.empties(self.board))

    def shuts_out(self, mark, lines):
        for line in re.findall(LINE, lines):
            assert (mark, self.me in on(self.before, line), self.me in on(self.board, line)) == (self.them, False, True)

    def starts(self, mark, lines):
        assert all(self.cell in line and on(self.board, line) == [".", ".", mark] for line in re.findall(LINE, lines))

    def draws(self):
        assert plain.value(self.before, self.cell)[0] == "draw"

    def bears_out(self, outcome):
        """The last line or fork was made by the side that the label says will win."""
        assert outcome == "draw" or self.last == (self.me if outcome == "win" else self.them)


CLAIMS = {
    f"Instead, ([XO]) can play {CELL}": Reader.instead,
    f"(?:completes|three in a row:) {LINES}": Reader.completes,
    f"blocks {LINE}": Reader.blocks,
    f"threatens to complete {LINE}": Reader.threatens,
    f"([XO]) (?:has to block|blocks) on {CELL}": Reader.forced,
    f"([XO]) (?:can play|plays) {CELL}": lambda reader, mark, cell: reader.put(cell, mark),
    f"([XO]) has no safe move, and might try {CELL}": Reader.tries,
    BOTH: Reader.forks,
    "sets? a trap": Reader.traps,
    "a faster way": Reader.is_slow,
    f"leaves {LINE} open, so ([XO]) wins on {CELL}": Reader.leaves_open,
    f"stops ([XO])'s fork on {CELL}, which would threaten {CELL} and {CELL}": Reader.stops,
    f"stops ([XO]) from completing {LINES}": Reader.shuts_out,
    f"gives ([XO]) a start on {LINES}": Reader.starts,
    "a draw|can no longer win for sure": Reader.draws,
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
            assert ("Instead" in why) == (could_win and not label["best"]), why
            assert not re.search(CELL, ANY_CLAIM.sub("", why)), f"a cell is named outside any claim: {why}"
            if label["outcome"] != "draw":
                assert re.search(f"(?:completes|leaves) {LINE}|{BOTH}", why.partition("Instead")[0]), why
            assert ANY_CLAIM.search(why)
            for claim in ANY_CLAIM.finditer(why):
                check, found = next((c, m) for p, c in PATTERNS.items() if (m := p.fullmatch(claim[0])))
                if check is Reader.instead:
                    reader.bears_out(label["outcome"])
                check(reader, *found.groups())
            if "Instead" not in why:
                reader.bears_out(label["outcome"])
            checked += 1
    assert checked == 16_167
