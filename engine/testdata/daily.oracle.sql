-- load customer on oracle

-- stage: drop what a killed run left
BEGIN
  EXECUTE IMMEDIATE 'DROP TABLE "…SOURCE" PURGE';
EXCEPTION WHEN OTHERS THEN
  IF SQLCODE NOT IN (-942) THEN RAISE; END IF;
END;

-- stage: read the source once
CREATE TABLE "…SOURCE" NOLOGGING AS
SELECT s."ID", s."NAME", s."EMAIL", s."CHANGED_AT"
FROM "STAGE"."CUSTOMER" s;

-- detect: drop what a killed run left
BEGIN
  EXECUTE IMMEDIATE 'DROP TABLE "…DELETED" PURGE';
EXCEPTION WHEN OTHERS THEN
  IF SQLCODE NOT IN (-942) THEN RAISE; END IF;
END;

-- detect: find the deleted keys
CREATE TABLE "…DELETED" NOLOGGING AS
SELECT c."ID", c."BG_VALIDFROMTIMESTAMP",
  CASE WHEN c."BG_VALIDFROMTIMESTAMP" IS NOT NULL THEN 1 ELSE 0 END AS ddrun_stored,
  CASE WHEN c."BG_ISDELETED" = 1 THEN 0 WHEN c."BG_VALIDFROMTIMESTAMP" IS NOT NULL THEN 1 ELSE 0 END AS ddrun_live,
  0 AS ddrun_exempt
FROM (
  SELECT h.*
  FROM "STORE"."CUSTOMER" h
  WHERE h."BG_VALIDTOTIMESTAMP" = CAST(TIMESTAMP '9999-12-31 00:00:00.000000' AS TIMESTAMP(6))
) c
WHERE NOT EXISTS (SELECT 1 FROM "…SOURCE" x WHERE x."ID" = c."ID");

-- diff: drop what a killed run left
BEGIN
  EXECUTE IMMEDIATE 'DROP TABLE "…DELIVERED" PURGE';
EXCEPTION WHEN OTHERS THEN
  IF SQLCODE NOT IN (-942) THEN RAISE; END IF;
END;

-- diff: find the rows that differ
CREATE TABLE "…DELIVERED" NOLOGGING AS
SELECT s."ID", s."NAME", s."EMAIL", s."CHANGED_AT", c."BG_VALIDFROMTIMESTAMP",
  CASE WHEN c."BG_VALIDFROMTIMESTAMP" IS NULL THEN 'new'
    WHEN c."BG_ISDELETED" = 1 THEN 'returned'
    WHEN ((s."NAME" <> c."NAME" OR s."NAME" IS NULL AND c."NAME" IS NOT NULL OR s."NAME" IS NOT NULL AND c."NAME" IS NULL)
      OR (s."CHANGED_AT" <> c."CHANGED_AT" OR s."CHANGED_AT" IS NULL AND c."CHANGED_AT" IS NOT NULL OR s."CHANGED_AT" IS NOT NULL AND c."CHANGED_AT" IS NULL)) THEN 'changed'
    WHEN (s."EMAIL" <> c."EMAIL" OR s."EMAIL" IS NULL AND c."EMAIL" IS NOT NULL OR s."EMAIL" IS NOT NULL AND c."EMAIL" IS NULL) THEN 'corrected'
    ELSE 'same' END AS ddrun_case,
  CASE WHEN (s."EMAIL" <> c."EMAIL" OR s."EMAIL" IS NULL AND c."EMAIL" IS NOT NULL OR s."EMAIL" IS NOT NULL AND c."EMAIL" IS NULL) THEN 1
    ELSE 0 END AS ddrun_scd1
