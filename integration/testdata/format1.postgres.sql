-- Two loads as storage format 1 was released (commit 720b444), from pg_dump. Never regenerate it.
CREATE TABLE released.ddrun_entities (
    table_name character varying(600),
    revision bigint,
    table_id character varying(32),
    format_version bigint,
    definition character varying(4000),
    created_at timestamp without time zone
);
CREATE TABLE released.ddrun_loads (
    load_id character varying(32),
    entity character varying(400),
    command character varying(16),
    status character varying(16),
    run_id character varying(500),
    load_time timestamp without time zone,
    started_at timestamp without time zone,
    finished_at timestamp without time zone,
    source_rows bigint,
    inserted bigint,
    updated bigint,
    deleted bigint,
    restored bigint,
    suppressed bigint,
    error character varying(2000),
    table_id character varying(32),
    seq bigint,
    undo_limit timestamp without time zone
);
CREATE TABLE released.item (
    id character varying(9),
    name text,
    email text,
    bg_isdeleted smallint,
    bg_validfromtimestamp timestamp without time zone,
    bg_validtotimestamp timestamp without time zone,
    bg_loadtimestamp timestamp without time zone
);
CREATE VIEW released.item_current AS
 SELECT c.id,
    c.name,
    c.email,
    c.bg_isdeleted,
    c.bg_validfromtimestamp,
    c.bg_validtotimestamp,
    c.bg_loadtimestamp
   FROM released.item c
  WHERE ((c.bg_validtotimestamp = '9999-12-31 00:00:00'::timestamp without time zone) AND (c.bg_isdeleted = 0));
CREATE TABLE released.item_deletedetection (
    id character varying(9)
);
CREATE TABLE released.item_journal (
    ddrun_loadtime timestamp without time zone,
    ddrun_part character varying(16),
    id character varying(9),
    name text,
    email text,
    bg_isdeleted smallint,
    bg_validfromtimestamp timestamp without time zone,
    bg_validtotimestamp timestamp without time zone,
    bg_loadtimestamp timestamp without time zone
);
CREATE VIEW released.item_latest AS
 SELECT c.id,
    c.name,
    c.email,
    c.bg_isdeleted,
    NULL::timestamp without time zone AS bg_deletedtimestamp
   FROM released.item c
  WHERE ((c.bg_validtotimestamp = '9999-12-31 00:00:00'::timestamp without time zone) AND (c.bg_isdeleted = 0))
UNION ALL
 SELECT c.id,
    p.name,
    p.email,
    c.bg_isdeleted,
    c.bg_validfromtimestamp AS bg_deletedtimestamp
   FROM (released.item c
     LEFT JOIN released.item p ON ((((p.id)::text = (c.id)::text) AND (p.bg_validtotimestamp = c.bg_validfromtimestamp))))
  WHERE ((c.bg_validtotimestamp = '9999-12-31 00:00:00'::timestamp without time zone) AND (c.bg_isdeleted = 1));
CREATE TABLE released.src (
    id character varying(9),
    name text,
    email text
);
INSERT INTO released.ddrun_entities VALUES ('released.item', 2, 'eec45da60477389c79e9c6f1', 1, '{"fixed":{"hash":"","key":"id","kind":"store","naming":"bg_isdeleted bg_validfromtimestamp bg_validtotimestamp bg_loadtimestamp bg_rowhash bg_appearance bg_sourcesystem","storage":"full","versions_by":""},"key":["id"],"objects":["_current","_deletedetection","_journal","_latest"],"built":"af778e18a6a0"}', '2027-01-02 11:07:14.289704');
INSERT INTO released.ddrun_loads VALUES ('pwvin52zivr47wcx2nimo5sspy', 'item', 'load', 'loaded', NULL, '2025-01-01 00:00:00', '2027-01-02 11:07:14.27919', '2027-01-02 11:07:14.290552', 3, 3, 0, 0, 0, 0, NULL, 'eec45da60477389c79e9c6f1', 1, NULL);
INSERT INTO released.ddrun_loads VALUES ('yizghbpplk3k6rzyc3gvju6rmk', 'item', 'load', 'loaded', NULL, '2025-01-02 00:00:00', '2027-01-02 11:07:14.370561', '2027-01-02 11:07:14.384696', 2, 0, 1, 1, 0, 0, NULL, 'eec45da60477389c79e9c6f1', 2, NULL);
INSERT INTO released.item VALUES ('c', 'Cy', NULL, 0, '2025-01-01 00:00:00', '9999-12-31 00:00:00', '2025-01-01 00:00:00');
INSERT INTO released.item VALUES ('a', 'Ann', 'ann@two', 0, '2025-01-01 00:00:00', '2025-01-02 00:00:00', '2025-01-02 00:00:00');
INSERT INTO released.item VALUES ('b', 'Bob', 'bob@one', 0, '2025-01-01 00:00:00', '2025-01-02 00:00:00', '2025-01-01 00:00:00');
INSERT INTO released.item VALUES ('a', 'Anna', 'ann@two', 0, '2025-01-02 00:00:00', '9999-12-31 00:00:00', '2025-01-02 00:00:00');
INSERT INTO released.item VALUES ('b', 'Unknown', 'Unknown', 1, '2025-01-02 00:00:00', '9999-12-31 00:00:00', '2025-01-02 00:00:00');
INSERT INTO released.item_deletedetection VALUES ('b');
INSERT INTO released.item_journal VALUES ('2025-01-02 00:00:00', 'detected', 'b', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released.item_journal VALUES ('2025-01-02 00:00:00', 'history', 'a', 'Ann', 'ann@one', 0, '2025-01-01 00:00:00', '9999-12-31 00:00:00', '2025-01-01 00:00:00');
INSERT INTO released.src VALUES ('c', 'Cy', NULL);
INSERT INTO released.src VALUES ('a', 'Anna', 'ann@two');
CREATE INDEX ddrun_3a0bf7bff9c3_open ON released.item USING btree (bg_isdeleted) WHERE (bg_validtotimestamp = '9999-12-31 00:00:00'::timestamp without time zone);
CREATE UNIQUE INDEX ddrun_76686edcf270_key ON released.item USING btree (id, bg_validtotimestamp);
CREATE INDEX ddrun_loads_table ON released.ddrun_loads USING btree (table_id);
