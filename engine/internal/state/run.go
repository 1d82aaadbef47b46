package state

import (
	"errors"
	"strconv"
	"time"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/plans"
)

// The parameters of a plan, which its caller gives as Run.Values.
var (
	LoadTime  = plans.TimeParam("load_time")
	StartedAt = plans.TimeParam("started_at")
	RunID     = plans.TextParam("run_id")
	// AttemptID is the load_id of the audit row.
	AttemptID = plans.TextParam("attempt_id")
	allowance = plans.TextParam("allow_deletes")
	// AllowAny and AllowCounted are 1 or 0, for the two forms of --allow-deletes.
	AllowAny, AllowCounted = sql.Parameter("allow_any"), sql.Parameter("allow_counted")
	AllowUpTo              = sql.Parameter("allow_up_to")
	Parallel               = sql.Parameter("parallel")
)

// Run is one attempt at a command.
type Run struct {
	// ID is unique to the attempt; RunID is the scheduler's.
	ID, RunID string
	// Time is the load time, and Started the database's clock once the lock was taken.
	Time, Started time.Time
	AllowDeletes  Allowance
	// Parallel is how many entities load at once.
	Parallel int
}

// Values gives the parameters.
func (r Run) Values() plans.Values {
	values := plans.Values{"attempt_id": r.ID, "run_id": r.RunID, "parallel": strconv.Itoa(max(r.Parallel, 1))}
	values.SetTime("load_time", r.Time)
	values.SetTime("started_at", r.Started)
	switch a := r.AllowDeletes; {
	case a.Any:
		values["allow_deletes"], values["allow_any"] = a.String(), "1"
	case a.Counted:
		values["allow_deletes"], values["allow_counted"], values["allow_up_to"] = a.String(), "1", a.String()
	}
	return values
}

// Allowance is --allow-deletes. The zero value allows nothing beyond the guard's own rules.
type Allowance struct {
	// Any lifts the rules on deletes and on blanked attributes.
	Any bool
	// Counted replaces the rules on deletes by one: no more than UpTo.
	Counted bool
	UpTo    int64
}

// UnmarshalText reads a count, true or false.
func (a *Allowance) UnmarshalText(text []byte) error {
	switch n, err := strconv.ParseUint(string(text), 10, 53); {
	case err == nil:
		*a = Allowance{Counted: true, UpTo: int64(n)}
	case string(text) == "true" || string(text) == "false":
		*a = Allowance{Any: string(text) == "true"}
	default:
		return errors.New("write how many keys may be deleted, in digits alone")
	}
	return nil
}

// MarshalText writes what UnmarshalText reads.
func (a Allowance) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

func (a Allowance) String() string {
	if a.Counted {
		return strconv.FormatInt(a.UpTo, 10)
	}
	return strconv.FormatBool(a.Any)
}
