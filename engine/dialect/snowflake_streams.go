package dialect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

// refuseStreams fails if a query reads a stream, itself or through views. Copying the source would
// consume the stream before history is written, so a dry run, a refusal or a retry would lose its changes.
func refuseStreams(d *Dialect, ask Ask, query string) error {
	streams, err := ask("SHOW TERSE STREAMS IN ACCOUNT")
	if err != nil || len(streams) == 0 {
		return err
	}
	const viewText = 7
	followed := map[Name]bool{}
	for texts := []string{query}; len(texts) > 0; texts = texts[1:] {
		for _, m := range snowflakeMentions(texts[0]) {
			if i := slices.IndexFunc(streams, m.mayMean); i >= 0 {
				return plans.Refusal(shownName(streams[i]).String() + " is a stream, whose changes a dry run or a failed load would consume and lose: " +
					"name the stream's own table under `changes`, or insert them into a table first")
			}
			if m.afterComma || followed[m.Name] {
				continue
			}
			followed[m.Name] = true
			views, err := ask("SHOW VIEWS LIKE " + d.String(m.Table) + " IN ACCOUNT")
			if err != nil {
				return err
			}
			for _, view := range views {
				if m.mayMean(view) {
					texts = append(texts, view[viewText])
				}
			}
		}
	}
	return nil
}

// shownName reads a row of SHOW STREAMS or SHOW VIEWS.
func shownName(row []string) Name { return Name{Database: row[3], Schema: row[4], Table: row[1]} }

// mention is a name in a place where a relation can stand. After a comma it is most often a column's.
type mention struct {
	Name
	afterComma bool
}

// mayMean takes a missing qualifier for any, since a view resolves names in its own schema.
func (m mention) mayMean(shown []string) bool {
	n := shownName(shown)
	return m.Table == n.Table && (m.Schema == "" || m.Schema == n.Schema) && (m.Database == "" || m.Database == n.Database)
}

const snowflakeWord = `(?:"(?:[^"]|"")*"|[A-Za-z_][\w$]*)`

var (
	snowflakePart = regexp.MustCompile(snowflakeWord + `|\.`)
	// A token is a comment, a string, a dotted name or any other character.
	snowflakeToken = regexp.MustCompile(`(?s)((?:--|//)[^\n]*|/\*.*?\*/)|'(?:[^'\\]|\\.)*'|\$\$.*?\$\$|(` +
		snowflakeWord + `(?:\s*\.\.?\s*` + snowflakeWord + `)*)|\S`)
)

func snowflakeMentions(text string) (found []mention) {
	previous := ""
	for _, m := range snowflakeToken.FindAllStringSubmatch(text, -1) {
		token, comment, name := strings.ToUpper(m[0]), m[1], m[2]
		if comment != "" || token == "(" {
			continue
		}
		if name != "" && token != "SELECT" && token != "WITH" && slices.Contains([]string{"FROM", "JOIN", ","}, previous) {
			found = append(found, mention{snowflakeName(name), previous == ","})
		}
		previous = token
	}
	return found
}

func snowflakeName(dotted string) Name {
	parts := make([]string, 3)
	for _, part := range snowflakePart.FindAllString(dotted, -1) {
		switch part[0] {
		case '.':
			parts = append(parts[1:], "")
		case '"':
			parts[2] = strings.ReplaceAll(part[1:len(part)-1], `""`, `"`)
		default:
			parts[2] = strings.ToUpper(part)
		}
	}
	return Name{Database: parts[0], Schema: parts[1], Table: parts[2]}
}
