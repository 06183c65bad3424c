-- One commit of compare-and-set writes. A record is a string: its stamp, then its data.
-- KEYS: the six indexes, the results, the time, then one record's key for each change. Any more are not used.
-- ARGV: the prefix of the nodes' channels, the node ('' for a read), LEASE, the changes as JSON, the prefix of
-- records' keys, the channel of every node, RESULTS_KEPT_FOR_MS, then one new record ('' for none) for each change.
-- A write is [expected, code, ttl, index, old index, nodes to notify, keeps expiry, results], and a check is [expected].
-- The ttl is text, as some versions of Redis would pass a round number on as 1e+8.
-- The answer is 0 if the node's lease has expired. Otherwise it has, for each change: 1 for a write that was made,
-- {1, ttl} for a check that held, and for a conflict {0, ttl, record}, or {0, the date} if there is no record.
local STAMP = 16
local indexes = { open = KEYS[1], busy = KEYS[2], seek = KEYS[3], behind = KEYS[4], unfinished = KEYS[5], timed = KEYS[6] }
local answers = {}

local function is_fenced(node)
  local now, last_beat = unpack(redis.call('HMGET', KEYS[8], 'now', 'beat:' .. node))
  return not last_beat or now - last_beat >= tonumber(ARGV[3])
end

local function microseconds()
  local time = redis.call('TIME')
  return time[1] * 1e6 + time[2]
end

local function add_result(record)
  local last = redis.call('ZREVRANGE', KEYS[7], 0, 0, 'WITHSCORES')[2] or 0
  local number = string.format('%016.0f', math.max(last + 1, microseconds() + ARGV[7] * 1e3))
  redis.call('SET', ARGV[5] .. '{result:' .. number .. '}', record, 'PX', ARGV[7])
  redis.call('ZADD', KEYS[7], number, 'result:' .. number)
  redis.call('PUBLISH', ARGV[6], '+')
end

if ARGV[2] ~= '' and is_fenced(ARGV[2]) then return 0 end

for i, change in ipairs(cjson.decode(ARGV[4])) do
  local key, record = KEYS[i + 8], ARGV[i + 7]
  local expected, code, ttl, index, old_index, notify, keeps_expiry, results = unpack(change)
  local held = redis.pcall('GET', key)
  if type(held) == 'table' then
    -- A key of another type fails its own room, and not the commit.
    if not string.find(held.err, 'WRONGTYPE') then return held end
    held = 'unreadable'
  end

  local fits
  if expected == '' then
    fits = not held and (index ~= 'seek' or redis.call('EXISTS', indexes.seek) == 0)
  else
    fits = held and string.sub(held, 1, STAMP) == expected
  end

  if not fits then
    answers[i] = held and { 0, redis.call('PTTL', key), held } or { 0, math.floor(microseconds() / 1000) }
  elseif not code then
    answers[i] = { 1, held and redis.call('PTTL', key) or 0 }
  else
    if keeps_expiry and held then
      local left = redis.call('PTTL', key)
      if left >= 0 and left < tonumber(ttl) then ttl = string.format('%.0f', math.max(left, 1)) end
    end
    if record == '' then redis.call('DEL', key) else redis.call('SET', key, record, 'PX', ttl) end
    if old_index ~= '' and old_index ~= index then redis.call('ZREM', indexes[old_index], code) end
    if index ~= '' and (index ~= 'seek' or old_index ~= 'seek') then
      -- The score is the expiry in microseconds: it orders the index, and lets the heartbeat clear it.
      redis.call('ZADD', indexes[index], string.format('%.0f', microseconds() + ttl * 1e3), code)
    end
    for _, result in ipairs(results) do add_result(string.sub(record, 1, STAMP) .. result) end
    -- A restore writes each result under the number that it had.
    if not held and string.sub(code, 1, 7) == 'result:' then redis.call('ZADD', KEYS[7], string.sub(code, 8), code) end
    for _, other in ipairs(notify) do
      redis.call('PUBLISH', ARGV[1] .. other, code .. ' ' .. ttl .. ' ' .. record)
    end
    answers[i] = 1
  end
end
return answers
