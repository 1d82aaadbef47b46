# Hubs, links, satellites and tracking satellites.

- name: hubs_and_links
  about: insert-only, with hash keys that are the same on every platform and keep (a_b, c) from (a, b_c)
  entities: |
    part_hub: {kind: hub, source: stage.src, key: [maker, code], source_system: "o'erp"}
    shop_hub: {kind: hub, source: stage.src, key: shop_id}
    offer:
      kind: link
      source: stage.src
      hubs:
        part: {hub: part_hub, key: [maker, code]}
        shop: {hub: shop_hub, key: shop_id}
      driving_key: [shop]
  tables: {src: "maker varchar(9), code varchar(9), shop_id integer, price integer"}
  steps:
    - set: {src: a_b c 1 10; a b_c 1 10; a b_c 1 11}
      load: part_hub offer
      at: d1
      want: loaded source_rows=3 inserted=2
      columns:
        part_hub: hub_hk maker code loaded system
        offer: link_hk part_hk part_maker part_code shop_hk shop_shop_id drivingkeylink_hk loaded system
    - set: {src: a_b c 1 12; A_B c 2 10; "a_b " c 2 10; é€😀 c 2 10}
      load: part_hub offer
      at: d2
      want: loaded inserted=3
      rows:
        part_hub: |
          hub_hk maker code loaded system
          h(a_b/c) a_b c d1 o'erp; h(a/b_c) a b_c d1 o'erp
          h(A_B/c) A_B c d2 o'erp; "h(a_b /c)" "a_b " c d2 o'erp; h(é€😀/c) é€😀 c d2 o'erp
        offer: |
          part_hk part_maker shop_hk shop_shop_id loaded system
          h(a_b/c) a_b h(1) 1 d1 NULL; h(a/b_c) a h(1) 1 d1 NULL
          h(A_B/c) A_B h(2) 2 d2 NULL; "h(a_b /c)" "a_b " h(2) 2 d2 NULL; h(é€😀/c) é€😀 h(2) 2 d2 NULL
    - {set: {src: a c NULL 1}, load: shop_hub, at: d3, want: refused, says: ["NULL"], absent: [shop_hub]}

- name: hierarchy_and_normalizing
  about: two roles on one hub, whose keys match after trim and upper and are hashed with MD5
  entities: |
    person: {kind: hub, source: stage.src, key: code, hash: {algorithm: md5, normalize: [trim, upper]}}
    reports_to:
      kind: link
      source: stage.src
      hash: {algorithm: md5, normalize: [trim, upper]}
      hubs:
        worker: {hub: person, key: code}
        boss: {hub: person, key: boss_code}
  tables: {src: "code varchar(9), boss_code varchar(9)"}
  steps:
    - set: {src: ann BOB; " Ann " bob; bob ann}
      load: person reports_to
      at: d1
      want: loaded inserted=2
      columns: {reports_to: link_hk worker_hk worker_code boss_hk boss_code loaded system}
      rows:
        person: hub_hk; md5(ANN); md5(BOB)
        reports_to: worker_hk boss_hk; md5(ANN) md5(BOB); md5(BOB) md5(ANN)

- name: satellite
  about: a satellite keeps versions and tombstones under its hub's hash key, and is erased with it
  entities: |
    hub: {kind: hub, source: stage.src, key: id}
    sat:
      kind: satellite
      parent: hub
      source: stage.src
      load: incremental
      delete_detection: {method: DeletedSet, deleted_list: stage.gone}
  tables: {src: "id integer, name varchar(20)", gone: id integer}
  steps:
    - {set: {src: 1 Ann; 2 Bob}, load: hub sat, at: d1, want: loaded inserted=2}
    - set: {src: 1 Anna, gone: 2; 9}
      load: sat
      at: d2
      want: loaded updated=1 deleted=1
      rows:
        sat: |
          hub_hk name deleted from to
          h(1) Ann 0 d1 d2; h(1) Anna 0 d2 open; h(2) Bob 0 d1 d2; h(2) Unknown 1 d2 open
    - erase: hub
      key: ["2"]
      rows: {hub: id; 1, sat: hub_hk name; h(1) Ann; h(1) Anna, sat_deletedetection: hub_hk}

