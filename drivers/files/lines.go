package files

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
)

// lines reads text line by line, each with its line break, and holds back a footer.
type lines struct {
	path    string
	scanner *bufio.Scanner
	// count is how many lines have been handed out.
	count int
	// held are the latest lines, up to footer of them.
	held   []string
	footer int
	// started is set once a line has ended, and loneCR if the first ended in a CR alone.
	started, loneCR bool
}

func newLines(path string, from io.Reader, footer int) *lines {
	l := &lines{path: path, scanner: bufio.NewScanner(from), footer: footer}
	l.scanner.Buffer(nil, MaxRecord+len("\r\n"))
	l.scanner.Split(l.split)
	return l
}

// split ends a line at LF and, in a file whose first line ends so, at a lone CR, which becomes LF.
func (l *lines) split(data []byte, atEOF bool) (int, []byte, error) {
	var end int
	if l.started && !l.loneCR {
		end = bytes.IndexByte(data, '\n')
	} else if end = bytes.IndexAny(data, "\r\n"); end >= 0 && data[end] == '\r' {
		switch {
		case bytes.HasPrefix(data[end:], []byte("\r\n")):
			end++
		case end == len(data)-1 && !atEOF:
			return 0, nil, nil
		default:
			data[end], l.loneCR = '\n', true
		}
	}
	if end < 0 && atEOF {
		end = len(data) - 1
	}
	if end < 0 {
		return 0, nil, nil
	}
	l.started = true
	return end + 1, data[:end+1], nil
}

func (l *lines) nextLine() (string, error) {
	// After a failed read, the scanner still offers the part of a line that it has.
	for l.scanner.Scan() && l.scanner.Err() == nil {
		text := l.scanner.Text()
		if l.footer > 0 {
			if l.held = append(l.held, text); len(l.held) <= l.footer {
				continue
			}
			text, l.held = l.held[0], l.held[1:]
		}
		l.count++
		return text, nil
	}
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return "", fileError(l.path, line(l.count+len(l.held)+1), "%w", errTooLong)
	}
	return "", cmp.Or(l.scanner.Err(), io.EOF)
}

// skip passes over lines without parsing them, since a title need not be valid CSV.
func (l *lines) skip(n int) error {
	for range n {
		if _, err := l.nextLine(); errors.Is(err, io.EOF) {
			return fileError(l.path, "", "has fewer lines than skip_rows and skip_footer leave out")
		} else if err != nil {
			return err
		}
	}
	return nil
}
