# Sources that are read from a mark on.

- name: cursor
  about: a load reads from an hour before the mark, finds deletes by the source's keys, and fetches what history lacks
  entities: |
    item: {source: stage.src, key: id, cursor: changed_at, columns: {changed_at: ignore}, delete_detection: {method: FullSet}}
  tables: {src: "id integer, name varchar(9), changed_at timestamp"}
  steps:
    - {set: {src: 1 Ann d1; 2 Bob d1; 3 Cy d2; 4 Di d2}, load: item, at: d3, want: loaded source_rows=4 inserted=4}
    # Bob changes without moving the cursor. Di changes at the very mark, and Eve's transaction commits late.
    - set: {src: '2 Bo d1; 3 Cy d2; 4 Dee d2; 5 Eve "2025-01-01 23:30:00"; 6 Flo d4'}
      load: item
      at: d9
      dry_run: true
      want: dry_run source_rows=4 inserted=2 updated=1 deleted=1
    - load: item
      at: d9
      want: loaded source_rows=4 inserted=2 updated=1 deleted=1
      rows: {item_current: id name; 2 Bob; 3 Cy; 4 Dee; 5 Eve; 6 Flo, item_deletedetection: id; 1}
    - {load: item, at: d10, want: unchanged source_rows=1}
    - {undo: item, at: d3}
    - {load: item, at: d9, want: loaded source_rows=4 inserted=2 updated=1 deleted=1}
    # A backup brings Ann back and adds Gus, both with old times.
    - set: {src: 1 Ann d1; 2 Bo d1; 3 Cy d2; 4 Dee d2; 5 Eve d1; 6 Flo d4; 7 Gus d1}
      load: item
      at: d10
      want: loaded source_rows=3 inserted=1 restored=1
      rows: {item_deletedetection: id}
    - {load: item, at: d11, full: true, want: loaded source_rows=7 updated=1}
    - {set: {src: ""}, load: item, at: d12, want: refused deleted=7, says: [the source is empty]}
    - {set: {src: 6 Flo d4; 7 Gus d5}, load: item, at: d12, want: refused, says: [5 of 7]}
    - {erase: item, key: ["7"]}
    - {verify: item}

- name: cursor_null_and_future
  about: rows with no time or a future one are read each time, and move no mark
  entities: |
    item: {source: {query: "SELECT id, name, changed_at FROM stage.src"}, key: id, cursor: {column: changed_at, lookback: 2d}}
  tables: {src: "id integer, name varchar(9), changed_at timestamp"}
  steps:
    - {set: {src: 1 Ann d1; 2 Bob d5; 3 Cy NULL; 4 Di 2999-01-01}, load: item, at: d6}
    - set: {src: 1 Ann d1; 2 Bob d5; 3 Cyd NULL; 4 Dee 2999-01-01; 5 Eve d3}
      load: item
      at: d7
      want: loaded source_rows=4 inserted=1 updated=2
    # A new column, and then a derived one, has to be read for all rows.
    - tables: {src: "id integer, name varchar(9), changed_at timestamp, city varchar(9)"}
      entities: |
        item: {source: stage.src, key: id, cursor: changed_at}
      set: {src: 1 Ann d1 Oslo; 2 Bob d5 NULL}
      load: item
      at: d8
      want: loaded source_rows=2 updated=1
      says: [reads all of it]
    - {load: item, at: d9, want: unchanged source_rows=1}
    - entities: |
        item: {source: stage.src, key: id, cursor: changed_at, derived: {twice: id + id}}
      load: item
      at: d10
      want: loaded source_rows=2 updated=2
    - entities: |
        item: {source: stage.src, key: id, cursor: name, derived: {twice: id + id}}
      load: item
      at: d11
      want: failed
      says: ["has to be a date, a timestamp or an integer"]

- name: cursor_integer
  about: an integer cursor goes back to the mark before, until the mark moves again
  entities: |
    item: {source: stage.src, key: id, cursor: version}
  tables: {src: "id integer, version bigint"}
  steps:
    - {set: {src: 1 10; 2 20}, load: item, at: d1}
    - {set: {src: 1 10; 2 20; 3 15; 4 40}, load: item, at: d2, want: loaded source_rows=4 inserted=2}
    - {load: item, at: d3, want: unchanged source_rows=2}
    - {set: {src: 1 10; 2 20; 3 30; 4 40; 5 50}, load: item, at: d4, want: loaded source_rows=4 inserted=1 updated=1}
    - {load: item, at: d5, want: unchanged source_rows=2}
    - entities: |
        item: {source: stage.src, key: id, cursor: {column: version, lookback: 25}}
      load: item
      at: d6
      want: unchanged source_rows=3

- name: cursor_every
  about: keys are compared only so often, and the guard judges the size of the source
  entities: |
    item: {source: stage.src, key: id, cursor: changed_on, guard: {min_rows: 3}, delete_detection: {method: FullSet, every: 7d}}
    hub: {kind: hub, source: stage.src, key: id, cursor: changed_on}
    sat: {kind: satellite, parent: hub, source: stage.src, cursor: changed_on, delete_detection: {method: FullSet}}
  tables: {src: "id integer, changed_on date"}
  steps:
    - {set: {src: 1 2024-01-01; 2 2024-01-01; 3 2024-01-01; 4 d1}, load: item hub sat, at: d1}
    - {set: {src: 2 2024-01-01; 3 2024-01-01; 4 d1; 5 d2}, load: item hub, at: d2, want: loaded source_rows=2 inserted=1}
    - {load: sat, at: d2, want: loaded source_rows=2 inserted=1 deleted=1}
    - {load: item, at: d7, want: unchanged}
    - {load: item, at: d8, want: loaded deleted=1, rows: {item_deletedetection: id; 1}}
    - {set: {src: 1 d9; 4 d1; 5 d2}, load: item, at: d9, want: loaded restored=1, rows: {item_deletedetection: id}}
    - {set: {src: 1 d9; 5 d2}, load: item, at: d15, want: refused, says: ["has 2 row(s), fewer than"]}
    - {set: {src: 1 2024-01-01; 2..5 2024-01-01}, load: sat, at: d3, want: loaded source_rows=1 restored=1}

- name: change_data_feed
  about: Delta's own feed brings changes and deletes, and nothing is used up before the commit
  needs: [databricks or fabric-lakehouse]
  entities: |
    item: {source: {changes: stage.src}, key: id}
  tables: {src: "id integer, name varchar(9)"}
  steps:
    - {set: {src: 1 Ann; 2 Bob; 3 Cy; 4 Di}, load: item, at: d1, want: loaded source_rows=4 inserted=4}
    - sql:
        - DELETE FROM stage.src WHERE id = 4
        - ALTER TABLE stage.src SET TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true')
      load: item
      at: d2
      want: loaded source_rows=3 deleted=1
      says: [compares the whole table]
    - sql: ["UPDATE stage.src SET id = 5 WHERE id = 1", "UPDATE stage.src SET name = 'Bo' WHERE id = 2"]
      load: item
      at: d3
      dry_run: true
      never_says: [compares the whole table]
    - load: item
      at: d3
      want: loaded source_rows=2 inserted=1 updated=1 deleted=1
      rows: {item_current: id name; 2 Bo; 3 Cy; 5 Ann, item_deletedetection: id; 1; 4}
    - {load: item, at: d4, want: unchanged source_rows=0}
