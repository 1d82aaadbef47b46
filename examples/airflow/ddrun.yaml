database: ${WAREHOUSE_URL}
entities:
  customer:
    source: stage.customer
    key: id
    delete_detection: {method: FullSet}
