//go:build peers

package integration

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/ddrun/ddrun/integration/peers"
)

const pandasExports = `
import json, sys
import pandas as pd
names = json.loads(sys.argv[1])
frame = pd.DataFrame({"id": range(len(names)), "name": names})
frame["seen"] = pd.Timestamp("2025-01-31 10:00:00.5", tz="Europe/Berlin").as_unit("ns")
frame.to_csv("indexed.csv")
frame.to_csv("bare.csv.gz", index=False, header=False, sep=";")
frame.to_json("rows.json", orient="records", indent=2, date_format="iso")
frame.to_json("rows.jsonl", orient="records", lines=True, date_format="iso")
frame.to_parquet("rows.parquet")
frame.assign(region="a/b").to_parquet("parts", partition_cols=["region"])
frame.loc[5, "seen"] += pd.Timedelta(1, "ns")
frame.to_parquet("nanos.parquet")
`

func TestFilesThatPandasWrites(t *testing.T) {
	dir := t.TempDir()
	runWriter(t, dir, peers.Program("dlt", "python"), "-c", pandasExports, awkwardJSON(t))
	expectExport(t, filepath.Join(dir, "indexed.csv"), "", noEmptyString|bareMarkers)
	expectExport(t, filepath.Join(dir, "bare.csv.gz"), "header: [id, name, seen]", noEmptyString|bareMarkers)
	for _, name := range []string{"rows.json", "rows.jsonl", "rows.parquet"} {
		expectExport(t, filepath.Join(dir, name), "", 0)
	}
	s := expectExport(t, filepath.Join(dir, "parts", "**"), "", 0)
	s.expect("SELECT DISTINCT region, CAST(seen AS text) FROM stage.item", "a/b 2025-01-31 09:00:00.5+00")
	s.play(fmt.Sprintf("{entities: %q, load: other, want: refused, says: [row 6, declare text]}",
		fmt.Sprintf("other: {key: id, source: {file: %q}}", filepath.Join(dir, "nanos.parquet"))))
}
