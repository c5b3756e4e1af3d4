-- The steps of a shared run, each atomic. Times are the server's, so workers' clocks need not agree.
local run, step, worker = KEYS[1], ARGV[1], ARGV[2]
local steps_made, lease, given = tonumber(ARGV[3]), tonumber(ARGV[4]), cjson.decode(ARGV[5])
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local KEPT_SECONDS = 7 * 24 * 3600
local BEGUN_GROUP, BEGUN_PRIORITY = '(begun)', 1000000

-- A queue is named "site group". It is a run of numbered fields in `waiting`, from its head to its tail.
-- `ready` has the queues that hold pages, the best first, and `sizes` and `turns` count by site.
local NAMES = {'facts', 'workers', 'seen', 'marks', 'gaps', 'priorities', 'heads', 'tails', 'waiting', 'ready',
  'sizes', 'ranked', 'lent', 'lent_to', 'leases', 'turn_at', 'turns', 'next_turn', 'held_until', 'delays'}
local key, seeder, steps = {}, run .. 'seeder', {}
for _, name in ipairs(NAMES) do key[name] = run .. name end

local function number(name, field) return tonumber(redis.call('HGET', key[name], field)) or 0 end

local function count(name, field, change) return redis.call('HINCRBY', key[name], field, change) end

local function is_first(name, field, value)
  redis.call('HSETNX', key[name], field, value)
  return redis.call('HGET', key[name], field) == value
end

-- A page is {key, site, group, priority, is_ranked, target as JSON}.
local function enqueue(page, group, priority)
  local queue = page[2] .. ' ' .. group
  redis.call('HSETNX', key.priorities, queue, priority)
  redis.call('HSET', key.waiting, count('tails', queue, 1) .. ' ' .. queue, cjson.encode(page))
  redis.call('ZADD', key.ready, -number('priorities', queue), queue)
  count('sizes', page[2], 1)
end

local function dequeue(queue)
  local head = count('heads', queue, 1)
  local page = cjson.decode(redis.call('HGET', key.waiting, head .. ' ' .. queue))
  redis.call('HDEL', key.waiting, head .. ' ' .. queue)
  if head == number('tails', queue) then redis.call('ZREM', key.ready, queue) end
  count('sizes', page[2], -1)
  return page
end

local function end_turn(page_key, was_asked)
  local site = redis.call('HGET', key.turn_at, page_key)
  if not site then return end
  redis.call('HDEL', key.turn_at, page_key)
  count('turns', site, -1)
  if not was_asked then redis.call('HDEL', key.next_turn, site) end
end

local function end_lease(page_key)
  end_turn(page_key, true)
  redis.call('ZREM', key.leases, page_key)
  redis.call('HDEL', key.lent, page_key)
  redis.call('HDEL', key.lent_to, page_key)
end

local function queue_again(page)
  end_lease(page[1])
  enqueue(page, BEGUN_GROUP, BEGUN_PRIORITY)
  count('facts', 'begun_waiting', 1)
end

local function take_back(page_key) queue_again(cjson.decode(redis.call('HGET', key.lent, page_key))) end

local function is_mine(page_key) return redis.call('HGET', key.lent_to, page_key) == worker end

local function expired() return redis.call('ZRANGEBYSCORE', key.leases, 0, now) end

local function is_full(max_pages) return max_pages > 0 and number('facts', 'begun') >= max_pages end

local function lend(queue, site, delay)
  local page = dequeue(queue)
  redis.call('HSET', key.lent, page[1], cjson.encode(page))
  redis.call('HSET', key.lent_to, page[1], worker)
  redis.call('ZADD', key.leases, now + lease, page[1])
  redis.call('HSET', key.turn_at, page[1], site)
  redis.call('HSET', key.next_turn, site, now + math.max(delay, number('delays', site)))
  count('turns', site, 1)
  if queue == site .. ' ' .. BEGUN_GROUP then
    count('facts', 'begun_waiting', -1)
  else
    count('facts', 'begun', 1)
    count('facts', 'not_begun', -1)
    if page[5] then redis.call('HDEL', key.ranked, page[1]) else count('facts', 'found', 1) end
  end
  return page[6]
end

