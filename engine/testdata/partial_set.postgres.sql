-- load partial_set on postgres

-- stage: size the working memory
SELECT set_config(name, CAST(kb AS text), false)
FROM pg_settings, LEAST(262144, pg_size_bytes(current_setting('effective_cache_size')) / 1024 / 16) kb
WHERE name IN ('work_mem', 'maintenance_work_mem') AND source IN ('default', 'configuration file', 'command line')
  AND CAST(setting AS bigint) < kb;

BEGIN TRANSACTION;

-- detect: keep the source in place
LOCK TABLE "stage"."customer" IN ACCESS SHARE MODE;

-- detect: find the slices of this load
CREATE TEMPORARY TABLE ddrun_slices AS
SELECT DISTINCT s."name", 0 AS ddrun_manual
FROM "stage"."customer" s;

-- detect: gather statistics
ANALYZE ddrun_slices ("name");

-- detect: find the live rows in those slices
CREATE TEMPORARY TABLE ddrun_scope AS
SELECT c."id", c.ddrun_row,
  CASE WHEN c.ddrun_row IS NOT NULL THEN 1 ELSE 0 END AS ddrun_stored,
  CASE WHEN c."bg_isdeleted" = 1 THEN 0 WHEN c.ddrun_row IS NOT NULL THEN 1 ELSE 0 END AS ddrun_live,
  CASE WHEN v1.ddrun_manual = 1 THEN 1 ELSE 0 END AS ddrun_exempt
FROM (
  SELECT h.*, h.ctid AS ddrun_row
  FROM "store"."partial_set" h
  WHERE h."bg_validtotimestamp" = CAST('9999-12-31 00:00:00.000000' AS timestamp)
) c
LEFT JOIN (
  SELECT s."name",
    MAX(s.ddrun_manual) AS ddrun_manual
  FROM ddrun_slices s
  GROUP BY s."name"
) v1 ON ARRAY[CAST(c."name" AS text)] = ARRAY[CAST(v1."name" AS text)]
WHERE NOT (c."bg_isdeleted" = 1) AND v1.ddrun_manual IS NOT NULL;

-- detect: gather statistics
ANALYZE ddrun_scope ("id");

-- detect: find the deleted keys
CREATE TEMPORARY TABLE ddrun_deleted AS
SELECT c.*
FROM ddrun_scope c
WHERE NOT EXISTS (SELECT 1 FROM "stage"."customer" x WHERE x."id" = c."id");

-- detect: gather statistics
ANALYZE ddrun_deleted ("id", ddrun_live);

