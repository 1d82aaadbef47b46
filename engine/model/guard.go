package model

import (
	"strconv"
	"strings"
)

func (d *declaration) guard() {
	n := d.n.get("guard")
	if d.Detection.Method == None {
		d.unused(n, "by an entity that detects no deletes", "max_deleted")
	}
	d.Guard.MinRows, d.Guard.AllowRowSecurity = int64(n.get("min_rows").number(0)), n.get("allow_row_security").yes()
	if d.Kind != Store && d.Kind != Satellite || d.fed() || d.Effectivity {
		d.unused(n, "by an entity that loads no attributes of its own", "max_blanked")
	}
	d.Guard.MaxDeleted, d.Guard.MaxBlanked = limitOf(n.get("max_deleted")), limitOf(n.get("max_blanked"))
	if d.Quality == nil {
		d.unused(n, "without quality rules", "max_errors")
	}
	d.Guard.MaxErrors = limitOf(n.get("max_errors"))
	for _, check := range n.get("checks").all() {
		if check.is(scalar) {
			d.Guard.Checks = append(d.Guard.Checks, Check{check.key, check.text})
		}
	}
}

func limitOf(n *node) *Limit {
	if !n.known() {
		return nil
	}
	text, percent := strings.CutSuffix(n.text, "%")
	value, _ := strconv.ParseFloat(strings.TrimSpace(text), 64) // its shape has checked it
	return &Limit{value, percent}
}

// MaxRuleNames is how many bytes the names of an entity's quality rules may have together, as a row lists them.
const MaxRuleNames = 2000

func (d *declaration) quality() {
	size := 0
	for _, rule := range d.n.get("quality").all() {
		if size += len(rule.key + ", "); strings.Contains(rule.key, ",") || len(rule.key) > maxNameLength {
			d.fail(rule, "the name of the quality rule %s holds a comma, or is longer than %d bytes; choose another", show(rule.key), maxNameLength)
		}
		d.Quality = append(d.Quality, Check{rule.key, rule.text})
	}
	if size > MaxRuleNames {
		d.fail(d.n.get("quality"), "the names of the quality rules are longer together than the limit of %d bytes; shorten them", MaxRuleNames)
	}
}
