-- load customer on fabric-lakehouse

-- stage: read the source once
CREATE OR REPLACE TABLE `store`.`…source` USING DELTA TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS
SELECT s.`id`, s.`name`, s.`email`, s.`changed_at`
FROM `stage`.`customer` s;

-- detect: find the deleted keys
CREATE OR REPLACE TABLE `store`.`…deleted` USING DELTA TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS
SELECT c.`id`, c.`bg_validfromtimestamp`,
  CASE WHEN c.`bg_validfromtimestamp` IS NOT NULL THEN 1 ELSE 0 END AS ddrun_stored,
  CASE WHEN c.`bg_isdeleted` = 1 THEN 0 WHEN c.`bg_validfromtimestamp` IS NOT NULL THEN 1 ELSE 0 END AS ddrun_live,
  0 AS ddrun_exempt
FROM (
  SELECT h.*
  FROM `store`.`customer` h
  WHERE h.`bg_validtotimestamp` = CAST('9999-12-31 00:00:00.000000' || 'Z' AS timestamp)
) c
WHERE NOT EXISTS (SELECT 1 FROM `store`.`…source` x WHERE x.`id` = c.`id`);

-- diff: find the rows that differ
CREATE OR REPLACE TABLE `store`.`…delivered` USING DELTA TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS
SELECT s.`id`, s.`name`, s.`email`, s.`changed_at`, c.`bg_validfromtimestamp`,
  CASE WHEN c.`bg_validfromtimestamp` IS NULL THEN 'new'
    WHEN c.`bg_isdeleted` = 1 THEN 'returned'
    WHEN (CAST(s.`name` AS binary) IS DISTINCT FROM CAST(c.`name` AS binary)
      OR s.`changed_at` IS DISTINCT FROM c.`changed_at`) THEN 'changed'
    WHEN CAST(s.`email` AS binary) IS DISTINCT FROM CAST(c.`email` AS binary) THEN 'corrected'
    ELSE 'same' END AS ddrun_case,
  CASE WHEN CAST(s.`email` AS binary) IS DISTINCT FROM CAST(c.`email` AS binary) THEN 1 ELSE 0 END AS ddrun_scd1
FROM `store`.`…source` s
LEFT JOIN (
  SELECT h.*
  FROM `store`.`customer` h
  WHERE h.`bg_validtotimestamp` = CAST('9999-12-31 00:00:00.000000' || 'Z' AS timestamp)
) c ON c.`id` = s.`id`
WHERE (c.`bg_validfromtimestamp` IS NULL
    OR c.`bg_isdeleted` = 1
    OR (CAST(s.`name` AS binary) IS DISTINCT FROM CAST(c.`name` AS binary)
      OR CAST(s.`email` AS binary) IS DISTINCT FROM CAST(c.`email` AS binary)
      OR s.`changed_at` IS DISTINCT FROM c.`changed_at`));

-- diff: count
SELECT m1.n_source_rows, m1.n_null_keys, m2.n_keys, m3.n_inserted, m3.n_updated, m3.n_restored,
  m3.n_suppressed, m4.n_doomed, m4.n_doomed_guarded, m4.n_deleted, m5.n_live
FROM (
  SELECT COUNT(*) AS n_source_rows,
    COUNT(CASE WHEN s.`id` IS NULL THEN 1 END) AS n_null_keys
  FROM `store`.`…source` s
) m1
CROSS JOIN (
  SELECT COUNT(*) AS n_keys
  FROM (
    SELECT DISTINCT d.`id`
    FROM `store`.`…delivered` d
    WHERE d.ddrun_case IN ('new', 'returned')
  ) q
) m2
CROSS JOIN (
  SELECT COUNT(CASE WHEN d.ddrun_case IN ('new') THEN 1 END) AS n_inserted,
    COUNT(CASE WHEN d.ddrun_case IN ('changed', 'corrected') THEN 1 END) AS n_updated,
    COUNT(CASE WHEN d.ddrun_case IN ('returned') THEN 1 END) AS n_restored,
    COUNT(CASE WHEN d.ddrun_case IN ('suppressed') THEN 1 END) AS n_suppressed
  FROM `store`.`…delivered` d
) m3
CROSS JOIN (
  SELECT COUNT(CASE WHEN d.ddrun_live = 1 THEN 1 END) AS n_doomed,
    COUNT(CASE WHEN d.ddrun_live = 1 AND d.ddrun_exempt = 0 THEN 1 END) AS n_doomed_guarded,
    COUNT(CASE WHEN d.ddrun_live = 1 OR d.ddrun_stored = 0 THEN 1 END) AS n_deleted
  FROM `store`.`…deleted` d
) m4
CROSS JOIN (
  SELECT COUNT(CASE WHEN NOT (c.`bg_isdeleted` = 1) THEN 1 END) AS n_live
  FROM (
    SELECT h.*
    FROM `store`.`customer` h
    WHERE h.`bg_validtotimestamp` = CAST('9999-12-31 00:00:00.000000' || 'Z' AS timestamp)
  ) c
) m5;

