// Package onelake uploads files to a folder of a lakehouse, through OneLake's Blob API.
package onelake

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/streaming"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/address"
	"github.com/ddrun/ddrun/drivers/internal/entra"
)

// OneLake has a host for each of its two APIs. SQL names files by the first, and uploads use the second.
const dfs, blob = ".dfs.fabric.microsoft.com", ".blob.fabric.microsoft.com"

const guid = `[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`

var (
	ownHost = regexp.MustCompile(`^[a-z0-9.-]+` + regexp.QuoteMeta(dfs) + `$`)
	// COPY INTO takes only ids, and passes over hidden folders. Other characters could be read as
	// patterns, lists or escapes.
	folderPath = regexp.MustCompile(`^/(` + guid + `)(/` + guid + `/Files(?:/[[:alnum:]][\w.-]*)*)/?$`)
)

// Folder is a bulk.Store.
type Folder struct {
	scheme, host, workspace, path string
	options                       blockblob.ClientOptions
}

// Take removes the options onelake and onelakeToken from a database URL's, and returns the folder that
// they name, or nil. Without a token, the database's login is asked for one.
func Take(options url.Values, login entra.Login) (*Folder, error) {
	named := address.Has(options, "onelake")
	raw, token := address.TakeAnyCase(options, "onelake"), address.TakeAnyCase(options, "onelakeToken")
	if !named && token != "" {
		return nil, errors.New("the URL has onelakeToken, but names no folder with the option onelake")
	} else if !named {
		return nil, nil
	}
	f, err := parse(raw)
	if err != nil {
		return nil, err
	}
	var credential azcore.TokenCredential = entra.Token(token)
	if token == "" {
		credential, err = login.Credential()
	}
	if errors.Is(err, entra.ErrNoLogin) {
		return nil, errors.New("the URL's login cannot be used for OneLake: log in as a service principal with its tenant, through the " +
			"Azure CLI or as a workload or managed identity, or add onelakeToken=TOKEN with a token for https://storage.azure.com")
	} else if err != nil {
		return nil, fmt.Errorf("the login for OneLake: %w", err)
	}
	bearer := runtime.NewBearerTokenPolicy(credential, []string{"https://storage.azure.com/.default"},
		&policy.BearerTokenOptions{InsecureAllowCredentialWithHTTP: f.scheme == "http"})
	f.options.ClientOptions = policy.ClientOptions{
		PerRetryPolicies: []policy.Policy{bearer}, Retry: policy.RetryOptions{TryTimeout: 15 * time.Minute},
		Telemetry: policy.TelemetryOptions{Disabled: true},
	}
	return f, nil
}

// parse takes no host but OneLake's and this machine, since the token opens all of the identity's storage.
func parse(raw string) (*Folder, error) {
	u, err := url.Parse(raw)
	if err != nil || u.User != nil || strings.ContainsAny(raw, "?#") ||
		(u.Scheme != "https" || !ownHost.MatchString(u.Host)) && (u.Scheme != "http" || !address.Loopback(u.Hostname())) {
		return nil, errors.New("the option onelake must be a folder's URL, which starts with https://onelake" + dfs + "/")
	}
	m := folderPath.FindStringSubmatch(u.Path)
	if m == nil {
		return nil, errors.New("the option onelake must end in /WORKSPACE_ID/LAKEHOUSE_ID/Files or a folder below that, " +
			"whose name starts with an ASCII letter or digit and has only those and _ . -")
	}
	return &Folder{scheme: u.Scheme, host: u.Host, workspace: m[1], path: m[2]}, nil
}

// URL is how a warehouse names a file of the folder.
func (f *Folder) URL(name string) string { return f.at(f.host, name) }

// ABFS is how Spark names it.
func (f *Folder) ABFS(name string) string {
	return "abfss://" + f.workspace + "@" + f.host + f.path + "/" + name
}

func (f *Folder) at(host, name string) string {
	return f.scheme + "://" + host + "/" + f.workspace + f.path + "/" + name
}

func (f *Folder) client(name string) (*blockblob.Client, error) {
	options := f.options
	return blockblob.NewClientWithNoCredential(f.at(strings.Replace(f.host, dfs, blob, 1), name), &options)
}

// Put uploads a file in one request, so that it arrives whole or not at all.
func (f *Folder) Put(ctx context.Context, local, name string) error {
	client, err := f.client(name)
	if err != nil {
		return err
	}
	file, err := os.Open(local)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	_, err = client.Upload(ctx, streaming.NopCloser(file), nil)
	return shorten(err)
}

// Remove deletes a file.
func (f *Folder) Remove(ctx context.Context, name string) error {
	client, err := f.client(name)
	if err == nil {
		_, err = client.Delete(ctx, nil)
	}
	if refused, ok := errors.AsType[*azcore.ResponseError](err); ok && refused.StatusCode == http.StatusNotFound {
		return nil
	}
	return shorten(err)
}

// Error is a request that OneLake refused.
type Error struct {
	status int
	code   string
}

func (e *Error) Error() string {
	return strings.TrimSpace(fmt.Sprintf("OneLake answered HTTP %d %s", e.status, e.code))
}

// Fault classifies the error. An upload changes no table, so it can always be made again.
func (e *Error) Fault() drivers.Fault {
	fault := drivers.Fault{Code: "HTTP " + strconv.Itoa(e.status)}
	if e.status >= 500 || e.status == http.StatusRequestTimeout || e.status == http.StatusTooManyRequests {
		fault.Class = drivers.Passing
	}
	return fault
}

// shorten replaces the client's report, which fills a screen.
func shorten(err error) error {
	if refused, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return &Error{refused.StatusCode, refused.ErrorCode}
	}
	return err
}
