package databricks

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/databricks/databricks-sql-go/driverctx"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/address"
	"github.com/ddrun/ddrun/plans"
)

// Spark would read some other characters as patterns or variables.
var volumePath = regexp.MustCompile(`^/Volumes(/[\pL\pN_-][\pL\pM\pN_.-]*){3,}$`)

// takeVolume removes the option volume, and returns the folder that it names, or "".
func takeVolume(options url.Values) (string, error) {
	if !address.Has(options, "volume") {
		return "", nil
	}
	path := strings.TrimSuffix(address.TakeAnyCase(options, "volume"), "/")
	if !volumePath.MatchString(path) {
		return "", errors.New("the option volume must be /Volumes/CATALOG/SCHEMA/VOLUME or a folder below that, " +
			"in whose names there are only letters, digits and _ . -")
	}
	return path, nil
}

// volume is a bulk.Store. The warehouse answers PUT and REMOVE with a signed URL of its cloud storage,
// which the client then calls without the login's token.
type volume struct{ conn }

func (v volume) path(name string) string { return v.db.volume + "/" + name }

// Put lets the client read no other local file, whichever the warehouse asks for.
func (v volume) Put(ctx context.Context, local, name string) error {
	statement := "PUT " + plans.BackslashLiteral(filepath.ToSlash(local)) + " INTO " + plans.BackslashLiteral(v.path(name)) + " OVERWRITE"
	return unsigned(v.Exec(driverctx.NewContextWithStagingInfo(ctx, []string{local}), statement))
}

// Remove takes a new session if the upload's own is lost.
func (v volume) Remove(ctx context.Context, name string) error {
	ctx = driverctx.NewContextWithStagingInfo(ctx, []string{os.DevNull}) // the client insists on some path
	statement := "REMOVE " + plans.BackslashLiteral(v.path(name))
	err := v.Exec(ctx, statement)
	if err != nil && v.db.Classify(err).Class == drivers.Lost {
		var other drivers.Conn
		if other, err = v.db.Connect(ctx); err == nil {
			defer func() { _ = other.Close() }()
			err = other.Exec(ctx, statement)
		}
	}
	return unsigned(err)
}

var signature = regexp.MustCompile(`(https?://[^\s"?]*)\?[^\s"]*`)

// unsignedError leaves out the query of a URL that the client quotes, which would grant access to the file.
type unsignedError struct{ error }

func (e unsignedError) Error() string { return signature.ReplaceAllString(e.error.Error(), "$1") }
func (e unsignedError) Unwrap() error { return e.error }

func unsigned(err error) error {
	if err == nil {
		return nil
	}
	return unsignedError{err}
}