-- diff: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source, or set `nullable_key: true`

-- diff: collapse repeated keys
--   only if source_rows + doomed > live + keys
CREATE OR REPLACE TABLE `store`.`…unique` USING DELTA TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS
SELECT d.`id`, d.`name`, d.`email`, d.`changed_at`, d.`bg_validfromtimestamp`, d.ddrun_case,
  d.ddrun_scd1
FROM (
  SELECT d.`id`, d.`name`, d.`email`, d.`changed_at`, d.`bg_validfromtimestamp`, d.ddrun_case,
    d.ddrun_scd1,
    ROW_NUMBER() OVER (PARTITION BY d.`id` ORDER BY d.`id`) AS ddrun_n
  FROM `store`.`…delivered` d
) d
WHERE d.ddrun_n = 1;

-- diff: check that repeated keys agree
--   only if source_rows + doomed > live + keys
--   a row refuses with: the source has conflicting rows for one key; pick one with `deduplicate: {order_by: ...}`
SELECT * FROM (
SELECT DISTINCT CAST(k.`id` AS string) AS `id`
FROM (
  SELECT u.*
  FROM `store`.`…source` s
  JOIN `store`.`…unique` u ON u.`id` = s.`id`
  WHERE (CAST(s.`name` AS binary) IS DISTINCT FROM CAST(u.`name` AS binary)
      OR CAST(s.`email` AS binary) IS DISTINCT FROM CAST(u.`email` AS binary)
      OR s.`changed_at` IS DISTINCT FROM u.`changed_at`)
) k
) q LIMIT 5;

-- diff: keep one row of each key
--   only if source_rows + doomed > live + keys
DELETE FROM `store`.`…delivered`;

-- diff: keep one row of each key
--   only if source_rows + doomed > live + keys
INSERT INTO `store`.`…delivered` (`id`, `name`, `email`, `changed_at`, `bg_validfromtimestamp`, ddrun_case, ddrun_scd1)
SELECT u.`id`, u.`name`, u.`email`, u.`changed_at`, u.`bg_validfromtimestamp`, u.ddrun_case,
  u.ddrun_scd1
FROM `store`.`…unique` u;

-- diff: count again
--   only if source_rows + doomed > live + keys
SELECT m1.n_inserted, m1.n_updated, m1.n_restored, m1.n_suppressed
FROM (
  SELECT COUNT(CASE WHEN d.ddrun_case IN ('new') THEN 1 END) AS n_inserted,
    COUNT(CASE WHEN d.ddrun_case IN ('changed', 'corrected') THEN 1 END) AS n_updated,
    COUNT(CASE WHEN d.ddrun_case IN ('returned') THEN 1 END) AS n_restored,
    COUNT(CASE WHEN d.ddrun_case IN ('suppressed') THEN 1 END) AS n_suppressed
  FROM `store`.`…delivered` d
) m1;

-- judge: check for an empty extract
--   only if source_rows <= 0
--   only if live > 0
--   a row refuses with: the source is empty, which would delete all :live live key(s); if the source is right, load once with --allow-deletes
SELECT * FROM (
SELECT DISTINCT CAST(k.`id` AS string) AS `id`
FROM (
  SELECT s.*
  FROM `store`.`…deleted` s
  WHERE s.ddrun_live = 1
) k
) q LIMIT 5;

-- judge: check how many keys would go
--   only if doomed_guarded > 10
--   only if doomed_guarded > 25% of live
--   a row refuses with: the load would delete :doomed_guarded of :live live keys, more than 25%; if the source is right, load once with --allow-deletes, or set `guard.max_deleted`
SELECT * FROM (
SELECT DISTINCT CAST(k.`id` AS string) AS `id`
FROM (
  SELECT s.*
  FROM `store`.`…deleted` s
  WHERE s.ddrun_live = 1 AND s.ddrun_exempt = 0
) k
) q LIMIT 5;

