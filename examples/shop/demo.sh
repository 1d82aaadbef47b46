#!/bin/sh
# Plays four days of the shop's extracts on embedded DuckDB, in a temporary folder.
# DDRUN names the binary; the default is the ddrun on the PATH.
set -eu

binary=${DDRUN:-ddrun}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM

# These beat whatever the caller has set, so the demo never reaches a real warehouse.
DDRUN_CONFIG=$(dirname "$0")/ddrun.yaml
DDRUN_DATABASE=duckdb:$work/shop.duckdb
export DDRUN_CONFIG DDRUN_DATABASE

say() { printf '\n'; printf '# %s\n' "$@"; }

# expect STATUS ARGUMENTS shows a command, runs it and stops the demo on any other exit status.
expect() {
	want=$1 got=0
	shift
	printf '$ ddrun %s\n' "$*"
	"$binary" --quiet "$@" 2>&1 || got=$?
	if [ "$got" -ne "$want" ]; then
		printf 'demo: exit status %s, expected %s\n' "$got" "$want" >&2
		exit 1
	fi
}

say "1 March: the first load of the shop in examples/shop/ddrun.yaml. vault_* is a small Data Vault."
expect 0 load --all --load-time 2025-03-01

say "2 March: four sources lose a row, and each gets a tombstone." \
	"  customer     FullSet      customer 2 is missing from the full extract" \
	"  product      keep list    LAMP is not on the list of valid SKUs" \
	"  stock        PartialSet   north has no PEN; south sent nothing, so its rows stay" \
	"  sales_order  DeletedSet   order 102 is on the list of deleted orders"
expect 0 load --all --load-time 2025-03-02

say "3 March: customer 2 returns. LAMP is on the list again, and is restored though no row came." \
	"A guest's order fails a quality rule, and is loaded with that verdict."
expect 0 load --all --load-time 2025-03-03

say "4 March: the customer extract breaks off after one row. ddrun refuses it and exits with 3."
expect 3 load --entity customer --load-time 2025-03-04

say "The vault followed: its tracking satellite knows in which loads customer 2 appeared."
expect 0 history --entity vault_seen --key 2

say "Customer 2's timeline: live, deleted, back in another city. The refused load left no mark."
expect 0 history --entity customer --key 2

say "Next: copy examples/shop and run these commands there, or start your own with ddrun init."
