-- Makes a batch of conditional writes. A record is a string: its stamp, then its data.
-- KEYS: the three shelves, then one room for each job.
-- ARGV: the prefix of the nodes' channels, the jobs as JSON, then one new record ('' for none) for each job.
-- A job is [code, over, ttl, shelf, old shelf, nodes to tell]; one with only a code is a read.
-- Each answer is 1 if the write was made, else {} for no record, or {record, ttl}.
local STAMP = 16
local shelves = { open = KEYS[1], busy = KEYS[2], seek = KEYS[3] }
local answers = {}

for i, job in ipairs(cjson.decode(ARGV[2])) do
  local key, record = KEYS[i + 3], ARGV[i + 2]
  local code, over, ttl, shelf, old_shelf, tell = unpack(job)
  local held = redis.pcall('GET', key)
  -- A key of another type fails its own room, and not the batch.
  if type(held) == 'table' then held = 'unreadable' end

  local fits
  if over == '' then
    fits = not held and (shelf ~= 'seek' or redis.call('EXISTS', shelves.seek) == 0)
  else
    fits = over and held and string.sub(held, 1, STAMP) == over
  end

  if fits then
    if record == '' then redis.call('DEL', key) else redis.call('SET', key, record, 'PX', ttl) end
    if old_shelf ~= '' and old_shelf ~= shelf then redis.call('ZREM', shelves[old_shelf], code) end
    if shelf ~= '' and (shelf ~= 'seek' or old_shelf ~= 'seek') then
      -- The score is the expiry in microseconds: it orders the shelf, and lets the heartbeat clear it.
      local time = redis.call('TIME')
      redis.call('ZADD', shelves[shelf], string.format('%.0f', time[1] * 1e6 + time[2] + ttl * 1e3), code)
    end
    for _, node in ipairs(tell) do
      redis.call('PUBLISH', ARGV[1] .. node, code .. ' ' .. ttl .. ' ' .. record)
    end
    answers[i] = 1
  else
    answers[i] = held and { held, redis.call('PTTL', key) } or {}
  end
end
return answers
