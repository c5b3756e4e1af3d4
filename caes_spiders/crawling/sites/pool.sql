CREATE TABLE IF NOT EXISTS hosts (
    host TEXT PRIMARY KEY,
    trusted TEXT,
    other_requests INTEGER NOT NULL DEFAULT 0,
    is_walked INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS groups (
    host TEXT, name TEXT, role INTEGER, hint TEXT, prospect INTEGER,
    waiting INTEGER DEFAULT 0, released INTEGER DEFAULT 0,
    wanted INTEGER DEFAULT 0, useful INTEGER DEFAULT 0, gone INTEGER DEFAULT 0, void INTEGER DEFAULT 0,
    PRIMARY KEY (host, name)
) WITHOUT ROWID;
-- `state` is waiting, released, named (by the user), or the outcome of its page. A lead that may be wanted has the
-- `stem` of its address. A twin has that of an earlier lead, which stands in for it.
CREATE TABLE IF NOT EXISTS leads (
    key TEXT PRIMARY KEY, host TEXT, name TEXT, url TEXT, strength INTEGER, is_listed INTEGER,
    stem TEXT, twin_of TEXT,
    state TEXT NOT NULL DEFAULT 'waiting'
) WITHOUT ROWID;
-- Keys are hashes, so their order is a fair sample of a group.
CREATE INDEX IF NOT EXISTS waiting ON leads (host, name, key) WHERE state = 'waiting';
CREATE INDEX IF NOT EXISTS stems ON leads (stem) WHERE stem IS NOT NULL;
CREATE INDEX IF NOT EXISTS twins ON leads (twin_of) WHERE twin_of IS NOT NULL;
CREATE INDEX IF NOT EXISTS unlisted ON leads (host) WHERE state = 'wanted' AND NOT is_listed;

CREATE TRIGGER IF NOT EXISTS count_new AFTER INSERT ON leads WHEN new.state = 'waiting' BEGIN
    UPDATE groups SET waiting = waiting + 1 WHERE host = new.host AND name = new.name;
END;
CREATE TRIGGER IF NOT EXISTS count_changed AFTER UPDATE OF name, state ON leads BEGIN
    UPDATE groups SET waiting = waiting - (old.state = 'waiting') WHERE host = old.host AND name = old.name;
    UPDATE groups SET
        waiting = waiting + (new.state = 'waiting'), released = released + (new.state = 'released'),
        wanted = wanted + (new.state = 'wanted'), useful = useful + (new.state = 'useful'),
        gone = gone + (new.state = 'gone'), void = void + (new.state IN ('void', 'duplicate'))
    WHERE host = new.host AND name = new.name;
END
