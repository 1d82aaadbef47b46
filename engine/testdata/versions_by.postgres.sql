-- load versions_by on postgres

-- stage: size the working memory
SELECT set_config(name, CAST(kb AS text), false)
FROM pg_settings, LEAST(262144, pg_size_bytes(current_setting('effective_cache_size')) / 1024 / 16) kb
WHERE name IN ('work_mem', 'maintenance_work_mem') AND source IN ('default', 'configuration file', 'command line')
  AND CAST(setting AS bigint) < kb;

-- stage: keep the source in place
BEGIN;

-- stage: keep the source in place
SELECT FROM "stage"."customer" s LIMIT 0;

-- stage: read the source once
CREATE TEMPORARY TABLE ddrun_source AS
SELECT s."id", s."name", s."email", s."changed_at",
  CAST(s."changed_at" AS timestamp) AS "bg_validfromtimestamp"
FROM "stage"."customer" s;

-- stage: gather statistics
ANALYZE ddrun_source ("id");

-- stage: let go of the source
COMMIT;

BEGIN TRANSACTION;

-- detect: find the rows not delivered before
CREATE TEMPORARY TABLE ddrun_fresh AS
SELECT s."id", s."bg_validfromtimestamp", s."name", s."email", s."changed_at",
  CASE WHEN ((o."name" IS NOT NULL AND CAST(s."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(o."name" AS text))
      OR (o."email" IS NOT NULL AND CAST(s."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(o."email" AS text))
      OR (o."changed_at" IS NOT NULL AND s."changed_at" IS DISTINCT FROM o."changed_at")) THEN 1
    ELSE 0 END AS ddrun_replaces
FROM ddrun_source s
LEFT JOIN "store"."versions_by_delivered" o ON o."id" = s."id" AND o."bg_validfromtimestamp" = s."bg_validfromtimestamp"
WHERE (o."bg_loadtimestamp" IS NULL
    OR (CAST(s."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(o."name" AS text)
      OR CAST(s."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(o."email" AS text)
      OR s."changed_at" IS DISTINCT FROM o."changed_at"));

-- detect: gather statistics
ANALYZE ddrun_fresh ("id", "bg_validfromtimestamp");

-- detect: count
SELECT m1.n_source_rows, m1.n_null_keys, m1.n_bad_times, m2.n_keys, m3.n_key_rows
FROM (
  SELECT COUNT(*) AS n_source_rows,
    COUNT(CASE WHEN s."id" IS NULL THEN 1 END) AS n_null_keys,
    COUNT(CASE WHEN (s."bg_validfromtimestamp" IS NULL
      OR s."bg_validfromtimestamp" >= CAST('9999-12-31 00:00:00.000000' AS timestamp)) THEN 1 END) AS n_bad_times
  FROM ddrun_source s
) m1
CROSS JOIN (
  SELECT COUNT(*) AS n_keys
  FROM (
    SELECT DISTINCT d."id", d."bg_validfromtimestamp"
    FROM ddrun_fresh d
  ) q
) m2
CROSS JOIN (
  SELECT COUNT(*) AS n_key_rows
  FROM (
    SELECT 1 AS ddrun_one
    FROM ddrun_source s
    WHERE EXISTS (SELECT 1 FROM ddrun_fresh x WHERE x."id" = s."id" AND x."bg_validfromtimestamp" = s."bg_validfromtimestamp")
  ) q
) m3;

-- detect: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source, or set `nullable_key: true`

-- detect: check the version times
--   only if bad_times > 0
--   refuses with: :bad_times source row(s) have no usable time in changed_at: it is NULL, or not before the open end

-- detect: collapse repeated keys
--   only if key_rows > keys
CREATE TEMPORARY TABLE ddrun_unique AS
SELECT d."id", d."bg_validfromtimestamp", d."name", d."email", d."changed_at", d.ddrun_replaces
FROM (
  SELECT d."id", d."bg_validfromtimestamp", d."name", d."email", d."changed_at", d.ddrun_replaces,
    ROW_NUMBER() OVER (PARTITION BY d."id", d."bg_validfromtimestamp" ORDER BY d."id") AS ddrun_n
  FROM ddrun_fresh d
) d
WHERE d.ddrun_n = 1;

-- detect: gather statistics
--   only if key_rows > keys
ANALYZE ddrun_unique ("id", "bg_validfromtimestamp");

-- detect: check that repeated keys agree
--   only if key_rows > keys
--   a row refuses with: the source has conflicting rows for one key; pick one with `deduplicate: {order_by: ...}`
SELECT * FROM (
SELECT DISTINCT CAST(k."id" AS text) AS "id",
  CASE WHEN k."bg_validfromtimestamp" BETWEEN '0001-01-01' AND '294276-01-01' THEN to_char(k."bg_validfromtimestamp", 'YYYY-MM-DD HH24:MI:SS.US') ELSE CAST(k."bg_validfromtimestamp" AS text) END AS "bg_validfromtimestamp"
FROM (
  SELECT u.*
  FROM ddrun_source s
  JOIN ddrun_unique u ON u."id" = s."id" AND u."bg_validfromtimestamp" = s."bg_validfromtimestamp"
  WHERE (CAST(s."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(u."name" AS text)
      OR CAST(s."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(u."email" AS text)
      OR s."changed_at" IS DISTINCT FROM u."changed_at")
) k
) q LIMIT 5;

-- detect: keep one row of each key
--   only if key_rows > keys
DELETE FROM ddrun_fresh;

-- detect: keep one row of each key
--   only if key_rows > keys
INSERT INTO ddrun_fresh ("id", "bg_validfromtimestamp", "name", "email", "changed_at", ddrun_replaces)
SELECT u."id", u."bg_validfromtimestamp", u."name", u."email", u."changed_at", u.ddrun_replaces
FROM ddrun_unique u;

-- detect: check against earlier loads
--   only if keys > 0
--   a row refuses with: the source has other values for a key and changed_at than an earlier load; give the correction a time of its own, or take that load back with `ddrun undo`
SELECT * FROM (
SELECT CAST(d."id" AS text) AS "id",
  CASE WHEN d."bg_validfromtimestamp" BETWEEN '0001-01-01' AND '294276-01-01' THEN to_char(d."bg_validfromtimestamp", 'YYYY-MM-DD HH24:MI:SS.US') ELSE CAST(d."bg_validfromtimestamp" AS text) END AS "bg_validfromtimestamp"
FROM ddrun_fresh d
WHERE d.ddrun_replaces = 1
) q LIMIT 5;

-- diff: put those keys' rows in time order
CREATE TEMPORARY TABLE ddrun_events AS
SELECT e.*,
  ROW_NUMBER() OVER (PARTITION BY e."id" ORDER BY e."bg_validfromtimestamp") AS ddrun_n,
  COUNT(*) OVER (PARTITION BY e."id") AS ddrun_last
FROM (
  SELECT o."id", o."name", o."email", o."changed_at", o."bg_validfromtimestamp", o."bg_loadtimestamp"
  FROM "store"."versions_by_delivered" o
  WHERE EXISTS (SELECT 1 FROM ddrun_fresh x WHERE x."id" = o."id")
    AND NOT EXISTS (SELECT 1 FROM ddrun_fresh x WHERE x."id" = o."id" AND x."bg_validfromtimestamp" = o."bg_validfromtimestamp")
  UNION ALL
  SELECT a."id", a."name", a."email", a."changed_at", a."bg_validfromtimestamp", a."bg_loadtimestamp"
  FROM (
    SELECT d."id", d."name", d."email", d."changed_at", d."bg_validfromtimestamp",
      CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
    FROM ddrun_fresh d
  ) a
) e;

-- diff: gather statistics
ANALYZE ddrun_events ("id", ddrun_n);

-- diff: work out those keys' versions
CREATE TEMPORARY TABLE ddrun_wanted AS
SELECT e."id", e."name", e."email", e."changed_at", e."bg_validfromtimestamp",
  COALESCE(LEAD(e."bg_validfromtimestamp") OVER (PARTITION BY e."id" ORDER BY e."bg_validfromtimestamp"), CAST('9999-12-31 00:00:00.000000' AS timestamp)) AS "bg_validtotimestamp",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
FROM ddrun_events e
LEFT JOIN ddrun_events p ON p."id" = e."id" AND p.ddrun_n = e.ddrun_n - 1
WHERE (e.ddrun_n = 1
    OR (CAST(e."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(p."name" AS text)
      OR CAST(e."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(p."email" AS text)));

-- diff: gather statistics
ANALYZE ddrun_wanted ("id", "bg_validfromtimestamp");

-- diff: fetch those keys' versions
CREATE TEMPORARY TABLE ddrun_have AS
SELECT h."id", h."name", h."email", h."changed_at", h."bg_validfromtimestamp",
  h."bg_validtotimestamp", h."bg_loadtimestamp"
FROM "store"."versions_by" h
WHERE EXISTS (SELECT 1 FROM ddrun_fresh x WHERE x."id" = h."id");

-- diff: gather statistics
ANALYZE ddrun_have ("id", "bg_validfromtimestamp");

-- diff: find the keys whose history changes
CREATE TEMPORARY TABLE ddrun_touched AS
SELECT k."id",
  CASE WHEN h.ddrun_one IS NULL THEN 1 ELSE 0 END AS ddrun_new
FROM (
  SELECT DISTINCT k."id"
  FROM (
    SELECT p."id", p."bg_validfromtimestamp"
    FROM (
      SELECT w."id", w."name", w."email", w."changed_at", w."bg_validfromtimestamp",
        w."bg_validtotimestamp", w."bg_loadtimestamp"
      FROM ddrun_wanted w
      WHERE NOT EXISTS (SELECT 1 FROM ddrun_have x WHERE x."id" = w."id" AND x."bg_validfromtimestamp" = w."bg_validfromtimestamp")
    ) p
    UNION ALL
    SELECT p."id", p."bg_validfromtimestamp"
    FROM (
      SELECT w."id", w."name", w."email", w."changed_at", w."bg_validfromtimestamp",
        w."bg_validtotimestamp",
        CASE WHEN (CAST(w."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."name" AS text)
            OR CAST(w."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."email" AS text)
            OR w."changed_at" IS DISTINCT FROM h."changed_at") THEN w."bg_loadtimestamp"
          ELSE h."bg_loadtimestamp" END AS "bg_loadtimestamp"
      FROM ddrun_wanted w
      JOIN ddrun_have h ON h."id" = w."id" AND h."bg_validfromtimestamp" = w."bg_validfromtimestamp"
      WHERE (CAST(w."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."name" AS text)
          OR CAST(w."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."email" AS text)
          OR w."changed_at" IS DISTINCT FROM h."changed_at"
          OR w."bg_validtotimestamp" IS DISTINCT FROM h."bg_validtotimestamp")
    ) p
    UNION ALL
    SELECT p."id", p."bg_validfromtimestamp"
    FROM (
      SELECT h."id", h."bg_validfromtimestamp"
      FROM ddrun_have h
      WHERE NOT EXISTS (SELECT 1 FROM ddrun_wanted x WHERE x."id" = h."id" AND x."bg_validfromtimestamp" = h."bg_validfromtimestamp")
    ) p
  ) k
) k
LEFT JOIN (
  SELECT DISTINCT h."id", 1 AS ddrun_one
  FROM ddrun_have h
) h ON h."id" = k."id";

-- diff: count the keys
SELECT m1.n_inserted, m1.n_updated
FROM (
  SELECT COUNT(CASE WHEN k.ddrun_new = 1 THEN 1 END) AS n_inserted,
    COUNT(CASE WHEN k.ddrun_new = 0 THEN 1 END) AS n_updated
  FROM ddrun_touched k
) m1;

-- write: journal the old rows of versions_by_delivered
--   only if keys > 0
INSERT INTO "store"."versions_by_journal" ("ddrun_loadtime", "ddrun_part", "id", "name", "email", "changed_at", "bg_validfromtimestamp",
  "bg_loadtimestamp")
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'delivered' AS "ddrun_part", h."id", h."name", h."email", h."changed_at",
  h."bg_validfromtimestamp", h."bg_loadtimestamp"
FROM "store"."versions_by_delivered" h
WHERE EXISTS (SELECT 1 FROM (
    SELECT p."id", p."bg_validfromtimestamp"
    FROM (
      SELECT w."id", w."name", w."email", w."changed_at", w."bg_validfromtimestamp",
        CASE WHEN (CAST(w."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."name" AS text)
            OR CAST(w."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."email" AS text)
            OR w."changed_at" IS DISTINCT FROM h."changed_at") THEN w."bg_loadtimestamp"
          ELSE h."bg_loadtimestamp" END AS "bg_loadtimestamp"
      FROM (
        SELECT d."id", d."name", d."email", d."changed_at", d."bg_validfromtimestamp",
          CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
        FROM ddrun_fresh d
      ) w
      JOIN "store"."versions_by_delivered" h ON h."id" = w."id" AND h."bg_validfromtimestamp" = w."bg_validfromtimestamp"
      WHERE (CAST(w."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."name" AS text)
          OR CAST(w."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."email" AS text)
          OR w."changed_at" IS DISTINCT FROM h."changed_at")
    ) p
  ) x WHERE x."id" = h."id" AND x."bg_validfromtimestamp" = h."bg_validfromtimestamp");

-- write: overwrite rows in versions_by_delivered
--   only if keys > 0
UPDATE "store"."versions_by_delivered" t
SET "name" = c."name",
    "email" = c."email",
    "changed_at" = c."changed_at",
    "bg_loadtimestamp" = c."bg_loadtimestamp"
FROM (
  SELECT w."id", w."name", w."email", w."changed_at", w."bg_validfromtimestamp",
    CASE WHEN (CAST(w."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."name" AS text)
        OR CAST(w."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."email" AS text)
        OR w."changed_at" IS DISTINCT FROM h."changed_at") THEN w."bg_loadtimestamp"
      ELSE h."bg_loadtimestamp" END AS "bg_loadtimestamp"
  FROM (
    SELECT d."id", d."name", d."email", d."changed_at", d."bg_validfromtimestamp",
      CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
    FROM ddrun_fresh d
  ) w
  JOIN "store"."versions_by_delivered" h ON h."id" = w."id" AND h."bg_validfromtimestamp" = w."bg_validfromtimestamp"
  WHERE (CAST(w."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."name" AS text)
      OR CAST(w."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."email" AS text)
      OR w."changed_at" IS DISTINCT FROM h."changed_at")
) c
WHERE t."id" = c."id" AND t."bg_validfromtimestamp" = c."bg_validfromtimestamp";

-- write: insert rows into versions_by_delivered
--   only if keys > 0
INSERT INTO "store"."versions_by_delivered" ("id", "name", "email", "changed_at", "bg_validfromtimestamp", "bg_loadtimestamp")
SELECT w."id", w."name", w."email", w."changed_at", w."bg_validfromtimestamp", w."bg_loadtimestamp"
FROM (
  SELECT d."id", d."name", d."email", d."changed_at", d."bg_validfromtimestamp",
    CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
  FROM ddrun_fresh d
) w
WHERE NOT EXISTS (SELECT 1 FROM "store"."versions_by_delivered" x WHERE x."id" = w."id" AND x."bg_validfromtimestamp" = w."bg_validfromtimestamp");

-- write: journal the old rows of versions_by
--   only if inserted + updated + deleted + restored > 0
INSERT INTO "store"."versions_by_journal" ("ddrun_loadtime", "ddrun_part", "id", "name", "email", "changed_at", "bg_validfromtimestamp",
  "bg_validtotimestamp", "bg_loadtimestamp")
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'history' AS "ddrun_part", h."id", h."name", h."email", h."changed_at",
  h."bg_validfromtimestamp", h."bg_validtotimestamp", h."bg_loadtimestamp"
FROM "store"."versions_by" h
WHERE EXISTS (SELECT 1 FROM (
    SELECT p."id", p."bg_validfromtimestamp"
    FROM (
      SELECT w."id", w."name", w."email", w."changed_at", w."bg_validfromtimestamp",
        w."bg_validtotimestamp",
        CASE WHEN (CAST(w."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."name" AS text)
            OR CAST(w."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."email" AS text)
            OR w."changed_at" IS DISTINCT FROM h."changed_at") THEN w."bg_loadtimestamp"
          ELSE h."bg_loadtimestamp" END AS "bg_loadtimestamp"
      FROM ddrun_wanted w
      JOIN ddrun_have h ON h."id" = w."id" AND h."bg_validfromtimestamp" = w."bg_validfromtimestamp"
      WHERE (CAST(w."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."name" AS text)
          OR CAST(w."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."email" AS text)
          OR w."changed_at" IS DISTINCT FROM h."changed_at"
          OR w."bg_validtotimestamp" IS DISTINCT FROM h."bg_validtotimestamp")
    ) p
    UNION ALL
    SELECT p."id", p."bg_validfromtimestamp"
    FROM (
      SELECT h."id", h."bg_validfromtimestamp"
      FROM ddrun_have h
      WHERE NOT EXISTS (SELECT 1 FROM ddrun_wanted x WHERE x."id" = h."id" AND x."bg_validfromtimestamp" = h."bg_validfromtimestamp")
    ) p
  ) x WHERE x."id" = h."id" AND x."bg_validfromtimestamp" = h."bg_validfromtimestamp");

-- write: remove rows from versions_by
--   only if inserted + updated + deleted + restored > 0
DELETE FROM "store"."versions_by" t
USING (
  SELECT h."id", h."bg_validfromtimestamp"
  FROM ddrun_have h
  WHERE NOT EXISTS (SELECT 1 FROM ddrun_wanted x WHERE x."id" = h."id" AND x."bg_validfromtimestamp" = h."bg_validfromtimestamp")
) c
WHERE t."id" = c."id" AND t."bg_validfromtimestamp" = c."bg_validfromtimestamp";

-- write: overwrite rows in versions_by
--   only if inserted + updated + deleted + restored > 0
UPDATE "store"."versions_by" t
SET "name" = c."name",
    "email" = c."email",
    "changed_at" = c."changed_at",
    "bg_validtotimestamp" = c."bg_validtotimestamp",
    "bg_loadtimestamp" = c."bg_loadtimestamp"
FROM (
  SELECT w."id", w."name", w."email", w."changed_at", w."bg_validfromtimestamp",
    w."bg_validtotimestamp",
    CASE WHEN (CAST(w."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."name" AS text)
        OR CAST(w."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."email" AS text)
        OR w."changed_at" IS DISTINCT FROM h."changed_at") THEN w."bg_loadtimestamp"
      ELSE h."bg_loadtimestamp" END AS "bg_loadtimestamp"
  FROM ddrun_wanted w
  JOIN ddrun_have h ON h."id" = w."id" AND h."bg_validfromtimestamp" = w."bg_validfromtimestamp"
  WHERE (CAST(w."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."name" AS text)
      OR CAST(w."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(h."email" AS text)
      OR w."changed_at" IS DISTINCT FROM h."changed_at"
      OR w."bg_validtotimestamp" IS DISTINCT FROM h."bg_validtotimestamp")
) c
WHERE t."id" = c."id" AND t."bg_validfromtimestamp" = c."bg_validfromtimestamp";

-- write: insert rows into versions_by
--   only if inserted + updated + deleted + restored > 0
INSERT INTO "store"."versions_by" ("id", "name", "email", "changed_at", "bg_validfromtimestamp", "bg_validtotimestamp",
  "bg_loadtimestamp")
SELECT w."id", w."name", w."email", w."changed_at", w."bg_validfromtimestamp",
  w."bg_validtotimestamp", w."bg_loadtimestamp"
FROM ddrun_wanted w
WHERE NOT EXISTS (SELECT 1 FROM ddrun_have x WHERE x."id" = w."id" AND x."bg_validfromtimestamp" = w."bg_validfromtimestamp");

-- audit: record the load
INSERT INTO "store"."ddrun_loads" ("load_id", "entity", "command", "status", "load_time", "started_at", "finished_at",
  "source_rows", "inserted", "updated", "deleted", "restored", "suppressed", "table_id", "seq")
SELECT …, 'versions_by', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST('2020-02-02 00:00:00.000000' AS timestamp),
  CAST(… AS timestamp),
  (clock_timestamp() AT TIME ZONE 'UTC'),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 2;

COMMIT;

