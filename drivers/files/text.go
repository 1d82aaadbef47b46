package files

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on a file.
const (
	MaxRecord  = 16 << 20 // bytes in one CSV row or JSON object
	MaxColumns = 4096
)

var errTooLong = fmt.Errorf("the record is longer than the limit of %d MiB; look for a quote that is never closed", MaxRecord>>20)

// text is a file as UTF-8, without a byte-order mark.
type text struct {
	file    *os.File
	decoded io.Reader
}

func openText(path, encoding string) (*text, error) {
	decoder := transform.Transformer(transform.Nop)
	if encoding != "" {
		named, err := htmlindex.Get(strings.NewReplacer("latin-", "latin", "-sig", "").Replace(strings.ToLower(encoding)))
		if err != nil {
			return nil, fmt.Errorf("unknown encoding %s; try utf-8, utf-16le, windows-1252 or iso-8859-15", quote(encoding))
		}
		// The UTF-8 decoder would replace the invalid bytes that have to be refused.
		if named != unicode.UTF8 {
			decoder = named.NewDecoder()
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var raw io.Reader = bufio.NewReaderSize(file, 64<<10)
	if isGzip(path) {
		if raw, err = gzip.NewReader(raw); err != nil {
			_ = file.Close()
			return nil, readError(path, err)
		}
	}
	return &text{file, transform.NewReader(raw, unicode.BOMOverride(decoder))}, nil
}

func isGzip(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".gz") }

// Read fills p, since a parser looks through a long record again after each read.
func (t *text) Read(p []byte) (n int, err error) {
	for got := 0; n < len(p) && err == nil; n += got {
		got, err = t.decoded.Read(p[n:])
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = readError(t.file.Name(), err)
	}
	return n, err
}

func (t *text) close() { _ = t.file.Close() }

// readError blames the content for any error that is not the operating system's.
func readError(path string, err error) error {
	if _, system := errors.AsType[*fs.PathError](err); system {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fileError(path, "", "the gzip data is cut off; fetch the file again")
	}
	return fileError(path, "", "is damaged, or not the gzip file that its name suggests (%v)", err)
}

// lastBytes reads up to n bytes from the end of a file.
func (f *file) lastBytes(n int64) (string, error) {
	opened, err := os.Open(f.path)
	if err != nil {
		return "", err
	}
	end := make([]byte, min(f.info.Size(), n))
	_, err = opened.ReadAt(end, f.info.Size()-int64(len(end)))
	return string(end), errors.Join(err, opened.Close())
}
