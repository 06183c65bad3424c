"""`make messages`, and its check, on a small package of their own."""

import subprocess
import sys

import pytest

from noughts.node.languages import Language
from noughts.words import listed, sentences, t, tn
from scripts.messages import catalogues, source
from tests.harness.processes import ROOT

SOURCE = {
    "rules.py": '# Translators: a cell,\n# such as b2.\nraise Refused(code, t("Not {cell}.", cell=cell))\n',
    "page.js": '// t(no)\nsay(`${tn("{count} move", "{count} moves", f(n), { a: tc("verb", "Draw") })}`, x.t(1));\n',
    "page.html": "<p>Hello</p>",
}
SPANISH = {
    "Not {cell}.": "{cell} no.",
    "{count} move": ("Una jugada", "{count} de jugadas", "{count} jugadas"),
    "Draw": "Dibujar",
    "Hello": "Hola",
}


@pytest.fixture
def package(tmp_path):
    for name, text in SOURCE.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "languages").mkdir()
    return tmp_path


def translated(package, tag, translations):
    file = package / "languages" / f"{tag}.po"
    catalogues.start(file)
    catalogues.update(file, source.template(package)[0])
    catalogue = catalogues.read(file)
    for entry in list(catalogue)[1:]:
        entry.string = translations.get(entry.id[0] if entry.pluralizable else entry.id, entry.string)
    catalogues.write(file, catalogue)
    return file


def faults(package, file):
    template, found = source.template(package)
    return [*found, *catalogues.faults(file, template)]


def test_the_command_starts_a_language_and_fails_until_it_is_translated(package):
    def run(*options):
        command = [sys.executable, "-m", "scripts.messages", "--package", package, *options]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        return done.returncode, done.stderr

    assert run("--new", "es") == (0, "")
    text = (package / "languages" / "es.po").read_text()
    assert ("who translated it" in text, "#. a cell, such as b2.\n#: rules.py\n" in text) == (True, True)
    status, errors = run("--check")
    assert (status, errors.count("languages/es.po: missing")) == (1, 4)
    before = translated(package, "es", SPANISH).read_text()
    assert [run("--new", "es")[0], run(), run("--check")] == [1, (0, ""), (0, "")]
    assert (package / "languages" / "es.po").read_text() == before


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("languages/es.po", '"Hola"', '""', "missing: 'Hello'"),
        ("page.html", "<p>", '<p title="Bye">', "missing: 'Bye'"),
        ("page.html", "Hello", "", "unused: 'Hello'"),
        ("languages/es.po", 'msgid "Hello"', '#, fuzzy\nmsgid "Hello"', "fuzzy: 'Hello'"),
        ("languages/es.po", "{cell} no", "{celda} no", "blanks differ in celda, cell"),
        ("languages/es.po", "{cell} no", "{cell} {no", "blanks differ in {"),
        ("languages/es.po", "{count} jugadas", "jugadas", "blanks differ in count"),
        ("languages/es.po", 'msgstr[2] "{count} jugadas"', "", "plural form 2 is missing"),
        ("languages/es.po", '} jugadas"', '} jugadas"\nmsgstr[3] "{count}"', "malformed"),
        ("languages/es.po", "plural=", "plural=n == 0 ? 0 : ", "Plural-Forms"),
        ("languages/es.po", 'msgstr "Hola"', "Hola", "malformed"),
        ("page.js", "x.t(1)", 't("Hello")', "out of date: 'Hello'"),
        ("page.js", "x.t(1)", "t(words)", "page.js:2: the English in t() must be a literal"),
        ("page.js", "x.t(1)", '...t("Hello" + name)', "must be a literal"),
        ("page.js", "x.t(1)", 't("{count} move")', "another plural"),
        ("rules.py", "raise", 't(f"Not {cell}.")\nraise', "must be a literal"),
        ("rules.py", "raise", 'raise Refused(code, "No.")\nraise', "must come from t()"),
        ("rules.py", "cell=cell", "square=cell", "not those of its English"),
    ],
)
def test_each_fault_is_found(package, name, old, new, fault):
    file = translated(package, "es", SPANISH)
    assert faults(package, file) == []
    (package / name).write_text((package / name).read_text().replace(old, new))
    assert fault in "\n".join(faults(package, file))


@pytest.mark.parametrize("tag", ["fr", "de", "pt", "zh", "ar"])
def test_a_new_language_counts_as_a_browser_does(package, tag):
    assert all(fault.startswith("missing") for fault in faults(package, translated(package, tag, {})))


def test_a_language_has_its_own_name_direction_plurals_and_lists(package):
    forms = ("zero", "one", "two", "few {count}", "many {count}", "other {count}")
    arabic = Language(
        "ar", translated(package, "ar", {"{count} move": forms, "Draw": "draw", "Not {cell}.": "{cell}!"})
    )
    assert (arabic.name, arabic.direction) == ("العربية", "rtl")
    said = [arabic.say(tn("{count} move", "{count} moves", count)) for count in (0, 1, 2, 3, 11, 100)]
    assert said == ["zero", "one", "two", "few 3", "many 11", "other 100"]
    assert arabic.for_scripts() == {"{count} move": {form.split()[0]: form for form in forms}, "verb\x04Draw": "draw"}
    assert arabic.say(t("Not {cell}.", cell=listed(["a1", "b2"], "or"))) == "\u2068a1\u2069 أو \u2068b2\u2069!"
    chinese = Language("zh", translated(package, "zh", {"Not {cell}.": "不是{cell}。"}))
    wrong = t("Not {cell}.", cell=listed(["a1", "b2", "c3"]))
    assert chinese.say(sentences(wrong, t("Untranslated."))) == "不是a1、b2和c3。Untranslated."


@pytest.mark.parametrize("wrong", ["{celda} no.", "{cell no.", "{count} no."])
def test_a_translation_with_a_wrong_blank_gives_way_to_the_english(package, wrong):
    spanish = Language("es", translated(package, "es", SPANISH | {"Not {cell}.": wrong}))
    assert [spanish.say(t("Not {cell}.", cell="b2")), spanish.say(t("Hello"))] == ["Not b2.", "Hola"]
