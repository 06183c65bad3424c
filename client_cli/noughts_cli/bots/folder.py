"""The bots in a folder, found without running any of them."""

import ast
import os
import re
import sys
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from noughts.protocol.names import printable
from noughts_cli.bots.faults import Fault

_DEFINES_CHOOSE = re.compile(r"^(?:(?:async +)?def +choose\b|choose *[=:])", re.MULTILINE)
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def python_files(folder: str) -> list[Path]:
    """The folder's .py files, by name. Hidden ones are left out, such as the ._ann.py that a Mac writes."""
    try:
        paths = sorted(Path(folder).iterdir())
    except NotADirectoryError:
        raise Fault(printable(f"{folder} is a file. Give its folder, or try one bot with noughts bot check.")) from None
    except OSError as error:
        raise Fault(printable(f"The folder {folder} cannot be read: {error.strerror}.")) from None
    # Unlike Path's, this never raises.
    is_folder = os.path.isdir
    named = [each for each in paths if each.suffix.lower() == ".py" and not each.name.startswith((".", "__init__."))]
    if files := [each for each in named if not is_folder(each)]:
        return files
    raise Fault(printable(f"There is no .py file in {folder}. Put the bots straight into it, not in further folders."))


def passed_over(folder: str, files: list[Path]) -> list[str]:
    """The folder's other entries, unless hidden or Python's own. A subfolder is named by its .py files, if any."""
    names, is_folder = [], os.path.isdir
    for path in sorted(set(Path(folder).iterdir()) - set(files)):
        if path.name.startswith((".", "__")):
            continue
        if is_folder(path):
            names += [f"{path.name}/{each.name}" for each in sorted(path.glob("[!.]*.py"))] or [f"{path.name}/"]
        else:
            names.append(path.name)
    return names


def likely_helpers(files: list[Path]) -> set[Path]:
    """The files that others import, and that define no `choose`. One may yet import it, as loading will show."""
    sources = {file: _source(file) for file in files}
    # `import random` says nothing about a pupil's random.py.
    imported = {name for file in files for name in _imports(sources[file]) if name != _module(file)}
    imported -= sys.stdlib_module_names
    return {file for file in files if _module(file) in imported and not _DEFINES_CHOOSE.search(sources[file])}


def _module(file: Path) -> str:
    """A file's module name, normalised as Python does it. A Mac may store accents in another form."""
    return unicodedata.normalize("NFKC", file.stem)


def _source(file: Path) -> str:
    # Loading it will say what is wrong.
    with suppress(OSError):
        if file.is_file():
            return file.read_text("utf-8-sig", errors="replace")
    return ""


def _imports(source: str) -> Iterator[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except _UNREADABLE:
        # One slip in a bot must not turn its helper into a broken entrant.
        for line in re.findall(r"(?m)^[ \t]*(import [\w., ]+|from [\w.]+ import )", source):
            yield from re.findall(r"(?:^import|^from|,) +(\w+)", line)
        return
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names) | ast.ImportFrom(module=None, names=names):
                yield from (each.name.partition(".")[0] for each in names)
            case ast.ImportFrom(module=str(name)):
                yield name.partition(".")[0]
            case ast.Call(
                func=ast.Name(id="import_module" | "__import__") | ast.Attribute(attr="import_module"),
                args=[ast.Constant(value=str(name)), *_],
            ):
                yield name
