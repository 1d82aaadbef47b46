-- load customer on sqlserver

BEGIN TRANSACTION;

-- set up: create the schema
IF SCHEMA_ID(N'store') IS NULL EXEC(N'CREATE SCHEMA [store]');

-- set up: create ddrun_entities
CREATE TABLE [store].[ddrun_entities] (
  [table_name] nvarchar(1200),
  [revision] bigint,
  [table_id] nvarchar(64),
  [format_version] bigint,
  [definition] nvarchar(max),
  [created_at] datetime2(6)
);

-- set up: create ddrun_loads
CREATE TABLE [store].[ddrun_loads] (
  [load_id] nvarchar(64),
  [entity] nvarchar(800),
  [command] nvarchar(32),
  [status] nvarchar(32),
  [run_id] nvarchar(1000),
  [load_time] datetime2(6),
  [started_at] datetime2(6),
  [finished_at] datetime2(6),
  [source_rows] bigint,
  [inserted] bigint,
  [updated] bigint,
  [deleted] bigint,
  [restored] bigint,
  [suppressed] bigint,
  [error] nvarchar(4000),
  [table_id] nvarchar(64),
  [seq] bigint,
  [undo_limit] datetime2(6)
);

-- set up: index ddrun_loads
IF INDEXPROPERTY(OBJECT_ID(N'[store].[ddrun_loads]'), N'ddrun_loads_table', 'IndexID') IS NULL
CREATE INDEX [ddrun_loads_table] ON [store].[ddrun_loads] ([table_id]);

COMMIT;

-- stage: read the source once
SELECT * INTO #ddrun_source FROM (
SELECT s.[id], s.[name], s.[email], s.[changed_at]
FROM [stage].[customer] s
) q;

-- detect: count
SELECT m1.n_source_rows, m1.n_null_keys, m2.n_inserted
FROM (
  SELECT COUNT(*) AS n_source_rows,
    COUNT(CASE WHEN s.[id] IS NULL THEN 1 END) AS n_null_keys
  FROM #ddrun_source s
) m1
CROSS JOIN (
  SELECT COUNT(*) AS n_inserted
  FROM (
    SELECT DISTINCT s.[id]
    FROM #ddrun_source s
  ) q
) m2;

-- detect: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source, or set `nullable_key: true`

-- detect: collapse repeated keys
--   only if source_rows > inserted
SELECT * INTO #ddrun_unique FROM (
SELECT d.[id], d.[name], d.[email], d.[changed_at]
FROM (
  SELECT d.[id], d.[name], d.[email], d.[changed_at],
    ROW_NUMBER() OVER (PARTITION BY d.[id] ORDER BY d.[id]) AS ddrun_n
  FROM #ddrun_source d
) d
WHERE d.ddrun_n = 1
) q;