-- diff: find the rows that differ
CREATE TEMPORARY TABLE ddrun_delivered AS
SELECT s."id", s."name", s."email", s."changed_at", c.ddrun_row,
  CASE WHEN c.ddrun_row IS NULL THEN 'new'
    WHEN c."bg_isdeleted" = 1 THEN 'returned'
    WHEN (CAST(s."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(c."name" AS text)
      OR CAST(s."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(c."email" AS text)
      OR s."changed_at" IS DISTINCT FROM c."changed_at") THEN 'changed'
    ELSE 'same' END AS ddrun_case,
  0 AS ddrun_scd1
FROM "stage"."customer" s
LEFT JOIN (
  SELECT h.*, h.ctid AS ddrun_row
  FROM "store"."partial_set" h
  WHERE h."bg_validtotimestamp" = CAST('9999-12-31 00:00:00.000000' AS timestamp)
) c ON c."id" = s."id"
WHERE (c.ddrun_row IS NULL
    OR c."bg_isdeleted" = 1
    OR (CAST(s."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(c."name" AS text)
      OR CAST(s."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(c."email" AS text)
      OR s."changed_at" IS DISTINCT FROM c."changed_at"));

-- diff: gather statistics
ANALYZE ddrun_delivered ("id", ddrun_case);

-- diff: count
SELECT m1.n_source_rows, m1.n_null_keys, m2.n_keys, m3.n_key_rows, m4.n_inserted, m4.n_updated,
  m4.n_restored, m4.n_suppressed, m5.n_doomed, m5.n_doomed_guarded, m5.n_deleted, m6.n_live,
  m6.n_live_guarded, m7.n_uncovered
FROM (
  SELECT COUNT(*) AS n_source_rows,
    COUNT(CASE WHEN s."id" IS NULL THEN 1 END) AS n_null_keys
  FROM "stage"."customer" s
) m1
CROSS JOIN (
  SELECT COUNT(*) AS n_keys
  FROM (
    SELECT DISTINCT d."id"
    FROM ddrun_delivered d
  ) q
) m2
CROSS JOIN (
  SELECT COUNT(*) AS n_key_rows
  FROM (
    SELECT 1 AS ddrun_one
    FROM "stage"."customer" s
    WHERE EXISTS (SELECT 1 FROM ddrun_delivered x WHERE x."id" = s."id")
  ) q
) m3
CROSS JOIN (
  SELECT COUNT(CASE WHEN d.ddrun_case IN ('new') THEN 1 END) AS n_inserted,
    COUNT(CASE WHEN d.ddrun_case IN ('changed', 'corrected') THEN 1 END) AS n_updated,
    COUNT(CASE WHEN d.ddrun_case IN ('returned') THEN 1 END) AS n_restored,
    COUNT(CASE WHEN d.ddrun_case IN ('suppressed') THEN 1 END) AS n_suppressed
  FROM ddrun_delivered d
) m4
CROSS JOIN (
  SELECT COUNT(CASE WHEN d.ddrun_live = 1 THEN 1 END) AS n_doomed,
    COUNT(CASE WHEN d.ddrun_live = 1 AND d.ddrun_exempt = 0 THEN 1 END) AS n_doomed_guarded,
    COUNT(CASE WHEN d.ddrun_live = 1 OR d.ddrun_stored = 0 THEN 1 END) AS n_deleted
  FROM ddrun_deleted d
) m5
CROSS JOIN (
  SELECT COUNT(*) AS n_live,
    COUNT(CASE WHEN c.ddrun_exempt = 0 THEN 1 END) AS n_live_guarded
  FROM ddrun_scope c
) m6
CROSS JOIN (
  SELECT COUNT(*) AS n_uncovered
  FROM (
    SELECT * FROM (
SELECT 1 AS ddrun_one
    FROM (
      SELECT h.*, h.ctid AS ddrun_row
      FROM "store"."partial_set" h
      WHERE h."bg_validtotimestamp" = CAST('9999-12-31 00:00:00.000000' AS timestamp)
    ) c
    LEFT JOIN (
      SELECT s."name",
        MAX(s.ddrun_manual) AS ddrun_manual
      FROM ddrun_slices s
      GROUP BY s."name"
    ) v1 ON ARRAY[CAST(c."name" AS text)] = ARRAY[CAST(v1."name" AS text)]
    WHERE NOT (c."bg_isdeleted" = 1) AND NOT (v1.ddrun_manual IS NOT NULL)
) q LIMIT 1
  ) q
) m7;

-- diff: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source, or set `nullable_key: true`

-- diff: collapse repeated keys
--   only if key_rows > keys
CREATE TEMPORARY TABLE ddrun_unique AS
SELECT d."id", d."name", d."email", d."changed_at", d.ddrun_row, d.ddrun_case, d.ddrun_scd1
FROM (
  SELECT d."id", d."name", d."email", d."changed_at", d.ddrun_row, d.ddrun_case, d.ddrun_scd1,
    ROW_NUMBER() OVER (PARTITION BY d."id" ORDER BY d."id") AS ddrun_n
  FROM ddrun_delivered d
) d
WHERE d.ddrun_n = 1;

-- diff: gather statistics
--   only if key_rows > keys
ANALYZE ddrun_unique ("id");

-- diff: check that repeated keys agree
--   only if key_rows > keys
--   a row refuses with: the source has conflicting rows for one key; pick one with `deduplicate: {order_by: ...}`
SELECT * FROM (
SELECT DISTINCT CAST(k."id" AS text) AS "id"
FROM (
  SELECT u.*
  FROM "stage"."customer" s
  JOIN ddrun_unique u ON u."id" = s."id"
  WHERE (CAST(s."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(u."name" AS text)
      OR CAST(s."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(u."email" AS text)
      OR s."changed_at" IS DISTINCT FROM u."changed_at")
) k
) q LIMIT 5;

-- diff: keep one row of each key
--   only if key_rows > keys
DELETE FROM ddrun_delivered;

-- diff: keep one row of each key
--   only if key_rows > keys
INSERT INTO ddrun_delivered ("id", "name", "email", "changed_at", ddrun_row, ddrun_case, ddrun_scd1)
SELECT u."id", u."name", u."email", u."changed_at", u.ddrun_row, u.ddrun_case, u.ddrun_scd1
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

-- judge: check how many keys would go
--   only if doomed_guarded > 10
--   only if doomed_guarded > 25% of live_guarded
--   a row refuses with: the load would delete :doomed_guarded of :live_guarded live keys, more than 25%; if the source is right, load once with --allow-deletes, or set `guard.max_deleted`
SELECT * FROM (
SELECT DISTINCT CAST(k."id" AS text) AS "id"
FROM (
  SELECT s.*
  FROM ddrun_deleted s
  WHERE s.ddrun_live = 1 AND s.ddrun_exempt = 0
) k
) q LIMIT 5;

-- write: journal the changes to the deleted set
INSERT INTO "store"."partial_set_journal" ("ddrun_loadtime", "ddrun_part", "id")
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'detected' AS "ddrun_part", h."id"
FROM ddrun_deleted h
WHERE NOT EXISTS (SELECT 1 FROM "store"."partial_set_deletedetection" x WHERE x."id" = h."id")
UNION ALL
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'undetected' AS "ddrun_part", h."id"
FROM "store"."partial_set_deletedetection" h
WHERE NOT EXISTS (SELECT 1 FROM ddrun_deleted x WHERE x."id" = h."id");

-- write: rebuild partial_set_deletedetection
DELETE FROM "store"."partial_set_deletedetection";

-- write: rebuild partial_set_deletedetection
INSERT INTO "store"."partial_set_deletedetection"
SELECT d."id"
FROM ddrun_deleted d;

-- write: close rows in partial_set
--   only if inserted + updated + deleted + restored > 0
UPDATE "store"."partial_set" t
SET "bg_validtotimestamp" = c."bg_validtotimestamp"
FROM (
  SELECT d."id", d.ddrun_row,
    CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_validtotimestamp"
  FROM ddrun_delivered d
  WHERE (d.ddrun_case IN ('returned') OR (d.ddrun_case IN ('changed') AND d.ddrun_scd1 = 0))
  UNION ALL
  SELECT d."id", d.ddrun_row,
    CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_validtotimestamp"
  FROM ddrun_deleted d
  WHERE d.ddrun_live = 1
) c
WHERE t.ctid = c.ddrun_row;

-- write: insert rows into partial_set
--   only if inserted + updated + deleted + restored > 0
INSERT INTO "store"."partial_set" ("id", "name", "email", "changed_at", "bg_isdeleted", "bg_validfromtimestamp",
  "bg_validtotimestamp", "bg_loadtimestamp")
SELECT d."id", d."name", d."email", d."changed_at", 0 AS "bg_isdeleted",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_validfromtimestamp",
  CAST('9999-12-31 00:00:00.000000' AS timestamp) AS "bg_validtotimestamp",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
FROM ddrun_delivered d
WHERE d.ddrun_case IN ('new', 'changed', 'returned')
UNION ALL
SELECT d."id",
  CAST('Unknown' AS text) AS "name",
  CAST('Unknown' AS text) AS "email",
  CAST('1900-01-01 00:00:00.000000' AS timestamp) AS "changed_at",
  1 AS "bg_isdeleted",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_validfromtimestamp",
  CAST('9999-12-31 00:00:00.000000' AS timestamp) AS "bg_validtotimestamp",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
FROM ddrun_deleted d
WHERE d.ddrun_live = 1;

-- audit: record the load
INSERT INTO "store"."ddrun_loads" ("load_id", "entity", "command", "status", "load_time", "started_at", "finished_at",
  "source_rows", "inserted", "updated", "deleted", "restored", "suppressed", "table_id", "seq")
SELECT …, 'partial_set', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST('2020-02-02 00:00:00.000000' AS timestamp),
  CAST(… AS timestamp),
  (clock_timestamp() AT TIME ZONE 'UTC'),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 2;

COMMIT;

