"""Replies as JSON. One encoding serves a whole room, and the asker's copy gets its `id` afterwards."""

import json

import msgspec

from noughts.protocol.fields import RequestId

encode = msgspec.json.Encoder().encode


def with_id(body: bytes, request_id: RequestId) -> bytes:
    if request_id is None:
        return body
    # The standard library escapes a lone surrogate, where msgspec would refuse it.
    written = b"%d" % request_id if isinstance(request_id, int) else json.dumps(request_id).encode()
    return b'%b,"id":%b}' % (body[:-1], written)
