// Package entra logs in to Microsoft Entra ID for Fabric's HTTP APIs.
package entra

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
)

// ErrNoLogin says that a Login names nothing that could be asked for tokens.
var ErrNoLogin = errors.New("no login")

// Login is what a URL says of an identity, in go-mssqldb's terms.
type Login struct {
	// Method is the option fedauth, and User is CLIENT@TENANT or CLIENT.
	Method, User, Secret string
	// Certificate is a service principal's file, which makes Secret its password.
	Certificate string
	// Resource is a managed identity's resource id.
	Resource string
}

// Credential tries no login unless it is named, since some contact the cloud's metadata address.
func (l Login) Credential() (azcore.TokenCredential, error) {
	client, tenant, _ := strings.Cut(l.User, "@")
	switch strings.TrimPrefix(strings.ToLower(l.Method), "activedirectory") {
	case "", "serviceprincipal":
		if tenant != "" && l.Certificate != "" {
			return l.certificate(tenant, client)
		}
		if tenant != "" && l.Secret != "" {
			return azidentity.NewClientSecretCredential(tenant, client, l.Secret, nil)
		}
	case "managedidentity":
		var options azidentity.ManagedIdentityCredentialOptions
		if l.Resource != "" {
			options.ID = azidentity.ResourceID(l.Resource)
		} else if client != "" {
			options.ID = azidentity.ClientID(client)
		}
		return azidentity.NewManagedIdentityCredential(&options)
	case "workloadidentity":
		return azidentity.NewWorkloadIdentityCredential(&azidentity.WorkloadIdentityCredentialOptions{ClientID: client, TenantID: tenant})
	case "azcli":
		return azidentity.NewAzureCLICredential(nil)
	case "default":
		return azidentity.NewDefaultAzureCredential(nil)
	}
	return nil, ErrNoLogin
}

func (l Login) certificate(tenant, client string) (azcore.TokenCredential, error) {
	content, err := os.ReadFile(l.Certificate)
	if err != nil {
		return nil, err
	}
	chain, key, err := azidentity.ParseCertificates(content, []byte(l.Secret))
	if err != nil {
		return nil, err
	}
	return azidentity.NewClientCertificateCredential(tenant, client, chain, key, nil)
}

// Token is one that the user fetched, and is good for one service only.
type Token string

// GetToken returns the token, whatever it is asked for.
func (t Token) GetToken(context.Context, policy.TokenRequestOptions) (azcore.AccessToken, error) {
	return azcore.AccessToken{Token: string(t), ExpiresOn: time.Now().Add(time.Hour)}, nil
}
