# versions_by together with deletes, and rows that bring only what has changed.

- name: delete_events
  about: a delete event has its own time, older events go before it, and order_by settles those of one time
  entities: |
    item:
      source: stage.src
      key: id
      load: incremental
      versions_by: changed_at
      columns: {op: ignore, lsn: ignore, changed_at: ignore}
      deduplicate: {order_by: lsn desc}
      delete_detection: {method: DeletedSet, deleted_when: "op = 'D'"}
  tables: {src: "id integer, name varchar(9), changed_at timestamp, op varchar(1), lsn integer"}
  steps:
    - set: {src: 1 Ann d1 I 1; 1 NULL d4 D 9; 2 Bob d1 I 2}
      load: item
      at: d10
      want: loaded inserted=1 deleted=1 suppressed=1
      rows: {item: id name deleted from to; 1 Ann 0 d1 d4; 1 Unknown 1 d4 open; 2 Bob 0 d1 open, item_deletedetection: id; 1}
    - set: {src: 1 Anna d2 U 3; 1 Anne d4 U 8; 2 NULL d1 D 10}
      load: item
      at: d11
      want: loaded updated=1 deleted=1 suppressed=2
      rows: {item: &spliced id name deleted from to; 1 Ann 0 d1 d2; 1 Anna 0 d2 d4; 1 Unknown 1 d4 open; 2 Unknown 1 d1 open}
    - {set: {src: 1 Ann d1 I 1; 2 Bob d1 I 2}, load: item, at: d12, want: unchanged}
    - {set: {src: 1 Ada d4 I 11}, load: item, at: d13, want: loaded restored=1, rows: {item_current: id name from; 1 Ada d4}}
    - {undo: item, rows: {item: *spliced}}
    - {set: {src: 1 Eve d2 U 3}, load: item, at: d13, want: refused, says: [other values for a key]}
    - {erase: item, key: ["1"], rows: {item_delivered: id; 2; 2}}
    - {verify: item}

- name: timestamp_strategy
  about: a delete by absence is dated to the load, and so is the return of a row that is older than it
  entities: |
    item: {source: stage.src, key: id, versions_by: changed_at, tombstone: last_known, delete_detection: {method: FullSet}}
  tables: {src: "id integer, name varchar(9), changed_at timestamp"}
  steps:
    - {set: {src: 1 Ann d1; 2 Bob d1; 3 Cy d1}, load: item, at: d2, want: loaded inserted=3}
    - {set: {src: 3 Cyd d3}, load: item, at: d5, want: loaded updated=1 deleted=2, rows: {item_deletedetection: id; 1; 2}}
    - {load: item, at: d5, want: unchanged}
    - set: {src: 1 Anna d4; 2 Bob d6; 3 Cyd d3}
      load: item
      at: d8
      want: loaded restored=2
      rows:
        item_deletedetection: id
        item: &returned |
          id name deleted from to
          1 Ann 0 d1 d5; 1 Ann 1 d5 d8; 1 Anna 0 d8 open
          2 Bob 0 d1 d5; 2 Bob 1 d5 d6; 2 Bob 0 d6 open
          3 Cy 0 d1 d3; 3 Cyd 0 d3 open
    - {load: item, at: d9, want: unchanged, rows: {item: *returned}}
    # The row's next time is still before its return.
    - {set: {src: 1 Anne d7; 2 Bob d6; 3 Cyd d3}, load: item, at: d10, want: loaded updated=1, rows: {item_current: id name from; 1 Anne d10; 2 Bob d6; 3 Cyd d3}}
    - {undo: item, rows: {item: *returned}}
    - {set: {src: ""}, load: item, at: d10, want: refused deleted=3, says: [the source is empty]}
    - {set: {src: 1 Anna d4; 2 Bob d6}, load: item, at: d10, dry_run: true, want: dry_run deleted=1}
    - {verify: item}

