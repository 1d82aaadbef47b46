package sqlserver

import (
	"net/url"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// The login ends at its missing configuration, before it could look for a KDC.
func TestKerberosIsBuiltIn(t *testing.T) {
	missing := url.QueryEscape(filepath.Join(t.TempDir(), "krb5.conf"))
	db, err := Open("sqlserver://" + mock(t, nil) + "?encrypt=disable&authenticator=krb5&krb5-dnslookupkdc=false&krb5-configfile=" + missing)
	require.NoError(t, err)
	_, err = db.Connect(t.Context())
	require.ErrorContains(t, err, "Unable to load krb5 config")
	require.NoError(t, db.Close())
}
