# What a Data Vault needs in practice, and rules on the quality of rows.

- name: vault_sources
  about: the first source to bring a key names its source system, which may come from the row
  entities: |
    sale: {source: stage.sales, key: sale_id, delete_detection: {method: FullSet}}
    hub:
      kind: hub
      key: id
      hash_key: customer_hk
      sources:
        - {table: stage.crm, source_system: {column: origin}}
        - {entity: sale, key: buyer, source_system: shop}
    sale_hub: {kind: hub, source: {entity: sale}, key: sale_id}
    line:
      kind: link
      hubs: {customer: {hub: hub, key: buyer}, sale: sale_hub}
      dependent_key: line_no
      sources: [{entity: sale, source_system: shop}, {table: stage.crm, key: [id, id, id], source_system: crm}]
    sat: {kind: satellite, parent: hub, source: stage.crm, source_system: {column: origin}, columns: {origin: ignore}, delete_detection: {method: FullSet}}
    seen: {kind: tracking_satellite, parent: hub}
  tables: {crm: "id integer, name varchar(9), origin varchar(9)", sales: "sale_id integer, buyer bigint, line_no integer"}
  steps:
    - set: {crm: 1 Ann web; 1 Ann app; 2 Bob web, sales: 10 2 1; 11 3 1}
      load: &all sale hub sale_hub line sat seen
      at: d1
      rows:
        hub: customer_hk id system; h(1) 1 app; h(2) 2 web; h(3) 3 shop
        line: link_hk line_no system; h(2/10/1) 1 shop; h(3/11/1) 1 shop; h(1/1/1) 1 crm; h(2/2/2) 2 crm
    - set: {crm: 1 Ann web; 3 Cy web; 4 Di web, sales: 10 4 2}
      load: *all
      at: d2
      rows:
        hub: id system; 1 app; 2 web; 3 shop; 4 web
        sat: customer_hk deleted system; h(1) 0 app; h(2) 0 web; h(2) 1 web; h(3) 0 web; h(4) 0 web
        seen_result: customer_hk appearance from; h(1) 1 d1; h(2) 1 d1; h(3) 1 d1; h(1) 1 d2; h(2) 0 d2; h(3) 1 d2; h(4) 1 d2
    - {undo: seen sat line}
    - {undo: hub, rows: {hub: id; 1..3}}
    - {erase: line, key: ["2", "10", "1"], rows: {line: line_no; 1; 1; 2}}
    - {verify: *all}

- name: null_key
  about: a row without a key is skipped, or stands for the ghost row, and a link keeps it under the zero hash
  settings: "hash: {algorithm: md5}"
  entities: |
    ghosts: {kind: hub, source: stage.src, key: a, null_key: zero}
    skips: {kind: hub, source: stage.src, key: b, null_key: skip}
    sat: {kind: satellite, parent: ghosts, source: stage.src, delete_detection: {method: FullSet}}
    pair: {kind: link, source: stage.src, hubs: {x: ghosts, y: skips}, null_key: zero}
    pair_sat: {kind: satellite, parent: pair, source: stage.src}
    strict: {kind: link, source: stage.src, hubs: {x: ghosts, y: skips}}
  tables: {src: "a integer, b integer, name varchar(9)"}
  steps:
    - {set: {src: 1 5 Ann; NULL 6 Bob; NULL 7 Cy; 2 NULL Di}, load: ghosts, at: d1, want: loaded inserted=3}
    - {load: skips, at: d1, want: loaded inserted=3 skipped=1}
    - {load: sat, at: d1, want: loaded inserted=2 skipped=2}
    - {load: strict, at: d1, want: refused, says: [null_key]}
    - load: pair pair_sat
      at: d1
      want: loaded inserted=4
      rows:
        ghosts: hub_hk a; md5(1) 1; md5(2) 2; 00000000000000000000000000000000 NULL
        pair: |
          x_hk y_hk
          md5(1) md5(5); 00000000000000000000000000000000 md5(6); 00000000000000000000000000000000 md5(7); md5(2) 00000000000000000000000000000000
    - {load: ghosts pair pair_sat, at: d2, want: unchanged}
    - {set: {src: 1 5 Anna; NULL 6 Bob; 3 6 Eve; 3 6 Eve}, load: sat, at: d2, want: loaded source_rows=4 inserted=1 updated=1 deleted=1 skipped=1}
    - {set: {src: NULL 6 Bob}, load: sat, at: d3, want: refused, says: [the source is empty]}