- name: versions_by_with_lists
  about: a list's deletes are dated to the load, and a key that is listed again returns with its newest row
  entities: |
    kept: {source: stage.src, key: id, load: incremental, versions_by: changed_at, delete_detection: {method: FullSet, keep_list: stage.valid}}
    named: {source: stage.src, key: id, load: incremental, versions_by: changed_at, delete_detection: {method: DeletedSet, deleted_list: stage.removed}}
  tables: {src: "id integer, name varchar(9), changed_at timestamp", valid: id integer, removed: id integer}
  steps:
    - {set: {src: 1 Ann d1; 1 Anna d2; 2 Bob d1; 3 Cy d1, valid: 1; 2, removed: 3}, load: kept named, at: d3, want: loaded inserted=2 deleted=1 suppressed=1}
    - {set: {src: "", valid: 2, removed: 1; 3}, load: kept named, at: d4, want: loaded deleted=1}
    - {set: {valid: 1; 2}, load: kept, at: d5, want: loaded restored=1}
    - set: {src: 1 Ann d1, removed: 3}
      load: named
      at: d5
      want: loaded restored=1
      rows:
        kept named: |
          id name deleted from to
          1 Ann 0 d1 d2; 1 Anna 0 d2 d4; 1 Unknown 1 d4 d5; 1 Anna 0 d5 open
          2 Bob 0 d1 open; 3 Cy 0 d1 d3; 3 Unknown 1 d3 open
        kept_deletedetection named_deletedetection: id; 3
    - {load: kept named, at: d6, want: unchanged}

- name: adopt_timestamp_strategy
  about: dbt's timestamp snapshot carries on under versions_by
  entities: |
    item: {source: stage.src, key: id, versions_by: changed_at, delete_detection: {method: FullSet}}
  tables:
    src: id integer, name varchar(9), changed_at timestamp
    snap: id integer, name varchar(9), changed_at timestamp, dbt_valid_from timestamp, dbt_valid_to timestamp
  steps:
    - set:
        src: 1 Anna d2; 2 Bob d1
        snap: 1 Ann d1 d1 d2; 1 Anna d2 d2 NULL; 2 Bob d1 d1 d3; 2 Bob d1 d5 NULL; 3 Cy d1 d1 d4
      adopt: item
      from: snap
      format: dbt
    - {load: item, at: d6, want: unchanged}
    - set: {src: 1 Anne d7; 2 Bob d1; 3 Cy d1}
      load: item
      at: d8
      want: loaded updated=1 restored=1
      rows:
        item: |
          id name deleted from to
          1 Ann 0 d1 d2; 1 Anna 0 d2 d7; 1 Anne 0 d7 open
          2 Bob 0 d1 d3; 2 Unknown 1 d3 d5; 2 Bob 0 d5 open
          3 Cy 0 d1 d4; 3 Unknown 1 d4 d8; 3 Cy 0 d8 open

- name: partial_updates
  about: NULL means unchanged, in the order of delivery and in the order of time
  entities: |
    item: {source: stage.src, key: id, load: incremental, partial_updates: true, columns: {changed_at: ignore}, deduplicate: {order_by: changed_at desc}}
    timed: {source: stage.src, key: id, load: incremental, partial_updates: true, columns: {changed_at: ignore}, versions_by: changed_at}
  tables: {src: "id integer, name varchar(9), age integer, changed_at timestamp"}
  steps:
    - {set: {src: 1 Ann 30 d1; 2 NULL 40 d1}, load: item timed, at: d10, want: loaded inserted=2}
    - set: {src: 1 Anna NULL d3; 1 NULL 31 d4; 2 NULL NULL d3}
      load: item timed
      at: d11
      want: loaded updated=1
      rows: {item_current timed_current: id name age; 1 Anna 31; 2 NULL 40}
    - set: {src: 2 Bob NULL d2}
      load: timed
      at: d12
      rows: {timed: id name age from; 1 Ann 30 d1; 1 Anna 30 d3; 1 Anna 31 d4; 2 NULL 40 d1; 2 Bob 40 d2}
