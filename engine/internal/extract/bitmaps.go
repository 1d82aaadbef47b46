package extract

import (
	"strconv"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/plans"
)

// Integer keys are compared in blocks of BlockSize neighbours. A block is its least possible key, and a number
// with a bit for each key that is there. That is exact, and a small part of the keys' size.

// BlockSize keeps the bits within what every platform's arithmetic does exactly.
const BlockSize = 32

// The working columns of a block.
var Block, Bits = sql.Working("ddrun_block"), sql.Working("ddrun_bits")

var anyWholeNumber = plans.Type{Kind: plans.Decimal, Size: 38}

func isWhole(t plans.Type) bool {
	return t.Kind == plans.Int || t.Kind == plans.Decimal && t.Size > 0 && t.Size <= anyWholeNumber.Size && t.Scale == 0
}

// SuitsBitmaps reports whether a list's column can be compared with the entity's key in blocks.
func SuitsBitmaps(l *layout.Layout, listed []plans.Column) bool {
	key := l.Key[0]
	return len(l.Key) == 1 && len(listed) == 1 && !l.Kind.Hashed && len(l.Entity.Detection.SourceKey) == 0 &&
		!key.Nullable && isWhole(key.Type) && isWhole(listed[0].Type)
}

// BitmapInput is the feed of the blocks of a column of some type.
func BitmapInput(s sql.Speller, feed string, key plans.Type) layout.Input {
	block := sql.Bigint
	if key.Kind != plans.Int || key.Size > block.Size {
		block = anyWholeNumber
	}
	in := layout.FeedInput(s, feed, []plans.Column{{Name: Block.Name, Type: block}, {Name: Bits.Name, Type: sql.Bigint}}, nil)
	in.Bitmaps = true
	return in
}

// Place is where a key lies: its block, and its position in that.
func Place(s sql.Speller, key sql.Column, alias string) (block, position string) {
	position = s.Remainder(key.Type, key.Of(alias), strconv.Itoa(BlockSize))
	return key.Of(alias) + " - " + position, position
}

// Weight is the value of the bit at a position.
func Weight(s sql.Speller, position string) string {
	bigint := s.Cast(sql.Bigint)
	return "CAST(POWER(CAST(2 AS " + bigint + "), " + position + ") AS " + bigint + ")"
}

// HasBit holds if the bit of some weight is set.
func HasBit(s sql.Speller, bits, weight string) string {
	return s.Remainder(sql.Bigint, bits, "(2 * "+weight+")") + " >= " + weight
}

const blocksQuery = `
SELECT {block} AS ddrun_block, {bits} AS ddrun_bits
FROM {keys} s
WHERE {key} IS NOT NULL
GROUP BY {block}`

// Blocks is the blocks of some rows' keys.
func Blocks(s sql.Speller, rows string, key sql.Column) sql.Relation {
	block, position := Place(s, key, "s")
	var bits string
	if s.Bitmap != nil {
		bits = s.Bitmap(position)
	} else {
		bits = "CAST(SUM(DISTINCT " + Weight(s, position) + ") AS " + s.Cast(sql.Bigint) + ")"
	}
	return sql.Subquery(sql.Columns{Block, Bits}, sql.Fill(blocksQuery, sql.Args{"block": block, "bits": bits, "keys": rows, "key": key.Of("s")}))
}

// Neighbouring blocks with the same bits have the same number ddrun_run.
const runsQuery = `
SELECT {first} AS ddrun_first, COUNT(*) AS ddrun_blocks, {bits} AS ddrun_shown
FROM (
  SELECT b.ddrun_block, b.ddrun_bits,
    CAST(b.ddrun_block AS DECIMAL(38, 0)) - {size} * ROW_NUMBER() OVER (PARTITION BY b.ddrun_bits ORDER BY b.ddrun_block) AS ddrun_run
  FROM {blocks} b
) r
GROUP BY r.ddrun_bits, r.ddrun_run`

// RunsQuery gives an input's blocks in the form in which they travel: the first of some neighbours that have
// the same bits, how many those are, and the bits.
func RunsQuery(s sql.Speller, in layout.Input, key plans.Column) string {
	return sql.Finish(sql.Fill(runsQuery, sql.Args{
		"first": s.Text(key.Type, "MIN(r.ddrun_block)"), "bits": s.Text(sql.Bigint, "r.ddrun_bits"), "size": strconv.Itoa(BlockSize),
		"blocks": Blocks(s, in.From, s.Column(key.Name, key.Type)),
	}))
}
