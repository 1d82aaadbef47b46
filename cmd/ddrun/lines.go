package main

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

// lines writes a result that may be too long to hold.
type lines struct {
	*bufio.Writer
	encoder *json.Encoder
}

func newLines(to io.Writer) lines {
	buffer := bufio.NewWriterSize(to, 64<<10)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	return lines{buffer, encoder}
}

func (l lines) json(value any) error { return l.encoder.Encode(value) }

// text puts tabs between the values, and escapes those within them.
func (l lines) text(values ...string) error {
	for i, value := range values {
		values[i] = plans.OneLine(value)
	}
	_, err := l.WriteString(strings.Join(values, "\t") + "\n")
	return err
}
