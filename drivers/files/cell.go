package files

import (
	"errors"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/plans"
	"github.com/ddrun/ddrun/plans/value"
)

// cell turns the values of one column of one file into canonical text.
type cell struct {
	value.Parser
	// nulls are the texts that stand for NULL.
	nulls []string
	// keepsEmpty says that an empty result is a value, where it otherwise stands for NULL.
	keepsEmpty bool
	// decoded marks text from another encoding, whose decoder writes U+FFFD for invalid bytes.
	decoded bool
	// sorted marks a column that is declared as JSON.
	sorted bool
}

func (s *Source) cell(f *file, col plans.Column) cell {
	spec := s.spec
	c := cell{Parser: value.Parser{Type: col.Type, Dates: s.dates, EndlessTime: spec.EndlessTime, MaxFraction: spec.MaxFraction[col.Type.Kind]}}
	c.nulls, c.keepsEmpty, c.sorted = spec.NullValues, c.Kind == plans.Text, c.Kind == plans.JSON && index(spec.Types, col.Name) >= 0
	c.decoded = c.Kind == plans.Text && spec.Encoding != "" && !strings.HasPrefix(strings.ToLower(spec.Encoding), "utf")
	if spec.Decimal != "" {
		c.DecimalMark = spec.Decimal[0]
	}
	if at := index(f.cols, col.Name); at >= 0 && f.cols[at].Type.Kind != plans.Text {
		c.DecimalMark, c.Dates = '.', nil
		c.keepsEmpty = c.keepsEmpty || c.Kind == plans.Binary
	}
	if f.layout != nil && f.folder(col.Name) == nil {
		c.MayGroupByPoint = f.layout.delimiter != "," || c.Kind == plans.Int
		if c.Kind == plans.Text {
			c.nulls = nil // the reader has matched them, since only it sees the quotes
		}
	}
	return c
}

// convert returns the canonical text of s, or an error that continues a sentence about s.
func (c *cell) convert(s string) (text string, valid bool, err error) {
	if c.nulls != nil && (slices.Contains(c.nulls, s) || c.Kind != plans.Text && slices.Contains(c.nulls, strings.TrimSpace(s))) {
		return "", false, nil
	}
	if c.decoded && strings.Contains(s, "\ufffd") {
		return "", false, errors.New("holds bytes that are invalid in the file's encoding; check the encoding option")
	}
	if text, err = c.Parse(s); c.sorted {
		text = sortedJSON(text)
	}
	return text, text != "" || c.keepsEmpty, err
}
