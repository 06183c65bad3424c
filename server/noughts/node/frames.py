"""Replies as the bytes that go on the wire, so that one encoding serves a whole room."""

import json
import struct

import msgspec

from noughts.protocol.requests import RequestId

encode = msgspec.json.Encoder().encode


def frame(body: bytes, request_id: RequestId = None) -> bytes:
    """A WebSocket text frame (RFC 6455, section 5.2) that holds a JSON object, with the `id` added."""
    if request_id is not None:
        # The standard library escapes a lone surrogate, where msgspec would refuse it.
        written = b"%d" % request_id if isinstance(request_id, int) else json.dumps(request_id).encode()
        body = b'%b,"id":%b}' % (body[:-1], written)
    size = len(body)
    if size < 126:
        return struct.pack("!BB", 0x81, size) + body
    if size < 65536:
        return struct.pack("!BBH", 0x81, 126, size) + body
    return struct.pack("!BBQ", 0x81, 127, size) + body
