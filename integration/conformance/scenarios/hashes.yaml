# Test vectors for hash keys. Each is `printf %s FORM | sha256sum`, or md5sum, of the form in its comment.

- name: hash_form_of_text
  about: bars and backslashes are escaped, text is UTF-8, and a link takes its roles by name
  entities: |
    pair: {kind: hub, source: stage.src, key: [a, b]}
    word: {kind: hub, source: stage.src, key: a}
    joint: {kind: link, source: stage.src, hubs: {second: word, first: {hub: word, key: b}}}
    loose: {kind: hub, source: stage.messy, key: a, hash: {algorithm: md5, normalize: [trim, upper]}}
  tables: {src: "a varchar(9), b varchar(9)", messy: a varchar(9)}
  steps:
    - set: {src: 'a|b c; a b|c; a\ é€😀', messy: '" ab-1 "; Ab-1'}
      load: pair joint loose
      at: d1
      want: loaded
      rows:
        # a\|b|c, then a|b\|c, then a\\|é€😀
        pair: |
          hub_hk a
          dc8579419e586fc18daf377ed4afbfa7a913a7bf29a74d9cf3d61b3cf4f618cb a|b
          99d628bf0b7bace8f616b5f5d85973a696d513fc84d48c091b6bc2a551de8074 a
          38af314ec6abdeef12d3b871f85099c8194091ac5bf6ab4f8253686328f12bef a\
        # c|a\|b, then b\|c|a, then é€😀|a\\
        joint: |
          link_hk second_a
          77c6ebcf00d23f69da35059fcfd865291a968914689b62535ad80fb200c44bd1 a|b
          dc93449a761f230f153ebdc52d8d6d2cf247f8ffea654c6ab220e404405fcb17 a
          26855aaf99a43695d6be6b3e519b6196ac93cfe211282c80224ecf1943554b48 a\
        # AB-1
        loose: hub_hk a; dbd21db49cd9704c15b656d393abe48a AB-1

- name: hash_form_of_numbers
  about: a number's hash does not depend on its type, so the decimal 5.00 is the integer 5
  entities: |
    whole: {kind: hub, source: stage.src, key: n}
    scaled: {kind: hub, source: stage.src, key: amount}
  tables: {src: "n integer, amount decimal(8,2)"}
  steps:
    - set: {src: 5 5.00; -100 -100.00; 0 0.00; 0 0.50}
      load: whole scaled
      at: d1
      want: loaded
      rows:
        # The forms are the numbers as they stand here.
        whole: |
          hub_hk n
          ef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d 5
          b96b3036632771349308fbbe5d7a3f3f762c9e8f3eedd5785b13ff322e05fd9d -100
          5feceb66ffc86f38d952786c6d696c79c2dbc239dd4e91b46729d73a27fb57e9 0
        scaled: |
          hub_hk amount
          ef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d 5
          b96b3036632771349308fbbe5d7a3f3f762c9e8f3eedd5785b13ff322e05fd9d -100
          5feceb66ffc86f38d952786c6d696c79c2dbc239dd4e91b46729d73a27fb57e9 0
          d2cbad71ff333de67d07ec676e352ab7f38248eb69c942950157220607c55e84 0.5
    - {erase: scaled, key: ["5"], rows: {scaled: amount; -100; 0; 0.5}}

- name: hash_form_of_other_types
  about: timestamps, UUIDs and booleans have one spelling on every platform
  entities: |
    hub: {kind: hub, source: stage.src, key: [seen, id, flag]}
  tables: {src: "seen timestamp, id uuid, flag boolean"}
  steps:
    - set:
        src: |
          "2025-01-31 23:50:00" 123e4567-e89b-12d3-a456-426614174000 1
          "2025-01-31 23:50:00.120" 123e4567-e89b-12d3-a456-426614174000 0
      load: hub
      at: d1
      want: loaded
      rows:
        # 2025-01-31T23:50:00|123e4567-e89b-12d3-a456-426614174000|1
        # 2025-01-31T23:50:00.12|123e4567-e89b-12d3-a456-426614174000|0
        hub: |
          hub_hk
          9de3f27062f69eddfd60b964dc59e371be651a1d88c824944f0410f7d93882f2
          d0f7d981ad7837c19eef69b06c82d410df8197d124caec52f693563b52edf69a

- name: hash_form_of_dates
  about: a date is hashed as 2025-01-30
  needs: [date]
  entities: |
    hub: {kind: hub, source: stage.src, key: due}
  tables: {src: due date}
  steps:
    - set: {src: 2025-01-30}
      load: hub
      at: d1
      rows: {hub: hub_hk; ff678054eef670cd6bbd62c08e55adc371832e8f5c0ddab1edf496ddaf57464a}

