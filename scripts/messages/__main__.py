"""Brings every language up to date with the source, or checks that it is."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from babel import localedata

from scripts.messages import catalogues, source

parser = ArgumentParser(description=__doc__)
parser.add_argument("--check", action="store_true", help="change nothing, and fail on any fault")
parser.add_argument("--new", default="", metavar="TAG", help="start this language")
parser.add_argument("--package", type=Path, default=source.PACKAGE, help="where the source is")
options = parser.parse_args()
folder: Path = options.package / "languages"

if options.new:
    new = folder / f"{options.new}.po"
    if not (options.new.isalpha() and options.new.islower() and localedata.exists(options.new)):
        sys.exit(f"{options.new!r} is not a language's tag, such as it or ja. Leave out any region.")
    if new.exists() or options.new == "en":
        sys.exit(f"There is a language with the tag {options.new} already.")
    folder.mkdir(exist_ok=True)
    catalogues.start(new)

template, faults = source.template(options.package)
for file in sorted(folder.glob("*.po")):
    if options.check:
        faults += [f"languages/{file.name}: {fault}" for fault in catalogues.faults(file, template)]
    else:
        catalogues.update(file, template)
if faults:
    sys.exit("\n".join([*faults, "Run `make messages` after any change to the English, and translate what is new."]))
