from unittest.mock import Mock

from noughts.node.handlers.dispatch import routes
from noughts.protocol.admin import ByAdmin
from noughts.protocol.parsing import REQUESTS


def test_every_request_that_has_a_name_or_a_title_to_show_goes_through_the_word_filter():
    named = {
        kind
        for kind, model in REQUESTS.items()
        if {"name", "title"} & set(model.model_fields) and not issubclass(model, ByAdmin)
    }
    assert {kind for kind, route in routes(*[Mock()] * 7).items() if route.holds_name} == {*named, "admin_arrange"}
