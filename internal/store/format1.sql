CREATE TABLE run (
    -- The resolved configuration, as JSON. It never holds a key.
    plan    TEXT NOT NULL,
    created TEXT NOT NULL
);

CREATE TABLE suites (
    name TEXT PRIMARY KEY,
    info TEXT NOT NULL
);

CREATE TABLE tasks (
    id      INTEGER PRIMARY KEY,
    suite   TEXT NOT NULL,
    name    TEXT NOT NULL,
    summary TEXT NOT NULL,
    body    TEXT NOT NULL
);

-- Every episode of the plan has a row from the start; tally is null until it is finished.
CREATE TABLE episodes (
    candidate     TEXT NOT NULL,
    task          INTEGER NOT NULL,
    repeat        INTEGER NOT NULL,
    earlier_tries INTEGER NOT NULL DEFAULT 0,
    tally         TEXT,
    PRIMARY KEY (candidate, task, repeat)
) WITHOUT ROWID;

-- Transcripts with their grades. The last try counts. Try -1 is a conversation
-- made elsewhere, which is graded and not played.
CREATE TABLE records (
    candidate TEXT NOT NULL,
    task      INTEGER NOT NULL,
    repeat    INTEGER NOT NULL,
    try       INTEGER NOT NULL,
    body      TEXT NOT NULL,
    UNIQUE (candidate, task, repeat, try)
);

-- Task 0 holds warm-ups and probes. A superseded exchange belongs to an earlier
-- try, or to a path that a replay did not take.
CREATE TABLE exchanges (
    id         INTEGER PRIMARY KEY,
    candidate  TEXT NOT NULL,
    task       INTEGER NOT NULL,
    repeat     INTEGER NOT NULL,
    superseded INTEGER NOT NULL DEFAULT 0,
    body       TEXT NOT NULL
);
CREATE INDEX exchanges_by_episode ON exchanges (candidate, task, repeat);

-- Running totals over all exchanges, superseded or not.
CREATE TABLE spend (
    seat     TEXT NOT NULL,
    name     TEXT NOT NULL,
    requests INTEGER NOT NULL,
    unpriced INTEGER NOT NULL,
    input    INTEGER NOT NULL,
    output   INTEGER NOT NULL,
    usd      REAL NOT NULL,
    PRIMARY KEY (seat, name)
) WITHOUT ROWID;

CREATE TABLE notes (
    kind    TEXT NOT NULL,
    subject TEXT NOT NULL,
    text    TEXT NOT NULL,
    UNIQUE (kind, subject, text)
);

-- A run of `build` has a kit for each business, and a row for each finished
-- build. Task -1 holds the exchanges that made it. Archives are tar.gz.
CREATE TABLE kits (
    suite   TEXT PRIMARY KEY,
    facts   TEXT NOT NULL,
    archive BLOB NOT NULL
);

CREATE TABLE builds (
    candidate TEXT PRIMARY KEY,
    record    TEXT NOT NULL,
    workspace BLOB
);