FROM "…SOURCE" s
LEFT JOIN (
  SELECT h.*
  FROM "STORE"."CUSTOMER" h
  WHERE h."BG_VALIDTOTIMESTAMP" = CAST(TIMESTAMP '9999-12-31 00:00:00.000000' AS TIMESTAMP(6))
) c ON c."ID" = s."ID"
WHERE (c."BG_VALIDFROMTIMESTAMP" IS NULL
    OR c."BG_ISDELETED" = 1
    OR ((s."NAME" <> c."NAME" OR s."NAME" IS NULL AND c."NAME" IS NOT NULL OR s."NAME" IS NOT NULL AND c."NAME" IS NULL)
      OR (s."EMAIL" <> c."EMAIL" OR s."EMAIL" IS NULL AND c."EMAIL" IS NOT NULL OR s."EMAIL" IS NOT NULL AND c."EMAIL" IS NULL)
      OR (s."CHANGED_AT" <> c."CHANGED_AT" OR s."CHANGED_AT" IS NULL AND c."CHANGED_AT" IS NOT NULL OR s."CHANGED_AT" IS NOT NULL AND c."CHANGED_AT" IS NULL)));

-- diff: count
SELECT m1.n_source_rows, m1.n_null_keys, m2.n_keys, m3.n_inserted, m3.n_updated, m3.n_restored,
  m3.n_suppressed, m4.n_doomed, m4.n_doomed_guarded, m4.n_deleted, m5.n_live
FROM (
  SELECT COUNT(*) AS n_source_rows,
    COUNT(CASE WHEN s."ID" IS NULL THEN 1 END) AS n_null_keys
  FROM "…SOURCE" s
) m1
CROSS JOIN (
  SELECT COUNT(*) AS n_keys
  FROM (
    SELECT DISTINCT d."ID"
    FROM "…DELIVERED" d
    WHERE d.ddrun_case IN ('new', 'returned')
  ) q
) m2
CROSS JOIN (
  SELECT COUNT(CASE WHEN d.ddrun_case IN ('new') THEN 1 END) AS n_inserted,
    COUNT(CASE WHEN d.ddrun_case IN ('changed', 'corrected') THEN 1 END) AS n_updated,
    COUNT(CASE WHEN d.ddrun_case IN ('returned') THEN 1 END) AS n_restored,
    COUNT(CASE WHEN d.ddrun_case IN ('suppressed') THEN 1 END) AS n_suppressed
  FROM "…DELIVERED" d
) m3
CROSS JOIN (
  SELECT COUNT(CASE WHEN d.ddrun_live = 1 THEN 1 END) AS n_doomed,
    COUNT(CASE WHEN d.ddrun_live = 1 AND d.ddrun_exempt = 0 THEN 1 END) AS n_doomed_guarded,
    COUNT(CASE WHEN d.ddrun_live = 1 OR d.ddrun_stored = 0 THEN 1 END) AS n_deleted
  FROM "…DELETED" d
) m4
CROSS JOIN (
  SELECT COUNT(CASE WHEN NOT (c."BG_ISDELETED" = 1) THEN 1 END) AS n_live
  FROM (
    SELECT h.*
    FROM "STORE"."CUSTOMER" h
    WHERE h."BG_VALIDTOTIMESTAMP" = CAST(TIMESTAMP '9999-12-31 00:00:00.000000' AS TIMESTAMP(6))
  ) c
) m5;

-- diff: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source, or set `nullable_key: true`

-- diff: drop what a killed run left
--   only if source_rows + doomed > live + keys
BEGIN
  EXECUTE IMMEDIATE 'DROP TABLE "…UNIQUE" PURGE';
EXCEPTION WHEN OTHERS THEN
  IF SQLCODE NOT IN (-942) THEN RAISE; END IF;
END;

-- diff: collapse repeated keys
--   only if source_rows + doomed > live + keys
CREATE TABLE "…UNIQUE" NOLOGGING AS
SELECT d."ID", d."NAME", d."EMAIL", d."CHANGED_AT", d."BG_VALIDFROMTIMESTAMP", d.ddrun_case,
  d.ddrun_scd1
