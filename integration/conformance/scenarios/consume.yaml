# What others read of a history: its changes, its version keys, and first versions that reach back.

- name: list_changes
  about: each load's changes can be told afterwards, however the entity keeps its rows
  entities: |
    item: {source: stage.src, key: id, columns: {email: scd1, changed_at: ignore}, delete_detection: {method: FullSet}}
    flat: {source: stage.src, key: id, history: scd1, columns: {changed_at: ignore}, delete_detection: {method: FullSet}}
    timed: {source: stage.src, key: id, columns: {email: scd1}, versions_by: changed_at, delete_detection: {method: FullSet}}
    hub: {kind: hub, source: stage.src, key: id}
    sat: {kind: satellite, parent: hub, source: {entity: item}}
    seen: {kind: tracking_satellite, parent: hub}
  tables: {src: "id integer, name varchar(9), email varchar(9), changed_at timestamp"}
  steps:
    - {set: {src: 1 Ann a 2024-01-01; 2 Bob b 2024-01-01}, load: item flat timed hub sat seen, at: d1}
    - {set: {src: 1 Ann x 2024-01-02; 3 Cy c 2024-01-01}, load: item flat timed hub sat seen, at: d2}
    - set: {src: 1 Anna y 2024-01-03; 2 Bob b 2024-01-01; 3 Cy c 2024-01-01}
      load: item flat timed hub sat seen
      at: d3
      changes:
        item flat timed sat: 1 inserted d1; 2 inserted d1; 1 updated d2; 2 deleted d2; 3 inserted d2; 1 updated d3; 2 restored d3
        hub: 1 inserted d1; 2 inserted d1; 3 inserted d2
        seen: 1 inserted d1; 2 inserted d1; 2 deleted d2; 3 inserted d2; 2 restored d3
    - {undo: flat timed, changes: {flat timed: 1 inserted d1; 2 inserted d1; 1 updated d2; 2 deleted d2; 3 inserted d2}}

- name: version_labels
  about: version keys and an early start can be switched on for stored history, and go by each version's true start
  entities: |
    item: {source: stage.src, key: id, columns: {email: scd1}, delete_detection: {method: FullSet}}
  tables: {src: "id integer, name varchar(9), email varchar(9)"}
  steps:
    - {set: {src: 1 Ann a; 2 Bob b}, load: item, at: d1}
    - {set: {src: 1 Anna x; 2 Bob b}, load: item, at: d2}
    - entities: |
        item: {source: stage.src, key: id, columns: {email: scd1}, delete_detection: {method: FullSet}, version_key: item_sk, first_valid_from: 1900-01-01}
      set: {src: 1 Anna y; 3 Cy c}
      load: item
      at: d3
      want: loaded inserted=1 updated=1 deleted=1
      rows:
        item: |
          id email from start to item_sk
          1 y 1900-01-01 d1 d2 h(1/2025-01-01T00:00:00); 1 y d2 d2 open h(1/2025-01-02T00:00:00)
          2 b 1900-01-01 d1 d3 h(2/2025-01-01T00:00:00); 2 Unknown d3 d3 open h(2/2025-01-03T00:00:00)
          3 c 1900-01-01 d3 open h(3/2025-01-03T00:00:00)
      changes: {item: 1 inserted d1; 2 inserted d1; 1 updated d2; 1 updated d3; 2 deleted d3; 3 inserted d3}
    - set: {src: 1 Anna y; 3 Cy z; 4 Di d}
      load: item
      at: d4
      rows: {item_current: id from item_sk; 1 d2 h(1/2025-01-02T00:00:00); 3 1900-01-01 h(3/2025-01-03T00:00:00); 4 1900-01-01 h(4/2025-01-04T00:00:00)}
    - {verify: item}
    - undo: item
      at: d1
      rows: {item: id email from start to item_sk; 1 a 1900-01-01 d1 open h(1/2025-01-01T00:00:00); 2 b 1900-01-01 d1 open h(2/2025-01-01T00:00:00)}
    - entities: |
        item: {source: stage.src, key: id, columns: {email: scd1}, delete_detection: {method: FullSet}}
      migrate: item
      rows: {item: id from item_sk; 1 d1 h(1/2025-01-01T00:00:00); 2 d1 h(2/2025-01-01T00:00:00)}

- name: version_labels_by_time
  about: under versions_by, a late row that comes first takes over the early start
  entities: |
    item: {source: stage.src, key: id, load: incremental, versions_by: changed_at}
  tables: {src: "id integer, name varchar(9), changed_at timestamp"}
  steps:
    - {set: {src: 1 Bea d2}, load: item, at: d10}
    - entities: |
        item: {source: stage.src, key: id, load: incremental, versions_by: changed_at, version_key: item_sk, first_valid_from: 1900-01-01}
      set: {src: 1 Bea d2; 2 Cy d3}
      load: item
      at: d11
      want: loaded inserted=1
    - set: {src: 1 Ann d1}
      load: item
      at: d12
      rows: {item: id name from to item_sk; 1 Ann 1900-01-01 d2 h(1/2025-01-01T00:00:00); 1 Bea d2 open h(1/2025-01-02T00:00:00); 2 Cy 1900-01-01 open h(2/2025-01-03T00:00:00)}
    - {undo: item, rows: {item: id name from; 1 Bea 1900-01-01; 2 Cy 1900-01-01}}

