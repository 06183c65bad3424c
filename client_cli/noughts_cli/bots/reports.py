"""A check, a match and a ranking as plain text."""

from noughts.game.board import Cell, Mark
from noughts.game.mistakes import KINDS
from noughts.protocol.names import printable
from noughts.words import listed
from noughts_cli.bots.check import TRIES, Check, Mistake
from noughts_cli.bots.match import Match
from noughts_cli.bots.rank import Row
from noughts_cli.present.coach import drawing

_A_SAMPLE = (
    "This bot uses chance, or its answers vary, so this is only a sample and another run may differ.\n"
    f"The count is of one answer in each position. The search for a lost game asked {TRIES} times in each."
)


def of_check(file: str, check: Check, is_sampled: bool) -> str:
    count = [f"{printable(file)}: {_counted(check.mistakes, 'mistake', 'mistakes')} in {check.positions:,} positions."]
    if check.mistakes:
        count += [f"  {words:<15} {check.kinds[kind]:>5,}" for kind, words in KINDS.items()]
    verdicts = [_verdict(mark, game, check.random) for mark, game in check.loses.items()]
    if check.mistakes and not (check.random or any(check.loses.values())):
        verdicts.append("Its mistakes only pass up wins, or are in positions that its own games never reach.")
    parts = ["\n".join(count), *map(_example, check.examples), "\n".join(verdicts)]
    if check.random:
        parts.append("Each position was asked once, so this is only a sample." if is_sampled else _A_SAMPLE)
    return "\n\n".join(parts)


def _example(mistake: Mistake) -> str:
    heading = f'{KINDS[mistake.kind]}: choose("{mistake.board}", "{mistake.mark}") played {mistake.cell}.'
    return f"{heading} Better: {listed(mistake.better, 'or')}.\n{drawing.board(mistake.board)}\n{mistake.why}"


def _verdict(mark: Mark, lost: tuple[Cell, ...] | None, is_a_sample: bool) -> str:
    if lost:
        return f"As {mark} it can be beaten: noughts review {' '.join(lost)}"
    return f"As {mark} it lost no game in this sample." if is_a_sample else f"As {mark} it cannot be beaten."


def of_match(a: str, b: str, match: Match) -> str:
    a, b = printable(a), printable(b)
    rows = [("", a, b), ("Won", f"{match.wins:,}", f"{match.losses:,}")]
    if any(match.forfeits.values()):
        rows.append(("Forfeited", f"{match.forfeits['A']:,}", f"{match.forfeits['B']:,}"))
    rows += [
        (words, f"{match.mistakes['A'][kind]:,}", f"{match.mistakes['B'][kind]:,}") for kind, words in KINDS.items()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = [f"{label:<{widths[0]}}  {left:>{widths[1]}}  {right:>{widths[2]}}" for label, left, right in rows]
    score = f"{a} won {match.wins:,}, drew {match.draws:,} and lost {match.losses:,}"
    return "\n".join([f"In {_counted(match.games, 'game', 'games')} against {b}, {score}.", "", *table])


def of_ranking(rows: list[Row]) -> str:
    """The name comes last, where its width upsets no column."""
    table = ["Rank  Points  Won  Drawn  Lost  Mistakes  File"]
    for row in rows:
        games = row.won, row.drawn, row.lost
        figures = ("-",) * 6 if row.error else (row.rank, f"{row.points:g}", *games, f"{row.mistakes:,}")
        table.append("{:>4}  {:>6}  {:>3}  {:>5}  {:>4}  {:>8}  {}".format(*figures, printable(row.file)))
    return "\n\n".join(["\n".join(table), *(row.error for row in rows if row.error)])


def _counted(number: int, one: str, many: str) -> str:
    return f"1 {one}" if number == 1 else f"{f'{number:,}' if number else 'no'} {many}"
