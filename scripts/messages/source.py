"""Finds every message in the source. Babel's own extractors would pass over a call that is inside another."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from babel.messages.catalog import Catalog

from noughts.node.languages import blanks_of
from noughts.node.site.markup import Phrase, reworded

PACKAGE = Path(__file__).parents[2] / "server" / "noughts"
_LITERALS = {"t": 1, "tn": 2, "tc": 2}
_REFUSALS = ("Refused", "OtherKind", "Rejected", "BadRequest", "Unreadable", "Impossible")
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
    """Those of its first arguments that are literal strings."""


def template(package: Path = PACKAGE) -> tuple[Catalog, list[str]]:
    """Every message, and what is wrong with the source."""
    catalog, faults = Catalog(), list[str]()
    for path in sorted(package.rglob("*")):
        name = path.relative_to(package).as_posix()
        if path.suffix == ".html":
            for text, context, comment in _phrases(path.read_text("utf-8")):
                catalog.add(text, None, [(name, 0)], auto_comments=[comment] if comment else [], context=context)
        elif path.suffix == ".js":
            text = path.read_text("utf-8")
            faults += _add(catalog, name, list(_script_calls(text)), _comments(text))
        elif path.suffix == ".py":
            text = path.read_text("utf-8")
            nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)]
            nodes.sort(key=lambda node: (node.lineno, node.col_offset))
            faults += _add(catalog, name, list(_python_calls(nodes)), _comments(text))
            faults += [f"{name}:{node.lineno}: {fault}" for node in nodes if (fault := _misuse(node, name))]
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
        catalog.add(english, None, [(name, 0)], auto_comments=notes, context=context)


def _phrases(html: str) -> list[Phrase]:
    found: list[Phrase] = []

    def note(phrase: Phrase) -> str:
        found.append(phrase)
        return phrase.text

    reworded(html, note)
    return found


def _python_calls(nodes: list[ast.Call]) -> Iterator[Call]:
    for node in nodes:
        if (function := ast.unparse(node.func)) in _LITERALS:
            yield Call(node.lineno, function, _literals(node.args[: _LITERALS[function]]))


def _literals(arguments: list[ast.expr]) -> list[str]:
    return [each.value for each in arguments if isinstance(each, ast.Constant) and isinstance(each.value, str)]


def _misuse(call: ast.Call, file: str) -> str | None:
    function, given = ast.unparse(call.func), {each.arg for each in call.keywords}
    # A request's validators refuse it with a ValueError.
    is_refusal = function in _REFUSALS or (function == "ValueError" and file.startswith("protocol/"))
    if is_refusal and (_literals(call.args) or any(isinstance(each, ast.JoinedStr) for each in call.args)):
        return "a refusal's words must come from t()"
    if function in _LITERALS and given and None not in given:
        wanted = {blank for literal in _literals(call.args) for blank in blanks_of(literal)}
        if wanted - {"count"} != given - {"count"}:
            return f"the blanks that {function}() is given are not those of its English"
    return None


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
