"""What to do about the usual troubles of a file that was not written for noughts. `child` imports this too."""

import sys
from collections.abc import Mapping

_NO_CHOOSE = (
    'There is no function named choose. Add "def choose(board, mark):", not indented, and have it call your code and '
    'return a cell, such as "b2". board is nine of X, O and . with the top row first, and mark is "X" or "O".'
)
MAIN_GUARD = 'If the file plays a game or trains when it is run, put that part under: if __name__ == "__main__":'


def no_choose(defined: Mapping[str, object]) -> str:
    for name, value in defined.items():
        if name.lower() == "choose" and callable(value):
            return f"There is no function named choose, but there is {name}. Write it with no capital letter."
    return _NO_CHOOSE


def hint_for(error: BaseException, is_loading: bool) -> str:
    match error:
        case SystemExit() | EOFError():
            rule = "A bot must not exit." if isinstance(error, SystemExit) else "A bot has no keyboard to read."
            return f"{rule} {MAIN_GUARD}" if is_loading else rule
        case ModuleNotFoundError(name=str(name)) if "." not in name:
            python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
            return (
                f"If {name}.py is yours, put it beside the bot. If it is a library, install it in the Python that "
                f"runs noughts: {python} -m pip install {name}"
            )
        case PermissionError() if "noughts_cli.bots.sandbox" in sys.modules:
            return "Without --trust, a ranked bot may only read its folder: no writing, network or other programs."
        case AttributeError() if "Can't get attribute" in str(error):
            return "A pickle needs its class: define or import it in this file, above any __main__ block."
    return ""
