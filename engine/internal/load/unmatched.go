package load

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ddrun/ddrun/engine/internal/extract"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
)

// A list of all valid keys is either a row for each, or their bitmaps.

// isLiveMark is the working column that is 1 for a key which only history has, and 0 for one only on the list.
var isLiveMark = sql.Working("ddrun_live")

func isBitmaps(list sql.Relation) bool { return list.Columns.Has(extract.Bits) }

// isListed holds for a row that is on the list.
func isListed(l *layout.Layout, alias string, list sql.Relation) string {
	if !isBitmaps(list) {
		return l.Among(l.Listed(), alias, list)
	}
	block, position := extract.Place(l.Speller, l.Key[0], alias)
	return "EXISTS " + sql.Sub(sql.SelectOne(list.As("x"), extract.Block.Of("x")+" = "+block,
		extract.HasBit(l.Speller, extract.Bits.Of("x"), extract.Weight(l.Speller, position))))
}

// compareWithList reads the list and the live keys once, and keeps what only one of them has: the live
// keys that are not listed, and the listed values that no live row has, with any other columns that the list
// carries. sources are the user's own relations that the list reads, unless they have been staged.
func compareWithList(b *sql.Script, l *layout.Layout, list sql.Relation, carried sql.Columns, sources ...string) (unlisted, relisted sql.Relation) {
	columns := l.Key.Plus(l.Listed()...)
	var query string
	if isBitmaps(list) {
		query = unmatchedBits(l, list)
	} else {
		query = unmatchedRows(l, list, columns, carried)
	}
	table := copyInputs(b, sql.Scratch{
		Name: "unmatched", Purpose: "compare the list with the live keys", Columns: slices.Concat(columns, carried).Plus(isLiveMark), Joined: columns.Plus(isLiveMark),
	}, query, sources...)
	return table.Pick(l.Key, "u", isLiveMark.Of("u")+" = 1"), table.Pick(l.Listed().Plus(carried...), "u", isLiveMark.Of("u")+" = 0")
}

const listAgainstLiveQuery = `
SELECT {values}
FROM {list} k
FULL JOIN {live_rows} c ON {listed_alike}
WHERE c.ddrun_row IS NULL OR {not_listed}`

func unmatchedRows(l *layout.Layout, list sql.Relation, columns, carried sql.Columns) string {
	listed, live := l.Listed(), l.LiveRows().Pick(columns.Plus(layout.Locator), "c")
	if !l.FullJoin || listed[0].Nullable {
		fromList := columns.As(func(c sql.Column) string { return cmp.Or(sql.When(listed.Has(c), c.Of("k")), l.NullOf(c)) })
		return sql.UnionAll(
			sql.Select(slices.Concat(columns.Of("c"), carried.As(l.NullOf), []string{isLiveMark.As("1")}), live.As("c"), l.NotAmong(listed, "c", list)),
			sql.Select(slices.Concat(fromList, carried.Of("k"), []string{"0"}), list.As("k"), l.NotAmong(listed, "k", live)))
	}
	values := columns.As(func(c sql.Column) string {
		return cmp.Or(sql.When(listed.Has(c), "COALESCE("+c.Of("c")+", "+c.Of("k")+")"), c.Of("c"))
	})
	return sql.Fill(listAgainstLiveQuery, sql.Args{
		"values": slices.Concat(values, carried.Of("k"), []string{isLiveMark.As(sql.OneIf(layout.Locator.Of("c") + " IS NOT NULL"))}),
		"list":   list, "live_rows": live, "listed_alike": l.Match(listed, "c", "k"), "not_listed": listed[0].Of("k") + " IS NULL",
	})
}

const unmatchedBitsQuery = `
SELECT b.ddrun_block + p.ddrun_position AS {key}, {is_live} AS ddrun_live
FROM (
  SELECT u.ddrun_block, MAX(u.ddrun_listed) AS ddrun_listed, MAX(u.ddrun_stored) AS ddrun_stored
  FROM (
    SELECT k.ddrun_block, k.ddrun_bits AS ddrun_listed, 0 AS ddrun_stored FROM {list} k
    UNION ALL
    SELECT c.ddrun_block, 0, c.ddrun_bits FROM {live_blocks} c
  ) u
  GROUP BY u.ddrun_block
  HAVING MAX(u.ddrun_listed) <> MAX(u.ddrun_stored)
) b
CROSS JOIN {positions} p
WHERE {is_live} <> {is_listed}`

// unmatchedBits finds the blocks that differ, and then the keys in them that do.
func unmatchedBits(l *layout.Layout, list sql.Relation) string {
	position, weight := sql.Working("ddrun_position"), sql.Working("ddrun_weight")
	var positions []string
	for i := range extract.BlockSize {
		positions = append(positions, l.OneRow(position.As(strconv.Itoa(i))))
	}
	weights := sql.Select([]string{position.Of("n"), weight.As(extract.Weight(l.Speller, position.Of("n")))}, sql.Sub(sql.UnionAll(positions...))+" n")
	has := func(bits string) string { return sql.OneIf(extract.HasBit(l.Speller, bits, weight.Of("p"))) }
	return sql.Fill(unmatchedBitsQuery, sql.Args{
		"key": l.Key[0].Quoted, "list": list, "live_blocks": extract.Blocks(l.Speller, l.LiveRows().Pick(l.Key, "c").SQL, l.Key[0]),
		"positions": sql.Subquery(sql.Columns{position, weight}, weights), "is_live": has("b.ddrun_stored"), "is_listed": has("b.ddrun_listed"),
	})
}

// stageBitmaps reads a feed of blocks.
func stageBitmaps(b *sql.Script, in layout.Input) sql.Relation {
	return sql.Relation{SQL: ingest(b, in, "", b.SourceColumns(in.Fed[:1])), Columns: sql.Columns{extract.Block, extract.Bits}}
}
