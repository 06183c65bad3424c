"""Starts, updates and checks one language's gettext file."""

from collections import defaultdict
from collections.abc import Iterator
from gettext import c2py
from pathlib import Path

from babel import Locale
from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileError, read_po, write_po

from noughts.node.languages import COUNTS, as_forms, blanks_of

_HEADER = """\
# noughts in {language}. Say here, and under Last-Translator, who translated it.
#
# Keep each {{blank}} as it is spelt, wherever it fits. A plural form that is for one number may leave out {{count}}.
# {{mark}} and {{opponent}} are X or O. {{cell}}, {{target}} and the like are squares, such as b2.
# A {{line}} is three squares that win, such as a1-b2-c3. {{cells}} and {{lines}} are lists of one or more.
# Squares, X and O are the same in every language. Where a move is explained, use no word that reads as X or O.
# A threat is two marks on a line whose third square is empty, and a block takes that square.
# A fork is two threats at once. A trap leads to a fork, whatever the other player does.
# A player who can win for sure wins by playing well, whatever the other does. A draw is a game that nobody wins.
# Write for a child, and keep each sentence's subject, so that it is plain who wins."""


def start(file: Path) -> None:
    locale = Locale(file.stem)
    header = _HEADER.format(language=locale.english_name)
    catalogue = Catalog(locale, header_comment=header, project="noughts", fuzzy=False)
    write(file, catalogue)


def update(file: Path, template: Catalog) -> None:
    """Where the English has changed a little, the old translation stays, marked as fuzzy."""
    catalogue = read(file)
    catalogue.update(template, update_creation_date=False)
    write(file, catalogue)


def read(file: Path) -> Catalog:
    with file.open("rb") as opened:
        return read_po(opened, abort_invalid=True)


def write(file: Path, catalogue: Catalog) -> None:
    with file.open("wb") as opened:
        write_po(opened, catalogue, width=120, ignore_obsolete=True, include_lineno=False)


def faults(file: Path, template: Catalog) -> Iterator[str]:
    try:
        catalogue = read(file)
        form_for = c2py(catalogue.plural_expr)
    except (PoFileError, ValueError) as error:
        yield f"malformed: {error}"
        return
    counts, forms = defaultdict[int, list[int]](list), defaultdict[str, set[int]](set)
    category_of = Locale(file.stem).plural_form
    for count in COUNTS:
        counts[form_for(count)].append(count)
        forms[category_of(count)].add(form_for(count))
    if max(counts) >= catalogue.num_plurals or any(len(each) > 1 for each in forms.values()):
        yield "malformed: its Plural-Forms do not count as a browser does in this language"
    for entry in [*catalogue, *catalogue.obsolete.values()]:
        if entry.id and template.get(entry.id, entry.context) is None:
            yield f"unused: {entry.id!r}"
    for english in template:
        if english.id and (fault := _fault(english, catalogue.get(english.id, english.context), counts)):
            yield f"{fault}: {english.id!r}"


def _fault(english: Message, entry: Message | None, counts: dict[int, list[int]]) -> str | None:
    """`counts` has the numbers that each plural form stands for."""
    if entry is None or not any(as_forms(entry.string)):
        return "missing"
    if entry.fuzzy:
        return "fuzzy"
    # The node reads from a message's files whether the browser needs it.
    if as_forms(entry.id) != as_forms(english.id) or _files(entry) != _files(english):
        return "out of date"
    wanted = blanks_of(as_forms(english.id)[-1])
    for index, form in enumerate(as_forms(entry.string)):
        optional = {"count"} if english.pluralizable and (len(counts[index]) == 1 or "count" not in wanted) else set()
        if not form.strip():
            return f"malformed, as plural form {index} is missing"
        if differing := (blanks_of(form) ^ wanted) - optional:
            return f"malformed, as its blanks differ in {', '.join(sorted(differing))}"
    return None


def _files(message: Message) -> set[str]:
    return {path for path, _ in message.locations}
