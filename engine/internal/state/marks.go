package state

import (
	"encoding/json"
	"time"

	"github.com/ddrun/ddrun/plans"
)

// Marks say how far a load has followed its source. They lie in its audit row, so they commit with it,
// and undo takes them back.
type Marks struct {
	// Mark is the greatest cursor value that has been read, or the position in a change feed.
	Mark string `json:"-"`
	// Before is the mark that the load found, and From the least value that it read by. Either may be missing.
	Before string `json:"before,omitempty"`
	From   string `json:"from,omitempty"`
	// Compared is the time of the last load that saw all of the source's keys.
	Compared time.Time `json:"compared,omitzero"`
}

// NewMark names the value that becomes the mark. A plan may read it in place of the one that it is given.
const NewMark = "new_mark"

// Values gives a plan the marks that it is to store.
func (m Marks) Values() plans.Values {
	text, _ := json.Marshal(m) // strings and times always encode
	return plans.Values{NewMark: m.Mark, "new_cursor_memory": string(text)}
}

func parseMarks(values plans.Values) (m Marks, err error) {
	if m.Mark = values["cursor_mark"]; values["cursor_memory"] != "" {
		err = json.Unmarshal([]byte(values["cursor_memory"]), &m)
	}
	return m, err
}