- name: renamed_and_recast
  about: a renamed column and one that is cast under its own name make no new version
  entities: |
    item: {source: stage.src, key: id, delete_detection: {method: FullSet}}
    filed: {source: {file: items.csv}, key: id, delete_detection: {method: FullSet}}
  tables: {src: "id integer, name varchar(9), age integer"}
  files: {items.csv: "id,name\n1,Ann\n"}
  steps:
    - {set: {src: 1 Ann 30; 2 Bob 40}, load: item filed, at: d1}
    - tables: {src: "id integer, full_name varchar(9), age integer"}
      load: item
      at: d2
      want: refused
      says: ["renamed: {name: full_name}"]
    - tables: {src: "item_id integer, full_name varchar(9), age varchar(3)"}
      files: {items.csv: "item_id,full_name\n1,Ann\n"}
      set: {src: 1 Ann 30; 2 Bob 40}
      entities: |
        item: {source: stage.src, key: id, renamed: {id: item_id, name: full_name}, derived: {age: CAST(age AS integer)}, delete_detection: {method: FullSet}}
        filed: {source: {file: items.csv}, key: id, renamed: {id: item_id, name: full_name}, delete_detection: {method: FullSet}}
      load: item filed
      at: d2
      want: unchanged
    - {set: {src: 1 Anna 31}, load: item, at: d3, want: loaded updated=1 deleted=1, rows: {item_current: id name age; 1 Anna 31}}

- name: erase_where
  about: a value is erased wherever it is held, with the vault that is built on it, but not from a key that has another now
  entities: |
    customer: {source: stage.customers, key: customer_id, history: scd1}
    sale: {source: stage.sales, key: sale_id, delete_detection: {method: FullSet}}
    customer_hub: {kind: hub, source: stage.customers, key: customer_id}
    customer_sat: {kind: satellite, parent: customer_hub, source: stage.customers}
    sale_hub: {kind: hub, source: stage.sales, key: sale_id}
    bought: {kind: link, source: stage.sales, hubs: {buyer: customer_hub, sale: sale_hub}}
    bought_seen: {kind: tracking_satellite, parent: bought}
  tables: {customers: "customer_id integer, email varchar(9)", sales: "sale_id integer, customer_id integer"}
  steps:
    - {set: {customers: 0 z; 7 a; 8 b, sales: 1 7; 2 7; 3 8; 4 8; 5 7}, load: &all customer sale customer_hub customer_sat sale_hub bought bought_seen, at: d1}
    - {set: {sales: 1 7; 2 8; 3 8}, load: *all, at: d2}
    # The tombstones of sales 4 and 5 have the placeholder 0.
    - {erase: customer, where: customer_id=0, want: erased deleted=1, rows: {sale_latest: sale_id; 1..5}}
    - {erase: sale, where: customer_id=7, dry_run: true, want: dry_run source_rows=3 deleted=2, rows: {customer: customer_id; 7; 8}}
    - erase: sale
      where: customer_id=7
      want: erased source_rows=3 deleted=2
      says: ["left 1 key(s)", "another: 2"]
      rows:
        customer customer_hub: customer_id; 8
        customer_sat: email; b
        sale: sale_id customer_id; 2 7; 2 8; 3 8; 4 8; 4 0
        sale_deletedetection: sale_id; 4
        bought: buyer_customer_id sale_sale_id; 8 2; 8 3; 8 4
        bought_seen: appearance; 1; 1; 1; 1; 0
    - {erase: sale, where: customer_id=7, want: refused, says: [no key holds]}
    - {verify: *all}

- name: erase_columns
  about: attributes are set to NULL in every version and in the journal, and the rows stay
  entities: |
    item: {source: stage.src, key: id, change_detection: hash, columns: {email: scd1}}
    timed: {source: stage.src, key: id, versions_by: changed_at}
  tables: {src: "id integer, name varchar(9), email varchar(9), changed_at timestamp"}
  steps:
    - {set: {src: 1 Ann a d1; 2 Bob b d1}, load: item timed, at: d1}
    - {set: {src: 1 Anna x d2; 2 Bob b d1}, load: item timed, at: d2}
    - {erase: item, where: id=1, blank: [id], want: refused, says: [part of the key]}
    - {erase: item, where: id=1, blank: [emial], want: refused, says: [none of the entities]}
    - erase: item
      where: id=1
      blank: [email]
      want: erased source_rows=2 updated=1
      rows: {item timed timed_delivered: id name email; 1 Ann NULL; 1 Anna NULL; 2 Bob b}
    - {set: {src: 1 Anna NULL d2; 2 Bob b d1}, load: item timed, at: d3, want: unchanged}
    - {erase: item, key: ["2"], blank: [name], rows: {item_current: id name email; 1 Anna NULL; 2 NULL b}}
    - {undo: item, at: d1, rows: {item: id name email; 1 Ann NULL; 2 NULL b}}
