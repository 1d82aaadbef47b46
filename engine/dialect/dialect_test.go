package dialect

import (
	"reflect"
	"slices"
	"testing"
)

// optional lists the functions of Source and Warehouse that the planner tests for nil, or does without
// on a platform that has some capability. A new function is required until it is listed here.
func optional(d *Dialect) []string {
	names := []string{
		"AwaitRefill", "IsNull", "Masked", "TryLock", "ToUTC", "Null", "Convert", "Storable", "HasTypes", "Allowed", "Grant", "AlterView",
		"Shield", "BeforeAlter", "CreateIndex", "Constrain", "ForgetSamples", "Owns", "Pin", "Purge",
	}
	if d.Merge {
		names = append(names, "Update", "Delete")
	}
	if d.Transactions {
		names = append(names, "Assert", "Interrupt")
	}
	if !d.LastingScratch {
		names = append(names, "ListScratch")
	}
	return names
}

func TestEachDialectIsComplete(t *testing.T) {
	for _, name := range Names() {
		d, err := Get(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range []any{d.Source, d.Warehouse} {
			for field, value := range reflect.ValueOf(part).Fields() {
				if value.Kind() == reflect.Func && value.IsNil() && !slices.Contains(optional(d), field.Name) {
					t.Errorf("%s lacks %s", name, field.Name)
				}
			}
		}
		if d.Now == "" {
			t.Errorf("%s lacks Now", name)
		}
	}
}
