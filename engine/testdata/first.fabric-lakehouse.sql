-- load customer on fabric-lakehouse

-- set up: create the schema
CREATE SCHEMA IF NOT EXISTS `store`;

-- set up: create ddrun_entities
CREATE TABLE `store`.`ddrun_entities` (
  `table_name` varchar(600),
  `revision` bigint,
  `table_id` varchar(32),
  `format_version` bigint,
  `definition` varchar(4000),
  `created_at` timestamp
) USING DELTA;

-- set up: create ddrun_loads
CREATE TABLE `store`.`ddrun_loads` (
  `load_id` varchar(32),
  `entity` varchar(400),
  `command` varchar(16),
  `status` varchar(16),
  `run_id` varchar(500),
  `load_time` timestamp,
  `started_at` timestamp,
  `finished_at` timestamp,
  `source_rows` bigint,
  `inserted` bigint,
  `updated` bigint,
  `deleted` bigint,
  `restored` bigint,
  `suppressed` bigint,
  `error` varchar(2000),
  `table_id` varchar(32),
  `seq` bigint,
  `undo_limit` timestamp
) USING DELTA;

-- set up: create ddrun_locks
CREATE TABLE `store`.`ddrun_locks` (
  `lock_name` varchar(64),
  `holder` bigint,
  `seen_at` timestamp,
  `released` smallint
) USING DELTA;

-- set up: create ddrun_pending
CREATE TABLE `store`.`ddrun_pending` (
  `load_id` varchar(32),
  `entity` varchar(400),
  `command` varchar(16),
  `status` varchar(16),
  `run_id` varchar(500),
  `load_time` timestamp,
  `started_at` timestamp,
  `finished_at` timestamp,
  `source_rows` bigint,
  `inserted` bigint,
  `updated` bigint,
  `deleted` bigint,
  `restored` bigint,
  `suppressed` bigint,
  `error` varchar(2000),
  `table_id` varchar(32),
  `seq` bigint,
  `undo_limit` timestamp
) USING DELTA;

-- stage: read the source once
CREATE OR REPLACE TABLE `store`.`…source` USING DELTA TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS
SELECT s.`id`, s.`name`, s.`email`, s.`changed_at`
FROM `stage`.`customer` s;

-- detect: count
SELECT m1.n_source_rows, m1.n_null_keys, m2.n_inserted
FROM (
  SELECT COUNT(*) AS n_source_rows,
    COUNT(CASE WHEN s.`id` IS NULL THEN 1 END) AS n_null_keys
  FROM `store`.`…source` s
) m1
CROSS JOIN (
  SELECT COUNT(*) AS n_inserted
  FROM (
    SELECT DISTINCT s.`id`
    FROM `store`.`…source` s
  ) q
) m2;

-- detect: check for NULL keys
--   only if null_keys > 0
--   refuses with: :null_keys source row(s) have a NULL in the key (id); fix the source, or set `nullable_key: true`

-- detect: collapse repeated keys
--   only if source_rows > inserted
CREATE OR REPLACE TABLE `store`.`…unique` USING DELTA TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS
SELECT d.`id`, d.`name`, d.`email`, d.`changed_at`
FROM (
  SELECT d.`id`, d.`name`, d.`email`, d.`changed_at`,
    ROW_NUMBER() OVER (PARTITION BY d.`id` ORDER BY d.`id`) AS ddrun_n
  FROM `store`.`…source` d
) d
WHERE d.ddrun_n = 1;

-- detect: check that repeated keys agree
--   only if source_rows > inserted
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

-- judge: confirm that the lease still holds

-- evolve: claim the entity's objects
INSERT INTO `store`.`ddrun_entities` (`table_name`, `revision`, `table_id`, `format_version`, `definition`, `created_at`)
SELECT 'store.customer', 1, …, 1,
  '{"fixed":{"hash":"","key":"id","kind":"store","naming":"bg_isdeleted bg_validfromtimestamp bg_validtotimestamp bg_loadtimestamp bg_rowhash bg_appearance bg_sourcesystem","storage":"full","versions_by":""},"key":["id"],"objects":["_current","_deletedetection","_journal","_latest"]}',
  CAST(current_timestamp() AS timestamp);

-- evolve: create customer_journal
CREATE TABLE `store`.`customer_journal` (
  `ddrun_loadtime` timestamp,
  `ddrun_part` varchar(16),
  `id` int,
  `name` string,
  `email` string,
  `changed_at` timestamp,
  `bg_isdeleted` smallint,
  `bg_validfromtimestamp` timestamp,
  `bg_validtotimestamp` timestamp,
  `bg_loadtimestamp` timestamp
) USING DELTA;

-- evolve: create customer_deletedetection
CREATE TABLE `store`.`customer_deletedetection` (
  `id` int
) USING DELTA;

-- evolve: create customer
CREATE TABLE `store`.`customer` (
  `id` int,
  `name` string,
  `email` string,
  `changed_at` timestamp,
  `bg_isdeleted` smallint,
  `bg_validfromtimestamp` timestamp,
  `bg_validtotimestamp` timestamp,
  `bg_loadtimestamp` timestamp
) USING DELTA;

