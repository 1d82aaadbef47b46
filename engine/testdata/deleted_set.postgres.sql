-- load deleted_set on postgres

-- stage: size the working memory
SELECT set_config(name, CAST(kb AS text), false)
FROM pg_settings, LEAST(262144, pg_size_bytes(current_setting('effective_cache_size')) / 1024 / 16) kb
WHERE name IN ('work_mem', 'maintenance_work_mem') AND source IN ('default', 'configuration file', 'command line')
  AND CAST(setting AS bigint) < kb;

BEGIN TRANSACTION;

-- detect: keep the source in place
LOCK TABLE "stage"."customer", "stage"."gone" IN ACCESS SHARE MODE;

-- detect: find the deleted keys
CREATE TEMPORARY TABLE ddrun_deleted AS
SELECT c."id", c."bg_loadtimestamp",
  CASE WHEN c."bg_loadtimestamp" IS NOT NULL THEN 1 ELSE 0 END AS ddrun_stored,
  CASE WHEN c."bg_isdeleted" = 1 THEN 0 WHEN c."bg_loadtimestamp" IS NOT NULL THEN 1 ELSE 0 END AS ddrun_live,
  0 AS ddrun_exempt
FROM "store"."deleted_set" c
WHERE EXISTS (SELECT 1 FROM "stage"."gone" x WHERE x."id" = c."id")
UNION ALL
SELECT s."id", c."bg_loadtimestamp",
  CASE WHEN c."bg_loadtimestamp" IS NOT NULL THEN 1 ELSE 0 END AS ddrun_stored,
  CASE WHEN c."bg_isdeleted" = 1 THEN 0 WHEN c."bg_loadtimestamp" IS NOT NULL THEN 1 ELSE 0 END AS ddrun_live,
  0 AS ddrun_exempt
FROM (
  SELECT DISTINCT s."id"
  FROM "stage"."customer" s
  WHERE EXISTS (SELECT 1 FROM "stage"."gone" x WHERE x."id" = s."id")
) s
LEFT JOIN "store"."deleted_set" c ON c."id" = s."id"
WHERE c."bg_loadtimestamp" IS NULL;

-- detect: gather statistics
ANALYZE ddrun_deleted ("id", ddrun_live);

