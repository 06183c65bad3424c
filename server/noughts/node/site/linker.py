"""Joins the browser's modules into one script, so that a page needs one request for all of them.

Each module keeps a scope of its own. They may use only `import { a, b }`, `import * as name`, and `export` in front of
a declaration, each at the start of a line. Anything else stops the node from starting.
"""

import re
from collections.abc import Callable
from graphlib import TopologicalSorter

_IMPORT = re.compile(r'^import (?:\* as (\w+)|(\{[\w, ]+\})) from "\./([\w.-]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|function|async function) (\w+))", re.MULTILINE)
_LEFT_OVER = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def link(entry: str, read: Callable[[str], str]) -> str:
    sources, wanted = dict[str, str](), [entry]
    while wanted:
        if (name := wanted.pop()) not in sources:
            sources[name] = read(name)
            wanted += _imports(sources[name])
    order = TopologicalSorter({name: _imports(source) for name, source in sources.items()}).static_order()
    return "const modules = {};\n" + "".join(_scoped(name, sources[name]) for name in order)


def _imports(source: str) -> list[str]:
    return [match[3] for match in _IMPORT.finditer(source)]


def _scoped(name: str, source: str) -> str:
    body = _EXPORT.sub(r"\1", _IMPORT.sub(r'const \1\2 = modules["\3"];', source))
    if left_over := _LEFT_OVER.search(body):
        raise ValueError(f"{name} has a line that cannot be linked: {left_over[0]}")
    exports = ", ".join(match[2] for match in _EXPORT.finditer(source))
    return f'\nmodules["{name}"] = (() => {{\n{body}return {{ {exports} }};\n}})();\n'
