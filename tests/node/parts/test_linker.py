import pytest

from noughts.node.site.linker import link
from tests.harness.processes import node

MODULES = {
    "main.js": 'import {\n  one,\n  two,\n} from "./a/words.js";\nconsole.log(one, two);\n',
    "a/words.js": 'import * as b from "../b/words.js";\nexport const one = b.one;\nexport const two = b.one + 1;\n',
    "b/words.js": "export const one = 1;\n",
}


async def test_modules_of_one_name_in_two_folders_stay_apart_and_an_import_may_span_lines():
    assert await node("-e", link("main.js", MODULES.__getitem__)) == "1 2\n"


@pytest.mark.parametrize("line", ['import { one as two } from "./b/words.js";', "export default 1;"])
def test_what_cannot_be_linked_is_named(line):
    with pytest.raises(ValueError, match=r"main\.js has a line that cannot be linked"):
        link("main.js", {**MODULES, "main.js": line}.__getitem__)


async def test_comments_on_lines_of_their_own_are_left_out_and_code_beside_one_stays():
    lines = (
        "// Gone.",
        "/**",
        " * Gone.",
        " */",
        '/** Kept. */ const a = "//";',
        "  /** Gone. */",
        "console.log(a);",
        "",
    )
    script = link("main.js", lambda _: "\n".join(lines))
    assert ("Gone" in script, await node("-e", script)) == (False, "//\n")


def test_a_module_that_cannot_be_joined_to_the_others_is_named():
    sources = {"main.js": 'import { a } from "./a.js";\n', "a.js": "export default 1;\n"}
    with pytest.raises(ValueError, match=r"a\.js .*export default"):
        link("main.js", sources.__getitem__)
