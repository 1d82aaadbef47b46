package files

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
)

// maxDelimiters bounds a row's fields, each of which costs the parser some forty bytes.
const maxDelimiters = 1_000_000

// dialect is how a CSV file writes its fields.
type dialect struct {
	delimiter string
	// spaced marks a file that writes a space after each delimiter.
	spaced, unquoted, escaped bool
}

// records splits lines into fields. Package csv reads the quotes. It is fed one record at a time, whose
// text then shows what that package drops: which fields had quotes, and which line breaks had a CR.
type records struct {
	*lines
	dialect
	parser *csv.Reader
	// hide puts stand-ins for escaped characters, so that they end no field. reveal decodes a field,
	// and restore gives it as it was written.
	hide, reveal, restore *strings.Replacer

	// raw is the text of the latest record, which starts on the line start.
	raw             string
	start           int
	long            strings.Builder
	fed, delimiters int
	fields          []string
	quoted          []bool
}

func newRecords(l *lines, d dialect) *records {
	r := &records{lines: l, dialect: d}
	r.parser = csv.NewReader(r)
	r.parser.Comma, r.parser.TrimLeadingSpace, r.parser.FieldsPerRecord, r.parser.ReuseRecord = []rune(d.delimiter)[0], d.spaced, -1, true
	if !d.escaped {
		return r
	}
	// A stand-in is a NUL and a byte that UTF-8 never has. The file's own NULs get one too.
	hide, reveal, restore := []string{"\x00", "\x00\xff"}, []string{"\x00\xff", "\x00", `\0`, "\x00"}, []string{"\x00\xff", "\x00"}
	for i, special := range []string{`\`, `"`, "\n", "\r", d.delimiter} {
		standIn := string([]byte{0, byte(0xf8 + i)})
		hide, reveal, restore = append(hide, `\`+special, standIn), append(reveal, standIn, special), append(restore, standIn, `\`+special)
	}
	// The writers of quoted CSV have no such letters.
	if d.unquoted || d.delimiter == "\t" {
		reveal = append(reveal, `\n`, "\n", `\r`, "\r", `\t`, "\t", `\b`, "\b", `\f`, "\f", `\v`, "\v")
	}
	r.hide, r.reveal, r.restore = strings.NewReplacer(hide...), strings.NewReplacer(reveal...), strings.NewReplacer(restore...)
	return r
}

// grow adds a line to the record, and the next one too if its line break is escaped.
func (r *records) grow() error {
	text, err := r.nextLine()
	for err == nil {
		ended := strings.HasSuffix(text, "\n")
		if r.escaped && strings.ContainsAny(text, "\\\x00") {
			text = r.hide.Replace(text)
		}
		if r.raw == "" {
			r.raw = text
		} else {
			r.long.WriteString(r.raw[r.long.Len():])
			r.long.WriteString(text)
			r.raw = r.long.String()
		}
		switch r.delimiters += strings.Count(text, r.delimiter); {
		case len(r.raw) > MaxRecord:
			return fileError(r.path, line(r.start), "%w", errTooLong)
		case r.delimiters > maxDelimiters:
			return fileError(r.path, line(r.start), "the row is past the limit of a million delimiters; look for a quote that is never closed")
		case !ended || strings.HasSuffix(text, "\n"):
			return nil
		}
		if text, err = r.nextLine(); errors.Is(err, io.EOF) {
			return fileError(r.path, line(r.start), "the file is cut off after an escaped line break")
		}
	}
	return err
}

// Read feeds the parser, which asks for another line only while a quote is open.
func (r *records) Read(p []byte) (int, error) {
	if r.fed == len(r.raw) {
		if err := r.grow(); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.raw[r.fed:])
	r.fed += n
	return n, nil
}

// next reads the next record that is not blank.
func (r *records) next() error {
	for {
		r.raw, r.start, r.fed, r.delimiters, r.fields, r.quoted = "", r.count+1, 0, 0, r.fields[:0], r.quoted[:0]
		r.long.Reset()
		if err := r.grow(); err != nil {
			return err
		}
		if r.unquoted || !strings.Contains(r.raw, `"`) {
			r.split()
		} else if err := r.unquote(); err != nil {
			return err
		}
		if !blank(r.fields[0]) || filled(r.fields) > 0 {
			return nil
		}
	}
}

func (r *records) split() {
	for field := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSuffix(r.raw, "\n"), "\r"), r.delimiter) {
		if r.spaced {
			field = strings.TrimLeftFunc(field, unicode.IsSpace)
		}
		r.fields = append(r.fields, field)
	}
}

func (r *records) unquote() error {
	fields, err := r.parser.Read()
	if _, faulty := errors.AsType[*csv.ParseError](err); faulty {
		return r.quoteError(err)
	} else if err != nil {
		return err
	}
	rest := r.raw // from the line on which the field starts
	for i, field := range fields {
		_, column := r.parser.FieldPos(i)
		r.quoted = append(r.quoted, strings.HasPrefix(rest[min(column-1, len(rest)):], `"`))
		if strings.Contains(field, "\n") {
			parts := strings.Split(field, "\n")
			for n := range len(parts) - 1 {
				var written string
				if written, rest, _ = strings.Cut(rest, "\n"); strings.HasSuffix(written, "\r") {
					parts[n] += "\r"
				}
			}
			field = strings.Join(parts, "\n")
		}
		r.fields = append(r.fields, field)
	}
	return nil
}

func (r *records) isQuoted(field int) bool { return field < len(r.quoted) && r.quoted[field] }

func (r *records) quoteError(err error) error {
	problem := `a quoted field is not closed properly: the file is cut off, or a quote inside the field is not doubled ("")`
	if errors.Is(err, csv.ErrBareQuote) {
		problem = `a field holds a quote but is not in quotes; write 5" as "5""", or check the delimiter option`
	}
	if r.seemsEscaped() {
		return r.suggestEscape(problem)
	}
	refusal := fileError(r.path, line(r.start), "%s; if the file does not use quotes, set quote: none", problem)
	// Dropping the quotes would hide a cut in a file that does use them.
	if errors.Is(err, csv.ErrQuote) && r.delimiter != "\t" {
		return refusal
	}
	return &mendable{refusal, func(s *Spec) { s.Quote = "none" }}
}

// seemsEscaped reports whether the record has a backslash that would explain why it cannot be read.
func (r *records) seemsEscaped() bool {
	return !r.escaped && slices.ContainsFunc([]string{`"`, "\n", r.delimiter}, func(c string) bool { return strings.Contains(r.raw, `\`+c) })
}

func (r *records) suggestEscape(problem string) error {
	if strings.Contains(r.raw, `\"`) && !r.unquoted {
		refusal := fileError(r.path, line(r.start), `%s; if a backslash escapes a quote, set escape: '\' and quote: '"'`, problem)
		return &mendable{refusal, func(s *Spec) { s.Escaped, s.Quote = true, `"` }}
	}
	refusal := fileError(r.path, line(r.start), `%s; if a backslash escapes the next character, set escape: '\'`, problem)
	return &mendable{refusal, func(s *Spec) { s.Escaped = true }}
}

func filled(fields []string) (n int) {
	for _, field := range fields {
		if !blank(field) {
			n++
		}
	}
	return n
}

func blank(field string) bool { return strings.TrimSpace(field) == "" }
