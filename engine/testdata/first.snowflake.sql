-- load customer on snowflake

-- set up: create the schema
CREATE SCHEMA IF NOT EXISTS "STORE";

-- set up: create ddrun_entities
CREATE TABLE "STORE"."DDRUN_ENTITIES" (
  "TABLE_NAME" VARCHAR(600),
  "REVISION" NUMBER(19,0),
  "TABLE_ID" VARCHAR(32),
  "FORMAT_VERSION" NUMBER(19,0),
  "DEFINITION" VARCHAR(4000),
  "CREATED_AT" TIMESTAMP_NTZ(6)
);

-- set up: create ddrun_loads
CREATE TABLE "STORE"."DDRUN_LOADS" (
  "LOAD_ID" VARCHAR(32),
  "ENTITY" VARCHAR(400),
  "COMMAND" VARCHAR(16),
  "STATUS" VARCHAR(16),
  "RUN_ID" VARCHAR(500),
  "LOAD_TIME" TIMESTAMP_NTZ(6),
  "STARTED_AT" TIMESTAMP_NTZ(6),
  "FINISHED_AT" TIMESTAMP_NTZ(6),
  "SOURCE_ROWS" NUMBER(19,0),
  "INSERTED" NUMBER(19,0),
  "UPDATED" NUMBER(19,0),
  "DELETED" NUMBER(19,0),
  "RESTORED" NUMBER(19,0),
  "SUPPRESSED" NUMBER(19,0),
  "ERROR" VARCHAR(2000),
  "TABLE_ID" VARCHAR(32),
  "SEQ" NUMBER(19,0),
  "UNDO_LIMIT" TIMESTAMP_NTZ(6)
);

-- set up: create ddrun_locks
CREATE TABLE "STORE"."DDRUN_LOCKS" (
  "LOCK_NAME" VARCHAR(64),
  "HOLDER" NUMBER(19,0),
  "SEEN_AT" TIMESTAMP_NTZ(6),
  "RELEASED" NUMBER(5,0)
);

-- stage: read the source once
CREATE OR REPLACE TEMPORARY TABLE ddrun_source AS
SELECT s."ID", s."NAME", s."EMAIL", s."CHANGED_AT"
FROM "STAGE"."CUSTOMER" s;

-- detect: count
SELECT m1.n_source_rows, m1.n_null_keys, m2.n_inserted
FROM (
  SELECT COUNT(*) AS n_source_rows,
    COUNT(CASE WHEN s."ID" IS NULL THEN 1 END) AS n_null_keys
  FROM ddrun_source s
) m1
CROSS JOIN (
  SELECT COUNT(*) AS n_inserted
  FROM (
    SELECT DISTINCT s."ID"
    FROM ddrun_source s
  ) q
) m2;

-- detect: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source, or set `nullable_key: true`

-- detect: collapse repeated keys
--   only if source_rows > inserted
CREATE OR REPLACE TEMPORARY TABLE ddrun_unique AS
SELECT d."ID", d."NAME", d."EMAIL", d."CHANGED_AT"
FROM (
  SELECT d."ID", d."NAME", d."EMAIL", d."CHANGED_AT",
    ROW_NUMBER() OVER (PARTITION BY d."ID" ORDER BY d."ID") AS ddrun_n
  FROM ddrun_source d
) d
WHERE d.ddrun_n = 1;

-- detect: check that repeated keys agree
--   only if source_rows > inserted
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

-- judge: confirm that the lease still holds

-- evolve: claim the entity's objects
INSERT INTO "STORE"."DDRUN_ENTITIES" ("TABLE_NAME", "REVISION", "TABLE_ID", "FORMAT_VERSION", "DEFINITION", "CREATED_AT")
SELECT 'STORE.CUSTOMER', 1, …, 1,
  '{"fixed":{"hash":"","key":"id","kind":"store","naming":"bg_isdeleted bg_validfromtimestamp bg_validtotimestamp bg_loadtimestamp bg_rowhash bg_appearance bg_sourcesystem","storage":"full","versions_by":""},"key":["ID"],"objects":["_current","_deletedetection","_journal","_latest"]}',
  CAST(SYSDATE() AS TIMESTAMP_NTZ(6));

-- evolve: create CUSTOMER_JOURNAL
CREATE TABLE "STORE"."CUSTOMER_JOURNAL" (
  "DDRUN_LOADTIME" TIMESTAMP_NTZ(6),
  "DDRUN_PART" VARCHAR(16),
  "ID" NUMBER(10,0),
  "NAME" VARCHAR,
  "EMAIL" VARCHAR,
  "CHANGED_AT" TIMESTAMP_NTZ(6),
  "BG_ISDELETED" NUMBER(5,0),
  "BG_VALIDFROMTIMESTAMP" TIMESTAMP_NTZ(6),
  "BG_VALIDTOTIMESTAMP" TIMESTAMP_NTZ(6),
  "BG_LOADTIMESTAMP" TIMESTAMP_NTZ(6)
);

-- evolve: create CUSTOMER_DELETEDETECTION
CREATE TABLE "STORE"."CUSTOMER_DELETEDETECTION" (
  "ID" NUMBER(10,0)
);

