import pytest

from noughts.protocol.names import read_name


@pytest.mark.parametrize(
    "name",
    [
        *"\u3164\u2800\uffa0\u115f\u034f\ufe0f\u17b4\u180b\u0301\u20dd\ufffc\U000e0100\U0001d159",
        "\u115f\u1160",
        "\u2800 \u200d\u3164\u0301",
        "\u3164" * 30,
    ],
    ids=ascii,
)
def test_a_name_with_nothing_to_see_is_anonymous(name):
    assert read_name(name) == "Anonymous"


@pytest.mark.parametrize(
    "name",
    [
        *("민준", "अनुष्का", "น้ำ", "مُحَمَّد", "⠁⠝⠀⠝", "葛\U000e0100", ".", "\uf8ff"),
        *(
            "❤\ufe0f",
            "1\ufe0f\u20e3",
            "👩🏽\u200d🚀",
            "🇳🇿",
            "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        ),
    ],
    ids=ascii,
)
def test_a_name_that_can_be_seen_is_left_whole(name):
    assert read_name(name) == name
