package model

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ddrun/ddrun/internal/glob"
)

// builder holds the state of one Parse.
type builder struct {
	report
	getenv  func(string) (string, bool)
	project *Project
	// defaults holds the `defaults` map, with the top-level keep_undo and hash beneath it.
	defaults *node
	declared []*declaration
	byName   map[string]*declaration
	// path is the chain of entities being built, each waiting for the next.
	path []*declaration

	veil Veil

	values, text int
	overLimit    bool
}

// Load reads a ddrun.yaml and the files that it includes. Its error is of type Problems.
func Load(path string, getenv func(string) (string, bool)) (*Project, error) {
	project, _, err := LoadVeiled(path, getenv)
	return project, err
}

// LoadVeiled is Load for a caller that prints SQL or a database's messages.
func LoadVeiled(path string, getenv func(string) (string, bool)) (*Project, Veil, error) {
	text, err := readFile(path)
	if err != nil {
		return nil, Veil{}, Problems{{File: path, Message: fmt.Sprintf("%v; name the file with --config, or create it with ddrun init", err)}}
	}
	return parse(path, text, getenv)
}

// Parse is Load for text in memory. The path names the file in messages and anchors relative paths.
// A nil getenv stands for an empty environment.
func Parse(path string, text []byte, getenv func(string) (string, bool)) (*Project, error) {
	project, _, err := parse(path, text, getenv)
	return project, err
}

func parse(path string, text []byte, getenv func(string) (string, bool)) (*Project, Veil, error) {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, Veil{}, Problems{{File: path, Message: err.Error()}}
	}
	if getenv == nil {
		getenv = func(string) (string, bool) { return "", false }
	}
	b := &builder{getenv: getenv, project: &Project{Dir: dir}, byName: map[string]*declaration{}}
	if root := b.readYAML(path, text); root != nil {
		b.build(path, b.checkFile(root, projectShape, "the file"))
	}
	if b.problems != nil {
		return nil, Veil{}, b.sorted()
	}
	return b.project, b.veil.sorted(), nil
}

func (b *builder) checkFile(root *node, s *shape, label string) *node {
	root = b.check(root, s, label, false)
	b.collectSQL(root, s)
	return root
}

func (b *builder) build(path string, root *node) {
	b.database(root.get("database"))
	b.connections(root.get("connections"))
	b.project.Schema = b.ident(root.get("schema"), Ident{Text: "store"})
	b.naming(root.get("naming"))
	b.placeholders(root.get("placeholders"))
	b.setDefaults(root)
	b.declare(root.get("entities"))
	b.include(path, root.get("include"))
	for _, d := range b.declared {
		b.entity(d)
	}
	owners := b.claimObjectNames()
	b.orderByReads(owners)
	if len(b.declared) == 0 {
		b.warn(position{file: path}, "there are no entities yet; add one under entities")
	}
}

func (b *builder) warn(at position, format string, args ...any) {
	b.project.Warnings = append(b.project.Warnings, at.String()+": "+fmt.Sprintf(format, args...))
}

// readFile stops one byte past the limit, which is enough to refuse the file.
func readFile(path string) (text []byte, err error) {
	f, err := os.Open(path)
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(f, maxFileSize+1))
		err = errors.Join(err, f.Close())
	}
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		err = fmt.Errorf("cannot read the file: %w", pathErr.Err)
	}
	return text, err
}

func (b *builder) include(main string, patterns *node) {
	seen := map[string]bool{filepath.Join(b.project.Dir, filepath.Base(main)): true}
	for _, n := range patterns.all() {
		matches, err := glob.Files(absolute(b.project.Dir, n.text))
		switch {
		case errors.Is(err, filepath.ErrBadPattern) || strings.Contains(n.text, "**"):
			b.fail(n.position, "include %s is not a valid pattern; use *, ? and [a-z], each within one folder's name", show(n.typed))
			continue
		case err != nil:
			// Unwrapping drops the path, which may come from a variable.
			b.fail(n.position, "include %s: %v; correct the pattern or the permissions", show(n.typed), errors.Unwrap(err))
		case len(matches) == 0:
			b.fail(n.position, "include %s matches no file; correct it (paths are relative to this file) or remove it", show(n.typed))
		}
		for _, match := range matches {
			if seen[match] || b.overLimit {
				continue
			}
			if seen[match] = true; len(seen) > maxIncludes+1 {
				b.fail(n.position, "include matches more than the limit of %d files; narrow the pattern", maxIncludes)
				return
			}
			name := match
			if rel, err := filepath.Rel(b.project.Dir, match); err == nil && !filepath.IsAbs(n.text) {
				name = filepath.Join(filepath.Dir(main), rel)
			}
			if text, err := readFile(match); err != nil {
				b.fail(n.position, "include %s: %v; correct the pattern or the file's permissions", show(name), err)
			} else if root := b.readYAML(name, text); root != nil {
				b.declare(b.checkFile(root, includedShape, "an included file").get("entities"))
			}
		}
	}
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
