package onelake

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/entra"
	"github.com/ddrun/ddrun/drivers/internal/onelake/onelaketest"
)

const ids = "/" + onelaketest.Workspace + onelaketest.Path

// Nothing is sent here: a folder connects only when it is used.
func TestOnlyAFolderOfOneLakeIsTaken(t *testing.T) {
	const host = "https://onelake.dfs.fabric.microsoft.com"
	for raw, want := range map[string]string{
		"":                           "starts with https://",
		"https://lake.example" + ids: "starts with https://",
		host + ".example" + ids:      "starts with https://",
		"http://onelake.dfs.fabric.microsoft.com" + ids: "starts with https://",
		host + ids + "?sig=hunter2":                     "starts with https://",
		host + "/Sales/Lake.Lakehouse/Files":            "WORKSPACE_ID",
		host + ids + "/it's":                            "ASCII",
		host + ids + "/*":                               "ASCII",
		host + ids + "/..":                              "ASCII",
	} {
		_, err := Take(url.Values{"onelake": {raw}, "onelakeToken": {"hunter2"}}, entra.Login{})
		require.ErrorContains(t, err, want, raw)
		require.NotContains(t, err.Error(), "hunter2")
	}
	options := url.Values{"OneLake": {"https://westus-onelake.dfs.fabric.microsoft.com" + ids + "/"}, "other": {"1"}}
	f, err := Take(options, entra.Login{User: "app@tenant", Secret: "s"})
	require.NoError(t, err)
	require.Equal(t, url.Values{"other": {"1"}}, options)
	require.Equal(t, "https://westus-onelake.dfs.fabric.microsoft.com"+ids+"/f", f.URL("f"))
	require.Equal(t, "abfss://"+onelaketest.Workspace+"@westus-onelake.dfs.fabric.microsoft.com"+onelaketest.Path+"/f", f.ABFS("f"))
	client, err := f.client("f")
	require.NoError(t, err)
	require.Equal(t, "https://westus-onelake.blob.fabric.microsoft.com"+ids+"/f", client.URL())
}

func put(t *testing.T, lake *onelaketest.Lake) (*Folder, error) {
	options, err := url.ParseQuery(lake.Options())
	require.NoError(t, err)
	f, err := Take(options, entra.Login{})
	require.NoError(t, err)
	local := filepath.Join(t.TempDir(), "local")
	require.NoError(t, os.WriteFile(local, []byte("content"), 0o600))
	return f, f.Put(t.Context(), local, "f")
}

func TestARepeatedUploadIsWholeAndRemovingCanBeRepeated(t *testing.T) {
	lake := onelaketest.New(t, 503)
	f, err := put(t, lake)
	require.NoError(t, err)
	require.Equal(t, map[string][]byte{"f": []byte("content")}, lake.Files())
	require.NoError(t, errors.Join(f.Remove(t.Context(), "f"), f.Remove(t.Context(), "f")))
	require.Empty(t, lake.Files())
}

func TestRefusalsAreClassified(t *testing.T) {
	for status, want := range map[int]drivers.Fault{403: {Code: "HTTP 403"}, 503: {Class: drivers.Passing, Code: "HTTP 503"}} {
		_, err := put(t, onelaketest.New(t, status, status, status, status))
		require.EqualError(t, err, "OneLake answered "+want.Code+" Refused")
		refused, _ := errors.AsType[*Error](err)
		require.Equal(t, want, refused.Fault())
	}
}
