-- load customer on fabric

-- stage: drop what a killed run left
DROP TABLE IF EXISTS [store].[…source];

-- stage: read the source once
CREATE TABLE [store].[…source] AS
SELECT s.[id], s.[name], s.[email], s.[changed_at]
FROM [stage].[customer] s;

-- detect: drop what a killed run left
DROP TABLE IF EXISTS [store].[…deleted];

-- detect: find the deleted keys
CREATE TABLE [store].[…deleted] AS
SELECT c.[id], c.[bg_validfromtimestamp],
  CASE WHEN c.[bg_validfromtimestamp] IS NOT NULL THEN 1 ELSE 0 END AS ddrun_stored,
  CASE WHEN c.[bg_isdeleted] = 1 THEN 0 WHEN c.[bg_validfromtimestamp] IS NOT NULL THEN 1 ELSE 0 END AS ddrun_live,
  0 AS ddrun_exempt
FROM (
  SELECT h.*
  FROM [store].[customer] h
  WHERE h.[bg_validtotimestamp] = CAST('9999-12-31 00:00:00.000000' AS datetime2(6))
) c
WHERE NOT EXISTS (SELECT 1 FROM [store].[…source] x WHERE x.[id] = c.[id]);

-- diff: drop what a killed run left
DROP TABLE IF EXISTS [store].[…delivered];

