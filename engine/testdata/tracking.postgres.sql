-- load tracking on postgres

-- stage: size the working memory
SELECT set_config(name, CAST(kb AS text), false)
FROM pg_settings, LEAST(262144, pg_size_bytes(current_setting('effective_cache_size')) / 1024 / 16) kb
WHERE name IN ('work_mem', 'maintenance_work_mem') AND source IN ('default', 'configuration file', 'command line')
  AND CAST(setting AS bigint) < kb;

-- stage: keep the source in place
BEGIN;

-- stage: keep the source in place
SELECT FROM "stage"."customer" s LIMIT 0;

-- stage: read and hash the source once
CREATE TEMPORARY TABLE ddrun_source AS
SELECT encode(sha256(convert_to(COALESCE(CAST(s."id" AS text), '\N'), 'UTF8')), 'hex') AS "hub_hk",
  CAST(NULL AS varchar(255)) AS "bg_sourcesystem",
  CASE WHEN s."id" IS NULL THEN 1 ELSE 0 END AS ddrun_nullkey,
  1 AS ddrun_source, s."id" AS "id"
FROM "stage"."customer" s;

-- stage: gather statistics
ANALYZE ddrun_source ("hub_hk");

-- stage: let go of the source
COMMIT;

BEGIN TRANSACTION;

-- detect: expect to join whole tables
SET enable_nestloop = off;

-- diff: find the rows that differ
CREATE TEMPORARY TABLE ddrun_delivered AS
SELECT COALESCE(c."hub_hk", s."hub_hk") AS "hub_hk",
  s."bg_sourcesystem", c."bg_validfromtimestamp",
  CASE WHEN s.ddrun_one IS NULL THEN CASE WHEN c."bg_appearance" = 0 THEN 'still gone' ELSE 'gone' END
    WHEN c."bg_validfromtimestamp" IS NULL THEN 'new'
    WHEN c."bg_appearance" = 0 THEN 'returned'
    WHEN CAST(s."bg_sourcesystem" AS text) COLLATE "C" IS DISTINCT FROM CAST(c."bg_sourcesystem" AS text) THEN 'changed'
    ELSE 'same' END AS ddrun_case,
  0 AS ddrun_scd1,
  CASE WHEN s.ddrun_one IS NULL THEN c."bg_sourcesystem" END AS ddrun_was1
FROM (
  SELECT s."hub_hk", s."bg_sourcesystem", 1 AS ddrun_one
  FROM ddrun_source s
) s
FULL JOIN (
  SELECT h.*
  FROM "store"."tracking" h
  WHERE h."bg_validfromtimestamp" = CAST('2020-02-01 00:00:00.000000' AS timestamp)
) c ON c."hub_hk" = s."hub_hk"
WHERE (c."bg_validfromtimestamp" IS NULL
    OR s.ddrun_one IS NULL
    OR c."bg_appearance" = 0
    OR CAST(s."bg_sourcesystem" AS text) COLLATE "C" IS DISTINCT FROM CAST(c."bg_sourcesystem" AS text));

-- diff: gather statistics
ANALYZE ddrun_delivered ("hub_hk", ddrun_case);

-- diff: expect small joins again
SET enable_nestloop = on;

-- diff: find the deleted keys
CREATE TEMPORARY TABLE ddrun_deleted AS
SELECT d."hub_hk", d."bg_validfromtimestamp",
  d.ddrun_was1 AS "bg_sourcesystem",
  1 AS ddrun_stored,
  CASE WHEN d.ddrun_case IN ('gone') THEN 1 ELSE 0 END AS ddrun_live,
  0 AS ddrun_exempt
FROM ddrun_delivered d
WHERE d.ddrun_case IN ('gone', 'still gone');

-- diff: gather statistics
ANALYZE ddrun_deleted ("hub_hk", ddrun_live);

-- diff: keep only the delivered rows
DELETE FROM ddrun_delivered WHERE ddrun_case IN ('gone', 'still gone');

-- diff: count
SELECT m1.n_source_rows, m1.n_null_keys, m1.n_appeared, m2.n_keys, m3.n_inserted, m3.n_updated,
  m3.n_restored, m3.n_suppressed, m4.n_doomed, m4.n_doomed_guarded, m4.n_deleted, m4.n_missing,
  m5.n_live
