# Files as other systems export them.

- name: export_without_a_header
  about: the options name the columns, read MySQL's escapes and leave out a footer
  entities: |
    item:
      source: {file: rows.txt, header: [id, name, born], quote: none, escape: '\', null_values: [n/a], skip_footer: 1, types: {id: integer, born: date}}
      key: id
      delete_detection: {method: FullSet}
  steps:
    - files: {rows.txt: "1\t\"Big\tn/a\n2\t\\N\t1990-02-28\n3\tC:\\\\5\"\t\\N\nEnd\n"}
      load: item
      at: d1
      want: loaded inserted=3
      rows: {item: id name born; 1 "\"Big" NULL; 2 NULL 1990-02-28; 3 "C:\\5\"" NULL}
    - files: {rows.txt: "1\t\"Big\tn/a\n2\t\\N\t1990-02-28\n"}
      load: item
      at: d2
      want: refused
      says: [line 2, skip_footer]

- name: stray_quotes
  about: two quotes in a file that may not use any could join rows, whose keys would then be deleted
  entities: |
    item: {source: {file: rows.tsv}, key: id, delete_detection: {method: FullSet}}
  steps:
    - {files: {rows.tsv: "id\tname\n1\tAnn\n2\tBob\n3\tCy\n"}, load: item, at: d1, want: loaded inserted=3}
    - {files: {rows.tsv: "id\tname\n1\t\"Big\n2\tBob\n3\t5\"\n"}, load: item, at: d2, want: refused, says: [line 2, "quote: none"]}

- name: json_batches_without_some_columns
  about: a batch of changes may be empty, or hold only the keys of deletes
  entities: |
    item:
      source: {file: "{load_date}.jsonl", types: {id: integer, amount: integer, lsn: integer}}
      key: id
      load: incremental
      columns: {op: ignore, lsn: ignore}
      deduplicate: {order_by: lsn desc}
      delete_detection: {method: DeletedSet, deleted_when: "op = 'D'"}
  files:
    2025-01-01.jsonl: |
      {"id": 1, "name": "Ann", "amount": 5, "op": "I", "lsn": 1}
      null
      {"id": 2, "name": "Bob", "amount": 6, "op": "I", "lsn": 2}
    2025-01-02.jsonl: ""
    2025-01-03.jsonl: |
      {"id": 2, "op": "D", "lsn": 3}
    2025-01-04.jsonl: |
      {"name": "Cy"}
  steps:
    - {load: item, at: d1, want: loaded inserted=2}
    - {load: item, at: d2, want: unchanged source_rows=0}
    - {load: item, at: d3, want: loaded deleted=1 suppressed=1, rows: {item_current: id name amount; 1 Ann 5}}
    - {load: item, at: d4, want: refused, says: [has no column]}

- name: json_spelling_makes_no_version
  about: a column that is declared as JSON keeps one order of keys and no spaces
  needs: [json]
  entities: |
    item: {source: {file: rows.json, types: {id: integer, doc: json}}, key: id}
  steps:
    - {files: {rows.json: '[{"id": 1, "doc": {"b": [1, 2], "a": 1}}]'}, load: item, at: d1, want: loaded inserted=1}
    - {files: {rows.json: '[{"doc":{"a":1,"b":[1,2]},"id":1}]'}, load: item, at: d2, want: unchanged}
    - {files: {rows.json: '[{"doc":{"a":1,"b":[2,1]},"id":1}]'}, load: item, at: d3, want: loaded updated=1}

- name: json_batch_for_a_satellite
  about: an empty batch brings a satellite's stored columns, and none of ddrun's own
  entities: |
    hub: {kind: hub, source: {file: first.jsonl}, key: id}
    sat: {kind: satellite, parent: hub, source: {file: "rows.jsonl"}, load: incremental}
  files: {first.jsonl: "{\"id\": 1}\n", rows.jsonl: "{\"id\": 1, \"name\": \"Ann\"}\n"}
  steps:
    - {load: hub sat, at: d1, want: loaded inserted=1}
    - {files: {rows.jsonl: ""}, load: sat, at: d2, want: unchanged}
