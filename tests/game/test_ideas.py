"""Reads every idea of every move as a child would, and checks it on a board that shares nothing with the product."""

import re
from functools import cache

import pytest

from noughts.game.analysis import analyze
from noughts.game.board import board_of
from noughts.game.practice import resume
from noughts.game.tasks import judge
from tests.harness import plain_game as plain


@cache
def wins(board, mark):
    return {cell for cell in plain.legal(board) if plain.winner(plain.placed(board, cell, mark)) == mark}


@cache
def fork_cells(board, mark):
    return {cell for cell in plain.legal(board) if len(wins(plain.placed(board, cell, mark), mark)) > 1}


class Move:
    def __init__(self, before, cell):
        self.before, self.cell, self.me = before, cell, plain.turn(before)
        self.them, self.after = plain.other(self.me), plain.placed(before, cell, self.me)
        self.value = plain.value(before, cell)
        self.choices = {plain.value(before, each) for each in plain.legal(before)}
        self.outcomes = {outcome for outcome, _ in self.choices}
        self.mine, self.theirs = wins(self.after, self.me), wins(self.after, self.them)
        self.faced = wins(before, self.them)

    def forks(self):
        return len(self.mine) == 2 and not self.theirs

    def traps(self):
        """Whatever the reply, the mover then wins at once or has a fork that wins."""
        replies = [plain.placed(self.after, cell, self.them) for cell in plain.legal(self.after)]
        fast = {("win", 1), ("win", 2)}
        return all(fast & {plain.value(board, cell) for cell in plain.legal(board)} for board in replies)

    def completes(self, *cells):
        lines = {frozenset(cells[start : start + 3]) for start in range(0, len(cells), 3)}
        made = [triple for triple in plain.TRIPLES if {self.after[index] for index in triple} == {self.me}]
        return lines == {frozenset(plain.NAMES[index] for index in triple) for triple in made} != set()

    def lets(self):
        return self.outcomes != {"loss"}

    def is_safe(self):
        return self.value[0] == "draw"


# In a sentence, M is the mover, P the opponent, @ the move and # any other cell, and % any lines.
# Its check is given the cells of # and %.
CLAIMS = {
    "M plays @ and wins with three in a row: %.": Move.completes,
    "M plays @ and makes a fork: two ways to win, on # and #.": lambda it, *cells: it.forks() and it.mine == {*cells},
    "M plays @ and sets a trap by threatening to win on #.": lambda it, cell: it.traps() and it.mine == {cell},
    "M plays @ and sets a trap: P has no safe move.": Move.traps,
    "M plays @, but could have won right away on #.": lambda it, cell: cell in wins(it.before, it.me) & it.mine,
    "M plays @ and can still win, but there is a faster way.": lambda it: (
        it.value[0] == "win" and ("win", it.value[1] - 1) in it.choices
    ),
    "M plays @ and misses a way to win.": lambda it: "win" in it.outcomes and it.value[0] != "win",
    "M plays @ and does not block, so P can win on #.": lambda it, cell: it.faced == it.theirs == {cell},
    "M plays @, which lets P make a fork: two ways to win.": lambda it: (
        it.lets() and any(Move(it.after, cell).forks() for cell in plain.legal(it.after))
    ),
    "M plays @, and now P can win for sure with a fork.": lambda it: (
        it.lets() and any(Move(it.after, cell).traps() for cell in plain.legal(it.after))
    ),
    "M blocks on @, but P can still win on #.": lambda it, cell: {it.cell, cell} <= it.faced and cell in it.theirs,
    "M plays @, but P can still win on #.": lambda it, cell: cell in it.faced & it.theirs,
    "M has to block on @, but cannot save the game.": lambda it: it.faced == {it.cell} and it.outcomes == {"loss"},
    "M tries @, but cannot save the game.": lambda it: it.outcomes == {"loss"},
    "M plays @, the last square, and it is a draw.": lambda it: "." not in it.after and not plain.winner(it.after),
    "M blocks on @ and threatens to win on #.": lambda it, cell: (it.faced, it.mine) == ({it.cell}, {cell}),
    "M blocks on @, where P was about to win.": lambda it: it.faced == {it.cell},
    "M plays @, so P has to block on # and cannot make a fork yet.": lambda it, cell: (
        it.mine == {cell} and not it.theirs and fork_cells(it.before, it.them) and not Move(it.after, cell).forks()
    ),
    "M plays @, which stops P from making a fork.": lambda it: (
        fork_cells(it.before, it.them) and not fork_cells(it.after, it.them)
    ),
    "M plays @ and threatens to win on #.": lambda it, cell: it.mine == {cell},
    "M plays @, which is a safe move.": Move.is_safe,
    "Instead, M can play @ and stay safe.": Move.is_safe,
    "Instead, M can play @ and win with three in a row: %.": Move.completes,
    "Instead, M can play @ and make a fork: two ways to win, on # and #.": lambda it, *cells: (
        it.forks() and it.mine == {*cells}
    ),
    "Instead, M can play @ and set a trap that wins for sure.": Move.traps,
    "Now P can win on #.": lambda it, cell: cell in it.theirs,
    "Now P can win for sure.": lambda it: it.value[0] == "loss",
}


