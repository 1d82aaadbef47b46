// Package glob finds the files that a pattern names, for `include` and for file sources alike.
package glob

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files lists the files that match a pattern of filepath.Match, in order of name. It differs from
// filepath.Glob in four ways. An unreadable folder is an error, since the rows in it would pass for
// deleted. Wildcards skip hidden names, as a shell's do. The part of the pattern that exists is taken
// literally, so that a project may live in "reports [old]". A name that starts with ** is sought at any depth.
func Files(pattern string) ([]string, error) {
	root, parts := pattern, []string(nil)
	for {
		if _, err := os.Stat(root); err == nil || errors.Is(err, os.ErrPermission) || root == filepath.Dir(root) {
			paths, err := walk(root, parts)
			slices.SortFunc(paths, func(a, b string) int { return slices.Compare(Names(a), Names(b)) })
			return slices.Compact(paths), err
		}
		names := []string{filepath.Base(root)}
		if strings.HasPrefix(names[0], anyDepth) && (names[0] != anyDepth || len(parts) == 0) {
			names = []string{anyDepth, "*" + strings.TrimLeft(names[0], "*")}
		}
		root, parts = filepath.Dir(root), append(names, parts...)
	}
}

// anyDepth stands for any number of folders, or none.
const anyDepth = "**"

// Names splits a path into the names of its folders and its file.
func Names(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

// walk lists the files below path whose remaining names match the parts.
func walk(path string, parts []string) (paths []string, err error) {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() == (len(parts) == 0) {
		return nil, err
	}
	if len(parts) == 0 {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	below := parts[1:]
	if parts[0] == anyDepth {
		if paths, err = walk(path, below); err != nil {
			return nil, err
		}
		below = parts
	}
	for _, entry := range entries {
		matches, err := filepath.Match(parts[0], entry.Name())
		if err != nil {
			return nil, fmt.Errorf("file pattern %q: %w", parts[0], err)
		}
		if !matches || entry.Name()[0] == '.' && parts[0][0] != '.' {
			continue
		}
		found, err := walk(filepath.Join(path, entry.Name()), below)
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	return paths, nil
}