-- detect: check that repeated keys agree
--   only if source_rows > inserted
--   a row refuses with: the source has conflicting rows for one key; pick one with `deduplicate: {order_by: ...}`
SELECT TOP (5) * FROM (
SELECT DISTINCT CAST(k.[id] AS varchar(40)) AS [id]
FROM (
  SELECT u.*
  FROM #ddrun_source s
  JOIN #ddrun_unique u ON u.[id] = s.[id]
  WHERE ((CAST(s.[name] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' <> CAST(u.[name] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' OR s.[name] IS NULL AND u.[name] IS NOT NULL OR s.[name] IS NOT NULL AND u.[name] IS NULL)
      OR (CAST(s.[email] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' <> CAST(u.[email] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' OR s.[email] IS NULL AND u.[email] IS NOT NULL OR s.[email] IS NOT NULL AND u.[email] IS NULL)
      OR (s.[changed_at] <> u.[changed_at] OR s.[changed_at] IS NULL AND u.[changed_at] IS NOT NULL OR s.[changed_at] IS NOT NULL AND u.[changed_at] IS NULL))
) k
) q;

BEGIN TRANSACTION;

-- evolve: create customer_journal
CREATE TABLE [store].[customer_journal] (
  [ddrun_loadtime] datetime2(6),
  [ddrun_part] nvarchar(32),
  [id] int,
  [name] nvarchar(max),
  [email] nvarchar(max),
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
  [name] nvarchar(max),
  [email] nvarchar(max),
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
WHERE c.[bg_validtotimestamp] = CAST(N'9999-12-31 00:00:00.000000' AS datetime2(6))
  AND c.[bg_isdeleted] = 0;

-- evolve: define the view customer_latest
CREATE OR ALTER VIEW [store].[customer_latest] AS
SELECT c.[id], c.[name], c.[email], c.[changed_at], c.[bg_isdeleted],
  CAST(NULL AS datetime2(6)) AS [bg_deletedtimestamp]
FROM [store].[customer] c
WHERE c.[bg_validtotimestamp] = CAST(N'9999-12-31 00:00:00.000000' AS datetime2(6))
  AND c.[bg_isdeleted] = 0
UNION ALL
SELECT c.[id], p.[name], p.[email], p.[changed_at], c.[bg_isdeleted],
  c.[bg_validfromtimestamp] AS [bg_deletedtimestamp]
FROM [store].[customer] c
LEFT JOIN [store].[customer] p ON p.[id] = c.[id] AND p.[bg_validtotimestamp] = c.[bg_validfromtimestamp]
WHERE c.[bg_validtotimestamp] = CAST(N'9999-12-31 00:00:00.000000' AS datetime2(6))
  AND c.[bg_isdeleted] = 1;

-- write: insert rows into customer
--   only if source_rows <= inserted
INSERT INTO [store].[customer] ([id], [name], [email], [changed_at], [bg_isdeleted], [bg_validfromtimestamp],
  [bg_validtotimestamp], [bg_loadtimestamp])
SELECT s.[id], s.[name], s.[email], s.[changed_at], 0 AS [bg_isdeleted],
  CAST(N'2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_validfromtimestamp],
  CAST(N'9999-12-31 00:00:00.000000' AS datetime2(6)) AS [bg_validtotimestamp],
  CAST(N'2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_loadtimestamp]
FROM #ddrun_source s;

-- write: insert rows into customer
--   only if source_rows > inserted
INSERT INTO [store].[customer] ([id], [name], [email], [changed_at], [bg_isdeleted], [bg_validfromtimestamp],
  [bg_validtotimestamp], [bg_loadtimestamp])
SELECT s.[id], s.[name], s.[email], s.[changed_at], 0 AS [bg_isdeleted],
  CAST(N'2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_validfromtimestamp],
  CAST(N'9999-12-31 00:00:00.000000' AS datetime2(6)) AS [bg_validtotimestamp],
  CAST(N'2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_loadtimestamp]
FROM #ddrun_unique s;

-- write: index customer
IF INDEXPROPERTY(OBJECT_ID(N'[store].[customer]'), N'…key', 'IndexID') IS NULL
CREATE UNIQUE INDEX […key] ON [store].[customer] ([id], [bg_validtotimestamp]);

-- write: register the entity
INSERT INTO [store].[ddrun_entities] ([table_name], [revision], [table_id], [format_version], [definition], [created_at])
SELECT N'store.customer', 2, N…, 1,
  N'{"fixed":{"hash":"","key":"id","kind":"store","naming":"bg_isdeleted bg_validfromtimestamp bg_validtotimestamp bg_loadtimestamp bg_rowhash bg_appearance bg_sourcesystem","storage":"full","versions_by":""},"key":["id"],"objects":["_current","_deletedetection","_journal","_latest"],…}',
  CAST(SYSUTCDATETIME() AS datetime2(6));

-- audit: record the load
INSERT INTO [store].[ddrun_loads] ([load_id], [entity], [command], [status], [load_time], [started_at], [finished_at],
  [source_rows], [inserted], [updated], [deleted], [restored], [suppressed], [table_id], [seq])
SELECT N…, N'customer', N'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST(N'2020-02-02 00:00:00.000000' AS datetime2(6)),
  CAST(N… AS datetime2(6)),
  CAST(SYSUTCDATETIME() AS datetime2(6)),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  N…, 1;

COMMIT;

