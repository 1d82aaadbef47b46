package sqlserver

import _ "github.com/microsoft/go-mssqldb/integratedauth/krb5" // serves the option authenticator=krb5
