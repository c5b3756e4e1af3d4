CREATE TABLE IF NOT EXISTS hosts (
    host TEXT PRIMARY KEY, url TEXT, trusted TEXT,
    size INTEGER NOT NULL DEFAULT 0,
    is_seeded INTEGER NOT NULL DEFAULT 0
);
-- URLs of one shape and one doubt. `offers` counts the pages that gave a product or a list of them.
CREATE TABLE IF NOT EXISTS groups (
    host TEXT, name TEXT, sample INTEGER,
    tried INTEGER DEFAULT 0, hits INTEGER DEFAULT 0, offers INTEGER DEFAULT 0,
    PRIMARY KEY (host, name)
) WITHOUT ROWID;
-- `state` is waiting, released, what its page turned out to be, or the reason for which it was dropped.
-- `landed` is the key of the URL that it led to. `product` is its product's name and price.
CREATE TABLE IF NOT EXISTS leads (
    key TEXT PRIMARY KEY, host TEXT, url TEXT, stem TEXT,
    stage INTEGER, grp TEXT, role INTEGER, hint TEXT, doubt TEXT, series TEXT, misses INTEGER,
    card TEXT, is_listed INTEGER, was_kept INTEGER,
    state TEXT NOT NULL DEFAULT 'waiting', is_kept INTEGER, landed TEXT, product TEXT, facts TEXT
) WITHOUT ROWID;
-- Keys are hashes, so their order is a fair sample of a group.
CREATE INDEX IF NOT EXISTS by_state ON leads (host, state, stage, grp, key);
CREATE INDEX IF NOT EXISTS by_stem ON leads (stem, state);
CREATE INDEX IF NOT EXISTS by_product ON leads (product) WHERE product IS NOT NULL;
CREATE INDEX IF NOT EXISTS by_landing ON leads (landed) WHERE landed IS NOT NULL;
-- What each list claims, and which page first showed each of its records. The list "" is the whole site.
CREATE TABLE IF NOT EXISTS lists (series TEXT PRIMARY KEY, host TEXT, url TEXT, claim INTEGER);
CREATE TABLE IF NOT EXISTS shown (
    host TEXT, series TEXT, mark TEXT, page TEXT, PRIMARY KEY (host, series, mark)
) WITHOUT ROWID