- name: automatedv
  about: AutomateDV's binary keys serve every kind of entity, undo and erase
  needs: [duckdb or postgres or sqlserver or fabric or oracle or snowflake]
  settings: "hash: {profile: automatedv}"
  entities: |
    hub: {kind: hub, source: stage.src, key: code}
    shop: {kind: hub, source: stage.src, key: id}
    offer: {kind: link, source: stage.src, hubs: {shop: shop, item: hub}}
    sat: {kind: satellite, parent: hub, source: stage.src, delete_detection: {method: FullSet}}
    seen: {kind: tracking_satellite, parent: offer, embryo: true, foreign_key: none}
  tables: {src: "code varchar(9), id integer"}
  steps:
    - {set: {src: '" a|b " 7; c 8'}, load: hub offer sat seen, at: d1, want: loaded}
    # The forms are A|B, C, 7, 8 and 9, and for the link 7||A|B, 8||C and 9||A|B.
    - set: {src: A|B 9}
      load: sat seen
      at: d2
      want: loaded
      rows:
        hub: hub_hk code; 685d9b3124d3d6e4e6260e32506211d7 A|B; 0d61f8370cad1d412f80b84d143e1257 C
        offer: |
          link_hk shop_hk item_hk
          139ec3441b69a9398a089c61ff0d231a 8f14e45fceea167a5a36dedd4bea2543 685d9b3124d3d6e4e6260e32506211d7
          887f3185ef7072403e5d3f71e46cd2f1 c9f0f895fb98ab9159f51fd0297e236d 0d61f8370cad1d412f80b84d143e1257
          0ea2b5a4fdacac10ec0deb7ff9535978 45c48cce2e2d7fbdea1afc51c7c6ad26 685d9b3124d3d6e4e6260e32506211d7
        sat: |
          hub_hk id deleted from to
          685d9b3124d3d6e4e6260e32506211d7 7 0 d1 d2; 685d9b3124d3d6e4e6260e32506211d7 9 0 d2 open
          0d61f8370cad1d412f80b84d143e1257 8 0 d1 d2; 0d61f8370cad1d412f80b84d143e1257 0 1 d2 open
        seen_result: |
          link_hk appearance from
          139ec3441b69a9398a089c61ff0d231a 1 d1; 139ec3441b69a9398a089c61ff0d231a 0 d2
          887f3185ef7072403e5d3f71e46cd2f1 1 d1; 887f3185ef7072403e5d3f71e46cd2f1 0 d2
          0ea2b5a4fdacac10ec0deb7ff9535978 1 d2
    - {undo: seen, rows: {offer: shop_id; 7; 8, seen: appearance from; 1 d1; 1 d1}}
    - {erase: hub, key: [" c"], rows: {hub: code; A|B, sat: id; 7; 9}}
    - {set: {src: '" " 7'}, load: hub offer, at: d3, want: refused, says: ["NULL"]}

- name: automatedv_on_spark
  about: AutomateDV's keys are upper-case hex here
  needs: [databricks or fabric-lakehouse]
  entities: |
    hub: {kind: hub, source: stage.src, key: [id, code], hash: {profile: automatedv}}
  tables: {src: "code varchar(9), id integer"}
  steps:
    # The forms are 7||A|B and 8||^^.
    - set: {src: '" a|b " 7; " " 8'}
      load: hub
      at: d1
      rows: {hub: hub_hk id; 139EC3441B69A9398A089C61FF0D231A 7; 65BC02831D676291036E3A52DE12C3E3 8}
    - {erase: hub, key: ["7", a|b], rows: {hub: id; 8}}

- name: datavault4dbt
  about: datavault4dbt's keys quote each value, mask its delimiters and drop control characters
  settings: "hash: {profile: datavault4dbt}"
  entities: |
    hub: {kind: hub, source: stage.src, key: code}
    shop: {kind: hub, source: stage.src, key: id}
    offer: {kind: link, source: stage.src, hubs: {shop: shop, item: hub}}
    sat: {kind: satellite, parent: hub, source: stage.src}
  tables: {src: "code varchar(20), id integer"}
  steps:
    - set: {src: '" a\tb " 7; "a||b^^c\"" 8'}
      load: hub offer sat
      at: d1
      want: loaded inserted=2
      rows:
        # "AB" and "ADV4DBT-CONCAT-REPLACEMENTBDV4DBT-NULL-REPLACEMENTCDV4DBT-QUOTE-REPLACEMENT"
        sat: hub_hk id; 58eba92eb875473942f74eaf03fe8d08 7; 0d6b2b42bb7bc86ef8adfd0e5cb28518 8
        # For the link, the same after "7"|| and "8"||
        offer: |
          link_hk shop_hk item_hk
          a6197f24f06cec0e90ee406ccc6b8958 e4a7afdacb8b63d1de55011d2202c77e 58eba92eb875473942f74eaf03fe8d08
          93078ddc332bb40eadeb32ef3514ebf1 5237f8bc4c340406b36c8b1dc9c1db21 0d6b2b42bb7bc86ef8adfd0e5cb28518
    - {erase: hub, key: [ab], rows: {hub: hub_hk; 0d6b2b42bb7bc86ef8adfd0e5cb28518, sat: id; 8}}
