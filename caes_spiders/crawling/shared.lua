-- The steps of a shared run. Times are the server's, so workers' clocks need not agree.
local run, step, worker, lease = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local KEPT_SECONDS = 7 * 24 * 3600
local queue, leases, lent = run .. 'queue', run .. 'leases', run .. 'lent'
local facts, tickets, marks, searcher = run .. 'facts', run .. 'tickets', run .. 'marks', run .. 'searcher'
local steps = {}

local function lend(ticket, request)
  redis.call('ZADD', leases, now + lease, ticket)
  redis.call('HSET', lent, ticket, request)
end

local function is_first(key, field, value)
  redis.call('HSETNX', key, field, value)
  return redis.call('HGET', key, field) == value and 1 or 0
end

function steps.agree(arguments) return is_first(facts, 'arguments', arguments) end

function steps.mark(mark, ticket) return is_first(marks, mark, ticket) end

function steps.claim()
  if redis.call('HGET', facts, 'searched') == '1' then return 'done' end
  return redis.call('SET', searcher, worker, 'NX', 'EX', math.ceil(lease)) and 'yours' or 'wait'
end

function steps.end_search(done)
  redis.call('HSET', facts, 'searched', done)
  redis.call('DEL', searcher)
end

-- A new page is lent at once, so it is not lost if its worker dies before queueing it.
function steps.admit(ticket, request, most)
  if redis.call('SISMEMBER', tickets, ticket) == 1 then return 'known' end
  if most ~= '0' and redis.call('SCARD', tickets) >= tonumber(most) then return 'full' end
  redis.call('SADD', tickets, ticket)
  lend(ticket, request)
  return 'new'
end

function steps.release(...)
  for _, ticket in ipairs({...}) do
    redis.call('ZREM', leases, ticket)
    redis.call('HDEL', lent, ticket)
  end
end

function steps.push(ticket, request, score)
  redis.call('ZADD', queue, score, request)
  steps.release(ticket)
end

function steps.pop()
  for _, ticket in ipairs(redis.call('ZRANGEBYSCORE', leases, 0, now)) do
    local request = redis.call('HGET', lent, ticket)
    steps.push(ticket, request, -cjson.decode(request).priority)
  end
  local request = redis.call('ZPOPMIN', queue)[1]
  if request then lend(cjson.decode(request).meta.ticket, request) end
  return request
end

function steps.count() return redis.call('ZCARD', queue) + redis.call('ZCARD', leases) end

function steps.renew(...)
  for _, ticket in ipairs({...}) do redis.call('ZADD', leases, 'XX', now + lease, ticket) end
  if redis.call('GET', searcher) == worker then redis.call('EXPIRE', searcher, math.ceil(lease)) end
  redis.call('SET', run .. 'worker:' .. worker, 1, 'EX', math.ceil(lease))
  for _, key in ipairs({queue, leases, lent, facts, tickets, marks}) do redis.call('EXPIRE', key, KEPT_SECONDS) end
end

function steps.hold(site, seconds)
  local milliseconds = math.ceil(seconds * 1000)
  if milliseconds > math.max(0, redis.call('PTTL', run .. 'hold:' .. site)) then
    redis.call('SET', run .. 'hold:' .. site, 1, 'PX', milliseconds)
  end
end

-- Returns the seconds to wait, as text: Redis would round a number down.
function steps.take_turn(site, token, delay, most)
  local held, turns = redis.call('PTTL', run .. 'hold:' .. site), run .. 'turns:' .. site
  if held >= 0 then return tostring((held + 1) / 1000) end
  local taken = redis.call('HGETALL', turns)
  for index = 1, #taken, 2 do
    if redis.call('EXISTS', run .. 'worker:' .. taken[index + 1]) == 0 then redis.call('HDEL', turns, taken[index]) end
  end
  if redis.call('HLEN', turns) >= tonumber(most) then return '0.05' end
  redis.call('HSET', turns, token, worker)
  redis.call('EXPIRE', turns, KEPT_SECONDS)
  steps.hold(site, delay)
  return '0'
end

function steps.end_turn(site, token) redis.call('HDEL', run .. 'turns:' .. site, token) end

return steps[step](unpack(ARGV, 4))