- name: effectivity
  about: another partner ends a driving key's relationship, from an incremental feed too, and that is no delete for the guard
  entities: |
    car: {kind: hub, source: stage.src, key: car}
    owner: {kind: hub, source: stage.src, key: owner}
    owns: {kind: link, source: stage.src, load: incremental, hubs: {car: car, owner: owner}, driving_key: car}
    held: {kind: effectivity_satellite, parent: owns}
    whole: {kind: effectivity_satellite, parent: owns, load: full, delete_detection: {method: FullSet}, guard: {max_deleted: 1}}
    latest: {kind: effectivity_satellite, parent: owns, deduplicate: {order_by: seq desc}}
  tables: {src: "car integer, owner varchar(9), seq integer"}
  steps:
    - {set: {src: 1 A 1; 1 B 2}, load: held whole, at: d1, want: refused, says: [two partners]}
    - {set: {src: 1 A 1; 2 A 1; 3 A 1}, load: owns held whole latest, at: d1, want: loaded inserted=3}
    - {set: {src: 1 B 1; 2 B 1}, load: held, at: d2, dry_run: true, want: dry_run inserted=2 deleted=2}
    - {load: held, at: d2, want: loaded inserted=2 deleted=2}
    - {load: whole, at: d2, want: loaded inserted=2 deleted=3, rows: {whole_current: link_hk; h(1/B); h(2/B)}}
    - {set: {src: 1 A 3; 1 B 2}, load: held, at: d3, want: refused, says: [two partners]}
    - {set: {src: 1 A 1; 1 B 2}, load: latest, at: d3, want: loaded inserted=1 deleted=1}
    - set: {src: 1 A 1}
      load: held
      at: d3
      want: loaded restored=1 deleted=1
      rows:
        held_current: link_hk drivingkeylink_hk; h(1/A) h(1); h(2/B) h(2); h(3/A) h(3)
        held: |
          link_hk deleted from to
          h(1/A) 0 d1 d2; h(1/A) 1 d2 d3; h(1/A) 0 d3 open; h(1/B) 0 d2 d3; h(1/B) 1 d3 open
          h(2/A) 0 d1 d2; h(2/A) 1 d2 open; h(2/B) 0 d2 open; h(3/A) 0 d1 open
    - {undo: held, rows: {held_current: link_hk; h(1/B); h(2/B); h(3/A)}}
    - {erase: owns, key: ["3", A], rows: {held_current: link_hk; h(1/B); h(2/B)}}
    - {verify: held whole latest}

- name: multi_active
  about: a delivered parent key brings its whole set, and a list names parents
  entities: |
    hub: {kind: hub, source: stage.src, key: id}
    phones: {kind: satellite, parent: hub, source: stage.src, load: incremental, multi_active_key: kind}
    kept: {kind: satellite, parent: hub, source: stage.src, load: incremental, multi_active_key: kind, delete_detection: {method: FullSet, keep_list: stage.valid}}
  tables: {src: "id integer, kind varchar(9), phone varchar(9)", valid: id integer}
  steps:
    - {set: {src: 1 home a; 1 work b; 2 home c; 2 work d, valid: 1; 2}, load: hub phones kept, at: d1}
    - set: {src: 1 home x; 1 cell e}
      load: phones kept
      at: d2
      want: loaded inserted=1 updated=1 deleted=1
      rows: {phones_current kept_current: hub_hk kind phone; h(1) home x; h(1) cell e; h(2) home c; h(2) work d}
    - {set: {src: "", valid: 1}, load: kept, at: d3, want: loaded deleted=2}
    - {set: {src: 2 work y}, load: kept, at: d4, want: unchanged suppressed=1}
    - {set: {src: "", valid: 1; 2}, load: kept, at: d5, want: loaded restored=1, rows: {kept_current: kind phone; home x; cell e; work y}}
    - {set: {src: 1 NULL z}, load: phones, at: d3, want: refused, says: [NULL in the key]}
    - {undo: phones, at: d1, rows: {phones_current: phone; a; b; c; d}}
    - {erase: hub, key: ["1"], rows: {phones: phone; c; d, kept_current: phone; y}}
    - {verify: phones kept}

