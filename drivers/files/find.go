package files

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/internal/glob"
)

// jobFile matches what Spark, Hadoop and Databricks put beside their data.
var jobFile = regexp.MustCompile(`^_(SUCCESS|(common_)?metadata|(started|committed)_\w+)$`)

// Find lists the files of a pattern in order of name.
func Find(pattern string) ([]string, error) {
	if info, err := os.Stat(pattern); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name its files, as in %s", show(pattern), show(filepath.Join(pattern, "*.csv")))
	}
	paths, err := glob.Files(pattern)
	paths = slices.DeleteFunc(paths, func(path string) bool { return jobFile.MatchString(filepath.Base(path)) })
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("no file matches %s", show(pattern))
	}
	return paths, err
}

// isFinishedPart reports whether a file is one part of a job that has marked its output as complete.
func isFinishedPart(path string) bool {
	for dir := filepath.Dir(path); strings.HasPrefix(filepath.Base(path), "part-"); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "_SUCCESS")); err == nil || !strings.Contains(filepath.Base(dir), "=") {
			return err == nil
		}
	}
	return false
}

// partition is a column that a folder's name gives, as in region=north.
type partition struct {
	name  string
	value sql.NullString
}

// partitions reads the folders of a path that the pattern does not spell out.
func partitions(pattern, path string) (found []partition, err error) {
	spelled := glob.Names(pattern)
	for _, folder := range glob.Names(filepath.Dir(path)) {
		switch name, text, isPair := strings.Cut(folder, "="); {
		case slices.Contains(spelled, folder):
		case folder == "_temporary":
			return nil, fileError(path, "", "belongs to a job that has not finished; load the files once the folder _temporary is gone")
		case isPair && name != "":
			found = append(found, partition{unescape(name), sql.NullString{String: unescape(text), Valid: text != "" && text != "__HIVE_DEFAULT_PARTITION__"}})
		}
	}
	return found, nil
}

// unescape leaves a name such as 50% as it is.
func unescape(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}
