-- The queue for the write lock; the first in it has the lock. A node waits with XREAD on a "bell:"
-- stream of its own. The lock is only a hint, so none of this is synced or replicated.
local request, token = ARGV[1], ARGV[2]
local prefix = KEYS[1]:match("^(.*:)")
local QUEUE, GRANTED = prefix .. "queue", prefix .. "granted"
local LOCK_MS, WAKE_UP_MS = 400, 60000

redis.set_repl(redis.REPL_NONE)
local time = redis.call("TIME")
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)

local function grant()
  local first = redis.call("LINDEX", QUEUE, 0)
  if not first then return end
  redis.call("SET", GRANTED, now_ms)
  redis.call("XADD", prefix .. "bell:" .. first, "MAXLEN", 1, "*", "turn", 1)
  redis.call("PEXPIRE", prefix .. "bell:" .. first, WAKE_UP_MS)
end

local function leave()
  local had_lock = redis.call("LINDEX", QUEUE, 0) == token
  redis.call("LREM", QUEUE, 0, token)
  redis.call("DEL", prefix .. "bell:" .. token)
  if had_lock then grant() end
end

if request ~= "wait" then leave() end
if request == "join" and redis.call("RPUSH", QUEUE, token) == 1 then grant() end

-- A node that keeps the lock too long leaves the queue, so it delays nobody until it asks anew.
if math.abs(now_ms - (redis.call("GET", GRANTED) or 0)) > LOCK_MS then
  redis.call("LPOP", QUEUE)
  grant()
end
return 0
