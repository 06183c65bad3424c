"""What other versions of Redis would make of a node's scripts."""

from hashlib import sha1

import hiredis

# Redis 7.2.4 writes a script's number with an exponent if it ends in eight zeros, and no command reads that.
AS_7_2_4 = b"""
local function respelling(call)
  return function(...)
    local args = { ... }
    for i, arg in ipairs(args) do
      if type(arg) == 'number' and arg ~= 0 and arg % 1e8 == 0 then args[i] = (arg / 1e8) .. 'e+8' end
    end
    return call(unpack(args))
  end
end
local redis = setmetatable({ call = respelling(redis.call), pcall = respelling(redis.pcall) }, { __index = redis })
"""


def script_calls(relay):
    """The source and the arguments of each that ran."""
    sources = {}
    for pipe in relay.pipes:
        reader = hiredis.Reader()
        reader.feed(b"".join(pipe.requests))
        while command := reader.gets():
            name, *args = command
            if name in (b"EVAL", b"SCRIPT"):
                source = args[0 if name == b"EVAL" else -1]
                sources[sha1(source).hexdigest().encode()] = source
            if name == b"EVAL" or (name == b"EVALSHA" and args[0] in sources):
                yield sources.get(args[0], args[0]), args[1:]


async def test_a_round_room_ttl_works_on_redis_7_2_4(lab):
    redis, other = await lab.redis(), await lab.redis()
    server, relay = await lab.relayed_server(redis, "--room-ttl", "100000")
    room = (await lab.peer(server, "create", public=True)).room
    for source, args in list(script_calls(relay)):
        await other.call("EVAL", AS_7_2_4 + source, *args)
    assert 99_000 < await other.call("TTL", f"noughts:room:{{{room}}}") <= 100_000
