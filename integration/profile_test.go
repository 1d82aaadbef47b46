package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ddrun/ddrun/engine"
)

// The expressions that each tool builds on Postgres with its default settings.

func automateDV(columns ...string) string {
	var values, nulls []string
	for _, c := range columns {
		value := "nullif(upper(trim(" + c + "::varchar)), '')"
		if len(columns) == 1 {
			return "decode(md5(" + value + "), 'hex')"
		}
		values, nulls = append(values, "coalesce("+value+", '^^')"), append(nulls, "^^")
	}
	return fmt.Sprintf("decode(md5(nullif(concat_ws('||', %s), '%s')), 'hex')", strings.Join(values, ", "), strings.Join(nulls, "||"))
}

func datavault4dbt(columns ...string) string {
	var values []string
	for _, c := range columns {
		value := `regexp_replace(btrim(` + c + `::varchar, ' '), '\\', '\\\\')`
		value = `regexp_replace(` + value + `, '"', 'dv4dbt-quote-replacement')`
		value = `replace(replace(` + value + `, '^^', 'dv4dbt-null-replacement'), '||', 'dv4dbt-concat-replacement')`
		values = append(values, `'"' || `+value+` || '"'`)
	}
	form := "upper(concat_ws('||', " + strings.Join(values, ", ") + "))"
	for _, control := range []string{`\n`, `\t`, `\v`, `\r`} {
		form = "regexp_replace(" + form + ", '" + control + "', '')"
	}
	return "md5(" + form + `) COLLATE "C"`
}

func TestProfilesMatchTheirToolsOnPostgres(t *testing.T) {
	for profile, hash := range map[string]func(...string) string{"automatedv": automateDV, "datavault4dbt": datavault4dbt} {
		t.Run(profile, func(t *testing.T) {
			each(t, postgres, func(t *testing.T, w *engine.Warehouse) {
				s := begin(t, w, "settings: 'hash: {profile: "+profile+"}'\n"+`entities: |
  word: {kind: hub, source: stage.src, key: name}
  mixed: {kind: hub, source: stage.src, key: [note, n, amount, due, seen, zoned, id, flag, padded]}
  both: {kind: link, source: stage.src, hubs: {word: word, mixed: mixed}}`)
				// Every text of three of these pieces, as a note and within a name.
				s.sql(`CREATE TABLE stage.src AS
WITH piece AS (SELECT unnest(ARRAY['', ' ', 'é', 'q', '\', '"', '|', '^', E'\t', E'\n', E'\r', chr(11)]) AS p),
  made AS (SELECT a.p || b.p || c.p AS note, (row_number() OVER ())::int AS n FROM piece a, piece b, piece c)
SELECT (note || n || note) COLLATE "und-x-icu" AS name, note, n, (n / 4.0)::numeric(8,2) AS amount, DATE '2025-01-01' + n AS due,
  TIMESTAMP '2025-01-01' + n * INTERVAL '0.25 s' AS seen, TIMESTAMPTZ '2025-01-01 00:00+02' AS zoned, md5(note)::uuid AS id,
  n % 2 = 0 AS flag, 'p'::char(4) AS padded
FROM made`, "SET TimeZone = 'UTC'")
				s.play("{load: word mixed both, at: d1, want: loaded inserted=1728}")
				mixed := strings.Fields("note n amount due seen zoned id flag padded")
				for table, want := range map[string]string{
					"hub_hk FROM stage.word":                     hash("name"),
					"hub_hk FROM stage.mixed":                    hash(mixed...),
					"link_hk, word_hk, mixed_hk FROM stage.both": hash(append([]string{"name"}, mixed...)...) + ", " + hash("name") + ", " + hash(mixed...),
				} {
					s.expect("SELECT COUNT(*) FROM (SELECT "+want+" FROM stage.src INTERSECT SELECT "+table+") same", "1728")
				}
			})
		})
	}
}

func TestProfilesHashAKeyWithNullPartsAsTheirToolsDo(t *testing.T) {
	zero := strings.Repeat("0", 32)
	for profile, want := range map[string]string{
		"automatedv":    "SELECT coalesce(" + automateDV("a", "b") + ", decode('" + zero + "', 'hex')) FROM stage.src",
		"datavault4dbt": `VALUES (md5('"1"||"X"')), (md5('"2"||^^')), (md5('^^||"Y"')), ('` + zero + `')`,
	} {
		t.Run(profile, func(t *testing.T) {
			each(t, postgres, func(t *testing.T, w *engine.Warehouse) {
				s := begin(t, w, "settings: 'hash: {profile: "+profile+"}'\n"+`entities: "hub: {kind: hub, source: stage.src, key: [a, b], null_key: zero}"`)
				s.play(`{tables: {src: "a integer, b varchar(9)"}, set: {src: 1 x; 2 NULL; NULL y; NULL NULL}, load: hub, want: loaded inserted=4}`)
				s.expect("SELECT COUNT(*) FROM ("+want+" INTERSECT SELECT hub_hk FROM stage.hub) same", "4")
			})
		})
	}
}

func TestHistoryFindsAKeyUnderEveryHash(t *testing.T) {
	each(t, []string{"duckdb", "postgres"}, func(t *testing.T, w *engine.Warehouse) {
		for _, hash := range []string{"normalize: [trim, upper]", "profile: automatedv", "profile: datavault4dbt", "profile: automatedv, algorithm: sha256"} {
			s := begin(t, w, "settings: 'hash: {"+hash+"}'\n"+`entities: |
  hub: {kind: hub, source: stage.src, key: [code, amount]}
  sat: {kind: satellite, parent: hub, source: stage.src}
  seen: {kind: tracking_satellite, parent: hub}
tables: {src: "code varchar(9), amount decimal(8,2), name varchar(9)"}`)
			s.play("{set: {src: a|b 5 old; c 5 other}, load: hub sat seen, at: d1}", "{set: {src: A|B 5 new; c 5 other}, load: sat seen, at: d2}")
			for name, want := range map[string]int{"hub": 1, "sat": 2, "seen": 2} {
				entity, err := s.Entity(name)
				must(t, err)
				if rows := s.countHistory(entity, " a|B", "5"); rows != want {
					t.Errorf("%s, %s: got %d rows, want %d", hash, name, rows, want)
				}
			}
		}
	})
}
