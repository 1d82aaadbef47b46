package files

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
	"github.com/ddrun/ddrun/plans/value"
)

// file is one file whose header has been read.
type file struct {
	path, format string
	info         os.FileInfo
	// cols are the file's own columns, and then those of its folders.
	cols    []plans.Column
	folders []partition
	// scan reads the file anew. The emitted row holds the wanted columns, of which any that the
	// file lacks is NULL. An error that emit returns as a *badValue gains its place in the file.
	scan func(ctx context.Context, want []plans.Column, emit func(drivers.Row) error) error
	// plain says that a cut may show only in a missing last line break.
	plain bool
	// layout is set for CSV, and verbatim lists the Parquet columns that DuckDB reads as they are stored.
	layout   *layout
	verbatim []plans.Column
	note     string
}

var formats = map[string]string{
	".csv": "csv", ".tsv": "csv", ".tab": "csv", ".psv": "csv", ".txt": "csv",
	".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".parquet": "parquet", ".pq": "parquet",
}

func (f *file) open(ctx context.Context, spec Spec) (err error) {
	if f.info, err = os.Stat(f.path); err != nil {
		return err
	}
	if f.folders, err = partitions(spec.Pattern, f.path); err != nil {
		return err
	}
	switch f.format = cmp.Or(strings.ToLower(spec.Format), formats[filepath.Ext(strings.TrimSuffix(strings.ToLower(f.path), ".gz"))]); {
	case !f.info.Mode().IsRegular():
		// A pipe would lose its first rows to the reading of the header.
		return fmt.Errorf("%s is not a regular file; save the data to one first", show(f.path))
	case f.info.Size() == 0:
		return fileError(f.path, "", "%w (0 bytes); it may not have been written yet", errEmpty)
	case f.format == "csv":
		err = f.openCSV(spec)
	case f.format == "jsonl":
		err = f.openJSON(ctx, spec)
	case f.format == "parquet":
		err = f.openParquet(ctx, spec)
	default:
		return &mendable{fmt.Errorf("cannot tell the format of %s; set format to csv, jsonl or parquet", show(f.path)), func(s *Spec) { s.Format = "csv" }}
	}
	if err != nil {
		return err
	}
	// The file's own column wins, and then the outer folder.
	f.folders = slices.DeleteFunc(f.folders, func(p partition) bool {
		taken := index(f.cols, p.name) >= 0
		if !taken {
			f.cols = append(f.cols, textColumn(p.name))
		}
		return taken
	})
	return f.checkNames()
}

func (f *file) checkNames() error {
	for i, col := range f.cols {
		switch err := value.CheckText(col.Name, 0); {
		case err != nil:
			return fileError(f.path, "", "the column name %s %w", quote(col.Name), err)
		case col.Name == "":
			return fileError(f.path, "", "column %d has no name", i+1)
		case index(f.cols, col.Name) != i:
			return fileError(f.path, "", "two columns are named %s (letter case does not count); rename one%s", quote(col.Name), f.headerHint())
		}
	}
	return nil
}

func (f *file) headerHint() string {
	if f.layout == nil || !f.layout.startsWithData() {
		return ""
	}
	return "; if the file has no header line, list the names under header"
}

// folder finds the partition that gives a column, if one does.
func (f *file) folder(name string) *partition {
	if at := slices.IndexFunc(f.folders, func(p partition) bool { return strings.EqualFold(p.name, name) }); at >= 0 {
		return &f.folders[at]
	}
	return nil
}

// rows is scan with the values of the folders.
func (f *file) rows(ctx context.Context, want []plans.Column, emit func(drivers.Row) error) error {
	if len(f.folders) == 0 {
		return f.scan(ctx, want, emit)
	}
	given := make([]*partition, len(want))
	for i, col := range want {
		given[i] = f.folder(col.Name)
	}
	return f.scan(ctx, want, func(row drivers.Row) error {
		for i, p := range given {
			if p != nil {
				row[i] = p.value
			}
		}
		return emit(row)
	})
}

// checkUnchanged refuses a file that is still being written, which can end at a row's end and look complete.
func (f *file) checkUnchanged() error {
	if now, err := os.Stat(f.path); err == nil && (now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime())) {
		return changed(f.path)
	}
	return nil
}
