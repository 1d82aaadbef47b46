package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/ddrun/ddrun/drivers/connect"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// say prints one line, in which nothing can act on a terminal. There is nowhere to report a failure
// to print, and a load that has committed must not look failed.
func (a *app) say(to io.Writer, format string, args ...any) {
	a.write(to, plans.OneLine(fmt.Sprintf(format, args...))+"\n")
}

func (a *app) write(to io.Writer, s string) {
	a.progress.pause(func() { _, _ = io.WriteString(to, s) })
}

// message is an error's text on one line and without secrets.
func (a *app) message(err error) string {
	if err == nil {
		return ""
	}
	return strings.NewReplacer("\n\n", " ", "\n\t", " ", "\n", " ").Replace(connect.HideURLs(a.veiled(err)))
}

func (a *app) complain(err error) {
	if problems, ok := errors.AsType[model.Problems](err); ok {
		for i := range problems {
			a.say(a.stderr, "%s", a.message(problems[i:i+1]))
		}
		return
	}
	a.say(a.stderr, "ddrun: %s", a.message(err))
}

func (a *app) printJSON(value any) {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only plain data gets here
	a.write(a.stdout, line.String())
}

// orNull makes JSON's null of no text.
func orNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return plans.Stamp(t)
}

func (a *app) printTable(header []string, rows [][]string) {
	t := table.NewWriter()
	t.SetStyle(table.StyleDefault)
	t.Style().Options, t.Style().Format.Header = table.OptionsNoBordersAndSeparators, text.FormatDefault
	t.Style().Box.PaddingLeft, t.Style().Box.PaddingRight = "", "  "
	t.SuppressTrailingSpaces()
	for i, values := range append([][]string{header}, rows...) {
		row := make(table.Row, len(values))
		for j, value := range values {
			row[j] = plans.OneLine(value)
		}
		if i == 0 {
			t.AppendHeader(row)
		} else {
			t.AppendRow(row)
		}
	}
	a.write(a.stdout, t.Render()+"\n")
}

type resultJSON struct {
	Entity   string  `json:"entity"`
	Status   string  `json:"status"`
	LoadTime *string `json:"load_time"`
	Duration int64   `json:"duration_ms"`
	Error    *string `json:"error"`
	engine.Counts
	Notes   []string            `json:"notes,omitempty"`
	Samples map[string][]string `json:"samples,omitempty"`
}

// report prints a result, and keeps its exit status.
func (a *app) report(r engine.Result) {
	a.progress.done(r.Entity)
	a.codes = append(a.codes, r.ExitCode())
	if r.Err != nil {
		a.say(a.stderr, "%s: %s", r.Entity, a.message(r.Err))
	}
	if a.json {
		a.printJSON(resultJSON{r.Entity, r.Status, orNull(stamp(r.LoadTime)), r.Duration.Milliseconds(), orNull(a.message(r.Err)), r.Counts, r.Notes, r.Samples})
		return
	}
	line := r.Entity + ": " + strings.ReplaceAll(r.Status, "_", " ")
	if slices.Contains([]string{engine.Loaded, engine.Unchanged, engine.DryRun}, r.Status) && !r.LoadTime.IsZero() {
		line += fmt.Sprintf(" at %s: %s (%s)", stamp(r.LoadTime), summary(r.Counts), r.Duration.Round(time.Millisecond))
	} else if r.Counts != (engine.Counts{}) && r.Status == engine.Refused {
		line += ", nothing written; it would have been " + summary(r.Counts)
	}
	a.say(a.stdout, "%s", line)
	for _, name := range slices.Sorted(maps.Keys(r.Samples)) {
		a.say(a.stdout, "  %s, for example: %s", name, strings.Join(r.Samples[name], ", "))
	}
	for _, note := range r.Notes {
		a.say(a.stdout, "  %s", note)
	}
}

func summary(c engine.Counts) string {
	rows := "rows"
	if c.SourceRows == 1 {
		rows = "row"
	}
	s := fmt.Sprintf("%d source %s, %d inserted, %d updated, %d deleted, %d restored", c.SourceRows, rows, c.Inserted, c.Updated, c.Deleted, c.Restored)
	for i, n := range []int64{c.Suppressed, c.Stale, c.Skipped, c.Errors} {
		if n > 0 {
			s += fmt.Sprintf(", %d %s", n, []string{"suppressed", "stale", "skipped", "with errors"}[i])
		}
	}
	return s
}
