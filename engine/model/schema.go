package model

import (
	"encoding/json"
	"strings"
)

type object = map[string]any

// JSONSchema describes ddrun.yaml to editors. It is generated from the shapes that check a file.
func JSONSchema() []byte {
	defs := object{}
	root := projectShape.jsonSchema(defs)
	root["$schema"], root["title"], root["definitions"] = "http://json-schema.org/draft-07/schema#", "ddrun.yaml", defs
	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // only maps, lists, strings and booleans go in
	}
	return append(text, '\n')
}

func (s *shape) jsonSchema(defs object) object {
	forms := s.scalarSchemas()
	if s.items != nil {
		list := object{"type": "array", "items": s.items.jsonSchema(defs)}
		if !s.mayBeEmpty {
			list["minItems"] = 1
		}
		if forms = append(forms, list); s.jsonType == "" {
			forms = append(forms, s.items.scalarSchemas()...)
		}
	}
	if s.values != nil {
		forms = append(forms, object{"type": "object", "additionalProperties": s.values.jsonSchema(defs)})
	}
	if s.fields != nil {
		properties := object{}
		for _, f := range s.fields {
			property := f.shape.jsonSchema(defs)
			property["description"] = f.doc
			properties[f.key] = property
		}
		forms = append(forms, object{"type": "object", "properties": properties, "additionalProperties": false})
	}
	if s.nullable {
		forms = append(forms, object{"type": "null"})
	}
	schema := forms[0]
	if len(forms) > 1 {
		schema = object{"anyOf": forms}
	}
	if s.def == "" {
		return schema
	}
	defs[s.def] = schema
	// Draft 7 ignores what stands beside $ref, such as a description.
	return object{"allOf": []object{{"$ref": "#/definitions/" + s.def}}}
}

func (s *shape) scalarSchemas() []object {
	matching := func(pattern string) object { return object{"type": "string", "pattern": pattern + `|\$\{`} }
	switch {
	case s.enum != nil:
		return []object{{"enum": s.enum}, matching(anyCase(s.enum...))}
	case s.jsonType == "boolean":
		return []object{{"type": "boolean"}, matching(anyCase("true", "false", "yes", "no", "on", "off"))}
	case s.pattern != nil && s.pattern.MatchString("10"):
		return []object{{"type": "integer", "minimum": 0}, matching(s.pattern.String())}
	case s.pattern != nil:
		return []object{matching(s.pattern.String())}
	case s.jsonType != "":
		// Unquoted text such as 2025 or true is a number or a boolean to an editor.
		return []object{{"type": []string{"string", "number", "boolean"}}}
	}
	return nil
}

// anyCase spells a pattern for words in any letter case, for which JSON Schema has no flag.
func anyCase(words ...string) string {
	var pattern strings.Builder
	for _, r := range strings.ToLower(strings.Join(words, "|")) {
		if 'a' <= r && r <= 'z' {
			pattern.WriteString("[" + strings.ToUpper(string(r)) + string(r) + "]")
		} else {
			pattern.WriteRune(r)
		}
	}
	return "^(" + pattern.String() + ")$"
}
