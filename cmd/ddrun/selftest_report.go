package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/integration/conformance"
	"github.com/ddrun/ddrun/plans"
)

// bugReport is what `selftest --report` writes, in Markdown.
type bugReport struct {
	platform string
	// message is an error's text without secrets.
	message func(error) string
	private *privateNames

	facts, results, failures strings.Builder
}

const reportTitle = "# ddrun selftest on "

// createReport replaces no file but an earlier report, so that a slip costs nobody a model or a database.
func createReport(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		old, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		start, err := io.ReadAll(io.LimitReader(old, int64(len(reportTitle))))
		if err = errors.Join(err, old.Close()); err != nil {
			return nil, err
		}
		if string(start) != reportTitle {
			return nil, fmt.Errorf("%s exists and is not an earlier report", path)
		}
	}
	return os.Create(path)
}

// askAbout reads the platform's facts on a session that is set up like a load's. A nil report asks nothing.
func (r *bugReport) askAbout(ctx context.Context, d *dialect.Dialect, conn drivers.Conn) {
	if r == nil {
		return
	}
	// The server may know the login by another name than the URL does.
	if d.User != "" {
		rows, _ := drivers.Collect(ctx, conn, "SELECT "+d.User+" AS u "+d.Dual) // failing that, the URL's name is hidden
		for _, user := range slices.Concat(rows...) {
			r.private.add(strings.Trim(user, "[]"))
		}
	}
	for _, fact := range dialect.About(d.Name) {
		value := "(no answer)"
		if rows, err := drivers.Collect(ctx, conn, fact.Query); err != nil {
			value = "could not be read: " + r.cause(err)
		} else if len(rows) > 0 && len(rows[0]) > fact.Column {
			value = rows[0][fact.Column]
		}
		r.facts.WriteString(tableRow(fact.Name, value))
	}
}

// add notes how a scenario went. A nil report notes nothing.
func (r *bugReport) add(scenario, result string, sent []conformance.Statement, err error) {
	if r == nil {
		return
	}
	r.results.WriteString(tableRow(scenario, result, fmt.Sprint(len(sent))))
	if err == nil || errors.Is(err, conformance.ErrSkipped) {
		return
	}
	fmt.Fprintf(&r.failures, "\n## Failure of %s\n\n%s", scenario, codeBlock(r.cause(err)))
	for _, statement := range conformance.Behind(err, sent) {
		if statement.Err == nil {
			fmt.Fprintf(&r.failures, "\nThis ran:\n\n%s", codeBlock(r.private.hide(statement.SQL)))
		} else {
			fmt.Fprintf(&r.failures, "\nThis failed:\n\n%s\nThe error was:\n\n%s",
				codeBlock(r.private.hide(statement.SQL)), codeBlock(r.cause(statement.Err)))
		}
	}
}

func (r *bugReport) cause(err error) string { return r.private.hide(r.message(err)) }

// write ends the report with the run's own error, if it has one.
func (r *bugReport) write(to io.Writer, outcome error) error {
	var text strings.Builder
	fmt.Fprintf(&text, reportTitle+"%s\n\nddrun %s, built with %s for %s/%s\n", r.platform, version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	if outcome != nil {
		fmt.Fprintf(&text, "\nThe run ended with this error:\n\n%s", codeBlock(r.cause(outcome)))
	}
	if r.facts.Len() > 0 {
		fmt.Fprintf(&text, "\n## Server and session\n\n| Setting | Value |\n|---|---|\n%s", &r.facts)
	}
	if r.results.Len() > 0 {
		fmt.Fprintf(&text, "\n## Scenarios\n\n| Scenario | Result | Statements |\n|---|---|--:|\n%s%s", &r.results, &r.failures)
	}
	_, err := io.WriteString(to, text.String())
	return err
}

func tableRow(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(plans.OneLine(strings.Join(strings.Fields(cell), " ")), "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// codeBlock indents, since any fence could occur in the text.
func codeBlock(text string) string {
	var block strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		block.WriteString("    " + plans.OneLine(line) + "\n")
	}
	return block.String()
}
