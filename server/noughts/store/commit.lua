-- Makes a batch of compare-and-set writes. A record is a string: its stamp, then its data.
-- KEYS: the four indexes, the time, then one record's key for each job. Any more are not used.
-- ARGV: the prefix of the nodes' channels, LEASE, the jobs as JSON, then one new record ('' for none) for each job.
-- A job is [code, node, expected, ttl, index, old index, nodes to tell]; one with only a code is a read.
-- The ttl is text, as some versions of Redis would pass a round number on as 1e+8.
-- Each answer is 1 if the write was made, 0 if its node's lease has expired, else {} for no record, or {record, ttl}.
local STAMP = 16
local indexes = { open = KEYS[1], busy = KEYS[2], seek = KEYS[3], behind = KEYS[4] }
local answers, fenced = {}, {}

local function is_fenced(node)
  if fenced[node] == nil then
    local now, last_beat = unpack(redis.call('HMGET', KEYS[5], 'now', 'beat:' .. node))
    fenced[node] = not last_beat or now - last_beat >= tonumber(ARGV[2])
  end
  return fenced[node]
end

for i, job in ipairs(cjson.decode(ARGV[3])) do
  local key, record = KEYS[i + 5], ARGV[i + 3]
  local code, node, expected, ttl, index, old_index, tell = unpack(job)
  local held = redis.pcall('GET', key)
  if type(held) == 'table' then
    -- A key of another type fails its own room, and not the batch.
    if not string.find(held.err, 'WRONGTYPE') then return held end
    held = 'unreadable'
  end

  local fits
  if expected == '' then
    fits = not held and (index ~= 'seek' or redis.call('EXISTS', indexes.seek) == 0)
  else
    fits = expected and held and string.sub(held, 1, STAMP) == expected
  end

  if node and is_fenced(node) then
    answers[i] = 0
  elseif fits then
    if record == '' then redis.call('DEL', key) else redis.call('SET', key, record, 'PX', ttl) end
    if old_index ~= '' and old_index ~= index then redis.call('ZREM', indexes[old_index], code) end
    if index ~= '' and (index ~= 'seek' or old_index ~= 'seek') then
      -- The score is the expiry in microseconds: it orders the index, and lets the heartbeat clear it.
      local time = redis.call('TIME')
      redis.call('ZADD', indexes[index], string.format('%.0f', time[1] * 1e6 + time[2] + ttl * 1e3), code)
    end
    for _, other in ipairs(tell) do
      redis.call('PUBLISH', ARGV[1] .. other, code .. ' ' .. ttl .. ' ' .. record)
    end
    answers[i] = 1
  else
    answers[i] = held and { held, redis.call('PTTL', key) } or {}
  end
end
return answers