- name: detect_once
  about: a satellite takes an entity's current rows and deletes, also those of loads it did not follow
  entities: |
    item: {source: stage.src, key: id, delete_detection: {method: PartialSet, slice: yr}}
    hub: {kind: hub, source: stage.src, key: id}
    sat: {kind: satellite, parent: hub, source: {entity: item}}
  tables: {src: "id integer, yr integer, name varchar(20)"}
  steps:
    - {set: {src: 1 2025 Ann; 2 2025 Bob; 3 2026 Cy}, load: item hub sat, at: d1, want: loaded inserted=3}
    - {set: {src: 1 2025 Ann}, load: item, at: d2, want: loaded deleted=1}
    - {set: {src: 3 2026 Cyril}, load: item, at: d3, want: loaded updated=1}
    - set: {src: ""}
      load: sat
      at: d3
      want: loaded updated=1 deleted=1
      rows:
        sat: |
          hub_hk name deleted from to
          h(1) Ann 0 d1 open; h(2) Bob 0 d1 d3; h(2) Unknown 1 d3 open; h(3) Cy 0 d1 d3; h(3) Cyril 0 d3 open
    - {erase: item, key: ["3"], rows: {item_current: id; 1, sat_current: hub_hk; h(1)}}

- name: apply_to
  about: deletes are recorded by the vault alone, by the store alone, or only detected
  entities: |
    for_vault: {source: stage.src, key: id, delete_detection: {method: FullSet, apply_to: [vault]}}
    for_store: {source: stage.src, key: id, delete_detection: {method: FullSet, apply_to: [store]}}
    for_none: {source: stage.src, key: id, delete_detection: {method: FullSet, apply_to: []}}
    hub: {kind: hub, source: stage.src, key: id}
    vault_sat: {kind: satellite, parent: hub, source: {entity: for_vault}}
    store_sat: {kind: satellite, parent: hub, source: {entity: for_store}}
  tables: {src: "id integer, name varchar(20)"}
  steps:
    - {set: {src: 1 Ann; 2 Bob}, load: for_vault for_store for_none hub vault_sat store_sat, at: d1, want: loaded inserted=2}
    - set: {src: 1 Anna}
      load: for_vault for_store for_none vault_sat store_sat
      at: d2
      want: loaded
      rows:
        for_vault_deletedetection for_store_deletedetection for_none_deletedetection: id; 2
        for_vault_current for_none_current: name; Anna; Bob
        store_sat_current: name; Anna; Bob
        for_store_current vault_sat_current: name; Anna

- name: tracking
  about: customer 2 misses one load of four; stored, computed and change-only validity give the same view
  entities: |
    hub: {kind: hub, source: stage.src, key: id}
    seen: {kind: link, source: stage.src, hubs: {customer: {hub: hub, key: id}}}
    computed: {kind: tracking_satellite, parent: seen, persist_validity: false, embryo: true}
    persisted: {kind: tracking_satellite, parent: seen, persist_validity: true}
    flips: {kind: tracking_satellite, parent: seen, storage: changes}
  tables: {src: id integer}
  steps:
    - set: {src: 1; 2}
      load: hub seen computed persisted flips
      at: 2025-10-28
      want: loaded
      columns:
        computed: link_hk appearance from loaded system
        persisted: link_hk appearance from to loaded system
    - {set: {src: 1; 2; 3}, load: computed persisted flips, at: 2025-10-29, want: loaded}
    - {set: {src: 1; 3}, load: computed persisted flips, at: 2025-10-30, want: loaded}
    - set: {src: 1; 2; 3}
      load: computed persisted flips
      at: 2025-10-31
      want: loaded
      rows:
        seen: customer_id loaded; 1 2025-10-28; 2 2025-10-28; 3 2025-10-29
        computed_result persisted_result flips_result: |
          link_hk appearance from to
          h(1) 1 2025-10-28 2025-10-29
          h(1) 1 2025-10-29 2025-10-30
          h(1) 1 2025-10-30 2025-10-31
          h(1) 1 2025-10-31 open
          h(2) 1 2025-10-28 2025-10-29
          h(2) 1 2025-10-29 2025-10-30
          h(2) 0 2025-10-30 2025-10-31
          h(2) 1 2025-10-31 open
          h(3) 1 2025-10-29 2025-10-30
          h(3) 1 2025-10-30 2025-10-31
          h(3) 1 2025-10-31 open
        flips: link_hk appearance from; h(1) 1 2025-10-28; h(2) 1 2025-10-28; h(2) 0 2025-10-30; h(2) 1 2025-10-31; h(3) 1 2025-10-29
    - {migrate: hub seen persisted flips, want: unchanged}

