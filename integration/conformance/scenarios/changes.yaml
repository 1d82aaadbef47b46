# When the source or the model changes under a history.

- name: new_column
  about: a new column is NULL in old rows, versions only rows that bring a value, and breaks no tombstone
  entities: |
    compared: {source: stage.src, key: id, delete_detection: {method: FullSet}}
    hashed: {source: stage.src, key: id, delete_detection: {method: FullSet}, change_detection: hash}
  tables: {src: "id integer, name varchar(20)"}
  steps:
    - {set: {src: 1 Ann; 2 Bob; 3 Cy; 4 Di}, load: compared hashed, at: d1, want: loaded inserted=4}
    - {set: {src: 1 Ann; 2 Bob; 3 Cy}, load: compared hashed, at: d2, want: loaded deleted=1}
    - tables: {src: "id integer, city varchar(20), name varchar(20)"}
      set: {src: 1 Bern Ann; 2 NULL Bob}
      load: compared hashed
      at: d3
      want: loaded updated=1 deleted=1
      says: [city]
      rows:
        compared_current hashed_current: id city; 1 Bern; 2 NULL
        compared hashed: |
          id name city deleted from to loaded
          1 Ann NULL 0 d1 d3 d1; 1 Ann Bern 0 d3 open d3
          2 Bob NULL 0 d1 open d1
          3 Cy NULL 0 d1 d3 d1; 3 Unknown Unknown 1 d3 open d3
          4 Di NULL 0 d1 d2 d1; 4 Unknown NULL 1 d2 open d2
    - {load: compared hashed, at: d4, want: unchanged}

- name: refused_changes
  about: a new, missing or retyped column and a changed key are refused untouched, and each has its way out
  entities: |
    item: {source: stage.src, key: id, on_new_column: refuse}
  tables: {src: "id integer, name varchar(20), amount integer"}
  steps:
    - {set: {src: 1 Ann 10}, load: item, at: d1, want: loaded inserted=1}
    - tables: {src: "id integer, name varchar(20), amount integer, city varchar(20)"}
      set: {src: 1 Anna 10 Bern}
      load: item
      at: d2
      want: refused
      says: [city]
    - entities: "item: {source: stage.src, key: name}"
      load: item
      at: d2
      want: refused
      says: [key]
    - entities: "item: {source: stage.src, key: id, on_new_column: ignore}"
      tables: {src: "id integer, name varchar(20), amount date"}
      load: item
      at: d2
      want: refused
      says: [amount]
    - tables: {src: "id integer, name varchar(20), city varchar(20)"}
      set: {src: 1 Anna Bern}
      load: item
      at: d2
      want: refused
      says: [amount, ignore]
    - entities: "item: {source: stage.src, key: id, on_new_column: ignore, columns: {amount: ignore}}"
      load: item
      at: d2
      want: loaded updated=1
      columns: {item: id name amount from to loaded}
      rows: {item: id name amount from; 1 Ann 10 d1; 1 Anna NULL d2}

- name: wider_types
  about: a wider source column widens the stored one, and a narrower one changes nothing
  needs: [widening]
  entities: |
    item: {source: stage.src, key: id, delete_detection: {method: FullSet}}
  tables: {src: "id integer, name varchar(3), amount decimal(6,3)"}
  steps:
    - {set: {src: 1 Ann 1.5; 2 Bob 2.5}, load: item, at: d1, want: loaded inserted=2}
    - tables: {src: "id integer, name varchar(20), amount decimal(12,3)"}
      set: {src: 1 Annabelle 123456.125; 2 Bob 2.5}
      load: item
      at: d2
      want: loaded updated=1
    - tables: {src: "id integer, name varchar(3), amount decimal(6,3)"}
      set: {src: 1 Ann 1.5; 2 Bob 2.5}
      load: item
      at: d3
      want: loaded updated=1
      rows: {item: id name amount from; 1 Ann 1.5 d1; 1 Annabelle 123456.125 d2; 1 Ann 1.5 d3; 2 Bob 2.5 d1}
    - {migrate: item, want: unchanged}

- name: detection_on_and_off
  about: switching on dates what went missing to that load, under the guard; switching off keeps the flag
  entities: |
    item: {source: stage.src, key: id}
  tables: {src: "id integer, name varchar(20)"}
  steps:
    - {set: {src: 1 Ann; 2 Bob; 3 Cy}, load: item, at: d1, want: loaded inserted=3}
    - entities: "item: {source: stage.src, key: id, delete_detection: {method: FullSet}, guard: {max_deleted: 1}}"
      set: {src: 1 Ann}
      load: item
      at: d2
      want: refused
      columns: {item: id name from to loaded}
    - {load: item, at: d2, allow_deletes: true, want: loaded deleted=2, rows: {item_current: id; 1}}
    - entities: "item: {source: stage.src, key: id}"
      set: {src: 2 Bob; 4 Di}
      load: item
      at: d3
      want: loaded inserted=1 restored=1
      rows:
        item_current: id; 1; 2; 4
        item: |
          id deleted from to
          1 0 d1 open; 2 0 d1 d2; 2 1 d2 d3; 2 0 d3 open; 3 0 d1 d2; 3 1 d2 open; 4 0 d3 open

- name: foreign_table
  about: a table that ddrun did not create is left alone, however alike it looks
  entities: |
    item: {source: stage.src, key: id, history: scd1}
  tables:
    src: id integer, name varchar(20)
    item: id integer, name varchar(20), bg_loadtimestamp timestamp
  steps:
    - set: {src: 1 Ann, item: 1 mine d1}
      load: item
      at: d2
      want: refused
      rows: {item: id name loaded; 1 mine d1}
      absent: [item_current]
