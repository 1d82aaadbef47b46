package files

import (
	"cmp"
	"database/sql"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/plans"
	"github.com/ddrun/ddrun/plans/value"
)

// candidates come in order of preference.
var candidates = []plans.Type{
	{Kind: plans.Int, Size: 8}, {Kind: plans.Decimal}, {Kind: plans.Bool},
	{Kind: plans.Date}, {Kind: plans.Timestamp, Size: 6}, {Kind: plans.TimestampTZ, Size: 6},
}

// guess is what one column's values have shown.
type guess struct {
	// cells holds the candidates that every value has fitted.
	cells            []*cell
	hashes           []uint64
	values           int
	whole, fractions int
	// markers are the values that may stand for NULL, and first some of the others.
	markers, first []string
	// null and empty say that the column has a NULL and an empty string.
	null, empty bool
	// escaped has each character that follows a backslash.
	escaped string
}

func (g *guess) see(v sql.NullString) {
	s := v.String
	if g.null, g.empty = g.null || !v.Valid, g.empty || v.Valid && s == ""; s == "" {
		return
	}
	if g.values++; len(s) <= 4 && slices.Contains(nullMarkers, s) {
		if !slices.Contains(g.markers, s) {
			g.markers = append(g.markers, strings.Clone(s))
		}
		return
	}
	if len(g.first) < 5000 {
		g.first = append(g.first, strings.Clone(s[:min(len(s), 64)]))
	}
	for _, rest, ok := strings.Cut(s, `\`); ok; _, rest, ok = strings.Cut(rest[min(1, len(rest)):], `\`) {
		if next := cmp.Or(rest, "$")[:1]; !strings.Contains(g.escaped, next) {
			g.escaped += next
		}
	}
	g.cells = slices.DeleteFunc(g.cells, func(c *cell) bool {
		text, err := c.Parse(s)
		if err != nil {
			return true
		}
		switch body := strings.TrimPrefix(s, "-"); c.Kind {
		case plans.Int:
			return text != s // 00123, +49 and 1.0 would change
		case plans.Decimal:
			whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
			g.whole, g.fractions = max(g.whole, len(whole)), max(g.fractions, len(fraction))
			// Codes, phone numbers and addresses can pass for padded or grouped numbers.
			return value.Digits(body) == 0 || body[0] == '0' && value.Digits(body) > 1 || strings.ContainsAny(s, "eE") ||
				fraction == "" && text != s && c.DecimalMark == 0
		case plans.Bool:
			return !strings.EqualFold(s, "true") && !strings.EqualFold(s, "false")
		case plans.Date:
			return strings.Contains(s, ":") || value.Digits(s) == len(s)
		case plans.TimestampTZ:
			c.Kind = plans.Timestamp
			_, err = c.Parse(s)
			c.Kind = plans.TimestampTZ
			return err == nil && !strings.HasSuffix(text, "infinity") // a value without an offset is not known to be UTC
		default:
			return value.Digits(s) == len(s)
		}
	})
}

func (g *guess) result() (plans.Type, bool) {
	if len(g.first) == 0 || len(g.cells) == 0 {
		return plans.Type{}, false
	}
	c := g.cells[0]
	if c.Kind != plans.Decimal {
		return c.Type, true
	}
	// Later files get room for values a thousand times as large.
	t, need := plans.Type{Kind: plans.Decimal, Size: 18, Scale: max(g.fractions, 2)}, g.whole+3
	if need+t.Scale > t.Size {
		t.Size = 38
	}
	return t, g.fractions > 0 && need+t.Scale <= t.Size && c.Ambiguous() == ""
}

// likelyKey prefers what is named like a key, even a pair, to a column that happens to be unique.
func likelyKey(cols []plans.Column, guesses []guess) []string {
	var named, all []int
	for i, col := range cols {
		kind := col.Type.Kind
		if g := guesses[i]; g.values == 0 || g.values < len(g.hashes) ||
			kind == plans.Float || kind == plans.Bool || kind == plans.JSON || col.Type.Scale > 0 {
			continue
		}
		if all = append(all, i); endsInWord(col.Name, keyWords) {
			named = append(named, i)
		}
	}
	var tries [][]int
	for _, group := range [][]int{named, all} {
		for _, i := range group {
			tries = append(tries, []int{i})
		}
		for n, j := range group[:min(len(group), 6)] {
			for _, i := range group[:n] {
				tries = append(tries, []int{i, j})
			}
		}
	}
	for _, try := range tries {
		var key []string
		sums := make([]uint64, len(guesses[0].hashes))
		for _, i := range try {
			key = append(key, cols[i].Name)
			for row, hash := range guesses[i].hashes {
				sums[row] = sums[row]*31 + hash
			}
		}
		if slices.Sort(sums); len(slices.Compact(sums)) == len(sums) {
			return key
		}
	}
	return nil
}

var (
	keyWords = []string{"id", "key", "code", "no", "nr", "number", "sku", "uuid", "guid", "bk", "pk"}
	// Such columns stay text even if all digits, since tomorrow's value may start with a zero.
	labelWords = []string{"code", "sku", "zip", "zipcode", "postcode", "phone", "mobile", "fax", "ean", "isbn", "version"}
)

// endsInWord matches the last word of customer_id, CustomerId and "customer id".
func endsInWord(name string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		at := len(name) - len(word)
		return at >= 0 && strings.EqualFold(name[at:], word) && (at == 0 || name[at] <= 'Z' && name[at-1] >= 'a' || strings.ContainsRune("_ -.", rune(name[at-1])))
	})
}