FROM (
  SELECT d."ID", d."NAME", d."EMAIL", d."CHANGED_AT", d."BG_VALIDFROMTIMESTAMP", d.ddrun_case,
    d.ddrun_scd1,
    ROW_NUMBER() OVER (PARTITION BY d."ID" ORDER BY d."ID") AS ddrun_n
  FROM "…DELIVERED" d
) d
WHERE d.ddrun_n = 1;

-- diff: check that repeated keys agree
--   only if source_rows + doomed > live + keys
--   a row refuses with: the source has conflicting rows for one key; pick one with `deduplicate: {order_by: ...}`
SELECT * FROM (
SELECT DISTINCT TO_CHAR(k."ID") AS "ID"
FROM (
  SELECT u.*
  FROM "…SOURCE" s
  JOIN "…UNIQUE" u ON u."ID" = s."ID"
  WHERE ((s."NAME" <> u."NAME" OR s."NAME" IS NULL AND u."NAME" IS NOT NULL OR s."NAME" IS NOT NULL AND u."NAME" IS NULL)
      OR (s."EMAIL" <> u."EMAIL" OR s."EMAIL" IS NULL AND u."EMAIL" IS NOT NULL OR s."EMAIL" IS NOT NULL AND u."EMAIL" IS NULL)
      OR (s."CHANGED_AT" <> u."CHANGED_AT" OR s."CHANGED_AT" IS NULL AND u."CHANGED_AT" IS NOT NULL OR s."CHANGED_AT" IS NOT NULL AND u."CHANGED_AT" IS NULL))
) k
) q FETCH FIRST 5 ROWS ONLY;

-- diff: keep one row of each key
--   only if source_rows + doomed > live + keys
DELETE FROM "…DELIVERED";

-- diff: keep one row of each key
--   only if source_rows + doomed > live + keys
INSERT INTO "…DELIVERED" ("ID", "NAME", "EMAIL", "CHANGED_AT", "BG_VALIDFROMTIMESTAMP", ddrun_case, ddrun_scd1)
SELECT u."ID", u."NAME", u."EMAIL", u."CHANGED_AT", u."BG_VALIDFROMTIMESTAMP", u.ddrun_case,
  u.ddrun_scd1
FROM "…UNIQUE" u;

-- diff: count again
--   only if source_rows + doomed > live + keys
SELECT m1.n_inserted, m1.n_updated, m1.n_restored, m1.n_suppressed
FROM (
  SELECT COUNT(CASE WHEN d.ddrun_case IN ('new') THEN 1 END) AS n_inserted,
    COUNT(CASE WHEN d.ddrun_case IN ('changed', 'corrected') THEN 1 END) AS n_updated,
    COUNT(CASE WHEN d.ddrun_case IN ('returned') THEN 1 END) AS n_restored,
    COUNT(CASE WHEN d.ddrun_case IN ('suppressed') THEN 1 END) AS n_suppressed
  FROM "…DELIVERED" d
) m1;

-- judge: check for an empty extract
--   only if source_rows <= 0
--   only if live > 0
--   a row refuses with: the source is empty, which would delete all :live live key(s); if the source is right, load once with --allow-deletes
SELECT * FROM (
SELECT DISTINCT TO_CHAR(k."ID") AS "ID"
FROM (
  SELECT s.*
  FROM "…DELETED" s
  WHERE s.ddrun_live = 1
) k
) q FETCH FIRST 5 ROWS ONLY;

-- judge: check how many keys would go
--   only if doomed_guarded > 10
--   only if doomed_guarded > 25% of live
--   a row refuses with: the load would delete :doomed_guarded of :live live keys, more than 25%; if the source is right, load once with --allow-deletes, or set `guard.max_deleted`
SELECT * FROM (
SELECT DISTINCT TO_CHAR(k."ID") AS "ID"
FROM (
  SELECT s.*
  FROM "…DELETED" s
  WHERE s.ddrun_live = 1 AND s.ddrun_exempt = 0
) k
) q FETCH FIRST 5 ROWS ONLY;

