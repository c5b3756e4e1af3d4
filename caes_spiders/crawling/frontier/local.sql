CREATE TABLE IF NOT EXISTS run (
    only INTEGER PRIMARY KEY CHECK (only = 1),
    name TEXT NOT NULL,
    arguments TEXT NOT NULL,
    seeds TEXT NOT NULL DEFAULT 'wait',
    found INTEGER NOT NULL DEFAULT 0,
    begun INTEGER NOT NULL DEFAULT 0,
    not_begun INTEGER NOT NULL DEFAULT 0
);
-- Every page that the run has seen, by its key, and every mark with the key that showed it first.
CREATE TABLE IF NOT EXISTS seen (key BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS marks (mark TEXT PRIMARY KEY, key TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS gaps (gap TEXT PRIMARY KEY);

CREATE TABLE IF NOT EXISTS sites (
    site TEXT PRIMARY KEY,
    next_turn REAL NOT NULL DEFAULT 0,
    held_until REAL NOT NULL DEFAULT 0,
    delay REAL NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS queues (
    id INTEGER PRIMARY KEY,
    site TEXT NOT NULL,
    name TEXT NOT NULL,
    priority INTEGER NOT NULL,
    size INTEGER NOT NULL DEFAULT 0,
    UNIQUE (site, name)
);
CREATE INDEX IF NOT EXISTS best_queues ON queues (priority DESC, id) WHERE size > 0;
CREATE TABLE IF NOT EXISTS waiting (
    id INTEGER PRIMARY KEY,
    queue INTEGER NOT NULL,
    is_ranked INTEGER NOT NULL,
    target TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS waiting_in_order ON waiting (queue);
-- `turn_at` is the site whose turn the page holds, while it is being downloaded.
CREATE TABLE IF NOT EXISTS lent (
    key TEXT PRIMARY KEY,
    worker INTEGER NOT NULL,
    turn_at TEXT,
    target TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS turns ON lent (turn_at);
