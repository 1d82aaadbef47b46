package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

var shortNames = map[string]string{
	"deleted": "bg_isdeleted", "from": "bg_validfromtimestamp", "to": "bg_validtotimestamp",
	"start": "bg_starttimestamp", "loaded": "bg_loadtimestamp", "appearance": "bg_appearance", "system": "bg_sourcesystem",
}

// judge holds a command's result against Want, Says and NeverSays.
func (e Expect) judge(r engine.Result) error {
	status, counts, _ := strings.Cut(e.Want, " ")
	if status == "" && r.Err != nil || status != "" && status != r.Status {
		return errors.Join(fmt.Errorf("got status %s %+v, want %s", r.Status, r.Counts, cmp.Or(e.Want, "success")), r.Err)
	}
	got := map[string]int64{
		"inserted": r.Inserted, "updated": r.Updated, "deleted": r.Deleted, "restored": r.Restored, "suppressed": r.Suppressed, "stale": r.Stale,
		"skipped": r.Skipped, "errors": r.Errors,
	}
	if strings.Contains(counts, "source_rows") {
		got["source_rows"] = r.SourceRows
	}
	want := map[string]int64{}
	for count := range strings.FieldsSeq(counts) {
		name, number, _ := strings.Cut(count, "=")
		want[name], _ = strconv.ParseInt(number, 10, 64)
	}
	for _, m := range []map[string]int64{got, want} {
		maps.DeleteFunc(m, func(_ string, n int64) bool { return n == 0 })
	}
	if counts != "" && !maps.Equal(got, want) {
		return fmt.Errorf("got counts %v, want %v", got, want)
	}
	said := fmt.Sprint(r.Err, r.Notes)
	for _, text := range slices.Concat(e.Says, e.NeverSays) {
		if wanted := slices.Contains(e.Says, text); strings.Contains(strings.ToLower(said), strings.ToLower(text)) != wanted {
			return fmt.Errorf("%q should %s in: %s", text, map[bool]string{true: "be", false: "not be"}[wanted], said)
		}
	}
	return nil
}

// byObject gives each object of a key that lists several its own entry.
func byObject(grouped map[string]string) map[string]string {
	single := map[string]string{}
	for objects, value := range grouped {
		for object := range strings.FieldsSeq(objects) {
			single[object] = value
		}
	}
	return single
}

// Check holds the warehouse against Rows, Columns, Absent, Changes and Audit.
func (s *Stage) Check(ctx context.Context, e Expect) error {
	var problems []error
	for entity, want := range e.Audit {
		problems = append(problems, s.checkAudit(ctx, entity, want))
	}
	for entity, want := range byObject(e.Changes) {
		problems = append(problems, s.checkChanges(ctx, entity, want))
	}
	rows, columns := byObject(e.Rows), byObject(e.Columns)
	objects := slices.Concat(slices.Collect(maps.Keys(rows)), slices.Collect(maps.Keys(columns)), e.Absent)
	if len(objects) == 0 {
		return errors.Join(problems...)
	}
	catalog, err := s.catalog(ctx, objects)
	if err != nil {
		return err
	}
	slices.Sort(objects)
	for _, object := range slices.Compact(objects) {
		var err error
		switch table, absent := catalog.Find(s.d, s.name(object)), slices.Contains(e.Absent, object); {
		case table == nil && !absent:
			err = errors.New("does not exist")
		case table != nil && absent:
			err = errors.New("should not exist")
		case table != nil:
			err = errors.Join(checkColumns(table, columns[object]), s.checkRows(ctx, table, rows[object]))
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", object, err))
		}
	}
	return errors.Join(problems...)
}

func (s *Stage) checkAudit(ctx context.Context, entity, want string) error {
	rows, err := drivers.Collect(ctx, s.Conn, fmt.Sprintf("SELECT %s FROM %s WHERE %s = %s ORDER BY %s", s.quote("status"),
		s.qualify(model.AuditTable), s.quote("entity"), s.d.String(s.prefix+entity), s.quote("started_at")))
	if got := strings.Join(slices.Concat(rows...), " "); err == nil && got != want {
		return fmt.Errorf("the audit of %s has %q, want %q", entity, got, want)
	}
	return err
}

