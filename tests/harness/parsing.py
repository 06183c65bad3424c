"""A request as the node reads it, for tests that need no socket."""

from noughts.protocol.parsing import BadRequest, read_request


def parse(frame):
    if isinstance(request := read_request(frame), BadRequest):
        raise request
    return request
