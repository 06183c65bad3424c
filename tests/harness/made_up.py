"""A made-up language, under the tag `eo`: the English of every message, between ⟦ and ⟧.

Whatever is shown outside those brackets has bypassed the catalogue. Run as a module, this is `noughts` with one more
folder of languages.
"""

import re
import sys
from functools import cache
from pathlib import Path

from noughts.node import languages

TAG = "eo"


@cache
def _catalogue():
    from babel.messages.catalog import Catalog

    from scripts.messages.source import template

    catalogue = Catalog(TAG, fuzzy=False)
    for message in template()[0]:
        if message.id:
            forms = [f"⟦{form}⟧" for form in languages.as_forms(message.id)]
            string = forms if message.pluralizable else forms[0]
            catalogue.add(message.id, string, message.locations, context=message.context)
    return catalogue


def write(folder):
    from babel.messages.pofile import write_po

    folder.mkdir(exist_ok=True)
    with (folder / f"{TAG}.po").open("wb") as file:
        write_po(file, _catalogue(), include_lineno=False)
    return folder / f"{TAG}.po"


def bypassing(text):
    """The words that are outside all brackets."""
    while (shorter := re.sub("⟦[^⟦⟧]*⟧", "", text)) != text:
        text = shorter
    return text.strip()


def launcher(folder):
    write(folder)
    return sys.executable, "-m", __name__, folder


if __name__ == "__main__":
    from noughts_cli.main import main

    languages.FOLDERS.append(Path(sys.argv.pop(1)))
    main()
