-- load customer on fabric

-- set up: create the schema
IF SCHEMA_ID('store') IS NULL EXEC('CREATE SCHEMA [store]');

-- set up: create ddrun_entities
CREATE TABLE [store].[ddrun_entities] (
  [table_name] varchar(2400),
  [revision] bigint,
  [table_id] varchar(128),
  [format_version] bigint,
  [definition] varchar(max),
  [created_at] datetime2(6)
);

-- set up: create ddrun_loads
CREATE TABLE [store].[ddrun_loads] (
  [load_id] varchar(128),
  [entity] varchar(1600),
  [command] varchar(64),
  [status] varchar(64),
  [run_id] varchar(2000),
  [load_time] datetime2(6),
  [started_at] datetime2(6),
  [finished_at] datetime2(6),
  [source_rows] bigint,
  [inserted] bigint,
  [updated] bigint,
  [deleted] bigint,
  [restored] bigint,
  [suppressed] bigint,
  [error] varchar(8000),
  [table_id] varchar(128),
  [seq] bigint,
  [undo_limit] datetime2(6)
);

-- set up: create ddrun_locks
CREATE TABLE [store].[ddrun_locks] (
  [lock_name] varchar(256),
  [holder] bigint,
  [seen_at] datetime2(6),
  [released] smallint
);

-- stage: drop what a killed run left
DROP TABLE IF EXISTS [store].[…source];

-- stage: read the source once
CREATE TABLE [store].[…source] AS
SELECT s.[id], s.[name], s.[email], s.[changed_at]
FROM [stage].[customer] s;

-- detect: count
SELECT m1.n_source_rows, m1.n_null_keys, m2.n_inserted
FROM (
  SELECT COUNT(*) AS n_source_rows,
    COUNT(CASE WHEN s.[id] IS NULL THEN 1 END) AS n_null_keys
  FROM [store].[…source] s
) m1
CROSS JOIN (
  SELECT COUNT(*) AS n_inserted
  FROM (
    SELECT DISTINCT s.[id]
    FROM [store].[…source] s
  ) q
) m2;

-- detect: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source, or set `nullable_key: true`

-- detect: drop what a killed run left
--   only if source_rows > inserted
DROP TABLE IF EXISTS [store].[…unique];

-- detect: collapse repeated keys
--   only if source_rows > inserted
CREATE TABLE [store].[…unique] AS
SELECT d.[id], d.[name], d.[email], d.[changed_at]
FROM (
  SELECT d.[id], d.[name], d.[email], d.[changed_at],
    ROW_NUMBER() OVER (PARTITION BY d.[id] ORDER BY d.[id]) AS ddrun_n
  FROM [store].[…source] d
) d
WHERE d.ddrun_n = 1;