-- diff: find the rows that differ
CREATE TEMPORARY TABLE ddrun_delivered AS
SELECT s."id", s."name", s."email", s."changed_at", c."bg_loadtimestamp",
  CASE WHEN d.ddrun_stored IS NOT NULL THEN 'suppressed'
    WHEN c."bg_loadtimestamp" IS NULL THEN 'new'
    WHEN c."bg_isdeleted" = 1 THEN 'returned'
    WHEN (CAST(s."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(c."name" AS text)
      OR CAST(s."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(c."email" AS text)
      OR s."changed_at" IS DISTINCT FROM c."changed_at") THEN 'corrected'
    ELSE 'same' END AS ddrun_case,
  CASE WHEN (CAST(s."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(c."name" AS text)
      OR CAST(s."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(c."email" AS text)
      OR s."changed_at" IS DISTINCT FROM c."changed_at") THEN 1
    ELSE 0 END AS ddrun_scd1
FROM (
  SELECT s.*
  FROM "stage"."customer" s
  LEFT JOIN "store"."deleted_set" c ON c."id" = s."id"
  LEFT JOIN ddrun_deleted d ON d."id" = s."id"
  WHERE (c."bg_loadtimestamp" IS NULL
      OR c."bg_isdeleted" = 1
      OR d.ddrun_stored IS NOT NULL
      OR c."bg_rowhash" IS NULL
      OR c."bg_rowhash" <> encode(sha256(convert_to(('|' || '|' || CASE WHEN s."changed_at" IS NULL THEN ''
        ELSE ('ac1b35d6f2db' || CASE WHEN s."changed_at" BETWEEN '0001-01-01' AND '294276-01-01' THEN to_char(s."changed_at", 'YYYY-MM-DD HH24:MI:SS.US') ELSE CAST(s."changed_at" AS text) END || '|') END || CASE WHEN s."email" IS NULL THEN ''
        ELSE ('82244417f956' || replace(replace(CAST(s."email" AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END || CASE WHEN s."name" IS NULL THEN ''
        ELSE ('82a3537ff0db' || replace(replace(CAST(s."name" AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END), 'UTF8')), 'hex'))
) s
LEFT JOIN "store"."deleted_set" c ON c."id" = s."id"
LEFT JOIN ddrun_deleted d ON d."id" = s."id"
WHERE (c."bg_loadtimestamp" IS NULL
    OR c."bg_isdeleted" = 1
    OR d.ddrun_stored IS NOT NULL
    OR (CAST(s."name" AS text) COLLATE "C" IS DISTINCT FROM CAST(c."name" AS text)
      OR CAST(s."email" AS text) COLLATE "C" IS DISTINCT FROM CAST(c."email" AS text)
      OR s."changed_at" IS DISTINCT FROM c."changed_at"));

-- diff: gather statistics
ANALYZE ddrun_delivered ("id", ddrun_case);

-- diff: count
SELECT m1.n_source_rows, m1.n_null_keys, m2.n_keys, m3.n_key_rows, m4.n_inserted, m4.n_updated,
  m4.n_restored, m4.n_suppressed, m5.n_doomed, m5.n_doomed_guarded, m5.n_deleted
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
) m5;

-- diff: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source, or set `nullable_key: true`

-- diff: collapse repeated keys
--   only if key_rows > keys
CREATE TEMPORARY TABLE ddrun_unique AS
SELECT d."id", d."name", d."email", d."changed_at", d."bg_loadtimestamp", d.ddrun_case, d.ddrun_scd1
FROM (
  SELECT d."id", d."name", d."email", d."changed_at", d."bg_loadtimestamp", d.ddrun_case, d.ddrun_scd1,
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
INSERT INTO ddrun_delivered ("id", "name", "email", "changed_at", "bg_loadtimestamp", ddrun_case, ddrun_scd1)
SELECT u."id", u."name", u."email", u."changed_at", u."bg_loadtimestamp", u.ddrun_case, u.ddrun_scd1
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

-- write: journal the changes to the deleted set
INSERT INTO "store"."deleted_set_journal" ("ddrun_loadtime", "ddrun_part", "id")
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'detected' AS "ddrun_part", h."id"
FROM ddrun_deleted h
WHERE NOT EXISTS (SELECT 1 FROM "store"."deleted_set_deletedetection" x WHERE x."id" = h."id")
UNION ALL
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'undetected' AS "ddrun_part", h."id"
FROM "store"."deleted_set_deletedetection" h
WHERE NOT EXISTS (SELECT 1 FROM ddrun_deleted x WHERE x."id" = h."id");

-- write: rebuild deleted_set_deletedetection
DELETE FROM "store"."deleted_set_deletedetection";

-- write: rebuild deleted_set_deletedetection
INSERT INTO "store"."deleted_set_deletedetection"
SELECT d."id"
FROM ddrun_deleted d;

-- write: journal the old rows of deleted_set
--   only if inserted + updated + deleted + restored > 0
INSERT INTO "store"."deleted_set_journal" ("ddrun_loadtime", "ddrun_part", "id", "name", "email", "changed_at", "bg_isdeleted",
  "bg_loadtimestamp", "bg_rowhash")
SELECT CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "ddrun_loadtime",
  'history' AS "ddrun_part", h."id", h."name", h."email", h."changed_at", h."bg_isdeleted",
  h."bg_loadtimestamp", h."bg_rowhash"
FROM "store"."deleted_set" h
WHERE EXISTS (SELECT 1 FROM (
    SELECT p."id"
    FROM (
      SELECT d."id", d."name", d."email", d."changed_at", 0 AS "bg_isdeleted",
        CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp",
        encode(sha256(convert_to(('|' || '|' || CASE WHEN d."changed_at" IS NULL THEN ''
          ELSE ('ac1b35d6f2db' || CASE WHEN d."changed_at" BETWEEN '0001-01-01' AND '294276-01-01' THEN to_char(d."changed_at", 'YYYY-MM-DD HH24:MI:SS.US') ELSE CAST(d."changed_at" AS text) END || '|') END || CASE WHEN d."email" IS NULL THEN ''
          ELSE ('82244417f956' || replace(replace(CAST(d."email" AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END || CASE WHEN d."name" IS NULL THEN ''
          ELSE ('82a3537ff0db' || replace(replace(CAST(d."name" AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END), 'UTF8')), 'hex') AS "bg_rowhash"
      FROM ddrun_delivered d
      WHERE d.ddrun_case IN ('corrected', 'returned')
      UNION ALL
      SELECT d."id",
        CAST('Unknown' AS text) AS "name",
        CAST('Unknown' AS text) AS "email",
        CAST('1900-01-01 00:00:00.000000' AS timestamp) AS "changed_at",
        1 AS "bg_isdeleted",
        CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp",
        encode(sha256(convert_to(('|' || '|' || CASE WHEN CAST('1900-01-01 00:00:00.000000' AS timestamp) IS NULL THEN ''
          ELSE ('ac1b35d6f2db' || CASE WHEN CAST('1900-01-01 00:00:00.000000' AS timestamp) BETWEEN '0001-01-01' AND '294276-01-01' THEN to_char(CAST('1900-01-01 00:00:00.000000' AS timestamp), 'YYYY-MM-DD HH24:MI:SS.US') ELSE CAST(CAST('1900-01-01 00:00:00.000000' AS timestamp) AS text) END || '|') END || CASE WHEN CAST('Unknown' AS text) IS NULL THEN ''
          ELSE ('82244417f956' || replace(replace(CAST(CAST('Unknown' AS text) AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END || CASE WHEN CAST('Unknown' AS text) IS NULL THEN ''
          ELSE ('82a3537ff0db' || replace(replace(CAST(CAST('Unknown' AS text) AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END), 'UTF8')), 'hex') AS "bg_rowhash"
      FROM ddrun_deleted d
      WHERE d.ddrun_live = 1
    ) p
  ) x WHERE x."id" = h."id");

-- write: overwrite rows in deleted_set
--   only if inserted + updated + deleted + restored > 0
UPDATE "store"."deleted_set" t
SET "name" = c."name",
    "email" = c."email",
    "changed_at" = c."changed_at",
    "bg_isdeleted" = c."bg_isdeleted",
    "bg_loadtimestamp" = c."bg_loadtimestamp",
    "bg_rowhash" = c."bg_rowhash"
FROM (
  SELECT d."id", d."name", d."email", d."changed_at", 0 AS "bg_isdeleted",
    CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp",
    encode(sha256(convert_to(('|' || '|' || CASE WHEN d."changed_at" IS NULL THEN ''
      ELSE ('ac1b35d6f2db' || CASE WHEN d."changed_at" BETWEEN '0001-01-01' AND '294276-01-01' THEN to_char(d."changed_at", 'YYYY-MM-DD HH24:MI:SS.US') ELSE CAST(d."changed_at" AS text) END || '|') END || CASE WHEN d."email" IS NULL THEN ''
      ELSE ('82244417f956' || replace(replace(CAST(d."email" AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END || CASE WHEN d."name" IS NULL THEN ''
      ELSE ('82a3537ff0db' || replace(replace(CAST(d."name" AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END), 'UTF8')), 'hex') AS "bg_rowhash"
  FROM ddrun_delivered d
  WHERE d.ddrun_case IN ('corrected', 'returned')
  UNION ALL
  SELECT d."id",
    CAST('Unknown' AS text) AS "name",
    CAST('Unknown' AS text) AS "email",
    CAST('1900-01-01 00:00:00.000000' AS timestamp) AS "changed_at",
    1 AS "bg_isdeleted",
    CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp",
    encode(sha256(convert_to(('|' || '|' || CASE WHEN CAST('1900-01-01 00:00:00.000000' AS timestamp) IS NULL THEN ''
      ELSE ('ac1b35d6f2db' || CASE WHEN CAST('1900-01-01 00:00:00.000000' AS timestamp) BETWEEN '0001-01-01' AND '294276-01-01' THEN to_char(CAST('1900-01-01 00:00:00.000000' AS timestamp), 'YYYY-MM-DD HH24:MI:SS.US') ELSE CAST(CAST('1900-01-01 00:00:00.000000' AS timestamp) AS text) END || '|') END || CASE WHEN CAST('Unknown' AS text) IS NULL THEN ''
      ELSE ('82244417f956' || replace(replace(CAST(CAST('Unknown' AS text) AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END || CASE WHEN CAST('Unknown' AS text) IS NULL THEN ''
      ELSE ('82a3537ff0db' || replace(replace(CAST(CAST('Unknown' AS text) AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END), 'UTF8')), 'hex') AS "bg_rowhash"
  FROM ddrun_deleted d
  WHERE d.ddrun_live = 1
) c
WHERE t."id" = c."id";

-- write: insert rows into deleted_set
--   only if inserted + updated + deleted + restored > 0
INSERT INTO "store"."deleted_set" ("id", "name", "email", "changed_at", "bg_isdeleted", "bg_loadtimestamp", "bg_rowhash")
SELECT d."id", d."name", d."email", d."changed_at", 0 AS "bg_isdeleted",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp",
  encode(sha256(convert_to(('|' || '|' || CASE WHEN d."changed_at" IS NULL THEN ''
    ELSE ('ac1b35d6f2db' || CASE WHEN d."changed_at" BETWEEN '0001-01-01' AND '294276-01-01' THEN to_char(d."changed_at", 'YYYY-MM-DD HH24:MI:SS.US') ELSE CAST(d."changed_at" AS text) END || '|') END || CASE WHEN d."email" IS NULL THEN ''
    ELSE ('82244417f956' || replace(replace(CAST(d."email" AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END || CASE WHEN d."name" IS NULL THEN ''
    ELSE ('82a3537ff0db' || replace(replace(CAST(d."name" AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END), 'UTF8')), 'hex') AS "bg_rowhash"
FROM ddrun_delivered d
WHERE d.ddrun_case IN ('new')
UNION ALL
SELECT d."id",
  CAST('Unknown' AS text) AS "name",
  CAST('Unknown' AS text) AS "email",
  CAST('1900-01-01 00:00:00.000000' AS timestamp) AS "changed_at",
  1 AS "bg_isdeleted",
  CAST('2020-02-02 00:00:00.000000' AS timestamp) AS "bg_loadtimestamp",
  encode(sha256(convert_to(('|' || '|' || CASE WHEN CAST('1900-01-01 00:00:00.000000' AS timestamp) IS NULL THEN ''
    ELSE ('ac1b35d6f2db' || CASE WHEN CAST('1900-01-01 00:00:00.000000' AS timestamp) BETWEEN '0001-01-01' AND '294276-01-01' THEN to_char(CAST('1900-01-01 00:00:00.000000' AS timestamp), 'YYYY-MM-DD HH24:MI:SS.US') ELSE CAST(CAST('1900-01-01 00:00:00.000000' AS timestamp) AS text) END || '|') END || CASE WHEN CAST('Unknown' AS text) IS NULL THEN ''
    ELSE ('82244417f956' || replace(replace(CAST(CAST('Unknown' AS text) AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END || CASE WHEN CAST('Unknown' AS text) IS NULL THEN ''
    ELSE ('82a3537ff0db' || replace(replace(CAST(CAST('Unknown' AS text) AS text) COLLATE "C", '\', '\\') COLLATE "C", '|', '\|') || '|') END), 'UTF8')), 'hex') AS "bg_rowhash"
FROM ddrun_delivered d
WHERE d.ddrun_case IN ('suppressed') AND d."bg_loadtimestamp" IS NULL;

-- audit: record the load
INSERT INTO "store"."ddrun_loads" ("load_id", "entity", "command", "status", "load_time", "started_at", "finished_at",
  "source_rows", "inserted", "updated", "deleted", "restored", "suppressed", "table_id", "seq")
SELECT …, 'deleted_set', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST('2020-02-02 00:00:00.000000' AS timestamp),
  CAST(… AS timestamp),
  (clock_timestamp() AT TIME ZONE 'UTC'),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 2;

COMMIT;

