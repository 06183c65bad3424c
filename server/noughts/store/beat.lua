-- One heartbeat. Answers {service time, the date, the living, those remembered}; each list is name, last beat, name, ...
-- KEYS: the six indexes, the results, the time, the living. Any more are not used.
-- The time's hash also holds 'beat:NAME', which outlasts the node.
-- ARGV: the node ('' for none), 1 if it is new, the least time, then MAX_TICK, LEASE, NODE_LIFE and NODE_MEMORY.
local node, new, at_least = ARGV[1], ARGV[2] == '1', tonumber(ARGV[3])
local max_tick, lease, life, memory = tonumber(ARGV[4]), tonumber(ARGV[5]), ARGV[6], tonumber(ARGV[7])
-- Some versions of Redis would pass a round number on as 1e+12.
local function whole(number) return string.format('%.0f', number) end

local time = redis.call('TIME')
local wall = time[1] * 1000 + math.floor(time[2] / 1000)
local last_now, last_wall, last_beat = unpack(redis.call('HMGET', KEYS[8], 'now', 'wall', 'beat:' .. node))
last_now = last_now or wall
local now = last_now + math.max(0, math.min(wall - (last_wall or wall), math.max(max_tick, at_least - last_now)))

-- HSET comes first because Redis checks its memory only at a script's first write: a full one must stop time.
if node ~= '' and (new or (last_beat and now - last_beat < lease)) then
  redis.call('HSET', KEYS[8], 'now', whole(now), 'wall', whole(wall), 'beat:' .. node, whole(now))
  redis.call('ZADD', KEYS[9], whole(now), node)
else
  redis.call('HSET', KEYS[8], 'now', whole(now), 'wall', whole(wall))
end
redis.call('ZREMRANGEBYSCORE', KEYS[9], '-inf', whole(now - life))
for i = 1, 7 do
  redis.call('ZREMRANGEBYSCORE', KEYS[i], '-inf', whole(wall * 1000))
end

local fields, remembered = redis.call('HGETALL', KEYS[8]), {}
for i = 1, #fields, 2 do
  local name = string.match(fields[i], '^beat:(.*)')
  if name and now - fields[i + 1] >= memory then
    redis.call('HDEL', KEYS[8], fields[i])
  elseif name then
    table.insert(remembered, name)
    table.insert(remembered, fields[i + 1])
  end
end
return { now, wall, redis.call('ZRANGE', KEYS[9], 0, -1, 'WITHSCORES'), remembered }
