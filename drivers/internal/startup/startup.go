// Package startup waits for a database that says that it is starting.
package startup

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Usual is ample for a database to resume or recover, which mostly takes a minute.
const Usual = 5 * time.Minute

// Patience belongs to one database. All its sessions share one wait, so that a run does not wait
// anew for each entity and each retry.
type Patience struct {
	Timeout time.Duration
	// Starting tells the errors that mean "try again soon".
	Starting func(error) bool

	mu sync.Mutex
	// deadline ends the present wait, if there is one.
	deadline time.Time
}

// Await repeats connect while the database is starting.
func Await[T any](ctx context.Context, p *Patience, connect func() (T, error)) (T, error) {
	pace := backoff.NewExponentialBackOff()
	pace.MaxInterval = 15 * time.Second
	var refusal error
	session, err := backoff.Retry(ctx, func() (T, error) {
		session, err := connect()
		switch {
		case err == nil:
			p.reset()
			return session, nil
		case !p.Starting(err):
			return session, backoff.Permanent(err)
		case p.exhausted():
			return session, backoff.Permanent(fmt.Errorf("the database did not start within %s: %w", p.Timeout, err))
		}
		refusal = err
		return session, err
	}, backoff.WithBackOff(pace), backoff.WithMaxElapsedTime(0))
	if err != nil && ctx.Err() != nil && refusal != nil {
		err = fmt.Errorf("%w, while the database was starting: %w", context.Cause(ctx), refusal)
	}
	return session, err
}

func (p *Patience) reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.deadline = time.Time{}
}

// exhausted begins a wait, unless one has begun.
func (p *Patience) exhausted() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.deadline.IsZero() {
		p.deadline = time.Now().Add(p.Timeout)
	}
	return !time.Now().Before(p.deadline)
}
