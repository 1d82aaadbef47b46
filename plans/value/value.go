// Package value reads text as a value of a type, and gives the canonical text that package plans
// defines. It refuses what the type would cut or round, so that a cast in SQL can do neither.
package value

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

// Parse reads one value that a user typed. Its error continues a sentence about the text.
func Parse(t plans.Type, text string) (string, error) {
	p := Parser{Type: t}
	canonical, err := p.Parse(text)
	if err == nil && canonical == "" && t.Kind != plans.Text && t.Kind != plans.Binary {
		err = errors.New("is blank")
	}
	return canonical, err
}

// Parser reads the values of one column, which must agree on their decimal mark.
type Parser struct {
	plans.Type
	// DecimalMark is '.' or ',', or 0 to take it from the values.
	DecimalMark byte
	// MayGroupByPoint says that 1.234 could mean 1234, unless another value proves the decimal mark.
	MayGroupByPoint bool
	// Dates comes from DateLayouts. Nil stands for the forms that have only one reading.
	Dates []string
	// MaxFraction is how many digits of a second the warehouse holds, if that is known, and EndlessTime
	// says that its dates reach infinity.
	MaxFraction int
	EndlessTime bool

	// provenMark is the decimal mark that the values so far have proved, and unproven the first
	// value that needs such proof.
	provenMark byte
	unproven   string
	// lastDate and lastClock index the layouts of the previous value.
	lastDate, lastClock int
	arena               strings.Builder
}

// Ambiguous returns a value such as 1.234 if no other has shown what its point means, or else "".
func (p *Parser) Ambiguous() string {
	if p.provenMark != 0 {
		return ""
	}
	return p.unproven
}

// Parse returns the canonical text of s, or an error that continues a sentence about s. A blank
// value of any type but text gives "".
func (p *Parser) Parse(s string) (string, error) {
	if p.Kind == plans.Text {
		return s, CheckText(s, p.Size)
	}
	if s = strings.TrimSpace(s); s == "" {
		return "", nil
	}
	switch p.Kind {
	case plans.Int, plans.Decimal, plans.Float:
		return p.number(s)
	case plans.Date, plans.Timestamp, plans.TimestampTZ:
		return p.dateTime(s)
	case plans.Time:
		return p.timeOfDay(s)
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
		if p.Size > 0 && len(s)/2 > p.Size {
			return "", fmt.Errorf("has %d bytes, but the type holds %d; widen it under types", len(s)/2, p.Size)
		}
	case plans.JSON:
		if !json.Valid([]byte(s)) {
			return "", errors.New("is not valid JSON")
		}
	}
	return s, CheckText(s, 0)
}

// intern copies b into a block that many values share, which saves an allocation for each.
func (p *Parser) intern(b []byte) string {
	if p.arena.Cap()-p.arena.Len() < len(b) {
		p.arena.Reset()
		p.arena.Grow(4096)
	}
	p.arena.Write(b)
	return p.arena.String()[p.arena.Len()-len(b):]
}

// ErrNotUTF8 refuses text in another encoding.
var ErrNotUTF8 = errors.New("is not valid UTF-8; set encoding to the file's, such as windows-1252")

// CheckText refuses text that not every database can store, or that has more than size characters.
// A size of 0 sets no limit.
func CheckText(s string, size int) error {
	switch {
	case !utf8.ValidString(s):
		return ErrNotUTF8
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
