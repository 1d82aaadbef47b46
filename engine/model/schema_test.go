package model

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
)

var update = flag.Bool("update", false, "rewrite ddrun.schema.json")

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSchemaFileIsCurrent(t *testing.T) {
	if *update {
		equal(t, os.WriteFile("ddrun.schema.json", JSONSchema(), 0o644), nil)
	}
	if read(t, "ddrun.schema.json") != string(JSONSchema()) {
		t.Error("ddrun.schema.json is stale; run go test ./engine/model -update")
	}
}

func TestSchemaAgreesWithTheModel(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("ddrun.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{
		sample, "entities:", "database: ${URL}\nnaming: {rowhash: h}\nplaceholders: {date: null, int: -1}",
		vault("kind: Tracking_Satellite, parent: l, embryo: yes, sources: [a, {table: t, hubs: {item: [x, y]}}]"),
		store("delete_detection: {method: FULLset, apply_to: []}", "guard: {max_deleted: 10%, min_rows: 5}", "table_options: x"),
		store("history: ${H:-scd1}", "keep_undo: ${N:-3}", "table: 2025"), sourced("{file: f, delimiter: ';', types: {a: date}}"),
		"entites: {}", store("history: scd3"), store("keep_undo: -1"), store("delete_detection: FullSet"), store("nullable_key: 2"),
		store("guard: {max_deleted: 200%}"), sourced("{tabel: t}"), sourced("[a]"), "entities: {e: {source: s, key: []}}",
	}
	for _, example := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(read(t, "../../docs/configuration.md"), -1) {
		mustParse(t, example[1])
		texts = append(texts, example[1])
	}
	for _, text := range texts {
		var parsed any
		equal(t, yaml.Unmarshal([]byte(text), &parsed), nil)
		asJSON, err := json.Marshal(parsed)
		equal(t, err, nil)
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
		equal(t, err, nil)
		_, modelErr := Parse("ddrun.yaml", []byte(text), testEnv)
		if schemaErr := schema.Validate(value); (schemaErr == nil) != (modelErr == nil) {
			t.Errorf("%s\nschema: %v\nmodel: %v", text, schemaErr, modelErr)
		}
	}
}

func TestEverySettingIsDocumented(t *testing.T) {
	doc := read(t, "../../docs/configuration.md")
	var visit func(*shape)
	visit = func(s *shape) {
		if s == nil {
			return
		}
		words := s.enum
		for _, f := range s.fields {
			words = append([]string{f.key}, words...)
			visit(f.shape)
		}
		for _, word := range words {
			if !strings.Contains(doc, "`"+word+"`") && !strings.Contains(doc, "`bg_"+word+"`") {
				t.Errorf("docs/configuration.md lacks `%s`", word)
			}
		}
		visit(s.items)
		visit(s.values)
	}
	visit(projectShape)
}
