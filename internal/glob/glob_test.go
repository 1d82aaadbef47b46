package glob

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTwoStarsReachEveryDepth(t *testing.T) {
	dir := t.TempDir()
	for _, name := range strings.Fields("1.csv a/2.csv a/b/3.csv a/b/4.txt .hidden/5.csv z.csv") {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o644))
	}
	for pattern, want := range map[string]string{
		"**/*.csv":    "1.csv 2.csv 3.csv z.csv",
		"**.csv":      "1.csv 2.csv 3.csv z.csv",
		"**/**/*.csv": "1.csv 2.csv 3.csv z.csv",
		"a/**":        "2.csv 3.csv 4.txt",
		"**/b/*":      "3.csv 4.txt",
		"*/*.csv":     "2.csv",
	} {
		paths, err := Files(filepath.Join(dir, pattern))
		require.NoError(t, err)
		for i := range paths {
			paths[i] = filepath.Base(paths[i])
		}
		assert.Equal(t, want, strings.Join(paths, " "), pattern)
	}
}