-- judge: drop what a killed run left
--   only if inserted + updated + deleted + restored > 0
BEGIN
  EXECUTE IMMEDIATE 'DROP TABLE "…OVERWRITTEN" PURGE';
EXCEPTION WHEN OTHERS THEN
  IF SQLCODE NOT IN (-942) THEN RAISE; END IF;
END;

-- judge: find the versions whose scd1 values change
--   only if inserted + updated + deleted + restored > 0
CREATE TABLE "…OVERWRITTEN" NOLOGGING AS
SELECT h."ID", h."NAME", d."EMAIL", h."CHANGED_AT", 0 AS "BG_ISDELETED", h."BG_VALIDFROMTIMESTAMP",
  CASE WHEN d.ddrun_case IN ('changed')
      AND h."BG_VALIDTOTIMESTAMP" = CAST(TIMESTAMP '9999-12-31 00:00:00.000000' AS TIMESTAMP(6)) THEN CAST(TIMESTAMP '2020-02-02 00:00:00.000000' AS TIMESTAMP(6))
    ELSE h."BG_VALIDTOTIMESTAMP" END AS "BG_VALIDTOTIMESTAMP",
  CAST(TIMESTAMP '2020-02-02 00:00:00.000000' AS TIMESTAMP(6)) AS "BG_LOADTIMESTAMP"
FROM "…DELIVERED" d
JOIN "STORE"."CUSTOMER" h ON h."ID" = d."ID"
WHERE (d.ddrun_case IN ('returned') OR (d.ddrun_case IN ('changed', 'corrected') AND d.ddrun_scd1 = 1))
  AND h."BG_ISDELETED" = 0
  AND ((d."EMAIL" <> h."EMAIL" OR d."EMAIL" IS NULL AND h."EMAIL" IS NOT NULL OR d."EMAIL" IS NOT NULL AND h."EMAIL" IS NULL));

BEGIN TRANSACTION;

-- write: journal the changes to the deleted set
INSERT INTO "STORE"."CUSTOMER_JOURNAL" ("DDRUN_LOADTIME", "DDRUN_PART", "ID")
SELECT CAST(TIMESTAMP '2020-02-02 00:00:00.000000' AS TIMESTAMP(6)) AS "DDRUN_LOADTIME",
  'detected' AS "DDRUN_PART", h."ID"
FROM "…DELETED" h
WHERE NOT EXISTS (SELECT 1 FROM "STORE"."CUSTOMER_DELETEDETECTION" x WHERE x."ID" = h."ID")
UNION ALL
SELECT CAST(TIMESTAMP '2020-02-02 00:00:00.000000' AS TIMESTAMP(6)) AS "DDRUN_LOADTIME",
  'undetected' AS "DDRUN_PART", h."ID"
FROM "STORE"."CUSTOMER_DELETEDETECTION" h
WHERE NOT EXISTS (SELECT 1 FROM "…DELETED" x WHERE x."ID" = h."ID");

-- write: rebuild CUSTOMER_DELETEDETECTION
DELETE FROM "STORE"."CUSTOMER_DELETEDETECTION";

-- write: rebuild CUSTOMER_DELETEDETECTION
INSERT INTO "STORE"."CUSTOMER_DELETEDETECTION"
SELECT d."ID"
FROM "…DELETED" d;

-- write: journal the old rows of CUSTOMER
--   only if inserted + updated + deleted + restored > 0
INSERT INTO "STORE"."CUSTOMER_JOURNAL" ("DDRUN_LOADTIME", "DDRUN_PART", "ID", "NAME", "EMAIL", "CHANGED_AT", "BG_ISDELETED",
  "BG_VALIDFROMTIMESTAMP", "BG_VALIDTOTIMESTAMP", "BG_LOADTIMESTAMP")
