-- From here on a game has one number, finished or not, so the two tables share their ids.
UPDATE unfinished SET id = -id;
UPDATE unfinished SET id = numbered.number
FROM (SELECT id, (SELECT coalesce(max(id), 0) FROM games) + row_number() OVER (ORDER BY id DESC) AS number FROM unfinished) AS numbered
WHERE unfinished.id = numbered.id;
UPDATE sqlite_sequence SET seq = (SELECT coalesce(max(id), 0) FROM unfinished) WHERE name = 'unfinished';
ALTER TABLE unfinished ADD COLUMN played_at TEXT;

-- Glicko-2.
CREATE TABLE ratings (
    profile    INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    variant    TEXT NOT NULL,
    rating     REAL NOT NULL,
    deviation  REAL NOT NULL,
    volatility REAL NOT NULL,
    PRIMARY KEY (profile, variant)
) STRICT;

CREATE TABLE puzzles (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    variant TEXT NOT NULL,
    solved  INTEGER NOT NULL,
    tried   INTEGER NOT NULL,
    PRIMARY KEY (profile, variant)
) STRICT;

-- Single values: the game that was finished last, and the menu's last answers.
CREATE TABLE notes (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;
