package integration

import (
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/ddrun/ddrun/engine"
)

// Each feed tells one story in two batches: Ann becomes Anna, and Bob's key changes from 2 to 3.
var recipes = map[string]struct{ table, first, second string }{
	"Debezium": {
		"debezium (id bigint, payload jsonb)",
		`(1, '{"before": null, "after": {"account_id": 1, "name": "Ann"}, "op": "r", "source": {"lsn": 10, "ts_ms": 1735689600000}}'),
		(2, '{"before": null, "after": {"account_id": 2, "name": "Bob"}, "op": "c", "source": {"lsn": 11, "ts_ms": 1735689600000}}')`,
		`(3, '{"before": null, "after": {"account_id": 1, "name": "Anna"}, "op": "u", "source": {"lsn": 20, "ts_ms": 1735862400000}}'),
		(4, '{"before": null, "after": {"account_id": 1, "name": "__debezium_unavailable_value"}, "op": "u", "source": {"lsn": 21, "ts_ms": 1735862400000}}'),
		(5, '{"before": {"account_id": 2, "name": null}, "after": null, "op": "d", "source": {"lsn": 22, "ts_ms": 1735862400000}}'), (6, NULL),
		(7, '{"before": null, "after": {"account_id": 3, "name": "Bob"}, "op": "c", "source": {"lsn": 22, "ts_ms": 1735862400000}}')`,
	},
	"Airbyte": {
		"airbyte (account_id int, name text, _ab_cdc_lsn numeric, _ab_cdc_updated_at text, _ab_cdc_deleted_at text, _airbyte_extracted_at timestamptz)",
		`(1, 'Ann', 10, '2025-01-01T00:00:00Z', NULL, '2025-01-02'), (2, 'Bob', 11, '2025-01-01T00:00:00Z', NULL, '2025-01-02')`,
		`(2, 'Bob', 11, '2025-01-01T00:00:00Z', NULL, '2025-01-04'), (1, 'Anna', 20, '2025-01-03T00:00:00Z', NULL, '2025-01-04'),
		(2, NULL, 21, '2025-01-03T00:00:00Z', '2025-01-03T00:00:00Z', '2025-01-04'), (3, 'Bob', 21, '2025-01-03T00:00:00Z', NULL, '2025-01-04')`,
	},
	"AWS DMS": {
		"dms (op text, dms_at timestamp, change_seq text, account_id int, name text)",
		`('I', '2025-01-01', NULL, 1, 'Ann'), ('I', '2025-01-01', NULL, 2, 'Bob')`,
		`('U', '2025-01-03', '001', 1, 'Anne'), ('U', '2025-01-03', '002', 1, 'Anna'), ('D', '2025-01-03', '003', 2, NULL), ('I', '2025-01-03', '004', 3, 'Bob')`,
	},
	"Fivetran": {
		"fivetran (account_id int, name text, _fivetran_deleted boolean, _fivetran_synced timestamptz)",
		`(1, 'Ann', false, '2024-12-31'), (2, 'Bob', false, '2024-12-31')`,
		`(1, 'Anna', false, '2025-01-02'), (2, 'Bob', true, '2025-01-02'), (3, 'Bob', false, '2025-01-02')`,
	},
}

func TestTheRecipesInTheDocs(t *testing.T) {
	page, err := os.ReadFile("../docs/recipes.md")
	must(t, err)
	sections := regexp.MustCompile("(?s)\n## ([^\n]+).*?```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(sections) != len(recipes) {
		t.Fatalf("the page has %d recipes, and the test %d", len(sections), len(recipes))
	}
	each(t, []string{"postgres"}, func(t *testing.T, w *engine.Warehouse) {
		for _, section := range sections {
			t.Run(section[1], func(t *testing.T) {
				feed, s := recipes[section[1]], begin(t, w, fmt.Sprintf("entities: %q", section[2]))
				table := "stage." + regexp.MustCompile(`^\w+`).FindString(feed.table)
				s.sql("CREATE TABLE stage."+feed.table, "INSERT INTO "+table+" VALUES "+feed.first)
				s.play("{load: account, at: d1, want: loaded inserted=2}")
				if section[1] == "Fivetran" {
					s.sql("DELETE FROM " + table)
				}
				s.sql("INSERT INTO " + table + " VALUES " + feed.second)
				s.play(`{load: account, at: d3, want: loaded inserted=1 updated=1 deleted=1 suppressed=1,
					rows: {account: account_id name deleted from to; 1 Ann 0 d1 d3; 1 Anna 0 d3 open; 2 Bob 0 d1 d3; 2 Unknown 1 d3 open; 3 Bob 0 d3 open}}`,
					"{load: account, at: d5, want: unchanged}")
			})
		}
	})
}
