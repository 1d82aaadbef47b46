package plans

import "strings"

// StandardLiteral quotes text where a backslash is an ordinary character.
func StandardLiteral(s string) string {
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}

// Spark expands ${...} before it parses, so the brace is written as an escape.
var backslashes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "${", `$\u007b`, "\n", `\n`, "\r", `\r`)

// BackslashLiteral quotes text for Spark and Snowflake.
func BackslashLiteral(s string) string {
	return "'" + backslashes.Replace(s) + "'"
}

// T-SQL drops a backslash and the line break after it; doubling both leaves one of each.
var continuations = strings.NewReplacer("\\\r\n", "\\\\\r\n\r\n", "\\\n", "\\\\\n\n")

// TSQLLiteral quotes text for SQL Server and Fabric Warehouse.
func TSQLLiteral(s string) string {
	return "N" + StandardLiteral(continuations.Replace(s))
}
