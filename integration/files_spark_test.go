//go:build platforms

package integration

import (
	"path/filepath"
	"testing"

	"github.com/ddrun/ddrun/integration/peers"
)

// The first of the two partitions is empty, and Spark writes a file for it all the same.
const sparkExports = `
import json, os, sys
os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="localhost", SPARK_SUBMIT_OPTS="-XX:TieredStopAtLevel=1", PYSPARK_PYTHON=sys.executable)
from pyspark.sql import SparkSession
spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").config("spark.sql.session.timeZone", "UTC").getOrCreate()
rows = spark.createDataFrame(list(enumerate(json.loads(sys.argv[1]))), "id int, name string")
frame = spark.range(1).where("id % 2 = 1").selectExpr("int(id)", "'' AS name").union(rows)
frame = frame.selectExpr("*", "timestamp '2025-01-31 10:00:00.123456' AS seen")
frame.write.csv("csv", header=True, ignoreLeadingWhiteSpace=False, ignoreTrailingWhiteSpace=False, escape='"')
frame.write.csv("default", ignoreLeadingWhiteSpace=False, ignoreTrailingWhiteSpace=False)
frame.write.json("json")
frame.write.json("gzip", compression="gzip")
frame.selectExpr("*", "if(id > 0, 'a/b: c', NULL) AS region").write.partitionBy("region").parquet("parquet")
spark.stop()
assert any(os.path.getsize("json/" + name) == 0 for name in os.listdir("json") if name.startswith("part-"))
`

func TestFilesThatSparkWrites(t *testing.T) {
	dir := t.TempDir()
	runWriter(t, dir, peers.Program("spark", "python"), "-c", sparkExports, awkwardJSON(t))
	expectExport(t, filepath.Join(dir, "csv", "*"), "quoted_empty: text", bareMarkers)
	expectExport(t, filepath.Join(dir, "default", "*"), `header: [id, name, seen], escape: '\', quote: '"', quoted_empty: text`, bareMarkers)
	expectExport(t, filepath.Join(dir, "json", "*"), "", 0)
	expectExport(t, filepath.Join(dir, "gzip", "*"), "", 0)
	s := expectExport(t, filepath.Join(dir, "parquet", "**"), "", 0)
	s.expect("SELECT DISTINCT coalesce(region, '~'), CAST(seen AS text) FROM stage.item ORDER BY 1", "a/b: c 2025-01-31 10:00:00.123456; ~ 2025-01-31 10:00:00.123456")
}