-- judge: find the versions whose scd1 values change
--   only if inserted + updated + deleted + restored > 0
CREATE OR REPLACE TABLE `store`.`…overwritten` USING DELTA TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS
SELECT h.`id`, h.`name`, d.`email`, h.`changed_at`, 0 AS `bg_isdeleted`, h.`bg_validfromtimestamp`,
  CASE WHEN d.ddrun_case IN ('changed')
      AND h.`bg_validtotimestamp` = CAST('9999-12-31 00:00:00.000000' || 'Z' AS timestamp) THEN CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp)
    ELSE h.`bg_validtotimestamp` END AS `bg_validtotimestamp`,
  CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `bg_loadtimestamp`
FROM `store`.`…delivered` d
JOIN `store`.`customer` h ON h.`id` = d.`id`
WHERE (d.ddrun_case IN ('returned') OR (d.ddrun_case IN ('changed', 'corrected') AND d.ddrun_scd1 = 1))
  AND h.`bg_isdeleted` = 0
  AND (CAST(d.`email` AS binary) IS DISTINCT FROM CAST(h.`email` AS binary));

-- judge: confirm that the lease still holds

-- write: announce the write
INSERT INTO `store`.`ddrun_pending` (`load_id`, `entity`, `command`, `status`, `load_time`, `started_at`, `finished_at`,
  `source_rows`, `inserted`, `updated`, `deleted`, `restored`, `suppressed`, `table_id`, `seq`)
SELECT …, 'customer', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp),
  CAST(… || 'Z' AS timestamp),
  CAST(current_timestamp() AS timestamp),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 2;

-- write: journal the changes to the deleted set
INSERT INTO `store`.`customer_journal` (`ddrun_loadtime`, `ddrun_part`, `id`)
SELECT CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `ddrun_loadtime`,
  'detected' AS `ddrun_part`, h.`id`
FROM `store`.`…deleted` h
WHERE NOT EXISTS (SELECT 1 FROM `store`.`customer_deletedetection` x WHERE x.`id` = h.`id`)
UNION ALL
SELECT CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `ddrun_loadtime`,
  'undetected' AS `ddrun_part`, h.`id`
FROM `store`.`customer_deletedetection` h
WHERE NOT EXISTS (SELECT 1 FROM `store`.`…deleted` x WHERE x.`id` = h.`id`);

-- write: rebuild customer_deletedetection
INSERT OVERWRITE TABLE `store`.`customer_deletedetection`
SELECT d.`id`
FROM `store`.`…deleted` d;

-- write: journal the old rows of customer
--   only if inserted + updated + deleted + restored > 0
INSERT INTO `store`.`customer_journal` (`ddrun_loadtime`, `ddrun_part`, `id`, `name`, `email`, `changed_at`, `bg_isdeleted`,
  `bg_validfromtimestamp`, `bg_validtotimestamp`, `bg_loadtimestamp`)
SELECT CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `ddrun_loadtime`,
  'history' AS `ddrun_part`, h.`id`, h.`name`, h.`email`, h.`changed_at`, h.`bg_isdeleted`,
  h.`bg_validfromtimestamp`, h.`bg_validtotimestamp`, h.`bg_loadtimestamp`
FROM `store`.`customer` h
WHERE EXISTS (SELECT 1 FROM (
    SELECT p.`id`, p.`bg_validfromtimestamp`
    FROM (
      SELECT o.`id`, o.`name`, o.`email`, o.`changed_at`, o.`bg_isdeleted`, o.`bg_validfromtimestamp`,
        o.`bg_validtotimestamp`, o.`bg_loadtimestamp`
      FROM `store`.`…overwritten` o
    ) p
  ) x WHERE x.`id` = h.`id` AND x.`bg_validfromtimestamp` = h.`bg_validfromtimestamp`);

