CREATE TABLE profiles (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    nickname TEXT NOT NULL,
    folded   TEXT NOT NULL UNIQUE, -- the nickname in lower case
    symbol   TEXT NOT NULL,
    level    INTEGER NOT NULL DEFAULT 1,
    games    INTEGER NOT NULL DEFAULT 0,
    points   INTEGER NOT NULL DEFAULT 0,
    streak   INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Each as JSON, with all that is needed to play it again.
CREATE TABLE variants (
    id     INTEGER PRIMARY KEY,
    name   TEXT NOT NULL,
    recipe TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE games (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    ended_at TEXT NOT NULL DEFAULT (datetime()),
    variant  INTEGER NOT NULL REFERENCES variants,
    record   TEXT NOT NULL -- JSON, as a game's line in a record file
) STRICT;

CREATE TABLE seats (
    game    INTEGER NOT NULL REFERENCES games,
    seat    INTEGER NOT NULL, -- from 1
    name    TEXT NOT NULL,
    profile INTEGER REFERENCES profiles ON DELETE SET NULL,
    score   INTEGER NOT NULL, -- 1, 0 or -1
    PRIMARY KEY (game, seat)
) STRICT;

CREATE INDEX seats_by_profile ON seats (profile);

CREATE TABLE unfinished (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    recency INTEGER NOT NULL, -- the game that was played last has the highest
    variant INTEGER NOT NULL REFERENCES variants,
    game    TEXT NOT NULL     -- JSON
) STRICT;
