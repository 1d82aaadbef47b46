package layout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Renamed gives an input's columns their stored names. An input that does not have a new name is left as it
// is, so that older extracts still load.
func (in Input) Renamed(s sql.Speller, renames []model.Rename) Input {
	columns, fed, former := slices.Clone(in.Columns), slices.Clone(in.Fed), map[string]string{}
	for _, rename := range renames {
		if i, ok := sql.Lookup(in.Columns, rename.Source); ok {
			columns[i].Name = s.FoldPlain(rename.Stored)
			former[columns[i].Name] = in.Columns[i].Name
			if fed != nil {
				fed[i].Name = columns[i].Name
			}
		}
	}
	if len(former) == 0 {
		return in
	}
	if in.Columns, in.Fed, in.Renames = columns, fed, former; in.Feed == "" {
		in.From = in.Renaming(s, columns, in.From)
	}
	return in
}

// Renaming reads some of the input's columns from a relation that has them under the source's names.
func (in Input) Renaming(s sql.Speller, columns []plans.Column, relation string) string {
	if in.Renames == nil {
		return relation
	}
	return sql.Sub(sql.Select(append(s.SourceColumns(columns).As(func(c sql.Column) string {
		return "s." + s.Quote(cmp.Or(in.Renames[c.Name], c.Name))
	}), in.Marks.Of("s")...), relation+" s"))
}

// SourceNames gives some stored columns the names that they have in the source now.
func SourceNames(names []string, renames []model.Rename) []string {
	names = slices.Clone(names)
	for i, name := range names {
		if j := slices.IndexFunc(renames, func(r model.Rename) bool { return strings.EqualFold(r.Stored, name) }); j >= 0 {
			names[i] = renames[j].Source
		}
	}
	return names
}
