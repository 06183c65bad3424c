"""Finds every message in the source. Babel's own extractors would pass over a call that is inside another."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from babel.messages.catalog import Catalog

from noughts.node.site.markup import Phrase, reworded

PACKAGE = Path(__file__).parents[2] / "server" / "noughts"
_LITERALS = {"t": 1, "tn": 2, "tc": 2}
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_SCRIPT_CALL = re.compile(
    rf"(?<![\w$])(?<![^.]\.)(?<!function )(t[nc]?)\((?:\s*({_STRING})(?=\s*[,)])(?:,\s*({_STRING})(?=\s*[,)]))?)?"
)
_SCRIPT_COMMENT = re.compile(r"^ *(?://.*|/\*(?:[^*]|\*(?!/))*\*/)", re.MULTILINE)
_FOR_TRANSLATORS = re.compile(r"^ *(#|//) Translators: (.*(?:\n *\1 .*)*)", re.MULTILINE)


class Call(NamedTuple):
    line: int
    function: str
    literals: list[str]
    """The arguments, up to the first that is not a literal string."""


def template(package: Path = PACKAGE) -> tuple[Catalog, list[str]]:
    """Every message, and what is wrong with the source."""
    catalog, faults = Catalog(), list[str]()
    for path in sorted(package.rglob("*")):
        name = path.relative_to(package).as_posix()
        if path.suffix == ".html":
            for text, context, comment in _phrases(path.read_text("utf-8")):
                catalog.add(text, "", [(name, None)], auto_comments=[comment] if comment else [], context=context)
        elif path.suffix in (".py", ".js"):
            text = path.read_text("utf-8")
            calls = _python_calls(text) if path.suffix == ".py" else _script_calls(text)
            faults += _add(catalog, name, sorted(calls, key=lambda call: call.line), _comments(text))
    return catalog, faults


def _add(catalog: Catalog, name: str, calls: list[Call], comments: dict[int, str]) -> Iterator[str]:
    for line, function, literals in calls:
        notes = [comments.pop(above) for above in list(comments) if above < line]
        if len(literals) < _LITERALS[function]:
            yield f"{name}:{line}: the English in {function}() must be a literal string"
            continue
        context = literals.pop(0) if function == "tc" else None
        english = (literals[0], literals[1]) if function == "tn" else literals[0]
        if (earlier := catalog.get(english, context)) and earlier.id != english:
            yield f"{name}:{line}: {literals[0]!r} has another plural, or none, elsewhere"
        catalog.add(english, None, [(name, None)], auto_comments=notes, context=context)


def _phrases(html: str) -> list[Phrase]:
    found: list[Phrase] = []

    def note(phrase: Phrase) -> str:
        found.append(phrase)
        return phrase.text

    reworded(html, note)
    return found


def _python_calls(text: str) -> Iterator[Call]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _LITERALS:
            wanted = node.args[: _LITERALS[node.func.id]]
            yield Call(
                node.lineno, node.func.id, [str(each.value) for each in wanted if isinstance(each, ast.Constant)]
            )


def _script_calls(text: str) -> Iterator[Call]:
    code = _SCRIPT_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    for call in _SCRIPT_CALL.finditer(code):
        literals = [ast.literal_eval(literal) for literal in call.groups()[1:] if literal]
        yield Call(_line(code, call), call[1], literals)


def _comments(text: str) -> dict[int, str]:
    """By line. Each is about the next call."""
    return {_line(text, each): re.sub(r"\n *(#|//)", "", each[2]) for each in _FOR_TRANSLATORS.finditer(text)}


def _line(text: str, match: re.Match[str]) -> int:
    return text.count("\n", 0, match.start()) + 1
