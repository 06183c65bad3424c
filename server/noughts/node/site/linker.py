"""Joins the browser's modules into one script, so that a page needs one request for all of them.

Each module keeps a scope of its own. They may use only `import { a, b }` and `import * as name` with a relative path,
and `export` in front of a declaration, each from the start of a line. Anything else stops the node from starting.
Comments that have their lines to themselves are left out, so no line of a template literal may look like one.
"""

import posixpath
import re
from collections.abc import Callable
from graphlib import TopologicalSorter

_NAMES = r"\{\s*\w+(?:,\s+\w+)*,?\s*\}"
_IMPORT = re.compile(rf'^import (?:\* as (\w+)|({_NAMES})) from "(\.\.?/[\w./-]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|function|async function) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"^ *(?://.*|/\*(?:[^*]|\*(?!/))*\*/)\n", re.MULTILINE)
_LEFT_OVER = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def link(main: str, read: Callable[[str], str]) -> str:
    """Modules are named by their paths from the folder of `main`."""
    sources, wanted = dict[str, str](), [main]
    while wanted:
        if (name := wanted.pop()) not in sources:
            sources[name] = _COMMENT.sub("", read(name))
            wanted += _imports(name, sources[name])
    order = TopologicalSorter({name: _imports(name, source) for name, source in sources.items()}).static_order()
    return "const modules = {};\n" + "".join(_scoped(name, sources[name]) for name in order)


def _imported(importer: str, statement: re.Match[str]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), statement[3]))


def _imports(name: str, source: str) -> list[str]:
    return [_imported(name, match) for match in _IMPORT.finditer(source)]


def _scoped(name: str, source: str) -> str:
    body = _IMPORT.sub(lambda match: f'const {match[1] or match[2]} = modules["{_imported(name, match)}"];', source)
    body = _EXPORT.sub(r"\1", body)
    if left_over := _LEFT_OVER.search(body):
        raise ValueError(f"{name} has a line that cannot be linked: {left_over[0]}")
    exports = ", ".join(match[2] for match in _EXPORT.finditer(source))
    return f'\nmodules["{name}"] = (() => {{\n{body}return {{ {exports} }};\n}})();\n'
