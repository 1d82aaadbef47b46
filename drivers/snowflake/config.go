package snowflake

import (
	"cmp"
	"crypto/rsa"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"

	sf "github.com/snowflakedb/gosnowflake"
	"github.com/youmark/pkcs8"

	"github.com/ddrun/ddrun/drivers/internal/address"
)

// Options that gosnowflake does not know become session parameters, at no cost of a statement.
var (
	defaults = map[string]string{
		"application": "ddrun", "disableTelemetry": "true", "loginTimeout": "60",
		"clientStoreTemporaryCredential": "false", "clientRequestMfaToken": "false",
		"QUERY_TAG":            "ddrun",
		"ABORT_DETACHED_QUERY": "true", // a killed ddrun leaves no statement running for long
		"LOCK_TIMEOUT":         "600",  // not 12 hours; outlasts the locks of a killed session
	}
	required = map[string]string{"TIMEZONE": "UTC", "AUTOCOMMIT": "true"}
)

func configure(raw string) (*sf.Config, error) {
	u, options, err := address.Parse(raw)
	if err != nil {
		return nil, err
	}
	for name, value := range defaults {
		address.Default(options, name, value)
	}
	for name, value := range required {
		address.Force(options, name, value)
	}
	keyFile, passphrase := address.Take(options, "privateKeyFile"), address.Take(options, "privateKeyPassphrase")
	if keyFile != "" || options.Has("privateKey") {
		address.Default(options, "authenticator", "SNOWFLAKE_JWT")
	}
	// The client looks for the last slash and the last @, so those in options must be escaped.
	u.Scheme, u.RawQuery = "", options.Encode()
	config, err := sf.ParseDSN(strings.TrimPrefix(u.String(), "//"))
	if err != nil {
		return nil, fmt.Errorf("the Snowflake URL: %w", err)
	}
	if keyFile != "" {
		if config.PrivateKey, err = readKey(keyFile, passphrase); err != nil {
			return nil, fmt.Errorf("the Snowflake URL's privateKeyFile: %w", err)
		}
	}
	if config.TokenFilePath != "" {
		config.Token = "" // the parser sets both, which the login then refuses
	}
	switch {
	case config.ConnectionDiagnosticsEnabled:
		return nil, errors.New("remove connectionDiagnosticsEnabled from the Snowflake URL: it would end ddrun with status 0 and nothing done")
	case config.Authenticator == sf.AuthTypeJwt && config.PrivateKey == nil:
		return nil, errors.New("the Snowflake URL needs privateKeyFile or privateKey for a key pair login")
	case config.Database == "":
		return nil, errors.New("the Snowflake URL needs a database: snowflake://user@account/DATABASE")
	}
	return config, nil
}

func readKey(path, passphrase string) (*rsa.PrivateKey, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // without the path, in case that is the key itself
	}
	block, _ := pem.Decode(text)
	switch {
	case block == nil:
		return nil, errors.New("not a PEM file")
	case block.Type != "ENCRYPTED PRIVATE KEY":
		return pkcs8.ParsePKCS8PrivateKeyRSA(block.Bytes)
	case passphrase == "":
		return nil, errors.New("the key is encrypted: add privateKeyPassphrase")
	}
	return pkcs8.ParsePKCS8PrivateKeyRSA(block.Bytes, []byte(passphrase))
}
