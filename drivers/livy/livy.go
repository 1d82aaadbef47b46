// Package livy runs Spark SQL on a Fabric Lakehouse through Fabric's Livy API.
package livy

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/address"
	"github.com/ddrun/ddrun/drivers/internal/entra"
	"github.com/ddrun/ddrun/drivers/internal/onelake"
	"github.com/ddrun/ddrun/drivers/internal/spark"
)

// Open reads a lakehouse's session job connection string, with fabric-lakehouse for https. Options
// that start with "spark." configure the session.
func Open(raw string) (drivers.Database, error) {
	u, options, err := address.Parse(raw)
	if err != nil {
		return nil, err
	}
	protocol, err := address.Protocol(options)
	if err != nil {
		return nil, err
	}
	collection, shared, err := sessionsPath(u.Path, address.Take(options, "highConcurrency"))
	if err != nil {
		return nil, err
	}
	secret, _ := u.User.Password()
	identity := entra.Login{Method: address.Take(options, "fedauth"), User: u.User.Username(), Secret: secret}
	login, err := credential(identity)
	if err != nil {
		return nil, err
	}
	folder, err := onelake.Take(options, identity)
	if err != nil {
		return nil, err
	}
	// Spark 3 otherwise refuses timestamps before 1900 and dates before 1582, such as 0001-01-01.
	conf := map[string]string{
		"spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED", "spark.sql.parquet.int96RebaseModeInWrite": "CORRECTED",
	}
	if shared {
		conf["spark.highConcurrency.max"] = "50" // the most that Fabric allows; its default serves only two loads at a time
	}
	for name := range options {
		if !strings.HasPrefix(name, "spark.") {
			return nil, fmt.Errorf("the Lakehouse URL has the unknown option %q: use fedauth, highConcurrency, onelake, onelakeToken, protocol or a spark.* setting", name)
		}
		conf[name] = options.Get(name)
	}
	conf["livy.rsc.sql.num-rows"] = strconv.Itoa(maxRows)
	conf["spark.sql.session.timeZone"] = "UTC"
	conf["spark.sql.ansi.enabled"] = "true" // else a cast that does not fit gives NULL
	conf["spark.sql.caseSensitive"] = "false"
	request := map[string]any{"name": "ddrun", "conf": conf}
	if shared { // Fabric packs the sessions of one tag into one Spark application
		request["sessionTag"] = "ddrun-" + rand.Text()
	}
	sessions := url.URL{Scheme: protocol, Host: u.Host, Path: collection}
	return &database{
		api: newAPI(sessions.String(), login, protocol == "http"), request: request, folder: folder,
		shared: shared, turn: semaphore.NewWeighted(1),
		startTimeout: 10 * time.Minute, showTimeout: time.Minute,
	}, nil
}

// sessionsPath picks high concurrency sessions unless the option says otherwise. A plain session runs one
// statement at a time, so renewing a lease during a load takes a second Spark application.
func sessionsPath(given, highConcurrency string) (sessions string, shared bool, err error) {
	base, last := path.Split(strings.TrimSuffix(given, "/"))
	if last != "sessions" && last != "highConcurrencySessions" {
		return "", false, errors.New("the Lakehouse URL must be its Livy session job connection string, which ends in /sessions or /highConcurrencySessions")
	}
	switch highConcurrency {
	case "", "true":
		return base + "highConcurrencySessions", true, nil
	case "false":
		return base + "sessions", false, nil
	}
	return "", false, errors.New("the Lakehouse URL's option highConcurrency must be true or false")
}

type database struct {
	api api
	// request asks for a session.
	request map[string]any
	// shared says that the sessions are high concurrency ones, which take turns to start.
	shared bool
	turn   *semaphore.Weighted
	// folder takes uploads, and may be nil.
	folder *onelake.Folder
	// startTimeout bounds the wait for a session, and showTimeout the time for which Fabric may
	// answer 404 about a session or statement that it has just accepted.
	startTimeout, showTimeout time.Duration

	// A Spark session takes up to minutes to start, and plans keep no state in one, so sound
	// sessions serve again.
	mu   sync.Mutex
	idle []*session
}

func (d *database) Connect(ctx context.Context) (drivers.Conn, error) {
	deadline := time.Now().Add(d.startTimeout)
	if d.shared {
		// Fabric may start a Spark application for each of the requests that it gets at once.
		if err := d.turn.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer d.turn.Release(1)
	}
	for {
		s := d.takeIdle()
		fresh := s == nil
		if fresh {
			var created struct{ ID id }
			// The request outlives a cancellation, since only its reply names the session to delete.
			err := d.api.call(context.WithoutCancel(ctx), http.MethodPost, "", d.request, &created)
			if err != nil {
				return nil, err
			}
			s = &session{database: d, path: "/" + string(created.ID), created: time.Now()}
		}
		err := s.awaitIdle(ctx, deadline)
		if err == nil {
			return s, nil
		}
		if ctx.Err() != nil { // it may be ready for the next caller
			return nil, errors.Join(err, s.Close())
		}
		if _ = s.delete(); fresh {
			return nil, err
		}
	}
}

func (d *database) takeIdle() (s *session) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.idle) > 0 {
		s, d.idle = d.idle[0], d.idle[1:]
	}
	return s
}

func (d *database) Close() (err error) {
	for s := d.takeIdle(); s != nil; s = d.takeIdle() {
		err = errors.Join(err, s.delete())
	}
	return err
}

func (*database) Classify(err error) drivers.Fault {
	var failed statementError
	var refused *httpError
	var upload *onelake.Error
	switch {
	case errors.As(err, &failed):
		return spark.Classify(string(failed))
	case errors.Is(err, errLost), drivers.Disconnected(err):
		return drivers.Fault{Class: drivers.Lost}
	case errors.As(err, &refused):
		fault := drivers.Fault{Code: "HTTP " + strconv.Itoa(refused.status)}
		if refused.status >= 500 || refused.status == http.StatusRequestTimeout {
			fault.Class = drivers.Lost
		} else if throttled(refused.status) {
			fault.Class = drivers.Passing
		}
		return fault
	case errors.As(err, &upload):
		return upload.Fault()
	}
	return drivers.Fault{}
}