- name: tracking_absence
  about: a missing row is recorded in every load but counts for the guard once, and never with method None
  entities: |
    hub: {kind: hub, source: stage.src, key: id}
    tracked: {kind: tracking_satellite, parent: hub, guard: {max_deleted: 1}}
    sighted:
      kind: tracking_satellite
      parent: hub
      delete_detection: {method: None}
      persist_validity: true
      result_view: false
      foreign_key: none
  tables: {src: id integer}
  steps:
    - {set: {src: 1; 2; 3}, load: hub tracked sighted, at: d1, want: loaded, absent: [sighted_result]}
    - {set: {src: "1"}, load: tracked, at: d2, want: refused}
    - {set: {src: 1; 2}, load: tracked, at: d2, want: loaded}
    - {set: {src: "1"}, load: tracked sighted, at: d3, want: loaded}
    - load: tracked
      at: d3
      want: unchanged
      rows:
        sighted: hub_hk appearance from to; h(1) 1 d1 d3; h(1) 1 d3 open; h(2) 1 d1 open; h(3) 1 d1 open
        tracked: |
          hub_hk appearance from
          h(1) 1 d1; h(1) 1 d2; h(1) 1 d3; h(2) 1 d1; h(2) 1 d2; h(2) 0 d3; h(3) 1 d1; h(3) 0 d2; h(3) 0 d3

- name: tracking_several_sources
  about: a row appears if any source delivers it, the first names its system, and no source may be empty
  entities: |
    hub: {kind: hub, source: stage.crm, key: id}
    tracked:
      kind: tracking_satellite
      parent: hub
      embryo: true
      sources:
        - {source: stage.crm, source_system: crm}
        - {source: stage.erp, key: client_no, source_system: erp}
  tables: {crm: id integer, erp: client_no integer}
  steps:
    - set: {crm: 1; 2, erp: 2; 3; 3}
      load: hub tracked
      at: d1
      want: loaded
      rows:
        hub: hub_hk id; h(1) 1; h(2) 2; h(3) 3
        tracked: hub_hk appearance system; h(1) 1 crm; h(2) 1 crm; h(3) 1 erp
    - {set: {crm: 1; 4, erp: ""}, load: tracked, at: d2, want: refused, rows: {hub: id; 1..3}}

- name: embryo_keeps_keys_and_hashes_together
  about: a source whose key has another type is rejected, and a parent in use cannot be undone
  entities: |
    hub: {kind: hub, source: stage.crm, key: id}
    tracked: {kind: tracking_satellite, parent: hub, foreign_key: enforced}
    mixed: {kind: tracking_satellite, parent: hub, embryo: true, source: stage.erp}
  tables: {crm: id integer, erp: id varchar(9)}
  steps:
    - {set: {crm: 7, erp: "007"}, load: hub tracked, at: d1, want: loaded}
    - {load: mixed, at: d2, want: refused, says: [cannot take], rows: {hub: id; 7}, absent: [mixed]}
    - {undo: hub, want: refused, says: [undo tracked first], rows: {hub: id; 7}}
    - {undo: tracked}
    - {undo: hub, rows: {hub: id}}
