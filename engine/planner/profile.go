package planner

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// profile is how another tool hashes keys on one platform with its default settings. Its slips are
// kept, since an existing vault has them.
type profile struct {
	// The digest is lower-case hex unless one of these is set.
	binary, upperHex bool
	// quoted wraps each value in quotes, masks the delimiters in it and drops control characters.
	quoted bool
	// blankIsNull takes a value that is empty once trimmed for NULL.
	blankIsNull bool
	// firstOnly replaces only the first backslash, quote and control character of each kind.
	firstOnly bool
	// backslashes is a run of them and what it becomes in a quoted value; by default, one becomes two.
	backslashes [2]string
	// cast is the format that makes text of other types, and chr the function for a character code.
	cast, chr string
}

const tsqlCast = "CAST(%s AS varchar(max))"

// profiles is by tool and platform; "" stands for the platforms not named.
var profiles = map[string]map[string]profile{
	"automatedv": {
		"":                 {blankIsNull: true, binary: true},
		"sqlserver":        {blankIsNull: true, binary: true, cast: tsqlCast},
		"fabric":           {blankIsNull: true, binary: true, cast: tsqlCast},
		"databricks":       {blankIsNull: true, upperHex: true},
		"fabric-lakehouse": {blankIsNull: true, upperHex: true},
	},
	"datavault4dbt": {
		"":          {quoted: true},
		"postgres":  {quoted: true, firstOnly: true},
		"oracle":    {quoted: true, blankIsNull: true, backslashes: [2]string{`\\\`, `\\\\\`}},
		"sqlserver": {quoted: true, blankIsNull: true, binary: true, cast: tsqlCast, chr: "CHAR"},
		"fabric":    {quoted: true, binary: true, backslashes: [2]string{`\\`, `\\\\`}, cast: "CONVERT(varchar(4000), %s, 1)", chr: "CHAR"},
	},
}

// Both tools use these.
const (
	profileSeparator = "||"
	profileNull      = "^^"
)

// profile is the zero value for ddrun's own form.
func (s Site) profile(h model.Hash) profile {
	return cmp.Or(profiles[h.Profile][s.Dialect.Name], profiles[h.Profile][""])
}

// profileKey is the tool's hash key, or NULL if every part is.
func (s Site) profileKey(h model.Hash, parts []keyPart) string {
	d, p := s.Dialect, s.profile(h)
	var texts, nulls []string
	for _, part := range parts {
		text := s.profileText(h, part)
		if len(parts) > 1 {
			text = "COALESCE(" + text + ", " + d.String(profileNull) + ")"
		}
		texts, nulls = append(texts, text), append(nulls, profileNull)
	}
	form := s.joined(texts, profileSeparator)
	if p.quoted {
		for _, control := range "\n\t\v\r" {
			form = s.replacer(p)(form, fmt.Sprintf("%s(%d)", cmp.Or(p.chr, "CHR"), control), d.String(""))
		}
	}
	if len(parts) > 1 {
		form = "NULLIF(" + form + ", " + d.String(strings.Join(nulls, profileSeparator)) + ")"
	}
	switch hash := d.Hash(h.Algorithm, form); {
	case p.binary:
		return d.Parse(s.hashType(h), hash)
	case p.upperHex:
		return "UPPER(" + hash + ")"
	default:
		return hash
	}
}

// profileText is one value as the tool writes it. The tools leave a type's spelling to the platform.
func (s Site) profileText(h model.Hash, part keyPart) string {
	d, p := s.Dialect, s.profile(h)
	text := fmt.Sprintf(cmp.Or(p.cast, "CAST(%s AS "+d.Cast(anyText)+")"), part.x)
	if part.t.Kind == plans.Text {
		text = d.Text(part.t, part.x)
	}
	// UPPER goes first, since it needs the column's collation, which Replace drops.
	text = s.normalized(h, text)
	if p.blankIsNull {
		text = "NULLIF(" + text + ", " + d.String("") + ")"
	}
	if !p.quoted {
		return text
	}
	mask := func(what string) string {
		if h.Upper {
			return strings.ToUpper("dv4dbt-" + what + "-replacement")
		}
		return "dv4dbt-" + what + "-replacement"
	}
	masked := s.replace(s.replace(text, profileNull, mask("null")), profileSeparator, mask("concat"))
	slashes := cmp.Or(p.backslashes, [2]string{`\`, `\\`})
	if p.firstOnly {
		slashes = [2]string{regexp.QuoteMeta(slashes[0]), regexp.QuoteMeta(slashes[1])}
	}
	masked = s.replacer(p)(masked, d.String(slashes[0]), d.String(slashes[1]))
	masked = s.replacer(p)(masked, d.String(`"`), d.String(mask("quote")))
	return choose(text+" IS NOT NULL", d.Concat(d.String(`"`), masked, d.String(`"`)))
}

func (s Site) replacer(p profile) func(x, from, to string) string {
	if !p.firstOnly {
		return s.Dialect.Replace
	}
	return func(x, from, to string) string { return "REGEXP_REPLACE(" + x + ", " + from + ", " + to + ")" }
}
