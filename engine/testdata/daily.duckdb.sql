-- load customer on duckdb

BEGIN TRANSACTION;

-- detect: find the deleted keys
CREATE TEMPORARY TABLE ddrun_deleted AS
SELECT c."id", c.ddrun_row,
  CASE WHEN c.ddrun_row IS NOT NULL THEN 1 ELSE 0 END AS ddrun_stored,
  CASE WHEN c."bg_isdeleted" = 1 THEN 0 WHEN c.ddrun_row IS NOT NULL THEN 1 ELSE 0 END AS ddrun_live,
  0 AS ddrun_exempt
FROM (
  SELECT h.*, h.rowid AS ddrun_row
  FROM "store"."customer" h
  WHERE h."bg_validtotimestamp" = CAST('9999-12-31 00:00:00.000000' AS timestamp)
) c
WHERE NOT EXISTS (SELECT 1 FROM "stage"."customer" x WHERE x."id" = c."id");

-- diff: find the rows that differ
CREATE TEMPORARY TABLE ddrun_delivered AS
SELECT s."id", s."name", s."email", s."changed_at", c.ddrun_row,
  CASE WHEN c.ddrun_row IS NULL THEN 'new'
    WHEN c."bg_isdeleted" = 1 THEN 'returned'
    WHEN (encode(s."name") IS DISTINCT FROM encode(c."name")
      OR s."changed_at" IS DISTINCT FROM c."changed_at") THEN 'changed'
    WHEN encode(s."email") IS DISTINCT FROM encode(c."email") THEN 'corrected'
    ELSE 'same' END AS ddrun_case,
  CASE WHEN encode(s."email") IS DISTINCT FROM encode(c."email") THEN 1 ELSE 0 END AS ddrun_scd1
FROM "stage"."customer" s
LEFT JOIN (
  SELECT h.*, h.rowid AS ddrun_row
  FROM "store"."customer" h
  WHERE h."bg_validtotimestamp" = CAST('9999-12-31 00:00:00.000000' AS timestamp)
) c ON c."id" = s."id"
WHERE (c.ddrun_row IS NULL
    OR c."bg_isdeleted" = 1
    OR (encode(s."name") IS DISTINCT FROM encode(c."name")
      OR encode(s."email") IS DISTINCT FROM encode(c."email")
      OR s."changed_at" IS DISTINCT FROM c."changed_at"));

-- diff: count
SELECT m1.n_source_rows, m1.n_null_keys, m2.n_keys, m3.n_inserted, m3.n_updated, m3.n_restored,
  m3.n_suppressed, m4.n_doomed, m4.n_doomed_guarded, m4.n_deleted, m5.n_live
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
    COUNT(CASE WHEN d.ddrun_live = 1 OR d.ddrun_stored = 0 THEN 1 END) AS n_deleted
  FROM ddrun_deleted d
) m4
CROSS JOIN (
  SELECT COUNT(CASE WHEN NOT (c."bg_isdeleted" = 1) THEN 1 END) AS n_live
  FROM (
    SELECT h.*, h.rowid AS ddrun_row
    FROM "store"."customer" h
    WHERE h."bg_validtotimestamp" = CAST('9999-12-31 00:00:00.000000' AS timestamp)
  ) c
) m5;

-- diff: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source, or set `nullable_key: true`

-- diff: collapse repeated keys
--   only if source_rows + doomed > live + keys
CREATE TEMPORARY TABLE ddrun_unique AS
SELECT d."id", d."name", d."email", d."changed_at", d.ddrun_row, d.ddrun_case, d.ddrun_scd1
FROM (
  SELECT d."id", d."name", d."email", d."changed_at", d.ddrun_row, d.ddrun_case, d.ddrun_scd1,
    ROW_NUMBER() OVER (PARTITION BY d."id" ORDER BY d."id") AS ddrun_n
  FROM ddrun_delivered d
) d
WHERE d.ddrun_n = 1;

-- diff: check that repeated keys agree
--   only if source_rows + doomed > live + keys
--   a row refuses with: the source has conflicting rows for one key; pick one with `deduplicate: {order_by: ...}`
SELECT * FROM (
SELECT DISTINCT CAST(k."id" AS VARCHAR) AS "id"
FROM (
  SELECT u.*
  FROM "stage"."customer" s
  JOIN ddrun_unique u ON u."id" = s."id"
  WHERE (encode(s."name") IS DISTINCT FROM encode(u."name")
      OR encode(s."email") IS DISTINCT FROM encode(u."email")
      OR s."changed_at" IS DISTINCT FROM u."changed_at")
) k
) q LIMIT 5;

-- diff: keep one row of each key
--   only if source_rows + doomed > live + keys
DELETE FROM ddrun_delivered;

-- diff: keep one row of each key
--   only if source_rows + doomed > live + keys
INSERT INTO ddrun_delivered ("id", "name", "email", "changed_at", ddrun_row, ddrun_case, ddrun_scd1)
SELECT u."id", u."name", u."email", u."changed_at", u.ddrun_row, u.ddrun_case, u.ddrun_scd1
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
SELECT DISTINCT CAST(k."id" AS VARCHAR) AS "id"
FROM (
  SELECT s.*
  FROM ddrun_deleted s
  WHERE s.ddrun_live = 1
) k
) q LIMIT 5;

-- judge: check how many keys would go
--   only if doomed_guarded > 10
--   only if doomed_guarded > 25% of live
--   a row refuses with: the load would delete :doomed_guarded of :live live keys, more than 25%; if the source is right, load once with --allow-deletes, or set `guard.max_deleted`
SELECT * FROM (
SELECT DISTINCT CAST(k."id" AS VARCHAR) AS "id"
FROM (
  SELECT s.*
  FROM ddrun_deleted s
  WHERE s.ddrun_live = 1 AND s.ddrun_exempt = 0
) k
) q LIMIT 5;