-- evolve: define the view customer_current
CREATE OR REPLACE VIEW `store`.`customer_current` AS
SELECT c.`id`, c.`name`, c.`email`, c.`changed_at`, c.`bg_isdeleted`, c.`bg_validfromtimestamp`,
  c.`bg_validtotimestamp`, c.`bg_loadtimestamp`
FROM `store`.`customer` c
WHERE c.`bg_validtotimestamp` = CAST('9999-12-31 00:00:00.000000' || 'Z' AS timestamp)
  AND c.`bg_isdeleted` = 0;

-- evolve: define the view customer_latest
CREATE OR REPLACE VIEW `store`.`customer_latest` AS
SELECT c.`id`, c.`name`, c.`email`, c.`changed_at`, c.`bg_isdeleted`,
  CAST(NULL AS timestamp) AS `bg_deletedtimestamp`
FROM `store`.`customer` c
WHERE c.`bg_validtotimestamp` = CAST('9999-12-31 00:00:00.000000' || 'Z' AS timestamp)
  AND c.`bg_isdeleted` = 0
UNION ALL
SELECT c.`id`, p.`name`, p.`email`, p.`changed_at`, c.`bg_isdeleted`,
  c.`bg_validfromtimestamp` AS `bg_deletedtimestamp`
FROM `store`.`customer` c
LEFT JOIN `store`.`customer` p ON p.`id` = c.`id` AND p.`bg_validtotimestamp` = c.`bg_validfromtimestamp`
WHERE c.`bg_validtotimestamp` = CAST('9999-12-31 00:00:00.000000' || 'Z' AS timestamp)
  AND c.`bg_isdeleted` = 1;

-- evolve: register the entity
INSERT INTO `store`.`ddrun_entities` (`table_name`, `revision`, `table_id`, `format_version`, `definition`, `created_at`)
SELECT 'store.customer', 2, …, 1,
  '{"fixed":{"hash":"","key":"id","kind":"store","naming":"bg_isdeleted bg_validfromtimestamp bg_validtotimestamp bg_loadtimestamp bg_rowhash bg_appearance bg_sourcesystem","storage":"full","versions_by":""},"key":["id"],"objects":["_current","_deletedetection","_journal","_latest"],…}',
  CAST(current_timestamp() AS timestamp);

-- write: announce the write
INSERT INTO `store`.`ddrun_pending` (`load_id`, `entity`, `command`, `status`, `load_time`, `started_at`, `finished_at`,
  `source_rows`, `inserted`, `updated`, `deleted`, `restored`, `suppressed`, `table_id`, `seq`)
SELECT …, 'customer', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp),
  CAST(… || 'Z' AS timestamp),
  CAST(current_timestamp() AS timestamp),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 1;

-- write: insert rows into customer
--   only if source_rows <= inserted
INSERT INTO `store`.`customer` (`id`, `name`, `email`, `changed_at`, `bg_isdeleted`, `bg_validfromtimestamp`,
  `bg_validtotimestamp`, `bg_loadtimestamp`)
SELECT s.`id`, s.`name`, s.`email`, s.`changed_at`, 0 AS `bg_isdeleted`,
  CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `bg_validfromtimestamp`,
  CAST('9999-12-31 00:00:00.000000' || 'Z' AS timestamp) AS `bg_validtotimestamp`,
  CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `bg_loadtimestamp`
FROM `store`.`…source` s;

-- write: insert rows into customer
--   only if source_rows > inserted
INSERT INTO `store`.`customer` (`id`, `name`, `email`, `changed_at`, `bg_isdeleted`, `bg_validfromtimestamp`,
  `bg_validtotimestamp`, `bg_loadtimestamp`)
SELECT s.`id`, s.`name`, s.`email`, s.`changed_at`, 0 AS `bg_isdeleted`,
  CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `bg_validfromtimestamp`,
  CAST('9999-12-31 00:00:00.000000' || 'Z' AS timestamp) AS `bg_validtotimestamp`,
  CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp) AS `bg_loadtimestamp`
FROM `store`.`…unique` s;

-- audit: record the load
INSERT INTO `store`.`ddrun_loads` (`load_id`, `entity`, `command`, `status`, `load_time`, `started_at`, `finished_at`,
  `source_rows`, `inserted`, `updated`, `deleted`, `restored`, `suppressed`, `table_id`, `seq`)
SELECT …, 'customer', 'load',
  CASE WHEN :inserted + :updated + :deleted + :restored > 0 THEN 'loaded' ELSE 'unchanged' END,
  CAST('2020-02-02 00:00:00.000000' || 'Z' AS timestamp),
  CAST(… || 'Z' AS timestamp),
  CAST(current_timestamp() AS timestamp),
  :source_rows, :inserted, :updated, :deleted, :restored, :suppressed,
  …, 1;

-- clean up
DROP TABLE IF EXISTS `store`.`…unique`;

-- clean up
DROP TABLE IF EXISTS `store`.`…source`;

