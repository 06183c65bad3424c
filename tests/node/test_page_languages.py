import json
import re

import pytest

from noughts.node.site.markup import reworded
from tests.harness.processes import http


@pytest.mark.parametrize(
    ("path", "headers", "tag"),
    [
        ("/", [], "en"),
        ("/?lang=eo", ["Cookie: lang=en"], "eo"),
        ("/solve?board=x&lang=EO-br", [], "eo"),
        ("/?lang=tlh", ["Cookie: lang=eo"], "eo"),
        ("/", ["Cookie: slang=en; lang=eo", "Accept-Language: en"], "eo"),
        ("/", ["Cookie: lang=tlh", "Accept-Language: tlh, en;q=0.5, eo-BR;q=0.8"], "eo"),
        ("/", ["Accept-Language: en-GB,eo"], "en"),
        ("/", ["Accept-Language: eo;q=0, *;q=."], "en"),
        ("/nope", ["Accept-Language: eo"], "eo"),
    ],
)
async def test_the_address_chooses_the_language_then_the_cookie_then_the_browser(made_up_server, path, headers, tag):
    _, fields, body = await http(made_up_server.port, path, headers=headers)
    assert f'<html lang="{tag}" dir="ltr"' in body.decode()
    assert ("⟦" in body.decode()) == (tag == "eo")
    assert fields["vary"] == "Accept-Encoding, Accept-Language, Cookie"


async def test_a_page_has_a_script_a_manifest_and_an_etag_of_its_own_language(made_up_server):
    port, etags = made_up_server.port, set()
    for tag in ("en", "eo"):
        _, fields, page = await http(port, f"/?lang={tag}")
        etags.add(fields["etag"])
        script, manifest = (re.search(rf'"(static/app{end}[^"]*)"', page.decode())[1] for end in ("-", r"\."))
        first_line = (await http(port, f"/{script}"))[2].decode().partition("\n")[0]
        catalogue = json.loads(first_line.removeprefix("const catalogue = ").removesuffix(";"))
        assert tag == "eo" or catalogue == {}
        assert "There is nothing here" not in catalogue
        assert json.loads((await http(port, f"/{manifest}"))[2])["description"].startswith("⟦") == (tag == "eo")
    assert len(etags) == 2
    assert f'content="{made_up_server.site}/solve?board=x"' in (await http(port, "/solve?lang=eo&board=x"))[2].decode()
    assert (await http(port, "/static/app-eo-0.js"))[0] == 404
    assert (await http(port, "/r/acd-efh?lang=eo"))[1]["location"] == "/r/ACDEFH?lang=eo"


def test_only_what_people_read_is_reworded_and_a_translation_stays_text():
    seen = []

    def reword(phrase):
        seen.append(tuple(phrase))
        return '<">'

    html = (
        '<p title="A &amp; B" data-title="c"> Two\n  lines <b>·</b></p><style>a>b{}</style><!--head-->'
        '<!-- Translators: a verb. --><a data-context="verb">Draw</a><img alt="">'
        '<p translate="no" aria-label="Code"><i title="No">No</i></p>'
    )
    assert reworded(html, reword) == (
        '<p title="&lt;&quot;&gt;" data-title="c"> &lt;"&gt; <b>·</b></p><style>a>b{}</style><!--head-->'
        '<a data-context="verb">&lt;"&gt;</a><img alt="">'
        '<p translate="no" aria-label="&lt;&quot;&gt;"><i title="No">No</i></p>'
    )
    assert seen == [("A & B", None, ""), ("Two lines", None, ""), ("Draw", "verb", "a verb."), ("Code", None, "")]
