-- load customer on snowflake

-- stage: read the source once
CREATE OR REPLACE TEMPORARY TABLE ddrun_source AS
SELECT s."ID", s."NAME", s."EMAIL", s."CHANGED_AT"
FROM "STAGE"."CUSTOMER" s;

-- detect: find the deleted keys
CREATE OR REPLACE TEMPORARY TABLE ddrun_deleted AS
SELECT c."ID", c."BG_VALIDFROMTIMESTAMP",
  CASE WHEN c."BG_VALIDFROMTIMESTAMP" IS NOT NULL THEN 1 ELSE 0 END AS ddrun_stored,
  CASE WHEN c."BG_ISDELETED" = 1 THEN 0 WHEN c."BG_VALIDFROMTIMESTAMP" IS NOT NULL THEN 1 ELSE 0 END AS ddrun_live,
  0 AS ddrun_exempt
FROM (
  SELECT h.*
  FROM "STORE"."CUSTOMER" h
  WHERE h."BG_VALIDTOTIMESTAMP" = CAST(TO_TIMESTAMP_NTZ('9999-12-31 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6))
) c
WHERE NOT EXISTS (SELECT 1 FROM ddrun_source x WHERE x."ID" = c."ID");

-- diff: find the rows that differ
CREATE OR REPLACE TEMPORARY TABLE ddrun_delivered AS
SELECT s."ID", s."NAME", s."EMAIL", s."CHANGED_AT", c."BG_VALIDFROMTIMESTAMP",
  CASE WHEN c."BG_VALIDFROMTIMESTAMP" IS NULL THEN 'new'
    WHEN c."BG_ISDELETED" = 1 THEN 'returned'
    WHEN (COLLATE(s."NAME", '') IS DISTINCT FROM COLLATE(c."NAME", '')
      OR s."CHANGED_AT" IS DISTINCT FROM c."CHANGED_AT") THEN 'changed'
    WHEN COLLATE(s."EMAIL", '') IS DISTINCT FROM COLLATE(c."EMAIL", '') THEN 'corrected'
    ELSE 'same' END AS ddrun_case,
  CASE WHEN COLLATE(s."EMAIL", '') IS DISTINCT FROM COLLATE(c."EMAIL", '') THEN 1 ELSE 0 END AS ddrun_scd1
FROM ddrun_source s
LEFT JOIN (
  SELECT h.*
  FROM "STORE"."CUSTOMER" h
  WHERE h."BG_VALIDTOTIMESTAMP" = CAST(TO_TIMESTAMP_NTZ('9999-12-31 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6))
) c ON c."ID" = s."ID"
WHERE (c."BG_VALIDFROMTIMESTAMP" IS NULL
    OR c."BG_ISDELETED" = 1
    OR (COLLATE(s."NAME", '') IS DISTINCT FROM COLLATE(c."NAME", '')
      OR COLLATE(s."EMAIL", '') IS DISTINCT FROM COLLATE(c."EMAIL", '')
      OR s."CHANGED_AT" IS DISTINCT FROM c."CHANGED_AT"));

-- diff: count
SELECT m1.n_source_rows, m1.n_null_keys, m2.n_keys, m3.n_inserted, m3.n_updated, m3.n_restored,
  m3.n_suppressed, m4.n_doomed, m4.n_doomed_guarded, m4.n_deleted, m5.n_live
FROM (
  SELECT COUNT(*) AS n_source_rows,
    COUNT(CASE WHEN s."ID" IS NULL THEN 1 END) AS n_null_keys
  FROM ddrun_source s
) m1
CROSS JOIN (
  SELECT COUNT(*) AS n_keys
  FROM (
    SELECT DISTINCT d."ID"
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
  SELECT COUNT(CASE WHEN NOT (c."BG_ISDELETED" = 1) THEN 1 END) AS n_live
  FROM (
    SELECT h.*
    FROM "STORE"."CUSTOMER" h
    WHERE h."BG_VALIDTOTIMESTAMP" = CAST(TO_TIMESTAMP_NTZ('9999-12-31 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6))
  ) c
) m5;

-- diff: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source, or set `nullable_key: true`

-- diff: collapse repeated keys
--   only if source_rows + doomed > live + keys
CREATE OR REPLACE TEMPORARY TABLE ddrun_unique AS
SELECT d."ID", d."NAME", d."EMAIL", d."CHANGED_AT", d."BG_VALIDFROMTIMESTAMP", d.ddrun_case,
  d.ddrun_scd1
FROM (
  SELECT d."ID", d."NAME", d."EMAIL", d."CHANGED_AT", d."BG_VALIDFROMTIMESTAMP", d.ddrun_case,
    d.ddrun_scd1,
    ROW_NUMBER() OVER (PARTITION BY d."ID" ORDER BY d."ID") AS ddrun_n
  FROM ddrun_delivered d
) d
WHERE d.ddrun_n = 1;

-- diff: check that repeated keys agree
--   only if source_rows + doomed > live + keys
--   a row refuses with: the source has conflicting rows for one key; pick one with `deduplicate: {order_by: ...}`
SELECT * FROM (
SELECT DISTINCT TO_VARCHAR(k."ID") AS "ID"
FROM (
  SELECT u.*
  FROM ddrun_source s
  JOIN ddrun_unique u ON u."ID" = s."ID"
  WHERE (COLLATE(s."NAME", '') IS DISTINCT FROM COLLATE(u."NAME", '')
      OR COLLATE(s."EMAIL", '') IS DISTINCT FROM COLLATE(u."EMAIL", '')
      OR s."CHANGED_AT" IS DISTINCT FROM u."CHANGED_AT")
) k
) q LIMIT 5;

-- diff: keep one row of each key
--   only if source_rows + doomed > live + keys
DELETE FROM ddrun_delivered;

-- diff: keep one row of each key
--   only if source_rows + doomed > live + keys
INSERT INTO ddrun_delivered ("ID", "NAME", "EMAIL", "CHANGED_AT", "BG_VALIDFROMTIMESTAMP", ddrun_case, ddrun_scd1)
SELECT u."ID", u."NAME", u."EMAIL", u."CHANGED_AT", u."BG_VALIDFROMTIMESTAMP", u.ddrun_case,
  u.ddrun_scd1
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
SELECT DISTINCT TO_VARCHAR(k."ID") AS "ID"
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
SELECT DISTINCT TO_VARCHAR(k."ID") AS "ID"
FROM (
  SELECT s.*
  FROM ddrun_deleted s
  WHERE s.ddrun_live = 1 AND s.ddrun_exempt = 0
) k
) q LIMIT 5;

-- judge: find the versions whose scd1 values change
--   only if inserted + updated + deleted + restored > 0
CREATE OR REPLACE TEMPORARY TABLE ddrun_overwritten AS
SELECT h."ID", h."NAME", d."EMAIL", h."CHANGED_AT", 0 AS "BG_ISDELETED", h."BG_VALIDFROMTIMESTAMP",
  CASE WHEN d.ddrun_case IN ('changed')
      AND h."BG_VALIDTOTIMESTAMP" = CAST(TO_TIMESTAMP_NTZ('9999-12-31 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) THEN CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6))
    ELSE h."BG_VALIDTOTIMESTAMP" END AS "BG_VALIDTOTIMESTAMP",
  CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_LOADTIMESTAMP"
FROM ddrun_delivered d
JOIN "STORE"."CUSTOMER" h ON h."ID" = d."ID"
WHERE (d.ddrun_case IN ('returned') OR (d.ddrun_case IN ('changed', 'corrected') AND d.ddrun_scd1 = 1))
  AND h."BG_ISDELETED" = 0
  AND (COLLATE(d."EMAIL", '') IS DISTINCT FROM COLLATE(h."EMAIL", ''));

-- judge: confirm that the lease still holds

BEGIN TRANSACTION;

-- write: journal the changes to the deleted set
INSERT INTO "STORE"."CUSTOMER_JOURNAL" ("DDRUN_LOADTIME", "DDRUN_PART", "ID")
SELECT CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "DDRUN_LOADTIME",
  'detected' AS "DDRUN_PART", h."ID"
FROM ddrun_deleted h
WHERE NOT EXISTS (SELECT 1 FROM "STORE"."CUSTOMER_DELETEDETECTION" x WHERE x."ID" = h."ID")
UNION ALL
SELECT CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "DDRUN_LOADTIME",
  'undetected' AS "DDRUN_PART", h."ID"
FROM "STORE"."CUSTOMER_DELETEDETECTION" h
WHERE NOT EXISTS (SELECT 1 FROM ddrun_deleted x WHERE x."ID" = h."ID");

-- write: rebuild CUSTOMER_DELETEDETECTION
INSERT OVERWRITE INTO "STORE"."CUSTOMER_DELETEDETECTION"
SELECT d."ID"
FROM ddrun_deleted d;

-- write: journal the old rows of CUSTOMER
--   only if inserted + updated + deleted + restored > 0
INSERT INTO "STORE"."CUSTOMER_JOURNAL" ("DDRUN_LOADTIME", "DDRUN_PART", "ID", "NAME", "EMAIL", "CHANGED_AT", "BG_ISDELETED",
  "BG_VALIDFROMTIMESTAMP", "BG_VALIDTOTIMESTAMP", "BG_LOADTIMESTAMP")
SELECT CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "DDRUN_LOADTIME",
  'history' AS "DDRUN_PART", h."ID", h."NAME", h."EMAIL", h."CHANGED_AT", h."BG_ISDELETED",
  h."BG_VALIDFROMTIMESTAMP", h."BG_VALIDTOTIMESTAMP", h."BG_LOADTIMESTAMP"
FROM "STORE"."CUSTOMER" h
WHERE EXISTS (SELECT 1 FROM (
    SELECT p."ID", p."BG_VALIDFROMTIMESTAMP"
    FROM (
      SELECT o."ID", o."NAME", o."EMAIL", o."CHANGED_AT", o."BG_ISDELETED", o."BG_VALIDFROMTIMESTAMP",
        o."BG_VALIDTOTIMESTAMP", o."BG_LOADTIMESTAMP"
      FROM ddrun_overwritten o
    ) p
  ) x WHERE x."ID" = h."ID" AND x."BG_VALIDFROMTIMESTAMP" = h."BG_VALIDFROMTIMESTAMP");

-- write: merge into CUSTOMER
--   only if inserted + updated + deleted + restored > 0
MERGE INTO "STORE"."CUSTOMER" t
USING (
  SELECT 'update' AS ddrun_action, p."ID", p."NAME", p."EMAIL", p."CHANGED_AT", p."BG_ISDELETED",
    p."BG_VALIDFROMTIMESTAMP", p."BG_VALIDTOTIMESTAMP", p."BG_LOADTIMESTAMP"
  FROM (
    SELECT o."ID", o."NAME", o."EMAIL", o."CHANGED_AT", o."BG_ISDELETED", o."BG_VALIDFROMTIMESTAMP",
      o."BG_VALIDTOTIMESTAMP", o."BG_LOADTIMESTAMP"
    FROM ddrun_overwritten o
  ) p
  UNION ALL
  SELECT 'close' AS ddrun_action, p."ID", CAST(NULL AS VARCHAR) AS "NAME",
    CAST(NULL AS VARCHAR) AS "EMAIL",
    CAST(NULL AS TIMESTAMP_NTZ(6)) AS "CHANGED_AT",
    CAST(NULL AS NUMBER(5,0)) AS "BG_ISDELETED",
    p."BG_VALIDFROMTIMESTAMP", p."BG_VALIDTOTIMESTAMP",
    CAST(NULL AS TIMESTAMP_NTZ(6)) AS "BG_LOADTIMESTAMP"
  FROM (
    SELECT d."ID", d."BG_VALIDFROMTIMESTAMP",
      CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_VALIDTOTIMESTAMP"
    FROM ddrun_delivered d
    WHERE (d.ddrun_case IN ('returned') OR (d.ddrun_case IN ('changed') AND d.ddrun_scd1 = 0))
    UNION ALL
    SELECT d."ID", d."BG_VALIDFROMTIMESTAMP",
      CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_VALIDTOTIMESTAMP"
    FROM ddrun_deleted d
    WHERE d.ddrun_live = 1
  ) p
  UNION ALL
  SELECT 'insert' AS ddrun_action, p."ID", p."NAME", p."EMAIL", p."CHANGED_AT", p."BG_ISDELETED",
    p."BG_VALIDFROMTIMESTAMP", p."BG_VALIDTOTIMESTAMP", p."BG_LOADTIMESTAMP"
  FROM (
    SELECT d."ID", d."NAME", d."EMAIL", d."CHANGED_AT", 0 AS "BG_ISDELETED",
      CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_VALIDFROMTIMESTAMP",
      CAST(TO_TIMESTAMP_NTZ('9999-12-31 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_VALIDTOTIMESTAMP",
      CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_LOADTIMESTAMP"
    FROM ddrun_delivered d
    WHERE d.ddrun_case IN ('new', 'changed', 'returned')
    UNION ALL
    SELECT d."ID",
      CAST('Unknown' AS VARCHAR) AS "NAME",
      CAST('Unknown' AS VARCHAR) AS "EMAIL",
      CAST(TO_TIMESTAMP_NTZ('1900-01-01 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "CHANGED_AT",
      1 AS "BG_ISDELETED",
      CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_VALIDFROMTIMESTAMP",
      CAST(TO_TIMESTAMP_NTZ('9999-12-31 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_VALIDTOTIMESTAMP",
      CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_LOADTIMESTAMP"
    FROM ddrun_deleted d
    WHERE d.ddrun_live = 1
  ) p
) c
ON t."ID" = c."ID" AND t."BG_VALIDFROMTIMESTAMP" = c."BG_VALIDFROMTIMESTAMP"
WHEN MATCHED AND c.ddrun_action = 'update' THEN UPDATE SET "NAME" = c."NAME",
    "EMAIL" = c."EMAIL",
    "CHANGED_AT" = c."CHANGED_AT",
    "BG_ISDELETED" = c."BG_ISDELETED",
    "BG_VALIDTOTIMESTAMP" = c."BG_VALIDTOTIMESTAMP",
    "BG_LOADTIMESTAMP" = c."BG_LOADTIMESTAMP"
WHEN MATCHED AND c.ddrun_action = 'close' THEN UPDATE SET "BG_VALIDTOTIMESTAMP" = c."BG_VALIDTOTIMESTAMP"
WHEN NOT MATCHED AND c.ddrun_action = 'insert' THEN INSERT ("ID", "NAME", "EMAIL", "CHANGED_AT", "BG_ISDELETED", "BG_VALIDFROMTIMESTAMP",
  "BG_VALIDTOTIMESTAMP", "BG_LOADTIMESTAMP")
VALUES (c."ID", c."NAME", c."EMAIL", c."CHANGED_AT", c."BG_ISDELETED", c."BG_VALIDFROMTIMESTAMP",
  c."BG_VALIDTOTIMESTAMP", c."BG_LOADTIMESTAMP");

-- audit: record the load
INSERT INTO "STORE"."DDRUN_LOADS" ("LOAD_ID", "ENTITY", "COMMAND", "STATUS", "LOAD_TIME", "STARTED_AT", "FINISHED_AT",
  "SOURCE_ROWS", "INSERTED", "UPDATED", "DELETED", "RESTORED", "SUPPRESSED", "TABLE_ID", "SEQ")
SELECT …, 'customer', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)),
  CAST(TO_TIMESTAMP_NTZ(…, 'AUTO') AS TIMESTAMP_NTZ(6)),
  CAST(SYSDATE() AS TIMESTAMP_NTZ(6)),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 2;

COMMIT;