-- detect: check that repeated keys agree
--   only if source_rows > inserted
--   a row refuses with: the source has conflicting rows for one key; pick one with `deduplicate: {order_by: ...}`
SELECT TOP (5) * FROM (
SELECT DISTINCT CAST(k.[id] AS varchar(40)) AS [id]
FROM (
  SELECT u.*
  FROM [store].[…source] s
  JOIN [store].[…unique] u ON u.[id] = s.[id]
  WHERE ((CAST(s.[name] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' <> CAST(u.[name] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' OR s.[name] IS NULL AND u.[name] IS NOT NULL OR s.[name] IS NOT NULL AND u.[name] IS NULL)
      OR (CAST(s.[email] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' <> CAST(u.[email] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' OR s.[email] IS NULL AND u.[email] IS NOT NULL OR s.[email] IS NOT NULL AND u.[email] IS NULL)
      OR (s.[changed_at] <> u.[changed_at] OR s.[changed_at] IS NULL AND u.[changed_at] IS NOT NULL OR s.[changed_at] IS NOT NULL AND u.[changed_at] IS NULL))
) k
) q;

-- judge: confirm that the lease still holds

-- evolve: claim the entity's objects
INSERT INTO [store].[ddrun_entities] ([table_name], [revision], [table_id], [format_version], [definition], [created_at])
SELECT 'store.customer', 1, …, 1,
  '{"fixed":{"hash":"","key":"id","kind":"store","naming":"bg_isdeleted bg_validfromtimestamp bg_validtotimestamp bg_loadtimestamp bg_rowhash bg_appearance bg_sourcesystem","storage":"full","versions_by":""},"key":["id"],"objects":["_current","_deletedetection","_journal","_latest"]}',
  CAST(SYSUTCDATETIME() AS datetime2(6));

-- evolve: create customer_journal
CREATE TABLE [store].[customer_journal] (
  [ddrun_loadtime] datetime2(6),
  [ddrun_part] varchar(64),
  [id] int,
  [name] varchar(max),
  [email] varchar(max),
  [changed_at] datetime2(6),
  [bg_isdeleted] smallint,
  [bg_validfromtimestamp] datetime2(6),
  [bg_validtotimestamp] datetime2(6),
  [bg_loadtimestamp] datetime2(6)
);

-- evolve: create customer_deletedetection
CREATE TABLE [store].[customer_deletedetection] (
  [id] int
);

-- evolve: create customer
CREATE TABLE [store].[customer] (
  [id] int,
  [name] varchar(max),
  [email] varchar(max),
  [changed_at] datetime2(6),
  [bg_isdeleted] smallint,
  [bg_validfromtimestamp] datetime2(6),
  [bg_validtotimestamp] datetime2(6),
  [bg_loadtimestamp] datetime2(6)
);

-- evolve: define the view customer_current
CREATE OR ALTER VIEW [store].[customer_current] AS
SELECT c.[id], c.[name], c.[email], c.[changed_at], c.[bg_isdeleted], c.[bg_validfromtimestamp],
  c.[bg_validtotimestamp], c.[bg_loadtimestamp]
FROM [store].[customer] c
WHERE c.[bg_validtotimestamp] = CAST('9999-12-31 00:00:00.000000' AS datetime2(6))
  AND c.[bg_isdeleted] = 0;

-- evolve: define the view customer_latest
CREATE OR ALTER VIEW [store].[customer_latest] AS
SELECT c.[id], c.[name], c.[email], c.[changed_at], c.[bg_isdeleted],
  CAST(NULL AS datetime2(6)) AS [bg_deletedtimestamp]
FROM [store].[customer] c
WHERE c.[bg_validtotimestamp] = CAST('9999-12-31 00:00:00.000000' AS datetime2(6))
  AND c.[bg_isdeleted] = 0
UNION ALL
SELECT c.[id], p.[name], p.[email], p.[changed_at], c.[bg_isdeleted],
  c.[bg_validfromtimestamp] AS [bg_deletedtimestamp]
FROM [store].[customer] c
LEFT JOIN [store].[customer] p ON p.[id] = c.[id] AND p.[bg_validtotimestamp] = c.[bg_validfromtimestamp]
WHERE c.[bg_validtotimestamp] = CAST('9999-12-31 00:00:00.000000' AS datetime2(6))
  AND c.[bg_isdeleted] = 1;

-- evolve: register the entity
INSERT INTO [store].[ddrun_entities] ([table_name], [revision], [table_id], [format_version], [definition], [created_at])
SELECT 'store.customer', 2, …, 1,
  '{"fixed":{"hash":"","key":"id","kind":"store","naming":"bg_isdeleted bg_validfromtimestamp bg_validtotimestamp bg_loadtimestamp bg_rowhash bg_appearance bg_sourcesystem","storage":"full","versions_by":""},"key":["id"],"objects":["_current","_deletedetection","_journal","_latest"],…}',
  CAST(SYSUTCDATETIME() AS datetime2(6));

BEGIN TRANSACTION;

-- write: insert rows into customer
--   only if source_rows <= inserted
INSERT INTO [store].[customer] ([id], [name], [email], [changed_at], [bg_isdeleted], [bg_validfromtimestamp],
  [bg_validtotimestamp], [bg_loadtimestamp])
SELECT s.[id], s.[name], s.[email], s.[changed_at], 0 AS [bg_isdeleted],
  CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_validfromtimestamp],
  CAST('9999-12-31 00:00:00.000000' AS datetime2(6)) AS [bg_validtotimestamp],
  CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_loadtimestamp]
FROM [store].[…source] s;

-- write: insert rows into customer
--   only if source_rows > inserted
INSERT INTO [store].[customer] ([id], [name], [email], [changed_at], [bg_isdeleted], [bg_validfromtimestamp],
  [bg_validtotimestamp], [bg_loadtimestamp])
SELECT s.[id], s.[name], s.[email], s.[changed_at], 0 AS [bg_isdeleted],
  CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_validfromtimestamp],
  CAST('9999-12-31 00:00:00.000000' AS datetime2(6)) AS [bg_validtotimestamp],
  CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_loadtimestamp]
FROM [store].[…unique] s;

-- audit: record the load
INSERT INTO [store].[ddrun_loads] ([load_id], [entity], [command], [status], [load_time], [started_at], [finished_at],
  [source_rows], [inserted], [updated], [deleted], [restored], [suppressed], [table_id], [seq])
SELECT …, 'customer', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST('2020-02-02 00:00:00.000000' AS datetime2(6)),
  CAST(… AS datetime2(6)),
  CAST(SYSUTCDATETIME() AS datetime2(6)),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 1;

COMMIT;

-- clean up
DROP TABLE IF EXISTS [store].[…unique];

-- clean up
DROP TABLE IF EXISTS [store].[…source];

