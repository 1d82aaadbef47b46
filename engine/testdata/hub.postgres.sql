-- load hub on postgres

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
SELECT (encode(sha256(convert_to(COALESCE(CAST(s."id" AS text), '\N'), 'UTF8')), 'hex') COLLATE "default") AS "hub_hk",
  s."id",
  CASE WHEN s."id" IS NULL THEN 1 ELSE 0 END AS ddrun_nullkey
FROM "stage"."customer" s;

-- stage: gather statistics
ANALYZE ddrun_source ("hub_hk");

-- stage: let go of the source
COMMIT;

BEGIN TRANSACTION;

-- diff: find the rows that differ
CREATE TEMPORARY TABLE ddrun_delivered AS
SELECT s."hub_hk", s."id", c."bg_loadtimestamp",
  CASE WHEN c."bg_loadtimestamp" IS NULL THEN 'new' ELSE 'same' END AS ddrun_case,
  0 AS ddrun_scd1
FROM ddrun_source s
LEFT JOIN "store"."hub" c ON c."hub_hk" = s."hub_hk"
WHERE c."bg_loadtimestamp" IS NULL;

-- diff: gather statistics
ANALYZE ddrun_delivered ("hub_hk", ddrun_case);

-- diff: count
SELECT m1.n_source_rows, m1.n_null_keys, m2.n_keys, m3.n_key_rows, m4.n_inserted, m4.n_updated,
  m4.n_restored, m4.n_suppressed
FROM (
  SELECT COUNT(*) AS n_source_rows,
    COUNT(CASE WHEN s.ddrun_nullkey = 1 THEN 1 END) AS n_null_keys
  FROM ddrun_source s
) m1
CROSS JOIN (
  SELECT COUNT(*) AS n_keys
  FROM (
    SELECT DISTINCT d."hub_hk"
    FROM ddrun_delivered d
  ) q
) m2
CROSS JOIN (
  SELECT COUNT(*) AS n_key_rows
  FROM (
    SELECT 1 AS ddrun_one
    FROM ddrun_source s
    WHERE EXISTS (SELECT 1 FROM ddrun_delivered x WHERE x."hub_hk" = s."hub_hk")
  ) q
) m3
CROSS JOIN (
  SELECT COUNT(CASE WHEN d.ddrun_case IN ('new') THEN 1 END) AS n_inserted,
    COUNT(CASE WHEN d.ddrun_case IN ('changed', 'corrected') THEN 1 END) AS n_updated,
    COUNT(CASE WHEN d.ddrun_case IN ('returned') THEN 1 END) AS n_restored,
    COUNT(CASE WHEN d.ddrun_case IN ('suppressed') THEN 1 END) AS n_suppressed
  FROM ddrun_delivered d
) m4;

-- diff: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source

-- diff: collapse repeated keys
--   only if key_rows > keys
CREATE TEMPORARY TABLE ddrun_unique AS
SELECT d."hub_hk", d."id", d."bg_loadtimestamp", d.ddrun_case, d.ddrun_scd1
FROM (
  SELECT d."hub_hk", d."id", d."bg_loadtimestamp", d.ddrun_case, d.ddrun_scd1,
    ROW_NUMBER() OVER (PARTITION BY d."hub_hk" ORDER BY d."hub_hk") AS ddrun_n
  FROM ddrun_delivered d
) d
WHERE d.ddrun_n = 1;

-- diff: gather statistics
--   only if key_rows > keys
ANALYZE ddrun_unique ("hub_hk");

-- diff: check that repeated keys agree
--   only if key_rows > keys
--   a row refuses with: the source has conflicting rows for one key; different natural keys have one hash under this `hash` profile
SELECT * FROM (
SELECT DISTINCT CAST(k."id" AS text) AS "id"
FROM (
  SELECT u.*
  FROM ddrun_source s
  JOIN ddrun_unique u ON u."hub_hk" = s."hub_hk"
  WHERE s."id" IS DISTINCT FROM u."id"
) k
) q LIMIT 5;

-- diff: keep one row of each key
--   only if key_rows > keys
DELETE FROM ddrun_delivered;

-- diff: keep one row of each key
--   only if key_rows > keys
INSERT INTO ddrun_delivered ("hub_hk", "id", "bg_loadtimestamp", ddrun_case, ddrun_scd1)
SELECT u."hub_hk", u."id", u."bg_loadtimestamp", u.ddrun_case, u.ddrun_scd1
FROM ddrun_unique u;

-- diff: count again
--   only if key_rows > keys
SELECT m1.n_inserted, m1.n_updated, m1.n_restored, m1.n_suppressed
FROM (
  SELECT COUNT(CASE WHEN d.ddrun_case IN ('new') THEN 1 END) AS n_inserted,
    COUNT(CASE WHEN d.ddrun_case IN ('changed', 'corrected') THEN 1 END) AS n_updated,
    COUNT(CASE WHEN d.ddrun_case IN ('returned') THEN 1 END) AS n_restored,
    COUNT(CASE WHEN d.ddrun_case IN ('suppressed') THEN 1 END) AS n_suppressed
  FROM ddrun_delivered d
) m1;

-- write: insert rows into hub
--   only if inserted + updated + deleted + restored > 0
INSERT INTO "store"."hub" ("hub_hk", "id", "bg_sourcesystem", "bg_loadtimestamp")
SELECT d."hub_hk", d."id",
  CAST(NULL AS varchar(255)) AS "bg_sourcesystem",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
FROM ddrun_delivered d
WHERE d.ddrun_case IN ('new');

-- audit: record the load
INSERT INTO "store"."ddrun_loads" ("load_id", "entity", "command", "status", "load_time", "started_at", "finished_at",
  "source_rows", "inserted", "updated", "deleted", "restored", "suppressed", "table_id", "seq")
SELECT …, 'hub', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST('2020-02-02 00:00:00.000000' AS timestamp),
  CAST(… AS timestamp),
  (clock_timestamp() AT TIME ZONE 'UTC'),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 2;

COMMIT;

