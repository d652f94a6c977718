-- Run with: bin/serac-sql -f examples/quickstart.sql

CREATE NAMESPACE IF NOT EXISTS local.quickstart;
DROP TABLE IF EXISTS local.quickstart.events PURGE;

-- The table is partitioned by day, and no query has to know it.
CREATE TABLE local.quickstart.events (id BIGINT, ts TIMESTAMP, level STRING)
USING iceberg
PARTITIONED BY (days(ts));

INSERT INTO local.quickstart.events VALUES
  (1, TIMESTAMP '2026-07-14 10:00:00', 'info'),
  (2, TIMESTAMP '2026-07-15 11:30:00', 'warn');

-- A new column rewrites no data.
ALTER TABLE local.quickstart.events ADD COLUMN message STRING;

INSERT INTO local.quickstart.events VALUES
  (3, TIMESTAMP '2026-07-15 12:00:00', 'error', 'disk full; retrying');

-- This reads only the files of the second day.
SELECT * FROM local.quickstart.events WHERE ts >= TIMESTAMP '2026-07-15 09:00:00' ORDER BY id;

-- Time travel: the table as it was after its first commit.
SELECT * FROM local.quickstart.events FOR SYSTEM_VERSION AS OF 1 ORDER BY id;

-- Every commit is a snapshot.
SELECT operation, summary['added-records'] AS added, summary['total-records'] AS total
FROM local.quickstart.events.snapshots
ORDER BY total;
