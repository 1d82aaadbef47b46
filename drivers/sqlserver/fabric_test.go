package sqlserver

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/bulk/bulktest"
	"github.com/ddrun/ddrun/drivers/internal/onelake/onelaketest"
)

const fabricWithToken = "fabric://:sql-token@localhost?database=d&fedauth=ActiveDirectoryServicePrincipalAccessToken&"

// ingestThrough gives a session of the TDS mock, which knows no Entra ID, what a Fabric URL's would have.
func ingestThrough(t *testing.T, lake *onelaketest.Lake, answer func(batch []byte) []byte) (drivers.Fault, error) {
	dsn, to, err := clientURL(fabricWithToken + lake.Options())
	require.NoError(t, err)
	require.NotContains(t, dsn, "onelake")
	db, session := connect(t, func(_ byte, body []byte, send sender) bool {
		send(true, answer(body))
		return true
	})
	session.(*conn).target = to
	err = session.Ingest(t.Context(), "[s].[t]", []string{"[c1]", "[C]]2]"}, bulktest.Feed(bulktest.Awkward()))
	require.Empty(t, lake.Files())
	return db.Classify(err), err
}

func TestRowsReachFabricByOneCopy(t *testing.T) {
	lake, batches, uploads := onelaketest.New(t), make(chan []byte, 9), make(chan map[string][]byte, 9)
	_, err := ingestThrough(t, lake, func(batch []byte) []byte {
		batches <- batch
		uploads <- lake.Files()
		return done(0)
	})
	require.NoError(t, err)
	require.Len(t, batches, 1)
	uploaded := <-uploads
	require.Len(t, uploaded, 1)
	for name, content := range uploaded {
		want := "COPY INTO [s].[t] ([c1], [C]]2])\nFROM '" + lake.Folder() + "/" + name + "'\nWITH (FILE_TYPE = 'PARQUET')"
		require.True(t, bytes.HasSuffix(<-batches, wide(want)), want)
		columns, rows := bulktest.Read(t, content)
		require.Equal(t, []string{"c1", "C]2"}, columns)
		require.Equal(t, bulktest.Awkward(), rows)
	}
}

func TestAFailedCopyOrUploadIsClassifiedAndLeavesNoFile(t *testing.T) {
	for want, lake := range map[drivers.Fault]*onelaketest.Lake{
		{Code: "13807"}: onelaketest.New(t),
		{Class: drivers.Passing, Code: "HTTP 429"}: onelaketest.New(t, 429, 429, 429, 429),
	} {
		got, err := ingestThrough(t, lake, func([]byte) []byte { return append(failure(13807, 16), done(2)...) })
		require.Equal(t, want, got, err)
	}
}

func TestTheWarehousesTokenIsNotForOneLake(t *testing.T) {
	_, err := Open(fabricWithToken + "onelake=" + onelaketest.New(t).Folder())
	require.ErrorContains(t, err, "add onelakeToken=")
}
