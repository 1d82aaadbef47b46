package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/briandowns/spinner"
	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/term"

	"github.com/ddrun/ddrun/plans"
)

// progress shows each entity's step on stderr: on a terminal as one live line, else a line a step.
type progress struct {
	out     io.Writer
	spinner *spinner.Spinner
	started time.Time
	// brief leaves the lines out, where they would bury the results of many entities.
	brief bool
	// printing keeps lines whole, and listing guards steps.
	printing, listing sync.Mutex
	steps             map[string]string
}

func newProgress(out io.Writer, quiet bool) *progress {
	p := &progress{out: out, started: time.Now(), steps: map[string]string{}}
	if file, ok := out.(*os.File); quiet {
		p.out = io.Discard
	} else if ok && term.IsTerminal(int(file.Fd())) {
		p.spinner = spinner.New(spinner.CharSets[14], 100*time.Millisecond, spinner.WithWriterFile(file), spinner.WithHiddenCursor(false))
		p.spinner.PreUpdate = func(s *spinner.Spinner) {
			width, _, _ := term.GetSize(int(file.Fd()))
			s.Suffix = text.Snip(" "+p.line(), max(width, 20)-3, "…")
		}
	}
	return p
}

func (p *progress) line() string {
	p.listing.Lock()
	defer p.listing.Unlock()
	parts := []string{time.Since(p.started).Round(time.Second).String()}
	for _, entity := range slices.Sorted(maps.Keys(p.steps)) {
		parts = append(parts, entity+": "+p.steps[entity])
	}
	return plans.OneLine(strings.Join(parts, "  "))
}

func (p *progress) step(entity, step string) {
	p.listing.Lock()
	repeated := p.steps[entity] == step
	p.steps[entity] = step
	p.listing.Unlock()
	p.printing.Lock()
	defer p.printing.Unlock()
	if p.spinner != nil {
		p.spinner.Start()
	} else if !repeated && !p.brief {
		_, _ = fmt.Fprintln(p.out, time.Now().UTC().Format("15:04:05.000"), plans.OneLine(entity+": "+step))
	}
}

func (p *progress) done(entity string) {
	p.listing.Lock()
	defer p.listing.Unlock()
	delete(p.steps, entity)
}

// pause clears the live line for other output.
func (p *progress) pause(write func()) {
	if p != nil {
		p.printing.Lock()
		defer p.printing.Unlock()
		if p.spinner != nil && p.spinner.Active() {
			p.spinner.Stop()
			defer p.spinner.Start()
		}
	}
	write()
}

func (p *progress) stop() {
	if p.spinner != nil {
		p.spinner.Stop()
	}
}