def assert_drawn_truly(sketch, board):
    assert (sketch.moves, sketch.instead) == ((), False)
    assert all(spot.cell in wins(board, spot.mark) for spot in sketch.targets)
    for stroke in sketch.lines:
        indexes = sorted(map(plain.NAMES.index, stroke.line))
        third = {"win": stroke.mark, "threat": ".", "blocked": plain.other(stroke.mark)}[stroke.role]
        assert tuple(indexes) in plain.TRIPLES
        assert sorted(board[index] for index in indexes) == sorted(stroke.mark * 2 + third)


@cache
def checked(before, idea):
    """The claims that the idea makes, once they are found to be true."""
    move, claims = Move(before, idea.cell), set()
    for sentence in re.split(r"(?<=\.) ", idea.text):
        words, lines = re.match(r"(.*?)((?:\w\d-\w\d-\w\d(?: and )?)*)\.$", sentence).groups()
        general = re.sub(rf"\b{move.them}\b", "P", re.sub(rf"\b{move.me}\b", "M", words)).replace(idea.cell, "@")
        claim, cells = re.sub("[abc][123]", "#", general) + ("%." if lines else "."), re.findall("[abc][123]", general)
        assert CLAIMS[claim](move, *cells, *re.findall("[abc][123]", lines)), (before, idea)
        assert set(cells) <= {spot.cell for spot in idea.sketch.targets}
        claims.add(claim)
    assert idea.board == move.after
    assert_drawn_truly(idea.sketch, idea.board)
    return claims


def test_every_idea_of_every_move_is_true_and_follows_from_the_last():
    claims, moves = set(), 0
    for text in plain.reachable():
        for cell, label in analyze(board_of(text, "X")).cells.items():
            ideas, board = label["ideas"], text
            for idea in ideas:
                claims |= checked(text if idea.text.startswith("Instead") else board, idea)
                board = idea.board
            assert ideas[0].cell == cell
            move = Move(text, cell)
            has_better, is_lost = not label["best"] and move.lets(), move.value[0] == "loss"
            is_told_first = is_lost and "could have won right away" in ideas[0].text
            assert sum(idea.text.startswith("Instead") for idea in ideas) == (has_better and not is_told_first)
            winners = [plain.winner(idea.board) for idea in ideas if plain.winner(idea.board)]
            assert winners == ([move.them] if is_lost else [move.me] if "win" in move.outcomes else []), (text, cell)
            assert not is_lost or re.search(f"{move.them} (can|make)|cannot save", ideas[0].text), (text, cell)
            moves += 1
    assert (moves, claims) == (16_167, set(CLAIMS))


def test_the_threats_drawn_on_a_position_are_exactly_its_threats():
    for text in plain.reachable():
        drawn = analyze(board_of(text, "X")).threats
        assert_drawn_truly(drawn, text)
        threatened = {(mark, cell) for mark in "XO" for cell in wins(text, mark)}
        assert {(spot.mark, spot.cell) for spot in drawn.targets} == threatened
        ends = {(each.mark, cell) for each in drawn.lines for cell in each.line if cell in plain.empties(text)}
        assert ends == threatened


@pytest.mark.parametrize("first", ["X", "O"])
def test_a_trap_is_told_move_by_move_whoever_started(first):
    told = [
        "O plays a3, and now X can win for sure with a fork.",
        "X plays a1 and sets a trap by threatening to win on b2.",
        "O has to block on b2, but cannot save the game.",
        "X plays c1 and makes a fork: two ways to win, on b1 and c2.",
        "O blocks on b1, but X can still win on c2.",
        "X plays c2 and wins with three in a row: c1-c2-c3.",
        "Instead, O can play b2 and stay safe.",
    ]
    marks = str.maketrans("XO", first + plain.other(first))
    ideas = analyze(board_of(f"..{first}......", first)).cells["a3"]["ideas"]
    assert [idea.text for idea in ideas] == [sentence.translate(marks) for sentence in told]


TASK = resume("win-first:move")
NUDGES = {
    "M can win right now. Look for a line with two Ms and an empty square.": lambda it: wins(it.before, it.me),
    "That makes two threats, but P wins with the next move. Block first!": lambda it: len(it.mine) == 2 and it.theirs,
    "That makes a threat, but P wins with the next move. Block first!": lambda it: len(it.mine) == 1 and it.theirs,
    "P wins with the next move. Look for a line with two Ps and an empty square.": lambda it: it.theirs,
    "M can do better. Try to make a fork: two ways to win.": lambda it: "win" in it.outcomes,
    "P has to block, and that helps P to make a fork.": lambda it: len(it.mine) == 1 and it.value[0] == "loss",
    "Then P can win for sure with a fork: two ways to win.": lambda it: it.value[0] == "loss" and not it.theirs,
}


def test_the_nudge_after_every_mistake_is_true():
    said = set()
    for text in plain.reachable():
        for cell in plain.legal(text):
            move = Move(text, cell)
            if move.value[0] != next(each for each in ("win", "draw", "loss") if each in move.outcomes):
                nudge = judge(TASK, board_of(text, "X"), cell, [], TASK).message.removeprefix(f"Not {cell}. ")
                said.add(general := nudge.replace(move.me, "M").replace(move.them, "P"))
                assert NUDGES[general](move), (text, cell)
    assert said == set(NUDGES)