-- Returns the best page whose turn it is, or else nil and the seconds until there is one.
local function take_best(delay, per_site, max_pages)
  local least, wait, offset = is_full(max_pages) and -BEGUN_PRIORITY or '+inf', nil, 0
  repeat
    local queues = redis.call('ZRANGEBYSCORE', key.ready, '-inf', least, 'LIMIT', offset, 50)
    for _, queue in ipairs(queues) do
      local site = string.match(queue, '^%S*')
      if number('turns', site) < per_site then
        local left = math.max(number('next_turn', site), number('held_until', site)) - now
        if left <= 0 then return lend(queue, site, delay) end
        wait = math.min(wait or left, left)
      end
    end
    offset = offset + #queues
  until #queues == 0
  return nil, wait
end

function steps.join(arguments) return is_first('facts', 'arguments', arguments) end

function steps.is_first(mark, page_key) return is_first('marks', mark, page_key) end

function steps.claim_seeds()
  if redis.call('HGET', key.facts, 'seeds') == 'done' then return 'done' end
  redis.call('SET', seeder, worker, 'NX', 'EX', math.ceil(lease))
  return redis.call('GET', seeder) == worker and 'yours' or 'wait'
end

function steps.end_seeds(done)
  if done then redis.call('HSET', key.facts, 'seeds', 'done') end
  if redis.call('GET', seeder) == worker then redis.call('DEL', seeder) end
end

function steps.add(pages)
  local new = 0
  for _, page in ipairs(pages) do
    if redis.call('SADD', key.seen, page[1]) == 1 then
      new = new + 1
      enqueue(page, page[3], page[4])
      if page[5] then
        redis.call('HSET', key.ranked, page[1], page[6])
        count('facts', 'found', 1)
      end
    end
  end
  count('facts', 'not_begun', new)
  return new
end

function steps.has_waiting(site, max_pages) return number('sizes', site) > 0 and not is_full(max_pages) end

function steps.take(most, ended, delay, per_site, max_pages)
  for page_key, was_asked in pairs(ended) do
    if is_mine(page_key) then end_turn(page_key, was_asked) end
  end
  -- This worker is alive, even if it was too busy to renew its own leases in time.
  for _, page_key in ipairs(expired()) do
    if not is_mine(page_key) then take_back(page_key) end
  end
  local taken, target, wait = {}, nil, nil
  while #taken < most do
    target, wait = take_best(delay, per_site, max_pages)
    if not target then break end
    table.insert(taken, target)
  end
  local not_begun = number('facts', 'not_begun')
  local over_limit = is_full(max_pages) and not_begun or 0
  local waiting = number('facts', 'begun_waiting') + not_begun - over_limit
  return {taken, {number('facts', 'found'), waiting, redis.call('HLEN', key.lent), over_limit, wait or cjson.null}}
end

function steps.over_limit() return redis.call('HVALS', key.ranked) end

function steps.put_back(page)
  if is_mine(page[1]) then queue_again(page) end
end

function steps.hold(site, seconds, delay)
  redis.call('HSET', key.held_until, site, math.max(now + seconds, number('held_until', site)))
  redis.call('HSET', key.delays, site, math.max(delay, number('delays', site)))
end

function steps.finish(page_keys)
  for _, page_key in ipairs(page_keys) do end_lease(page_key) end
end

function steps.add_gap(gap) redis.call('SADD', key.gaps, gap) end

function steps.gaps() return redis.call('SMEMBERS', key.gaps) end

function steps.renew(page_keys)
  for _, page_key in ipairs(page_keys) do
    if is_mine(page_key) then redis.call('ZADD', key.leases, now + lease, page_key) end
  end
  -- What is left includes pages that were lent to this worker in an answer which never reached it.
  for _, page_key in ipairs(expired()) do take_back(page_key) end
  if redis.call('GET', seeder) == worker then redis.call('EXPIRE', seeder, math.ceil(lease)) end
  for _, name in pairs(key) do redis.call('EXPIRE', name, KEPT_SECONDS) end
end

function steps.close(page_keys)
  for _, page_key in ipairs(page_keys) do
    if is_mine(page_key) then take_back(page_key) end
  end
  steps.end_seeds(false)
  steps.renew({})
end

-- A server that was restarted from an older state knows of fewer steps than the worker has made.
if number('workers', worker) < steps_made then return redis.error_reply('FORGOTTEN') end
local result = steps[step](unpack(given))
return cjson.encode({count('workers', worker, 1), result == nil and cjson.null or result})