FROM (
  SELECT COUNT(*) AS n_source_rows,
    COUNT(CASE WHEN s.ddrun_nullkey = 1 THEN 1 END) AS n_null_keys,
    COUNT(*) AS n_appeared
  FROM ddrun_source s
) m1
CROSS JOIN (
  SELECT COUNT(*) AS n_keys
  FROM (
    SELECT DISTINCT d."hub_hk"
    FROM ddrun_delivered d
    WHERE d.ddrun_case IN ('new', 'returned')
  ) q
) m2
CROSS JOIN (
  SELECT COUNT(CASE WHEN d.ddrun_case IN ('new') THEN 1 END) AS n_inserted,
    COUNT(CASE WHEN d.ddrun_case IN ('changed', 'corrected') THEN 1 END) AS n_updated,
    COUNT(CASE WHEN d.ddrun_case IN ('returned') THEN 1 END) AS n_restored,
    COUNT(CASE WHEN d.ddrun_case IN ('suppressed') THEN 1 END) AS n_suppressed
  FROM ddrun_delivered d
) m3
CROSS JOIN (
  SELECT COUNT(CASE WHEN d.ddrun_live = 1 THEN 1 END) AS n_doomed,
    COUNT(CASE WHEN d.ddrun_live = 1 AND d.ddrun_exempt = 0 THEN 1 END) AS n_doomed_guarded,
    COUNT(CASE WHEN d.ddrun_live = 1 OR d.ddrun_stored = 0 THEN 1 END) AS n_deleted,
    COUNT(*) AS n_missing
  FROM ddrun_deleted d
) m4
CROSS JOIN (
  SELECT COUNT(CASE WHEN NOT (c."bg_appearance" = 0) THEN 1 END) AS n_live
  FROM (
    SELECT h.*
    FROM "store"."tracking" h
    WHERE h."bg_validfromtimestamp" = CAST('2020-02-01 00:00:00.000000' AS timestamp)
  ) c
) m5;

-- diff: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source

-- diff: collapse repeated keys
--   only if source_rows + doomed > live + keys
CREATE TEMPORARY TABLE ddrun_unique AS
SELECT d."hub_hk", d."bg_sourcesystem", d."bg_validfromtimestamp", d.ddrun_case, d.ddrun_scd1,
  d.ddrun_was1
FROM (
  SELECT d."hub_hk", d."bg_sourcesystem", d."bg_validfromtimestamp", d.ddrun_case, d.ddrun_scd1,
    d.ddrun_was1,
    ROW_NUMBER() OVER (PARTITION BY d."hub_hk" ORDER BY d."hub_hk") AS ddrun_n
  FROM ddrun_delivered d
) d
WHERE d.ddrun_n = 1;

-- diff: gather statistics
--   only if source_rows + doomed > live + keys
ANALYZE ddrun_unique ("hub_hk");

-- diff: check that repeated keys agree
--   only if source_rows + doomed > live + keys
--   a row refuses with: the source has conflicting rows for one key; pick one with `deduplicate: {order_by: ...}`
SELECT * FROM (
SELECT DISTINCT COALESCE(CAST(n."id" AS text), CAST(k."hub_hk" AS text)) AS ddrun_key
FROM (
  SELECT u.*
  FROM ddrun_source s
  JOIN ddrun_unique u ON u."hub_hk" = s."hub_hk"
  WHERE CAST(s."bg_sourcesystem" AS text) COLLATE "C" IS DISTINCT FROM CAST(u."bg_sourcesystem" AS text)
) k
LEFT JOIN "store"."hub" n ON n."hub_hk" = k."hub_hk"
) q LIMIT 5;

-- diff: keep one row of each key
--   only if source_rows + doomed > live + keys
DELETE FROM ddrun_delivered;

-- diff: keep one row of each key
--   only if source_rows + doomed > live + keys
INSERT INTO ddrun_delivered ("hub_hk", "bg_sourcesystem", "bg_validfromtimestamp", ddrun_case, ddrun_scd1, ddrun_was1)
SELECT u."hub_hk", u."bg_sourcesystem", u."bg_validfromtimestamp", u.ddrun_case, u.ddrun_scd1,
  u.ddrun_was1
FROM ddrun_unique u;

-- diff: count again
--   only if source_rows + doomed > live + keys
SELECT m1.n_inserted, m1.n_updated, m1.n_restored, m1.n_suppressed
FROM (
  SELECT COUNT(CASE WHEN d.ddrun_case IN ('new') THEN 1 END) AS n_inserted,
    COUNT(CASE WHEN d.ddrun_case IN ('changed', 'corrected') THEN 1 END) AS n_updated,
    COUNT(CASE WHEN d.ddrun_case IN ('returned') THEN 1 END) AS n_restored,
    COUNT(CASE WHEN d.ddrun_case IN ('suppressed') THEN 1 END) AS n_suppressed
  FROM ddrun_delivered d
) m1;