func (s *Stage) checkChanges(ctx context.Context, name, text string) error {
	entity, err := s.Entity(name)
	rows, bad := parseRows(text)
	since, _ := parseTime("d1")
	if err = errors.Join(err, bad); err != nil {
		return err
	}
	var got, want []string
	for _, row := range rows {
		want = append(want, row[0].String+" "+row[1].String+" "+canonical(row[2].String, plans.Timestamp))
	}
	s.Engine.Changes(ctx, []*model.Entity{entity}, engine.ChangesOptions{Since: since}, func(c engine.Change) error {
		got = append(got, c.Key[0].String+" "+c.Kind+" "+c.LoadTime.Format(plans.TimeLayout))
		return nil
	}, func(r engine.Result) { err = r.Err })
	return errors.Join(err, difference("the changes of "+name, got, want))
}

func checkColumns(table *dialect.Table, names string) error {
	if names == "" {
		return nil
	}
	var got, want []string
	for _, c := range table.Columns {
		got = append(got, strings.ToLower(c.Name))
	}
	for name := range strings.FieldsSeq(names) {
		want = append(want, cmp.Or(shortNames[name], name))
	}
	return difference("columns", got, want)
}

func (s *Stage) checkRows(ctx context.Context, table *dialect.Table, text string) error {
	rows, err := parseRows(text)
	if err != nil || len(rows) == 0 {
		return err
	}
	var columns []plans.Column
	var header, want []string
	for _, cell := range rows[0] {
		name := cmp.Or(shortNames[cell.String], cell.String)
		i := slices.IndexFunc(table.Columns, func(c plans.Column) bool { return strings.EqualFold(c.Name, name) })
		if i < 0 {
			return fmt.Errorf("has no column %s", name)
		}
		columns, header = append(columns, table.Columns[i]), append(header, cell.String)
	}
	for i, row := range rows[1:] {
		if len(row) != len(columns) {
			return fmt.Errorf("expected row %d has %d cells for %d columns", i+1, len(row), len(columns))
		}
		want = append(want, formatRow(row, columns))
	}
	got, err := s.read(ctx, table.Name, columns)
	if err != nil {
		return err
	}
	return difference("rows of ("+strings.Join(header, " ")+")", got, want)
}

func (s *Stage) read(ctx context.Context, table dialect.Name, columns []plans.Column) (rows []string, err error) {
	cells := make([]string, len(columns))
	for i, c := range columns {
		cells[i] = fmt.Sprintf("%s AS c%d", s.d.Text(c.Type, s.d.Quote(c.Name)), i)
	}
	err = s.Conn.Query(ctx, "SELECT "+strings.Join(cells, ", ")+" FROM "+s.d.Qualify(table), func(row drivers.Row) error {
		rows = append(rows, formatRow(row, columns))
		return nil
	})
	slices.Sort(rows)
	return rows, err
}

// Dump reads every table and view of the entities that has rows, but for the undo journals.
func (s *Stage) Dump(ctx context.Context) (map[string][]string, error) {
	catalog, err := s.catalog(ctx, s.objects())
	dump := map[string][]string{}
	for _, object := range s.objects() {
		if table := catalog.Find(s.d, s.name(object)); err == nil && table != nil && !strings.HasSuffix(object, model.JournalTable) {
			var rows []string
			if rows, err = s.read(ctx, table.Name, table.Columns); len(rows) > 0 {
				dump[object] = rows
			}
		}
	}
	return dump, err
}

// difference compares two lists in any order, counting repeats.
func difference(what string, got, want []string) error {
	surplus := map[string]int{}
	for _, line := range got {
		surplus[line]++
	}
	for _, line := range want {
		surplus[line]--
	}
	report := ""
	for _, line := range slices.Sorted(maps.Keys(surplus)) {
		report += strings.Repeat("\n  unexpected "+line, max(surplus[line], 0)) + strings.Repeat("\n  missing    "+line, max(-surplus[line], 0))
	}
	if report == "" {
		return nil
	}
	return fmt.Errorf("%s differ:%s", what, report)
}
