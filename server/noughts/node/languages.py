"""The languages on offer: English, and one for each gettext file. Babel and a file are loaded when first needed."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from gettext import c2py
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from noughts.words import CONTEXT_END, ENGLISH, Message, Series

if TYPE_CHECKING:
    from babel import Locale

FOLDERS = [Path(__file__).parents[1] / "languages"]
# Between them, they fall in every plural category of every language.
COUNTS = (*range(200), 1_000_000)
_BLANK = re.compile(r"\{(\w+)\}", re.ASCII)
# Full-width punctuation brings its own space.
_SPACE_AFTER_WIDE_STOP = re.compile("(?<=[\u3002\uff01\uff1f]) ")


class _Catalogue(NamedTuple):
    forms: dict[str, tuple[str, ...]]
    """Each message's translation, or one for each plural form."""
    plurals: set[str]
    in_scripts: list[str]
    form_for: Callable[[int], int]


class Language:
    def __init__(self, tag: str, file: Path | None = None) -> None:
        self.tag, self._file = tag, file

    @cached_property
    def _locale(self) -> "Locale":
        from babel import Locale

        return Locale.parse(self.tag)

    @cached_property
    def name(self) -> str:
        """The language's name, in the language itself."""
        name = self._locale.language_name or self.tag
        return name[0].upper() + name[1:]

    @cached_property
    def direction(self) -> str:
        return self._locale.text_direction

    @cached_property
    def _catalogue(self) -> _Catalogue:
        if self._file is None:
            return _Catalogue({}, set(), [], lambda count: 0)
        from babel.messages.pofile import read_po

        with self._file.open("rb") as file:
            read = read_po(file)
        catalogue = _Catalogue({}, set(), [], c2py(read.plural_expr))
        for entry in read:
            english, forms = as_forms(entry.id)[0], as_forms(entry.string)
            blanks = blanks_of(as_forms(entry.id)[-1]) | ({"count"} if entry.pluralizable else set())
            if english and not entry.fuzzy and all(form and blanks_of(form) <= blanks for form in forms):
                key = entry.context + CONTEXT_END + english if entry.context else english
                catalogue.forms[key] = forms
                if entry.pluralizable:
                    catalogue.plurals.add(key)
                if any(path.endswith(".js") for path, _ in entry.locations):
                    catalogue.in_scripts.append(key)
        return catalogue

    def say(self, words: str) -> str:
        """The words in this language. Plain text stays, and so does a message with no sound translation."""
        if self._file is None:
            return str(words)
        if isinstance(words, Series):
            return self._series(words)
        if not isinstance(words, Message) or (forms := self._catalogue.forms.get(words.key)) is None:
            return str(words)
        count = words.blanks.get("count")
        form = forms[self._catalogue.form_for(count) if len(forms) > 1 and isinstance(count, int) else 0]
        return form.format_map({name: self._blank(value) for name, value in words.blanks.items()})

    def _series(self, series: Series) -> str:
        from babel.lists import format_list

        items = [self._blank(item) for item in series.parts]
        if series.style == "sentences":
            return _SPACE_AFTER_WIDE_STOP.sub("", " ".join(items))
        return format_list(items, series.style, self._locale)

    def _blank(self, value: object) -> str:
        if isinstance(value, Message | Series):
            return self.say(value)
        # Isolated, so that two cells or names in a row are still read from the right.
        return f"\u2068{value}\u2069" if self.direction == "rtl" and isinstance(value, str) else str(value)

    def for_scripts(self) -> dict[str, str | dict[str, str]]:
        """What the browser's scripts say. A plural is by CLDR category, which is all that a browser knows."""
        forms, plurals, in_scripts, form_for = self._catalogue
        categories = {self._locale.plural_form(count): form_for(count) for count in COUNTS} if plurals else {}
        return {
            key: {name: forms[key][form] for name, form in categories.items()} if key in plurals else forms[key][0]
            for key in in_scripts
        }


def as_forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    """A message's forms. Babel gives a plural as a sequence, and anything else bare."""
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def blanks_of(text: str) -> set[str]:
    """The names of a text's blanks. A brace that is no part of a blank counts as one, so that it matches nothing."""
    return {*_BLANK.findall(text), *re.findall("[{}]", _BLANK.sub("", text))}


@cache
def offered() -> dict[str, Language]:
    files = sorted(file for folder in FOLDERS for file in folder.glob("*.po"))
    return {ENGLISH: Language(ENGLISH), **{file.stem: Language(file.stem, file) for file in files}}


def find(tag: str) -> Language | None:
    """The language with this tag, if it is on offer. A region falls back to its language."""
    return offered().get(tag.strip().lower().replace("_", "-").partition("-")[0])


def language(tag: str) -> Language:
    return find(tag) or offered()[ENGLISH]
