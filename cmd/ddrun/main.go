// Command ddrun detects deleted source records and keeps their history in a warehouse.
package main

import (
	"os"
	_ "time/tzdata" // adopt --time-zone must work on images without a zone database
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }
