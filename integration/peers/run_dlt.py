"""Loads tables of the schema `stage` into the schema `dlt` of the same database, with dlt's scd2."""

import argparse
import os
from collections.abc import Iterator
from typing import Any

import dlt
from dlt.sources.helpers.transform import add_row_hash_to_table

BATCH = 100_000

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--time", required=True)
parser.add_argument("--arrow", action="store_true")
parser.add_argument("tables", nargs="+")
args = parser.parse_args()
url = os.environ["DDRUN_DATABASE"]

if url.startswith("duckdb:"):
    import duckdb

    connection = duckdb.connect(url.removeprefix("duckdb:"), config={"autoinstall_known_extensions": False})

    def batches(table: str) -> Iterator[Any]:
        yield from connection.cursor().sql(f"SELECT * FROM stage.{table}").to_arrow_reader(BATCH)

    resources = [dlt.resource(batches(table), name=table) for table in args.tables]
    destination, file_format = dlt.destinations.duckdb(connection), "parquet"
else:
    from dlt.sources.sql_database import sql_database

    address = url.removeprefix("postgres:")
    source = sql_database(
        "postgresql+psycopg2:" + address,
        schema="stage",
        table_names=args.tables,
        backend="connectorx" if args.arrow else "sqlalchemy",
        backend_kwargs={"conn": "postgresql:" + address} if args.arrow else {},
        chunk_size=BATCH,
    )
    resources = list(source.resources.values())
    destination, file_format = dlt.destinations.postgres("postgresql:" + address), "csv"

disposition = {"disposition": "merge", "strategy": "scd2", "boundary_timestamp": args.time}
if args.arrow:
    disposition["row_version_column_name"] = "row_hash"
    for resource in resources:
        resource.add_map(add_row_hash_to_table("row_hash"))
for resource in resources:
    resource.apply_hints(write_disposition=disposition)

pipeline = dlt.pipeline("peer", pipelines_dir="state", destination=destination, dataset_name="dlt")
pipeline.run(resources, loader_file_format=file_format)