-- evolve: create CUSTOMER
CREATE TABLE "STORE"."CUSTOMER" (
  "ID" NUMBER(10,0),
  "NAME" VARCHAR,
  "EMAIL" VARCHAR,
  "CHANGED_AT" TIMESTAMP_NTZ(6),
  "BG_ISDELETED" NUMBER(5,0),
  "BG_VALIDFROMTIMESTAMP" TIMESTAMP_NTZ(6),
  "BG_VALIDTOTIMESTAMP" TIMESTAMP_NTZ(6),
  "BG_LOADTIMESTAMP" TIMESTAMP_NTZ(6)
);

-- evolve: define the view CUSTOMER_CURRENT
CREATE OR REPLACE VIEW "STORE"."CUSTOMER_CURRENT" COPY GRANTS AS
SELECT c."ID", c."NAME", c."EMAIL", c."CHANGED_AT", c."BG_ISDELETED", c."BG_VALIDFROMTIMESTAMP",
  c."BG_VALIDTOTIMESTAMP", c."BG_LOADTIMESTAMP"
FROM "STORE"."CUSTOMER" c
WHERE c."BG_VALIDTOTIMESTAMP" = CAST(TO_TIMESTAMP_NTZ('9999-12-31 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6))
  AND c."BG_ISDELETED" = 0;

-- evolve: define the view CUSTOMER_LATEST
CREATE OR REPLACE VIEW "STORE"."CUSTOMER_LATEST" COPY GRANTS AS
SELECT c."ID", c."NAME", c."EMAIL", c."CHANGED_AT", c."BG_ISDELETED",
  CAST(NULL AS TIMESTAMP_NTZ(6)) AS "BG_DELETEDTIMESTAMP"
FROM "STORE"."CUSTOMER" c
WHERE c."BG_VALIDTOTIMESTAMP" = CAST(TO_TIMESTAMP_NTZ('9999-12-31 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6))
  AND c."BG_ISDELETED" = 0
UNION ALL
SELECT c."ID", p."NAME", p."EMAIL", p."CHANGED_AT", c."BG_ISDELETED",
  c."BG_VALIDFROMTIMESTAMP" AS "BG_DELETEDTIMESTAMP"
FROM "STORE"."CUSTOMER" c
LEFT JOIN "STORE"."CUSTOMER" p ON p."ID" = c."ID" AND p."BG_VALIDTOTIMESTAMP" = c."BG_VALIDFROMTIMESTAMP"
WHERE c."BG_VALIDTOTIMESTAMP" = CAST(TO_TIMESTAMP_NTZ('9999-12-31 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6))
  AND c."BG_ISDELETED" = 1;

-- evolve: register the entity
INSERT INTO "STORE"."DDRUN_ENTITIES" ("TABLE_NAME", "REVISION", "TABLE_ID", "FORMAT_VERSION", "DEFINITION", "CREATED_AT")
SELECT 'STORE.CUSTOMER', 2, …, 1,
  '{"fixed":{"hash":"","key":"id","kind":"store","naming":"bg_isdeleted bg_validfromtimestamp bg_validtotimestamp bg_loadtimestamp bg_rowhash bg_appearance bg_sourcesystem","storage":"full","versions_by":""},"key":["ID"],"objects":["_current","_deletedetection","_journal","_latest"],…}',
  CAST(SYSDATE() AS TIMESTAMP_NTZ(6));

BEGIN TRANSACTION;

-- write: insert rows into CUSTOMER
--   only if source_rows <= inserted
INSERT INTO "STORE"."CUSTOMER" ("ID", "NAME", "EMAIL", "CHANGED_AT", "BG_ISDELETED", "BG_VALIDFROMTIMESTAMP",
  "BG_VALIDTOTIMESTAMP", "BG_LOADTIMESTAMP")
SELECT s."ID", s."NAME", s."EMAIL", s."CHANGED_AT", 0 AS "BG_ISDELETED",
  CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_VALIDFROMTIMESTAMP",
  CAST(TO_TIMESTAMP_NTZ('9999-12-31 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_VALIDTOTIMESTAMP",
  CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_LOADTIMESTAMP"
FROM ddrun_source s;

-- write: insert rows into CUSTOMER
--   only if source_rows > inserted
INSERT INTO "STORE"."CUSTOMER" ("ID", "NAME", "EMAIL", "CHANGED_AT", "BG_ISDELETED", "BG_VALIDFROMTIMESTAMP",
  "BG_VALIDTOTIMESTAMP", "BG_LOADTIMESTAMP")
SELECT s."ID", s."NAME", s."EMAIL", s."CHANGED_AT", 0 AS "BG_ISDELETED",
  CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_VALIDFROMTIMESTAMP",
  CAST(TO_TIMESTAMP_NTZ('9999-12-31 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_VALIDTOTIMESTAMP",
  CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)) AS "BG_LOADTIMESTAMP"
FROM ddrun_unique s;

-- audit: record the load
INSERT INTO "STORE"."DDRUN_LOADS" ("LOAD_ID", "ENTITY", "COMMAND", "STATUS", "LOAD_TIME", "STARTED_AT", "FINISHED_AT",
  "SOURCE_ROWS", "INSERTED", "UPDATED", "DELETED", "RESTORED", "SUPPRESSED", "TABLE_ID", "SEQ")
SELECT …, 'customer', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST(TO_TIMESTAMP_NTZ('2020-02-02 00:00:00.000000', 'AUTO') AS TIMESTAMP_NTZ(6)),
  CAST(TO_TIMESTAMP_NTZ(…, 'AUTO') AS TIMESTAMP_NTZ(6)),
  CAST(SYSDATE() AS TIMESTAMP_NTZ(6)),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 1;

COMMIT;

