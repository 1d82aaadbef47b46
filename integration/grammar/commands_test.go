//go:build platforms

package grammar

import (
	"strings"
	"testing"
	"time"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/integration/conformance"
	"github.com/ddrun/ddrun/plans"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func arrange(t *testing.T, w *engine.Warehouse, setup conformance.Setup) (*conformance.Stage, *model.Entity) {
	stage := must(conformance.NewStage(t.Context(), w, "s"))
	if err := stage.Arrange(t.Context(), setup); err != nil {
		t.Fatal(err)
	}
	return stage, must(stage.Entity("item"))
}

// The scenarios leave out the commands that only report.
func TestReportsAndStatementsPerLoad(t *testing.T) {
	eachPlatform(t, func(t *testing.T, w *engine.Warehouse) {
		ctx := t.Context()
		stage, item := arrange(t, w, conformance.Setup{
			Entities: "item: {source: stage.src, key: id, delete_detection: {method: FullSet}, guard: {checks: {one: SELECT id FROM stage.src WHERE id < 0}}}",
			Tables:   map[string]string{"src": "id integer, name varchar(9)"},
			Set:      map[string]string{"src": "1 a; 2 a"},
		})
		e := stage.Engine
		for _, r := range []engine.Result{e.Validate(ctx, item), e.LoadOne(ctx, item, engine.LoadOptions{}), e.Validate(ctx, item)} {
			if r.Err != nil {
				t.Fatal(r.Err, r.Notes)
			}
		}
		if err := stage.Arrange(ctx, conformance.Setup{Set: map[string]string{"src": "1 b; 3 a"}}); err != nil {
			t.Fatal(err)
		}
		db := w.DB.(*standIn)
		db.statements, item.Guard.Checks = 0, nil
		if r := (&engine.Engine{Project: e.Project, Warehouse: w}).LoadOne(ctx, item, engine.LoadOptions{}); r.Status != engine.Loaded {
			t.Fatal(r.Status, r.Err)
		}
		// The docs state these.
		if want := map[string]int{"sqlserver": 16, "fabric": 21, "oracle": 19}[w.Dialect.Name]; db.statements != want {
			t.Errorf("a load took %d statements, not %d", db.statements, want)
		}
		rows := 0
		if err := e.History(ctx, item, []string{"2"}, time.Time{}, func([]plans.Column, drivers.Row) error { rows++; return nil }); rows != 2 {
			t.Errorf("history has %d rows: %v", rows, err)
		}
		if _, attempts, err := e.Status(ctx, 5); len(attempts[item]) != 2 {
			t.Errorf("status: %v, %v", attempts, err)
		}
	})
}

// No stand-in has these types, so their plans are only read: the catalog is made to report them.
func TestPlansForNativeTypes(t *testing.T) {
	type column struct{ native, collation, want string }
	columns := map[string][]column{
		"sqlserver": {
			{"timestamp", "", "CAST(s.[a] AS binary(8)) AS [a]"},
			{"ntext", "", "[b] nvarchar(max)"},
			{"money", "", "AS decimal(19,4)) AS varchar(41))"},
			{"datetime", "", "AS datetime2(7)) AS datetime)"},
			{"xml(typed)", "", "CAST(s.[e] AS xml) AS [e]"},
			{"char(2)", "Greek_CI_AS", "CAST(N'Un' AS char(2)) COLLATE Greek_CI_AS"},
		},
		"fabric": {
			{"nvarchar(10)", "", "CAST(s.[a] AS varchar(40)) AS [a]"},
			{"datetime", "", "[b] datetime2(3)"},
			{"money", "", "[c] decimal(19,4)"},
			{"tinyint", "", "[d] smallint"},
			{"real", "", "[e] real"},
			{"uniqueidentifier", "", "'00000000-0000-0000-0000-000000000000'"},
		},
		"oracle": {
			{"CLOB", "", `DBMS_LOB.COMPARE(s."A", `},
			{"BLOB", "", "TO_BLOB(HEXTORAW(NULL))"},
			{"NVARCHAR2(9)", "", "CAST('Unknown' AS NVARCHAR2(9))"},
			{"XMLTYPE", "", `XMLSERIALIZE(CONTENT s."D" AS CLOB)`},
			{"NUMBER", "", "'TM9'"},
			{"CHAR(2 BYTE)", "", "CAST('Un' AS CHAR(2 BYTE))"},
		},
	}
	eachPlatform(t, func(t *testing.T, w *engine.Warehouse) {
		stage, item := arrange(t, w, conformance.Setup{
			Entities: "item: {source: stage.src, key: id, change_detection: hash, delete_detection: {method: FullSet, keep_list: stage.list}}",
			Tables:   map[string]string{"src": "a text, b text, c text, d text, e text, f text, id varchar(9)", "list": "id varchar(9)"},
		})
		d, catalog := w.Dialect, w.Dialect.Catalog
		d.Catalog = func(d *dialect.Dialect, ask dialect.Ask, names []dialect.Name) (dialect.Catalog, error) {
			found, err := catalog(d, ask, names)
			for i, c := range columns[d.Name] {
				found.Resolve(d, dialect.Name{Schema: "s", Table: "src"}).Columns[i].Type = d.Type(c.native, c.collation)
			}
			if d.Name == "sqlserver" {
				found.Resolve(d, dialect.Name{Schema: "s", Table: "list"}).Columns[0].Type.Collation = "Polish_CS_AS"
			}
			return found, err
		}
		plan := must(stage.Engine.Plan(t.Context(), item, engine.LoadOptions{}, nil))
		for _, phase := range plan.Phases {
			for _, step := range phase.Steps {
				if err := check(d.Name, plans.Values{}.Bind(step.SQL, func(kind plans.Kind, _ string) string { return d.TypedNull(plans.Type{Kind: kind}) })); err != nil {
					t.Error(err)
				}
			}
		}
		for _, c := range columns[d.Name] {
			if !strings.Contains(plan.String(), c.want) {
				t.Errorf("%s: the plan lacks %s", c.native, c.want)
			}
		}
		if d.Name == "sqlserver" && !strings.Contains(plan.String(), "s.[id] COLLATE DATABASE_DEFAULT AS [id]") {
			t.Error("the list's key does not take the collation of the entity's")
		}
	})
}