SELECT CAST(TIMESTAMP '2020-02-02 00:00:00.000000' AS TIMESTAMP(6)) AS "DDRUN_LOADTIME",
  'history' AS "DDRUN_PART", h."ID", h."NAME", h."EMAIL", h."CHANGED_AT", h."BG_ISDELETED",
  h."BG_VALIDFROMTIMESTAMP", h."BG_VALIDTOTIMESTAMP", h."BG_LOADTIMESTAMP"
FROM "STORE"."CUSTOMER" h
WHERE EXISTS (SELECT 1 FROM (
    SELECT p."ID", p."BG_VALIDFROMTIMESTAMP"
    FROM (
      SELECT o."ID", o."NAME", o."EMAIL", o."CHANGED_AT", o."BG_ISDELETED", o."BG_VALIDFROMTIMESTAMP",
        o."BG_VALIDTOTIMESTAMP", o."BG_LOADTIMESTAMP"
      FROM "…OVERWRITTEN" o
    ) p
  ) x WHERE x."ID" = h."ID" AND x."BG_VALIDFROMTIMESTAMP" = h."BG_VALIDFROMTIMESTAMP");

-- write: overwrite rows in CUSTOMER
--   only if inserted + updated + deleted + restored > 0
MERGE INTO "STORE"."CUSTOMER" t
USING (
  SELECT o."ID", o."NAME", o."EMAIL", o."CHANGED_AT", o."BG_ISDELETED", o."BG_VALIDFROMTIMESTAMP",
    o."BG_VALIDTOTIMESTAMP", o."BG_LOADTIMESTAMP"
  FROM "…OVERWRITTEN" o
) c
ON (t."ID" = c."ID" AND t."BG_VALIDFROMTIMESTAMP" = c."BG_VALIDFROMTIMESTAMP")
WHEN MATCHED THEN UPDATE SET "NAME" = c."NAME",
    "EMAIL" = c."EMAIL",
    "CHANGED_AT" = c."CHANGED_AT",
    "BG_ISDELETED" = c."BG_ISDELETED",
    "BG_VALIDTOTIMESTAMP" = c."BG_VALIDTOTIMESTAMP",
    "BG_LOADTIMESTAMP" = c."BG_LOADTIMESTAMP";

-- write: close rows in CUSTOMER
--   only if inserted + updated + deleted + restored > 0
MERGE INTO "STORE"."CUSTOMER" t
USING (
  SELECT d."ID", d."BG_VALIDFROMTIMESTAMP",
    CAST(TIMESTAMP '2020-02-02 00:00:00.000000' AS TIMESTAMP(6)) AS "BG_VALIDTOTIMESTAMP"
  FROM "…DELIVERED" d
  WHERE (d.ddrun_case IN ('returned') OR (d.ddrun_case IN ('changed') AND d.ddrun_scd1 = 0))
  UNION ALL
  SELECT d."ID", d."BG_VALIDFROMTIMESTAMP",
    CAST(TIMESTAMP '2020-02-02 00:00:00.000000' AS TIMESTAMP(6)) AS "BG_VALIDTOTIMESTAMP"
  FROM "…DELETED" d
  WHERE d.ddrun_live = 1
) c
ON (t."ID" = c."ID" AND t."BG_VALIDFROMTIMESTAMP" = c."BG_VALIDFROMTIMESTAMP")
WHEN MATCHED THEN UPDATE SET "BG_VALIDTOTIMESTAMP" = c."BG_VALIDTOTIMESTAMP";

-- write: insert rows into CUSTOMER
--   only if inserted + updated + deleted + restored > 0
INSERT INTO "STORE"."CUSTOMER" ("ID", "NAME", "EMAIL", "CHANGED_AT", "BG_ISDELETED", "BG_VALIDFROMTIMESTAMP",
  "BG_VALIDTOTIMESTAMP", "BG_LOADTIMESTAMP")
