package livy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"github.com/ddrun/ddrun/drivers/internal/entra"
)

// credential picks the login by the names that Fabric Warehouse URLs use.
func credential(login entra.Login) (azcore.TokenCredential, error) {
	if login.User == "token" && login.Secret != "" && (login.Method == "" || strings.HasSuffix(strings.ToLower(login.Method), "serviceprincipal")) {
		return entra.Token(login.Secret), nil
	}
	found, err := login.Credential()
	if errors.Is(err, entra.ErrNoLogin) {
		return nil, errors.New("the Lakehouse URL needs CLIENT%40TENANT:SECRET@ or token:TOKEN@ before the host, or fedauth=" +
			"ActiveDirectoryAzCli, ActiveDirectoryManagedIdentity, ActiveDirectoryWorkloadIdentity or ActiveDirectoryDefault")
	}
	return found, err
}

// api is Livy's collection of sessions.
type api struct {
	url      string
	pipeline runtime.Pipeline
}

func newAPI(url string, login azcore.TokenCredential, plain bool) api {
	bearer := runtime.NewBearerTokenPolicy(login, []string{"https://api.fabric.microsoft.com/.default"},
		&policy.BearerTokenOptions{InsecureAllowCredentialWithHTTP: plain})
	return api{url, runtime.NewPipeline("ddrun", "", runtime.PipelineOptions{PerRetry: []policy.Policy{bearer}},
		&policy.ClientOptions{Telemetry: policy.TelemetryOptions{Disabled: true}})}
}

// Fabric answers 430 when the capacity has no room for a Spark job.
func throttled(status int) bool { return status == http.StatusTooManyRequests || status == 430 }

// call sends one request. A POST is repeated only when the server has turned it away.
func (a api) call(ctx context.Context, method, path string, body, reply any) error {
	retry := policy.RetryOptions{TryTimeout: 2 * time.Minute}
	if method == http.MethodPost {
		retry.ShouldRetry = func(r *http.Response, _ error) bool { return r != nil && throttled(r.StatusCode) }
	}
	request, err := runtime.NewRequest(policy.WithRetryOptions(ctx, retry), method, a.url+path)
	if err == nil && body != nil {
		err = runtime.MarshalAsJSON(request, body)
	}
	if err != nil {
		return err
	}
	response, err := a.pipeline.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := runtime.Payload(response)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= 300:
		return &httpError{response.StatusCode, string(text)}
	case reply != nil:
		return json.Unmarshal(text, reply)
	}
	return nil
}

type httpError struct {
	status int
	body   string
}

func (e *httpError) Error() string {
	return fmt.Sprintf("the Livy API answered HTTP %d: %.500s", e.status, strings.TrimSpace(e.body))
}

func notFound(err error) bool {
	refused, ok := errors.AsType[*httpError](err)
	return ok && refused.status == http.StatusNotFound
}

// id is a number in Apache Livy, and for sessions a GUID in Fabric.
type id string

func (i *id) UnmarshalJSON(text []byte) error {
	if string(text) != "null" {
		*i = id(url.PathEscape(strings.Trim(string(text), `"`)))
	}
	return nil
}
