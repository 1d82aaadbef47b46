package bulk

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ddrun/ddrun/drivers"
)

// Encoder writes rows in a file format.
type Encoder interface {
	Write(drivers.Row) error
	// Finish writes whatever ends a file.
	Finish() error
}

// Spool cuts rows into files, of which only one is on disk at a time.
type Spool struct {
	// TempDir gets a private directory for them. It is "" for the system's.
	TempDir string
	// Name is a file's name, with a verb for its number.
	Name string
	// PartBytes is about how much text a file takes.
	PartBytes int
	Encode    func(io.Writer) Encoder
}

// Send hands the absolute path of each finished file to upload. No rows make no file.
func (s Spool) Send(ctx context.Context, rows drivers.Rows, upload func(path string) error) error {
	dir, err := os.MkdirTemp(s.TempDir, "ddrun")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	var open *part
	parts := 0
	send := func() error {
		full := open
		open = nil
		if err := full.finish(); err != nil {
			return err
		}
		if err := upload(full.file.Name()); err != nil {
			return err
		}
		return os.Remove(full.file.Name())
	}
	err = rows(func(row drivers.Row) (err error) {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if open == nil {
			parts++
			if open, err = s.create(filepath.Join(absolute, fmt.Sprintf(s.Name, parts))); err != nil {
				return err
			}
		}
		if err := open.write(row); err != nil || open.bytes < s.PartBytes {
			return err
		}
		return send()
	})
	switch {
	case open == nil:
		return err
	case err != nil:
		_ = open.file.Close() // it is about to be removed
		return err
	}
	return send()
}

// part is a file that is being written.
type part struct {
	file    *os.File
	buffer  *bufio.Writer
	encoder Encoder
	bytes   int
}

func (s Spool) create(path string) (*part, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	buffer := bufio.NewWriterSize(file, 64<<10)
	return &part{file: file, buffer: buffer, encoder: s.Encode(buffer)}, nil
}

func (p *part) write(row drivers.Row) error {
	for _, v := range row {
		p.bytes += len(v.String) + 1
	}
	return p.encoder.Write(row)
}

func (p *part) finish() error {
	err := p.encoder.Finish()
	if err == nil {
		err = p.buffer.Flush()
	}
	return errors.Join(err, p.file.Close())
}
