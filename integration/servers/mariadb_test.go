package servers

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMariaDBGivesEachTestAnEmptyDatabase(t *testing.T) {
	for range 2 {
		db := OpenMariaDB(t, MariaDB(t))
		_, err := db.Exec("CREATE TABLE item (id int); INSERT INTO item VALUES (1)")
		require.NoError(t, err)
		var rows, open int
		require.NoError(t, db.QueryRow("SELECT count(*) FROM item").Scan(&rows))
		require.NoError(t, db.QueryRow("SELECT count(*) FROM mysql.user WHERE User = 'root' AND authentication_string = ''").Scan(&open))
		require.Equal(t, []int{1, 0}, []int{rows, open})
	}
}