-- diff: find the rows that differ
CREATE TABLE [store].[…delivered] AS
SELECT s.[id], s.[name], s.[email], s.[changed_at], c.[bg_validfromtimestamp],
  CASE WHEN c.[bg_validfromtimestamp] IS NULL THEN 'new'
    WHEN c.[bg_isdeleted] = 1 THEN 'returned'
    WHEN ((CAST(s.[name] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' <> CAST(c.[name] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' OR s.[name] IS NULL AND c.[name] IS NOT NULL OR s.[name] IS NOT NULL AND c.[name] IS NULL)
      OR (s.[changed_at] <> c.[changed_at] OR s.[changed_at] IS NULL AND c.[changed_at] IS NOT NULL OR s.[changed_at] IS NOT NULL AND c.[changed_at] IS NULL)) THEN 'changed'
    WHEN (CAST(s.[email] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' <> CAST(c.[email] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' OR s.[email] IS NULL AND c.[email] IS NOT NULL OR s.[email] IS NOT NULL AND c.[email] IS NULL) THEN 'corrected'
    ELSE 'same' END AS ddrun_case,
  CASE WHEN (CAST(s.[email] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' <> CAST(c.[email] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' OR s.[email] IS NULL AND c.[email] IS NOT NULL OR s.[email] IS NOT NULL AND c.[email] IS NULL) THEN 1
    ELSE 0 END AS ddrun_scd1
FROM [store].[…source] s
LEFT JOIN (
  SELECT h.*
  FROM [store].[customer] h
  WHERE h.[bg_validtotimestamp] = CAST('9999-12-31 00:00:00.000000' AS datetime2(6))
) c ON c.[id] = s.[id]
WHERE (c.[bg_validfromtimestamp] IS NULL
    OR c.[bg_isdeleted] = 1
    OR ((CAST(s.[name] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' <> CAST(c.[name] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' OR s.[name] IS NULL AND c.[name] IS NOT NULL OR s.[name] IS NOT NULL AND c.[name] IS NULL)
      OR (CAST(s.[email] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' <> CAST(c.[email] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' OR s.[email] IS NULL AND c.[email] IS NOT NULL OR s.[email] IS NOT NULL AND c.[email] IS NULL)
      OR (s.[changed_at] <> c.[changed_at] OR s.[changed_at] IS NULL AND c.[changed_at] IS NOT NULL OR s.[changed_at] IS NOT NULL AND c.[changed_at] IS NULL)));

-- diff: count
SELECT m1.n_source_rows, m1.n_null_keys, m2.n_keys, m3.n_inserted, m3.n_updated, m3.n_restored,
  m3.n_suppressed, m4.n_doomed, m4.n_doomed_guarded, m4.n_deleted, m5.n_live
FROM (
  SELECT COUNT(*) AS n_source_rows,
    COUNT(CASE WHEN s.[id] IS NULL THEN 1 END) AS n_null_keys
  FROM [store].[…source] s
) m1
CROSS JOIN (
  SELECT COUNT(*) AS n_keys
  FROM (
    SELECT DISTINCT d.[id]
    FROM [store].[…delivered] d
    WHERE d.ddrun_case IN ('new', 'returned')
  ) q
) m2
CROSS JOIN (
  SELECT COUNT(CASE WHEN d.ddrun_case IN ('new') THEN 1 END) AS n_inserted,
    COUNT(CASE WHEN d.ddrun_case IN ('changed', 'corrected') THEN 1 END) AS n_updated,
    COUNT(CASE WHEN d.ddrun_case IN ('returned') THEN 1 END) AS n_restored,
    COUNT(CASE WHEN d.ddrun_case IN ('suppressed') THEN 1 END) AS n_suppressed
  FROM [store].[…delivered] d
) m3
CROSS JOIN (
  SELECT COUNT(CASE WHEN d.ddrun_live = 1 THEN 1 END) AS n_doomed,
    COUNT(CASE WHEN d.ddrun_live = 1 AND d.ddrun_exempt = 0 THEN 1 END) AS n_doomed_guarded,
    COUNT(CASE WHEN d.ddrun_live = 1 OR d.ddrun_stored = 0 THEN 1 END) AS n_deleted
  FROM [store].[…deleted] d
) m4
CROSS JOIN (
  SELECT COUNT(CASE WHEN NOT (c.[bg_isdeleted] = 1) THEN 1 END) AS n_live
  FROM (
    SELECT h.*
    FROM [store].[customer] h
    WHERE h.[bg_validtotimestamp] = CAST('9999-12-31 00:00:00.000000' AS datetime2(6))
  ) c
) m5;

-- diff: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source, or set `nullable_key: true`

-- diff: drop what a killed run left
--   only if source_rows + doomed > live + keys
DROP TABLE IF EXISTS [store].[…unique];

-- diff: collapse repeated keys
--   only if source_rows + doomed > live + keys
CREATE TABLE [store].[…unique] AS
SELECT d.[id], d.[name], d.[email], d.[changed_at], d.[bg_validfromtimestamp], d.ddrun_case,
  d.ddrun_scd1
FROM (
  SELECT d.[id], d.[name], d.[email], d.[changed_at], d.[bg_validfromtimestamp], d.ddrun_case,
    d.ddrun_scd1,
    ROW_NUMBER() OVER (PARTITION BY d.[id] ORDER BY d.[id]) AS ddrun_n
  FROM [store].[…delivered] d
) d
WHERE d.ddrun_n = 1;

-- diff: check that repeated keys agree
--   only if source_rows + doomed > live + keys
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

-- diff: keep one row of each key
--   only if source_rows + doomed > live + keys
DELETE FROM [store].[…delivered];

-- diff: keep one row of each key
--   only if source_rows + doomed > live + keys
INSERT INTO [store].[…delivered] ([id], [name], [email], [changed_at], [bg_validfromtimestamp], ddrun_case, ddrun_scd1)
SELECT u.[id], u.[name], u.[email], u.[changed_at], u.[bg_validfromtimestamp], u.ddrun_case,
  u.ddrun_scd1
FROM [store].[…unique] u;

-- diff: count again
--   only if source_rows + doomed > live + keys
SELECT m1.n_inserted, m1.n_updated, m1.n_restored, m1.n_suppressed
FROM (
  SELECT COUNT(CASE WHEN d.ddrun_case IN ('new') THEN 1 END) AS n_inserted,
    COUNT(CASE WHEN d.ddrun_case IN ('changed', 'corrected') THEN 1 END) AS n_updated,
    COUNT(CASE WHEN d.ddrun_case IN ('returned') THEN 1 END) AS n_restored,
    COUNT(CASE WHEN d.ddrun_case IN ('suppressed') THEN 1 END) AS n_suppressed
  FROM [store].[…delivered] d
) m1;

-- judge: check for an empty extract
--   only if source_rows <= 0
--   only if live > 0
--   a row refuses with: the source is empty, which would delete all :live live key(s); if the source is right, load once with --allow-deletes
SELECT TOP (5) * FROM (
SELECT DISTINCT CAST(k.[id] AS varchar(40)) AS [id]
FROM (
  SELECT s.*
  FROM [store].[…deleted] s
  WHERE s.ddrun_live = 1
) k
) q;

-- judge: check how many keys would go
--   only if doomed_guarded > 10
--   only if doomed_guarded > 25% of live
--   a row refuses with: the load would delete :doomed_guarded of :live live keys, more than 25%; if the source is right, load once with --allow-deletes, or set `guard.max_deleted`
SELECT TOP (5) * FROM (
SELECT DISTINCT CAST(k.[id] AS varchar(40)) AS [id]
FROM (
  SELECT s.*
  FROM [store].[…deleted] s
  WHERE s.ddrun_live = 1 AND s.ddrun_exempt = 0
) k
) q;

-- judge: drop what a killed run left
--   only if inserted + updated + deleted + restored > 0
DROP TABLE IF EXISTS [store].[…overwritten];

-- judge: find the versions whose scd1 values change
--   only if inserted + updated + deleted + restored > 0
CREATE TABLE [store].[…overwritten] AS
SELECT h.[id], h.[name], d.[email], h.[changed_at], 0 AS [bg_isdeleted], h.[bg_validfromtimestamp],
  CASE WHEN d.ddrun_case IN ('changed')
      AND h.[bg_validtotimestamp] = CAST('9999-12-31 00:00:00.000000' AS datetime2(6)) THEN CAST('2020-02-02 00:00:00.000000' AS datetime2(6))
    ELSE h.[bg_validtotimestamp] END AS [bg_validtotimestamp],
  CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_loadtimestamp]
FROM [store].[…delivered] d
JOIN [store].[customer] h ON h.[id] = d.[id]
WHERE (d.ddrun_case IN ('returned') OR (d.ddrun_case IN ('changed', 'corrected') AND d.ddrun_scd1 = 1))
  AND h.[bg_isdeleted] = 0
  AND ((CAST(d.[email] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' <> CAST(h.[email] AS varchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + '.' OR d.[email] IS NULL AND h.[email] IS NOT NULL OR d.[email] IS NOT NULL AND h.[email] IS NULL));

-- judge: confirm that the lease still holds

BEGIN TRANSACTION;

-- write: journal the changes to the deleted set
INSERT INTO [store].[customer_journal] ([ddrun_loadtime], [ddrun_part], [id])
SELECT CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [ddrun_loadtime],
  'detected' AS [ddrun_part], h.[id]
FROM [store].[…deleted] h
WHERE NOT EXISTS (SELECT 1 FROM [store].[customer_deletedetection] x WHERE x.[id] = h.[id])
UNION ALL
SELECT CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [ddrun_loadtime],
  'undetected' AS [ddrun_part], h.[id]
FROM [store].[customer_deletedetection] h
WHERE NOT EXISTS (SELECT 1 FROM [store].[…deleted] x WHERE x.[id] = h.[id]);

-- write: rebuild customer_deletedetection
DELETE FROM [store].[customer_deletedetection];

-- write: rebuild customer_deletedetection
INSERT INTO [store].[customer_deletedetection]
SELECT d.[id]
FROM [store].[…deleted] d;

-- write: journal the old rows of customer
--   only if inserted + updated + deleted + restored > 0
INSERT INTO [store].[customer_journal] ([ddrun_loadtime], [ddrun_part], [id], [name], [email], [changed_at], [bg_isdeleted],
  [bg_validfromtimestamp], [bg_validtotimestamp], [bg_loadtimestamp])
SELECT CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [ddrun_loadtime],
  'history' AS [ddrun_part], h.[id], h.[name], h.[email], h.[changed_at], h.[bg_isdeleted],
  h.[bg_validfromtimestamp], h.[bg_validtotimestamp], h.[bg_loadtimestamp]
FROM [store].[customer] h
WHERE EXISTS (SELECT 1 FROM (
    SELECT p.[id], p.[bg_validfromtimestamp]
    FROM (
      SELECT o.[id], o.[name], o.[email], o.[changed_at], o.[bg_isdeleted], o.[bg_validfromtimestamp],
        o.[bg_validtotimestamp], o.[bg_loadtimestamp]
      FROM [store].[…overwritten] o
    ) p
  ) x WHERE x.[id] = h.[id] AND x.[bg_validfromtimestamp] = h.[bg_validfromtimestamp]);

-- write: overwrite rows in customer
--   only if inserted + updated + deleted + restored > 0
UPDATE t
SET [name] = c.[name],
    [email] = c.[email],
    [changed_at] = c.[changed_at],
    [bg_isdeleted] = c.[bg_isdeleted],
    [bg_validtotimestamp] = c.[bg_validtotimestamp],
    [bg_loadtimestamp] = c.[bg_loadtimestamp]
FROM [store].[customer] t
JOIN (
  SELECT o.[id], o.[name], o.[email], o.[changed_at], o.[bg_isdeleted], o.[bg_validfromtimestamp],
    o.[bg_validtotimestamp], o.[bg_loadtimestamp]
  FROM [store].[…overwritten] o
) c ON t.[id] = c.[id] AND t.[bg_validfromtimestamp] = c.[bg_validfromtimestamp];

-- write: close rows in customer
--   only if inserted + updated + deleted + restored > 0
UPDATE t
SET [bg_validtotimestamp] = c.[bg_validtotimestamp]
FROM [store].[customer] t
JOIN (
  SELECT d.[id], d.[bg_validfromtimestamp],
    CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_validtotimestamp]
  FROM [store].[…delivered] d
  WHERE (d.ddrun_case IN ('returned') OR (d.ddrun_case IN ('changed') AND d.ddrun_scd1 = 0))
  UNION ALL
  SELECT d.[id], d.[bg_validfromtimestamp],
    CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_validtotimestamp]
  FROM [store].[…deleted] d
  WHERE d.ddrun_live = 1
) c ON t.[id] = c.[id] AND t.[bg_validfromtimestamp] = c.[bg_validfromtimestamp];

-- write: insert rows into customer
--   only if inserted + updated + deleted + restored > 0
INSERT INTO [store].[customer] ([id], [name], [email], [changed_at], [bg_isdeleted], [bg_validfromtimestamp],
  [bg_validtotimestamp], [bg_loadtimestamp])
SELECT d.[id], d.[name], d.[email], d.[changed_at], 0 AS [bg_isdeleted],
  CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_validfromtimestamp],
  CAST('9999-12-31 00:00:00.000000' AS datetime2(6)) AS [bg_validtotimestamp],
  CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_loadtimestamp]
FROM [store].[…delivered] d
WHERE d.ddrun_case IN ('new', 'changed', 'returned')
UNION ALL
SELECT d.[id],
  CAST('Unknown' AS varchar(max)) AS [name],
  CAST('Unknown' AS varchar(max)) AS [email],
  CAST('1900-01-01 00:00:00.000000' AS datetime2(6)) AS [changed_at],
  1 AS [bg_isdeleted],
  CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_validfromtimestamp],
  CAST('9999-12-31 00:00:00.000000' AS datetime2(6)) AS [bg_validtotimestamp],
  CAST('2020-02-02 00:00:00.000000' AS datetime2(6)) AS [bg_loadtimestamp]
FROM [store].[…deleted] d
WHERE d.ddrun_live = 1;

-- audit: record the load
INSERT INTO [store].[ddrun_loads] ([load_id], [entity], [command], [status], [load_time], [started_at], [finished_at],
  [source_rows], [inserted], [updated], [deleted], [restored], [suppressed], [table_id], [seq])
SELECT …, 'customer', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST('2020-02-02 00:00:00.000000' AS datetime2(6)),
  CAST(… AS datetime2(6)),
  CAST(SYSUTCDATETIME() AS datetime2(6)),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 2;

COMMIT;

-- clean up
DROP TABLE IF EXISTS [store].[…overwritten];

-- clean up
DROP TABLE IF EXISTS [store].[…unique];

-- clean up
DROP TABLE IF EXISTS [store].[…delivered];

-- clean up
DROP TABLE IF EXISTS [store].[…deleted];

-- clean up
DROP TABLE IF EXISTS [store].[…source];

