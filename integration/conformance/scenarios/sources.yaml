# Queries, computed columns and files.

- name: query_with_load_time
  about: a query sees the load's time, so one table can be replayed day by day
  entities: |
    item:
      source: {query: "select id, name from stage.src where seen_at = {load_time}"}
      key: id
      delete_detection: {method: FullSet}
  tables: {src: "id integer, name varchar(20), seen_at timestamp"}
  steps:
    - {set: {src: 1 Ann d1; 2 Bob d1; 1 Anna d2}, load: item, at: d1, want: loaded inserted=2}
    - load: item
      at: d2
      want: loaded source_rows=1 updated=1 deleted=1
      rows: {item: id name from to; 1 Ann d1 d2; 1 Anna d2 open; 2 Bob d1 d2; 2 Unknown d2 open}

- name: derived_key
  about: a list that carries the natural columns finds the derived key
  entities: |
    item:
      source: stage.src
      derived: {item_bk: "upper(trim(code))"}
      key: item_bk
      load: incremental
      delete_detection: {method: DeletedSet, deleted_list: stage.gone, source_key: [code]}
  tables: {src: "code varchar(9), name varchar(20)", gone: code varchar(9)}
  steps:
    - {set: {src: ab Ann; " cd" Bob}, load: item, at: d1, want: loaded inserted=2}
    - set: {src: ef Cy, gone: ab; ef; zz}
      load: item
      at: d2
      want: loaded deleted=2 suppressed=1
      rows:
        item_deletedetection: item_bk; AB; EF
        item_current: item_bk code name; CD " cd" Bob

- name: csv_files
  about: columns match by name and stay text unless declared; a bad value or a missing file deletes nothing
  entities: |
    item:
      source: {file: "{load_date}_*.csv", types: {amount: "decimal(8,2)", born: date}}
      key: code
      delete_detection: {method: FullSet}
  files:
    2025-01-01_a.csv: |
      code,name,amount,born
      00123,"Ann, ""the é€😀""",1.50,1990-02-28
    2025-01-01_b.csv: |
      born,amount,name,code
      ,,,123
    2025-01-02_a.csv: |
      code,name,amount,born
      00123,Ann,1.50,1990-02-28
      123,Bob,1.505,
    fixed.csv: |
      code,name,amount,born
      123,it's a \ and ${x},-2,
  steps:
    - {load: item, at: d1, want: loaded source_rows=2 inserted=2}
    - {load: item, at: d2, want: refused, says: [line 3, amount]}
    - {load: item, at: d3, want: failed, says: [2025-01-03]}
    - load: item
      at: d3
      source: fixed.csv
      want: loaded updated=1 deleted=1
      rows:
        item: |
          code name amount born from
          00123 "Ann, \"the é€😀\"" 1.5 1990-02-28 d1; 00123 Unknown 0 1900-01-01 d3
          123 NULL NULL NULL d1; 123 "it's a \\ and ${x}" -2 NULL d3

- name: json_lines_and_list_file
  about: JSON Lines as the source and a CSV file as its keep list
  entities: |
    item:
      source: {file: rows.jsonl, types: {id: integer}}
      key: id
      load: incremental
      delete_detection: {method: FullSet, keep_list: {file: keys.csv, types: {id: integer}}}
  files:
    rows.jsonl: |
      {"id": 1, "name": "Ann"}
      {"name": null, "id": 2}
      {"id": 3, "name": "Cy"}
    keys.csv: "id\n1\n2\n"
  steps:
    - load: item
      at: d1
      want: loaded inserted=2 deleted=1 suppressed=1
      rows: {item: id name deleted; 1 Ann 0; 2 NULL 0; 3 Unknown 1}