-- write: merge into customer
--   only if inserted + updated + deleted + restored > 0
MERGE INTO `store`.`customer` t
USING (
  SELECT 'update' AS ddrun_action, p.`id`, p.`name`, p.`email`, p.`changed_at`, p.`bg_isdeleted`,
    p.`bg_validfromtimestamp`, p.`bg_validtotimestamp`, p.`bg_loadtimestamp`
  FROM (
    SELECT o.`id`, o.`name`, o.`email`, o.`changed_at`, o.`bg_isdeleted`, o.`bg_validfromtimestamp`,
      o.`bg_validtotimestamp`, o.`bg_loadtimestamp`
    FROM `store`.`…overwritten` o
  ) p
  UNION ALL
  SELECT 'close' AS ddrun_action, p.`id`, CAST(NULL AS string) AS `name`,
    CAST(NULL AS string) AS `email`,
    CAST(NULL AS timestamp) AS `changed_at`,
    CAST(NULL AS smallint) AS `bg_isdeleted`,
    p.`bg_validfromtimestamp`, p.`bg_validtotimestamp`,
    CAST(NULL AS timestamp) AS `bg_loadtimestamp`
  FROM (
    SELECT d.`id`, d.`bg_validfromtimestamp`,
      CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `bg_validtotimestamp`
    FROM `store`.`…delivered` d
    WHERE (d.ddrun_case IN ('returned') OR (d.ddrun_case IN ('changed') AND d.ddrun_scd1 = 0))
    UNION ALL
    SELECT d.`id`, d.`bg_validfromtimestamp`,
      CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `bg_validtotimestamp`
    FROM `store`.`…deleted` d
    WHERE d.ddrun_live = 1
  ) p
  UNION ALL
  SELECT 'insert' AS ddrun_action, p.`id`, p.`name`, p.`email`, p.`changed_at`, p.`bg_isdeleted`,
    p.`bg_validfromtimestamp`, p.`bg_validtotimestamp`, p.`bg_loadtimestamp`
  FROM (
    SELECT d.`id`, d.`name`, d.`email`, d.`changed_at`, 0 AS `bg_isdeleted`,
      CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `bg_validfromtimestamp`,
      CAST('9999-12-31 00:00:00.000000' || 'Z' AS timestamp) AS `bg_validtotimestamp`,
      CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `bg_loadtimestamp`
    FROM `store`.`…delivered` d
    WHERE d.ddrun_case IN ('new', 'changed', 'returned')
    UNION ALL
    SELECT d.`id`,
      CAST('Unknown' AS string) AS `name`,
      CAST('Unknown' AS string) AS `email`,
      CAST('1900-01-01 00:00:00.000000' || 'Z' AS timestamp) AS `changed_at`,
      1 AS `bg_isdeleted`,
      CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `bg_validfromtimestamp`,
      CAST('9999-12-31 00:00:00.000000' || 'Z' AS timestamp) AS `bg_validtotimestamp`,
      CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `bg_loadtimestamp`
    FROM `store`.`…deleted` d
    WHERE d.ddrun_live = 1
  ) p
) c
ON t.`id` = c.`id` AND t.`bg_validfromtimestamp` = c.`bg_validfromtimestamp`
WHEN MATCHED AND c.ddrun_action = 'update' THEN UPDATE SET `name` = c.`name`,
    `email` = c.`email`,
    `changed_at` = c.`changed_at`,
    `bg_isdeleted` = c.`bg_isdeleted`,
    `bg_validtotimestamp` = c.`bg_validtotimestamp`,
    `bg_loadtimestamp` = c.`bg_loadtimestamp`
WHEN MATCHED AND c.ddrun_action = 'close' THEN UPDATE SET `bg_validtotimestamp` = c.`bg_validtotimestamp`
WHEN NOT MATCHED AND c.ddrun_action = 'insert' THEN INSERT (`id`, `name`, `email`, `changed_at`, `bg_isdeleted`, `bg_validfromtimestamp`,
  `bg_validtotimestamp`, `bg_loadtimestamp`)
VALUES (c.`id`, c.`name`, c.`email`, c.`changed_at`, c.`bg_isdeleted`, c.`bg_validfromtimestamp`,
  c.`bg_validtotimestamp`, c.`bg_loadtimestamp`);

-- audit: record the load
INSERT INTO `store`.`ddrun_loads` (`load_id`, `entity`, `command`, `status`, `load_time`, `started_at`, `finished_at`,
  `source_rows`, `inserted`, `updated`, `deleted`, `restored`, `suppressed`, `table_id`, `seq`)
SELECT …, 'customer', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp),
  CAST(… || 'Z' AS timestamp),
  CAST(current_timestamp() AS timestamp),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 2;

-- clean up
DROP TABLE IF EXISTS `store`.`…overwritten`;

-- clean up
DROP TABLE IF EXISTS `store`.`…unique`;

-- clean up
DROP TABLE IF EXISTS `store`.`…delivered`;

-- clean up
DROP TABLE IF EXISTS `store`.`…deleted`;

-- clean up
DROP TABLE IF EXISTS `store`.`…source`;