-- judge: find the versions whose scd1 values change
--   only if inserted + updated + deleted + restored > 0
CREATE TEMPORARY TABLE ddrun_overwritten AS
SELECT h."id", h."name", d."email", h."changed_at", 0 AS "bg_isdeleted", h."bg_validfromtimestamp",
  CASE WHEN d.ddrun_case IN ('changed')
      AND h."bg_validtotimestamp" = CAST('9999-12-31 00:00:00.000000' AS timestamp) THEN CAST('2020-02-02 00:00:00.000000' AS timestamp)
    ELSE h."bg_validtotimestamp" END AS "bg_validtotimestamp",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
FROM ddrun_delivered d
JOIN "store"."customer" h ON h."id" = d."id"
WHERE (d.ddrun_case IN ('returned') OR (d.ddrun_case IN ('changed', 'corrected') AND d.ddrun_scd1 = 1))
  AND h."bg_isdeleted" = 0
  AND (encode(d."email") IS DISTINCT FROM encode(h."email"));

-- write: journal the changes to the deleted set
INSERT INTO "store"."customer_journal" ("ddrun_loadtime", "ddrun_part", "id")
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'detected' AS "ddrun_part", h."id"
FROM ddrun_deleted h
WHERE NOT EXISTS (SELECT 1 FROM "store"."customer_deletedetection" x WHERE x."id" = h."id")
UNION ALL
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'undetected' AS "ddrun_part", h."id"
FROM "store"."customer_deletedetection" h
WHERE NOT EXISTS (SELECT 1 FROM ddrun_deleted x WHERE x."id" = h."id");

-- write: rebuild customer_deletedetection
TRUNCATE TABLE "store"."customer_deletedetection";

-- write: rebuild customer_deletedetection
INSERT INTO "store"."customer_deletedetection"
SELECT d."id"
FROM ddrun_deleted d;

-- write: journal the old rows of customer
--   only if inserted + updated + deleted + restored > 0
INSERT INTO "store"."customer_journal" ("ddrun_loadtime", "ddrun_part", "id", "name", "email", "changed_at", "bg_isdeleted",
  "bg_validfromtimestamp", "bg_validtotimestamp", "bg_loadtimestamp")
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'history' AS "ddrun_part", h."id", h."name", h."email", h."changed_at", h."bg_isdeleted",
  h."bg_validfromtimestamp", h."bg_validtotimestamp", h."bg_loadtimestamp"
FROM "store"."customer" h
WHERE EXISTS (SELECT 1 FROM (
    SELECT p."id", p."bg_validfromtimestamp"
    FROM (
      SELECT o."id", o."name", o."email", o."changed_at", o."bg_isdeleted", o."bg_validfromtimestamp",
        o."bg_validtotimestamp", o."bg_loadtimestamp"
      FROM ddrun_overwritten o
    ) p
  ) x WHERE x."id" = h."id" AND x."bg_validfromtimestamp" = h."bg_validfromtimestamp");

-- write: overwrite rows in customer
--   only if inserted + updated + deleted + restored > 0
UPDATE "store"."customer" t
SET "name" = c."name",
    "email" = c."email",
    "changed_at" = c."changed_at",
    "bg_isdeleted" = c."bg_isdeleted",
    "bg_validtotimestamp" = c."bg_validtotimestamp",
    "bg_loadtimestamp" = c."bg_loadtimestamp"
FROM (
  SELECT o."id", o."name", o."email", o."changed_at", o."bg_isdeleted", o."bg_validfromtimestamp",
    o."bg_validtotimestamp", o."bg_loadtimestamp"
  FROM ddrun_overwritten o
) c
WHERE t."id" = c."id" AND t."bg_validfromtimestamp" = c."bg_validfromtimestamp";

-- write: close rows in customer
--   only if inserted + updated + deleted + restored > 0
UPDATE "store"."customer" t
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
WHERE t.rowid = c.ddrun_row;

-- write: insert rows into customer
--   only if inserted + updated + deleted + restored > 0
INSERT INTO "store"."customer" ("id", "name", "email", "changed_at", "bg_isdeleted", "bg_validfromtimestamp",
  "bg_validtotimestamp", "bg_loadtimestamp")
SELECT d."id", d."name", d."email", d."changed_at", 0 AS "bg_isdeleted",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_validfromtimestamp",
  CAST('9999-12-31 00:00:00.000000' AS timestamp) AS "bg_validtotimestamp",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
FROM ddrun_delivered d
WHERE d.ddrun_case IN ('new', 'changed', 'returned')
UNION ALL
SELECT d."id",
  CAST('Unknown' AS VARCHAR) AS "name",
  CAST('Unknown' AS VARCHAR) AS "email",
  CAST('1900-01-01 00:00:00.000000' AS TIMESTAMP) AS "changed_at",
  1 AS "bg_isdeleted",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_validfromtimestamp",
  CAST('9999-12-31 00:00:00.000000' AS timestamp) AS "bg_validtotimestamp",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp"
FROM ddrun_deleted d
WHERE d.ddrun_live = 1;

-- audit: record the load
INSERT INTO "store"."ddrun_loads" ("load_id", "entity", "command", "status", "load_time", "started_at", "finished_at",
  "source_rows", "inserted", "updated", "deleted", "restored", "suppressed", "table_id", "seq")
SELECT …, 'customer', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST('2020-02-02 00:00:00.000000' AS timestamp),
  CAST(… AS timestamp),
  make_timestamp(epoch_us(now())), :source_rows, :inserted, :updated, :deleted,
  :restored, :suppressed, …, 2;

COMMIT;

