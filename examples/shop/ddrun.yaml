# A small shop with sample data: each source reports its deletes in another way.
# With no `database:`, ddrun keeps the history in ddrun.duckdb beside this file.
# {load_date} is the day of --load-time. CSV columns are text unless `types` says otherwise.

# The vault's hash keys are SHA-256 by default; MD5 is shorter to read.
hash: {algorithm: md5}

entities:
  # Every extract holds all customers, so one that is missing was deleted.
  customer:
    source: {file: "extracts/{load_date}/customers.csv", types: {customer_id: integer}}
    key: customer_id
    delete_detection: {method: FullSet}
    # The default rules would let four keys go at once, which is too many for so small a table.
    guard: {max_deleted: 2}

  # Only changed products arrive, with a list of every SKU that is still valid.
  product:
    source: {file: "extracts/{load_date}/product_changes.csv", types: {price: "decimal(8,2)"}}
    key: sku
    load: incremental
    delete_detection:
      method: FullSet
      keep_list: {file: "extracts/{load_date}/valid_skus.csv"}

  # A warehouse sends all its stock or nothing, so only those that report are judged.
  stock:
    source: {file: "extracts/{load_date}/stock.csv", types: {quantity: integer}}
    key: [warehouse, sku]
    delete_detection: {method: PartialSet, slice: warehouse}

  # Only changed orders arrive, with a list of those that were deleted.
  sales_order:
    source:
      file: extracts/{load_date}/order_changes.csv
      types: {order_id: integer, customer_id: integer}
    key: order_id
    load: incremental
    # An order that fails a rule is loaded all the same, with its verdict.
    quality: {has_customer: customer_id IS NOT NULL}
    delete_detection:
      method: DeletedSet
      deleted_list: {file: "extracts/{load_date}/deleted_orders.csv", types: {order_id: integer}}

  # A small Data Vault. The first source to bring a customer names its source system.
  vault_customer:
    kind: hub
    key: customer_id
    hash_key: customer_hk
    null_key: zero # guests have no id, and share the hub's ghost row
    sources:
      - {entity: customer, source_system: crm}
      - {entity: sales_order, source_system: shop}
  vault_product:
    kind: hub
    source: {entity: product}
    key: sku

  # Who has ordered what? The order is part of the link's key, but has no hub of its own.
  vault_purchase:
    kind: link
    source: {entity: sales_order}
    hubs: {customer: vault_customer, product: vault_product}
    dependent_key: order_id
    null_key: zero

  # A customer lives in one city at a time, so another city ends the relationship with the last.
  vault_city:
    kind: hub
    source: {entity: customer}
    key: city
  vault_home:
    kind: link
    source: {entity: customer}
    hubs: {customer: vault_customer, city: vault_city}
    driving_key: customer
  vault_lives_in:
    kind: effectivity_satellite
    parent: vault_home

  # A product is in stock in several warehouses at once.
  vault_stock:
    kind: satellite
    parent: vault_product
    source: {entity: stock, key: sku}
    multi_active_key: warehouse

  # The satellite takes the rows and the deletes that `customer` found: detect once, use everywhere.
  vault_details:
    kind: satellite
    parent: vault_customer
    source: {entity: customer}

  # In which loads was each customer delivered?
  vault_seen:
    kind: tracking_satellite
    source: {entity: customer}
    parent: vault_customer