- name: fed_under_another_key
  about: a satellite whose key is not its store's loses the keys that no live row has, though tombstones hide them
  entities: |
    item: {source: stage.src, key: id, delete_detection: {method: FullSet}}
    items: {kind: hub, source: {entity: item}, key: id}
    shelves: {kind: hub, source: {entity: item}, key: shelf}
    stands: {kind: link, source: {entity: item}, hubs: {item: items, shelf: shelves}}
    of_link: {kind: satellite, parent: stands, source: {entity: item}}
    members: {kind: satellite, parent: shelves, source: {entity: item, key: shelf}, multi_active_key: id}
  tables: {src: "id integer, shelf varchar(9), name varchar(9)"}
  steps:
    - {set: {src: 1 a Mug; 2 a Pen; 3 b Cup}, load: item of_link members, at: d1}
    - {set: {src: 1 c Mug; 2 a Pen}, load: item, at: d2}
    - load: of_link members
      at: d2
      want: loaded inserted=1 deleted=2
      rows: {of_link_current: link_hk; h(1/c); h(2/a), members_current: hub_hk id; h(c) 1; h(a) 2}

- name: adopt_vault
  about: a package's hubs, links and satellites keep their times and sources, and the same source then changes nothing
  settings: "hash: {algorithm: md5}"
  entities: |
    customer: {kind: hub, source: stage.src, key: id, hash_key: customer_hk, null_key: zero}
    product: {kind: hub, source: stage.src, key: sku, hash_key: product_hk}
    bought: {kind: link, source: stage.src, hubs: {customer: customer, product: product}}
    details: {kind: satellite, parent: customer, source: stage.src, columns: {sku: ignore}}
    other: {kind: hub, source: stage.src, key: id, hash_key: customer_hk, hash: {algorithm: sha256}}
  tables:
    src: id integer, sku varchar(9), name varchar(9)
    h_customer: customer_hk varchar(32), id integer, load_datetime timestamp, record_source varchar(9)
    h_product: product_hk varchar(32), sku varchar(9), ldts timestamp, rsrc varchar(9)
    l_bought: bought_hk varchar(32), customer_hk varchar(32), product_hk varchar(32), load_datetime timestamp, record_source varchar(9)
    s_details: customer_hk varchar(32), hashdiff varchar(9), name varchar(9), load_datetime timestamp, record_source varchar(9)
  steps:
    - set:
        src: 1 MUG Anna; 2 MUG Bob
        h_customer: md5(1) 1 d1 crm; md5(2) 2 d2 web
        h_product: md5(MUG) MUG d1 erp; ffffffffffffffffffffffffffffffff ERROR 8888-12-31 SYSTEM
        l_bought: md5(1/MUG) md5(1) md5(MUG) d1 shop; md5(2/MUG) md5(2) md5(MUG) d3 shop
        s_details: md5(1) x Ann d1 crm; md5(1) y Anna d3 web; md5(2) z Bob d2 web; 00000000000000000000000000000000 g NULL 1900-01-01 SYSTEM
      adopt: other
      from: h_customer
      format: automatedv
      want: refused
      says: [do not hash as they did]
    - {adopt: details, from: s_details, format: automatedv, want: refused, says: [adopt, first]}
    - {adopt: customer, from: h_customer, format: automatedv, rows: {customer: id loaded system; 1 d1 crm; 2 d2 web; NULL d2 NULL}}
    - {adopt: product, from: h_product, format: datavault4dbt, want: loaded inserted=1}
    - {adopt: bought, from: l_bought, format: automatedv, rows: {bought: customer_id product_sku loaded system; 1 MUG d1 shop; 2 MUG d3 shop}}
    - adopt: details
      from: s_details
      format: automatedv
      rows: {details: customer_hk name from to system; md5(1) Ann d1 d3 crm; md5(1) Anna d3 open web; md5(2) Bob d2 open web}
    - {load: customer product bought details, at: d4, want: unchanged}
    - {undo: bought, at: 2024-01-01, rows: {bought: link_hk}}