SELECT d."ID", d."NAME", d."EMAIL", d."CHANGED_AT", 0 AS "BG_ISDELETED",
  CAST(TIMESTAMP '2020-02-02 00:00:00.000000' AS TIMESTAMP(6)) AS "BG_VALIDFROMTIMESTAMP",
  CAST(TIMESTAMP '9999-12-31 00:00:00.000000' AS TIMESTAMP(6)) AS "BG_VALIDTOTIMESTAMP",
  CAST(TIMESTAMP '2020-02-02 00:00:00.000000' AS TIMESTAMP(6)) AS "BG_LOADTIMESTAMP"
FROM "…DELIVERED" d
WHERE d.ddrun_case IN ('new', 'changed', 'returned')
UNION ALL
SELECT d."ID",
  CAST('Unknown' AS VARCHAR2(4000 CHAR)) AS "NAME",
  CAST('Unknown' AS VARCHAR2(4000 CHAR)) AS "EMAIL",
  CAST(TIMESTAMP '1900-01-01 00:00:00.000000' AS TIMESTAMP(6)) AS "CHANGED_AT",
  1 AS "BG_ISDELETED",
  CAST(TIMESTAMP '2020-02-02 00:00:00.000000' AS TIMESTAMP(6)) AS "BG_VALIDFROMTIMESTAMP",
  CAST(TIMESTAMP '9999-12-31 00:00:00.000000' AS TIMESTAMP(6)) AS "BG_VALIDTOTIMESTAMP",
  CAST(TIMESTAMP '2020-02-02 00:00:00.000000' AS TIMESTAMP(6)) AS "BG_LOADTIMESTAMP"
FROM "…DELETED" d
WHERE d.ddrun_live = 1;

-- audit: record the load
INSERT INTO "STORE"."DDRUN_LOADS" ("LOAD_ID", "ENTITY", "COMMAND", "STATUS", "LOAD_TIME", "STARTED_AT", "FINISHED_AT",
  "SOURCE_ROWS", "INSERTED", "UPDATED", "DELETED", "RESTORED", "SUPPRESSED", "TABLE_ID", "SEQ")
SELECT …, 'customer', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST(TIMESTAMP '2020-02-02 00:00:00.000000' AS TIMESTAMP(6)),
  CAST(TIMESTAMP … AS TIMESTAMP(6)),
  CAST(SYS_EXTRACT_UTC(SYSTIMESTAMP) AS TIMESTAMP(6)),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 2 FROM DUAL;

COMMIT;

-- clean up
BEGIN
  EXECUTE IMMEDIATE 'DROP TABLE "…OVERWRITTEN" PURGE';
EXCEPTION WHEN OTHERS THEN
  IF SQLCODE NOT IN (-942) THEN RAISE; END IF;
END;

-- clean up
BEGIN
  EXECUTE IMMEDIATE 'DROP TABLE "…UNIQUE" PURGE';
EXCEPTION WHEN OTHERS THEN
  IF SQLCODE NOT IN (-942) THEN RAISE; END IF;
END;

-- clean up
BEGIN
  EXECUTE IMMEDIATE 'DROP TABLE "…DELIVERED" PURGE';
EXCEPTION WHEN OTHERS THEN
  IF SQLCODE NOT IN (-942) THEN RAISE; END IF;
END;

-- clean up
BEGIN
  EXECUTE IMMEDIATE 'DROP TABLE "…DELETED" PURGE';
EXCEPTION WHEN OTHERS THEN
  IF SQLCODE NOT IN (-942) THEN RAISE; END IF;
END;

-- clean up
BEGIN
  EXECUTE IMMEDIATE 'DROP TABLE "…SOURCE" PURGE';
EXCEPTION WHEN OTHERS THEN
  IF SQLCODE NOT IN (-942) THEN RAISE; END IF;
END;

