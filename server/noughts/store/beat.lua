-- One node's heartbeat. Answers {service time, 1 if the node was not among the living, the living}.
-- KEYS: the three shelves, service time, the nodes. ARGV: the node, its channel, the longest tick, a node's life.
local time = redis.call('TIME')
local wall = time[1] * 1000 + math.floor(time[2] / 1000)
local last = redis.call('HMGET', KEYS[4], 'now', 'wall')
local now = (last[1] or wall) + math.max(0, math.min(wall - (last[2] or wall), tonumber(ARGV[3])))

-- This comes first because Redis checks its memory only at a script's first write: a full one must stop time.
redis.call('HSET', KEYS[4], 'now', now, 'wall', wall)
local returned = redis.call('ZADD', KEYS[5], now, ARGV[1])
redis.call('ZREMRANGEBYSCORE', KEYS[5], '-inf', now - ARGV[4])
for i = 1, 3 do
  redis.call('ZREMRANGEBYSCORE', KEYS[i], '-inf', string.format('%.0f', wall * 1000))
end
-- Hearing this proves to the node that its subscription works.
redis.call('PUBLISH', ARGV[2], '')
return { now, returned, redis.call('ZRANGE', KEYS[5], 0, -1) }