-- judge: check for an empty extract
--   only if source_rows <= 0
--   only if live > 0
--   a row refuses with: the source is empty, which would delete all :live live key(s); if the source is right, load once with --allow-deletes
SELECT * FROM (
SELECT DISTINCT COALESCE(CAST(n."id" AS text), CAST(k."hub_hk" AS text)) AS ddrun_key
FROM (
  SELECT s.*
  FROM ddrun_deleted s
  WHERE s.ddrun_live = 1
) k
LEFT JOIN "store"."hub" n ON n."hub_hk" = k."hub_hk"
) q LIMIT 5;

-- judge: check how many keys would go
--   only if doomed_guarded > 10
--   only if doomed_guarded > 25% of live
--   a row refuses with: the load would delete :doomed_guarded of :live live keys, more than 25%; if the source is right, load once with --allow-deletes, or set `guard.max_deleted`
SELECT * FROM (
SELECT DISTINCT COALESCE(CAST(n."id" AS text), CAST(k."hub_hk" AS text)) AS ddrun_key
FROM (
  SELECT s.*
  FROM ddrun_deleted s
  WHERE s.ddrun_live = 1 AND s.ddrun_exempt = 0
) k
LEFT JOIN "store"."hub" n ON n."hub_hk" = k."hub_hk"
) q LIMIT 5;

-- judge: find the keys that the parent lacks
CREATE TEMPORARY TABLE ddrun_embryos AS
SELECT s."hub_hk", s."id", s."bg_sourcesystem",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
FROM (
  SELECT s.*,
    ROW_NUMBER() OVER (PARTITION BY s."hub_hk" ORDER BY s.ddrun_source) AS ddrun_n
  FROM ddrun_source s
  WHERE NOT EXISTS (SELECT 1 FROM "store"."hub" x WHERE x."hub_hk" = s."hub_hk")
) s
WHERE s.ddrun_n = 1;

-- write: journal the changes to the deleted set
INSERT INTO "store"."tracking_journal" ("ddrun_loadtime", "ddrun_part", "hub_hk")
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'detected' AS "ddrun_part", h."hub_hk"
FROM ddrun_deleted h
WHERE NOT EXISTS (SELECT 1 FROM "store"."tracking_deletedetection" x WHERE x."hub_hk" = h."hub_hk")
UNION ALL
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'undetected' AS "ddrun_part", h."hub_hk"
FROM "store"."tracking_deletedetection" h
WHERE NOT EXISTS (SELECT 1 FROM ddrun_deleted x WHERE x."hub_hk" = h."hub_hk");

-- write: rebuild tracking_deletedetection
DELETE FROM "store"."tracking_deletedetection";

-- write: rebuild tracking_deletedetection
INSERT INTO "store"."tracking_deletedetection"
SELECT d."hub_hk"
FROM ddrun_deleted d;

-- write: journal the parent's new keys
INSERT INTO "store"."tracking_journal" ("ddrun_loadtime", "ddrun_part", "hub_hk")
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'embryo' AS "ddrun_part", h."hub_hk"
FROM ddrun_embryos h;

-- write: insert rows into hub
INSERT INTO "store"."hub" ("hub_hk", "id", "bg_sourcesystem", "bg_loadtimestamp")
SELECT e."hub_hk", e."id", e."bg_sourcesystem", e."bg_loadtimestamp"
FROM ddrun_embryos e;

-- write: insert rows into tracking
--   only if inserted + updated + deleted + restored + appeared + missing > 0
INSERT INTO "store"."tracking" ("hub_hk", "bg_sourcesystem", "bg_appearance", "bg_validfromtimestamp", "bg_loadtimestamp")
SELECT s."hub_hk", s."bg_sourcesystem", 1 AS "bg_appearance",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_validfromtimestamp",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
FROM (
  SELECT DISTINCT s."hub_hk", s."bg_sourcesystem"
  FROM ddrun_source s
) s
UNION ALL
SELECT d."hub_hk", d."bg_sourcesystem", 0 AS "bg_appearance",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_validfromtimestamp",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
FROM ddrun_deleted d;

-- audit: record the load
INSERT INTO "store"."ddrun_loads" ("load_id", "entity", "command", "status", "load_time", "started_at", "finished_at",
  "source_rows", "inserted", "updated", "deleted", "restored", "suppressed", "table_id", "seq")
SELECT …, 'tracking', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored + :appeared + :missing > 0 THEN 'loaded'
    ELSE 'unchanged' END,
  CAST('2020-02-02 00:00:00.000000' AS timestamp),
  CAST(… AS timestamp),
  (clock_timestamp() AT TIME ZONE 'UTC'),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 2;

COMMIT;

