package files

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/ddrun/ddrun/plans"
)

// cell turns the values of one column of one file into canonical text.
type cell struct {
	plans.Type
	// keepsEmpty says that an empty result is a value, where it otherwise stands for NULL.
	keepsEmpty bool
	// decoded marks text from another encoding, whose decoder writes U+FFFD for invalid bytes.
	decoded bool

	// mark is the decimal mark if it is given, and seen the one that values have proved so far.
	mark, seen byte
	// wary says that 1.234 needs such proof, and doubt is the first value that awaits it.
	wary  bool
	doubt string

	dates []string
	// latest is the layout of the latest date, which most likely fits the next.
	latest int

	arena strings.Builder
}

func (s *Source) cell(t table, col plans.Column) cell {
	c := cell{Type: col.Type, dates: s.dates, keepsEmpty: col.Type.Kind == plans.Text}
	c.decoded = s.spec.Encoding != "" && !strings.HasPrefix(strings.ToLower(s.spec.Encoding), "utf")
	if s.spec.Decimal != "" {
		c.mark = s.spec.Decimal[0]
	}
	own := t.columns()
	if at := index(own, col.Name); at >= 0 && own[at].Type.Kind != plans.Text {
		c.mark, c.dates = '.', isoDates
		c.keepsEmpty = c.keepsEmpty || c.Kind == plans.Binary
	}
	if csv, ok := t.(*csvTable); ok {
		c.wary = csv.delimiter != ',' || c.Kind == plans.Int
	}
	return c
}

// convert returns the canonical text of s, or an error that continues a sentence about s.
func (c *cell) convert(s string) (string, error) {
	if c.Kind == plans.Text {
		if c.decoded && strings.Contains(s, "\ufffd") {
			return "", errors.New("holds bytes that are invalid in the file's encoding; check the encoding option")
		}
		return s, checkText(s, c.Size)
	}
	if s = strings.TrimSpace(s); s == "" {
		return "", nil
	}
	switch c.Kind {
	case plans.Int, plans.Decimal, plans.Float:
		return c.number(s)
	case plans.Date, plans.Timestamp, plans.TimestampTZ:
		return c.moment(s)
	case plans.Time:
		return c.timeOfDay(s)
	case plans.Bool:
		return boolean(s)
	case plans.UUID:
		id, err := uuid.Parse(s)
		if err != nil || len(s) == 38 && (s[0] != '{' || s[37] != '}') {
			return "", errors.New("is not a UUID")
		}
		if len(s) == 36 {
			return strings.ToLower(s), nil
		}
		return id.String(), nil
	case plans.Binary:
		s = strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(s), `\x`), "0x")
		if _, err := hex.DecodeString(s); err != nil || s == "" {
			return "", errors.New("is not binary data in hex")
		}
		if c.Size > 0 && len(s)/2 > c.Size {
			return "", fmt.Errorf("has %d bytes, but the type holds %d; widen it under types", len(s)/2, c.Size)
		}
	case plans.JSON:
		if !json.Valid([]byte(s)) {
			return "", errors.New("is not valid JSON")
		}
	}
	return s, checkText(s, 0)
}

// keep copies b into a block that many values share, which saves an allocation for each.
func (c *cell) keep(b []byte) string {
	if c.arena.Cap()-c.arena.Len() < len(b) {
		c.arena.Reset()
		c.arena.Grow(4096)
	}
	c.arena.Write(b)
	return c.arena.String()[c.arena.Len()-len(b):]
}

func checkText(s string, size int) error {
	switch {
	case !utf8.ValidString(s):
		return errors.New("is not valid UTF-8; set encoding to the file's, such as windows-1252")
	case strings.IndexByte(s, 0) >= 0:
		return errors.New("holds a NUL character, which not every database can store; remove it, or set encoding if the file is UTF-16")
	case size > 0 && len(s) > size && utf8.RuneCountInString(s) > size:
		return fmt.Errorf("has %d characters, too many for varchar(%d); widen it under types", utf8.RuneCountInString(s), size)
	}
	return nil
}

var booleans = [...]string{"0", "1", "false", "true", "f", "t", "no", "yes", "n", "y", "off", "on"}

func boolean(s string) (string, error) {
	for i, word := range booleans {
		if len(s) == len(word) && strings.EqualFold(s, word) {
			return booleans[i%2], nil
		}
	}
	return "", errors.New("is not a boolean; write true or false, yes or no, 1 or 0")
}
