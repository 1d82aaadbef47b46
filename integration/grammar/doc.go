// Package grammar checks the SQL for SQL Server, Fabric Warehouse and Oracle where none of them can
// be started: it runs the conformance scenarios on stand-ins, and puts each statement through a
// strict grammar. Its tests need the build tag `platforms` and the tools of `make test-grammar`.
package grammar