- name: quality
  about: a row that fails a rule is loaded with its verdict, which by itself makes no version
  entities: |
    item:
      source: stage.src
      key: id
      columns: {email: scd1, checked: ignore}
      quality: &rules {has_email: "email LIKE '%@%'", "it's checked": checked > 0}
      guard: {max_errors: 70%}
      delete_detection: {method: FullSet}
    hub: {kind: hub, source: stage.src, key: id, quality: *rules}
    seen: {kind: tracking_satellite, parent: hub, quality: *rules, embryo: true}
    sat: {kind: satellite, parent: hub, source: {entity: item}, quality: {named: "name <> 'Cy'"}}
  tables: {src: "id integer, name varchar(9), email varchar(9), checked integer"}
  steps:
    - set: {src: 1 Ann a@x 1; 2 Bob none 0; 3 Cy NULL 0}
      load: item hub seen
      at: d1
      want: loaded inserted=3 errors=2
      says: ["2 row(s) fail the rule it's checked"]
      rows:
        item hub: id bg_errorcount bg_errordescription; 1 0 NULL; 2 2 "has_email, it's checked"; 3 1 "it's checked"
        item_quality: rule_name failed_rows source_rows loaded; has_email 1 3 d1; "it's checked" 2 3 d1
    - {load: sat, at: d1, want: loaded inserted=3 errors=1}
    - {set: {src: 1 Ann a@x 0; 2 Bob none 1; 3 Cy NULL 1}, load: item, at: d2, want: unchanged errors=2}
    - {set: {src: 1 Ann a@x 0; 2 Bob none 1; 3 Cy NULL 0}, load: item, at: d3, want: refused errors=3, says: [3 of 3 delivered rows]}
    - set: {src: 1 Anna a@x 0; 2 Bob b@x 1; 4 Di d@x 1}
      load: item
      at: d3
      want: loaded inserted=1 updated=2 deleted=1 errors=1
      rows: {item: id name bg_errorcount; 1 Ann 0; 1 Anna 1; 2 Bob 0; 3 Cy 1; 3 Unknown NULL; 4 Di 0}
    - {load: sat, at: d3, want: loaded inserted=1 updated=2 deleted=1}
    - {load: seen, at: d3, want: loaded inserted=1 deleted=1 errors=1, rows: {hub: id bg_errorcount; 1 0; 2 2; 3 1; 4 NULL}}
    - {undo: sat}
    - {undo: item, at: d1, rows: {item: id bg_errorcount; 1 0; 2 2; 3 1, item_quality: loaded; d1; d1}}
    - {erase: item, key: ["2"]}
    - {verify: item hub seen sat}
    - entities: |
        item: {source: stage.src, key: id, columns: {email: scd1, checked: ignore}, delete_detection: {method: FullSet}}
        hub: {kind: hub, source: stage.src, key: id}
        seen: {kind: tracking_satellite, parent: hub}
      set: {src: 5 Ed none 0}
      load: item hub seen
      at: d4
      rows: {item_current: id bg_errorcount; 5 NULL}
