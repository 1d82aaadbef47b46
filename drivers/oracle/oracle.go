// Package oracle connects to Oracle Database through go-ora.
package oracle

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"

	goora "github.com/sijms/go-ora/v2"
	"github.com/sijms/go-ora/v2/network"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/address"
	"github.com/ddrun/ddrun/drivers/internal/startup"
)

type database struct {
	url    string
	dialer net.Dialer
	// assumedTLS is set when TLS is our default and not the user's choice.
	assumedTLS bool
	patience   startup.Patience
}

// Open accepts oracle:// URLs with go-ora's options. It reads the wallet, if one is named.
func Open(url string) (drivers.Database, error) {
	u, options, err := address.Parse(url)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"SSL", "SSL VERIFY"} {
		// The client reads any other word, such as "yes", as false.
		words := []string{"", "true", "enable", "enabled", "false", "disable", "disabled"}
		if !slices.Contains(words, strings.ToLower(address.Get(options, name))) {
			return nil, fmt.Errorf("the database URL's option %s must be true or false", name)
		}
	}
	if u.Port() == "" {
		u.Host = net.JoinHostPort(u.Hostname(), "1521")
	}
	config, err := goora.ParseConfig(u.String())
	if err != nil {
		return nil, fmt.Errorf("database URL: %w", err)
	}
	d := &database{dialer: net.Dialer{Timeout: config.ConnectTimeout}}
	d.patience.Timeout, d.patience.Starting = startup.Usual, d.isStarting
	if address.Get(options, "SSL") == "" {
		// The client follows a descriptor's PROTOCOL by itself, but uses the wallet only if SSL is set.
		if d.assumedTLS = needsTLS(config); d.assumedTLS || slices.ContainsFunc(config.Servers, namesTLS) {
			address.Force(options, "SSL", "true")
		}
	}
	// The client would fit 128 KB of the columns' declared widths into a round trip, which can be two rows.
	address.Default(options, "PREFETCH_ROWS", "500")
	if address.Get(options, "SSL VERIFY") == "" {
		address.Force(options, "SSL VERIFY", "true")
	}
	u.RawQuery = options.Encode()
	d.url = u.String()
	return d, nil
}

func (d *database) Connect(ctx context.Context) (drivers.Conn, error) {
	return startup.Await(ctx, &d.patience, func() (drivers.Conn, error) { return d.connect(ctx) })
}

// isStarting knows an instance that is not open yet, in its own words and in its listener's. An unknown
// service (ORA-12514) does not count, since a misspelt name gives that too.
func (d *database) isStarting(err error) bool {
	return slices.Contains([]string{"ORA-01033", "ORA-12528"}, d.Classify(err).Code)
}

func (d *database) connect(ctx context.Context) (drivers.Conn, error) {
	c := &conn{dialer: &d.dialer}
	connector := goora.NewConnector(d.url).(*goora.OracleConnector)
	connector.Dialer(c)
	c.pool = sql.OpenDB(connector)
	var err error
	if c.SQLConn, err = drivers.Pin(ctx, c.pool); err == nil {
		return c, nil
	}
	c.hangUp()
	_ = c.pool.Close()
	if advice := d.advise(err); advice != "" && c.socket.Load() != nil {
		err = fmt.Errorf("%w (%s)", err, advice)
	}
	return nil, errors.Join(err, ctx.Err())
}

var classes = map[drivers.Class][]int{
	// Busy resources, deadlocks, serialization, a snapshot too old, and a table that was redefined,
	// truncated or moved under a query.
	drivers.Passing: {51, 54, 60, 1410, 1466, 1555, 4020, 4021, 8103, 8177, 30006},
	// A killed session, start-up and shutdown, failover, and a listener with no room or no instance.
	drivers.Lost: {18, 20, 28, 31, 1012, 1033, 1034, 1089, 1090, 1092, 1109, 2396, 3113, 3114, 3135,
		12516, 12518, 12519, 12520, 12521, 12526, 12527, 12528, 12537, 12541, 12547, 12570, 25402, 25408},
}

// wrapped finds the cause that follows an error in recursive SQL (604) or in a parallel server (12801).
var wrapped = regexp.MustCompile(`^(?:ORA-(?:00604|12801):.*\s+)+ORA-(\d+):`)

func (d *database) Classify(err error) drivers.Fault {
	var server *network.OracleError
	if !errors.As(err, &server) {
		if drivers.Disconnected(err) {
			return drivers.Fault{Class: drivers.Lost}
		}
		return drivers.Fault{}
	}
	code := server.ErrCode
	if cause := wrapped.FindStringSubmatch(server.ErrMsg); cause != nil {
		code, _ = strconv.Atoi(cause[1]) // it is digits
	}
	fault := drivers.Fault{Code: fmt.Sprintf("ORA-%05d", code)}
	for class, codes := range classes {
		if slices.Contains(codes, code) {
			fault.Class = class
		}
	}
	return fault
}

func (d *database) Close() error { return nil }
