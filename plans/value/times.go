package value

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ddrun/ddrun/plans"
)

// isoDates are the spellings that have one reading. No text matches two of them differently.
var isoDates = []string{
	"2006-1-2", "2006/1/2", "2006.1.2", "20060102",
	"2 Jan 2006", "2-Jan-2006", "2/Jan/2006", "02Jan2006", "2 January 2006", "2. January 2006",
	"Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006", "Mon, 2 Jan 2006", "Monday, January 2, 2006",
}

var (
	formatSyntax = regexp.MustCompile(`^(?:YYYY|YY|MONTH|MON|M{1,4}|DD?|[-/., ])+$`)
	formatClock  = regexp.MustCompile(`[ T]+HH?(?:24|12)?[:.].*$`)
)

// DateFormats are the usual values of date_format.
var DateFormats = []string{
	"DD.MM.YYYY", "DD/MM/YYYY", "MM/DD/YYYY", "DD-MM-YYYY", "MM-DD-YYYY",
	"DD.MM.YY", "DD/MM/YY", "MM/DD/YY", "DD-MM-YY", "MM-DD-YY", "DD-MON-YY",
}

// DateLayouts lists the layouts that date_format allows. The time of day needs no format.
func DateLayouts(format string) ([]string, error) {
	if format == "" {
		return isoDates, nil
	}
	upper := formatClock.ReplaceAllString(strings.ToUpper(format), "")
	year, month, day := strings.Index(upper, "Y"), strings.Index(upper, "M"), strings.Index(upper, "D")
	if !formatSyntax.MatchString(upper) || min(year, month, day) < 0 {
		return nil, fmt.Errorf("date_format %q needs a year, a month and a day, as in DD.MM.YYYY, MM/DD/YY or DD-MON-YYYY", format)
	}
	mm, dd := "01", "02"
	if strings.ContainsAny(upper, "-/., ") {
		mm, dd = "1", "2" // these take one digit or two
	}
	layout := strings.NewReplacer("YYYY", "2006", "YY", "06", "MONTH", "January", "MMMM", "January", "MON", "Jan", "MMM", "Jan",
		"MM", mm, "M", mm, "DD", dd, "D", dd).Replace(upper)
	if year < day && day < month {
		return []string{layout}, nil // ISO dates would be read two ways
	}
	return append([]string{layout}, slices.DeleteFunc(slices.Clone(isoDates), func(l string) bool { return l == "20060102" })...), nil
}

// twoDigits reads the two digits at s[at], and gives 99 for anything else.
func twoDigits(s string, at int) int {
	if at+2 > len(s) || s[at]-'0' > 9 || s[at+1]-'0' > 9 {
		return 99
	}
	return int(s[at]-'0')*10 + int(s[at+1]-'0')
}

// date returns s as YYYY-MM-DD.
func (p *Parser) date(s string) (string, error) {
	layouts := p.Dates
	if layouts == nil {
		layouts = isoDates
	}
	// An ISO date is returned as it is, unless the format excludes it by allowing a single layout.
	// Only a day past the 28th needs the calendar.
	if len(s) == 10 && s[4] == '-' && s[7] == '-' && len(layouts) > 1 && Digits(s) == 4 && s[:4] != "0000" {
		if month, day := twoDigits(s, 5), twoDigits(s, 8); month >= 1 && month <= 12 && day >= 1 &&
			(day <= 28 || day <= time.Date(twoDigits(s, 0)*100+twoDigits(s, 2), time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day()) {
			return s, nil
		}
	}
	if t, ok := parseAny(layouts, &p.lastDate, s); ok && t.Year() > 0 {
		var buf [10]byte
		return p.intern(t.AppendFormat(buf[:0], time.DateOnly)), nil
	}
	if layouts[0] != isoDates[0] {
		return "", errors.New("is not a valid date in the form that date_format gives")
	}
	var fits []string
	for _, format := range DateFormats {
		layouts, _ := DateLayouts(format)
		if _, err := time.Parse(layouts[0], s); err == nil {
			fits = append(fits, format)
		}
	}
	if len(fits) == 0 {
		return "", errors.New("is not a valid date; write it as 2025-01-31, or set date_format")
	}
	return "", fmt.Errorf("is in a form whose order of day, month and year is ambiguous; set date_format: %s", strings.Join(fits, " or "))
}

// clocks are the spellings of a time of day, in upper case and without spaces. Oracle's have points.
// Package time takes a fraction after any seconds.
var clocks = func() (layouts []string) {
	for _, zone := range []string{"", "Z07:00", "Z07", "Z0700"} {
		for _, clock := range []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM", "15.04.05", "3.04.05PM"} {
			layouts = append(layouts, clock+zone)
		}
	}
	return layouts
}()

var (
	plainClock = strings.NewReplacer(" A", "A", " P", "P", " +", "+", " -", "-", " Z", "Z", " UTC", "Z", " GMT", "Z", "UTC", "Z", "GMT", "Z")
	errNotTime = errors.New("has no valid time of day; write it as 23:59:59, with an optional fraction and offset")
)

// parseAny tries the layout that fitted the previous value first, since it most likely fits this one.
func parseAny(layouts []string, last *int, s string) (time.Time, bool) {
	for i := range layouts {
		at := (*last + i) % len(layouts)
		if t, err := time.ParseInLocation(layouts[at], s, time.UTC); err == nil {
			*last = at
			return t, true
		}
	}
	return time.Time{}, false
}

// clock reads a time of day that the type holds exactly.
func (p *Parser) clock(s string) (time.Time, error) {
	if strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r == 'T' || r > 'Z' }) {
		s = plainClock.Replace(strings.Join(strings.Fields(strings.ToUpper(s)), " "))
	}
	t, ok := parseAny(clocks, &p.lastClock, s)
	if !ok {
		return t, errNotTime
	}
	// The digits are counted in the text, since package time drops those past the ninth.
	digits := 0
	if point := strings.LastIndexAny(s, ".,"); point >= len("9:05:07") {
		digits = len(strings.TrimRight(s[point+1:][:Digits(s[point+1:])], "0"))
	}
	_, offset := t.Zone()
	switch most := cmp.Or(p.MaxFraction, 9); {
	case p.Kind == plans.Date:
		if t.Hour()+t.Minute()+t.Second()+digits > 0 || offset != 0 {
			return t, errors.New("has a time of day or an offset, which a date would lose; declare timestamp or timestamptz under types")
		}
	case digits > most:
		return t, fmt.Errorf("has more than the %d fraction digits that the warehouse holds, and would be rounded; declare text under types", most)
	case digits > p.Size:
		return t, fmt.Errorf("has more than the %d fraction digits of its type, and would be rounded; declare %s(%d) under types", p.Size, p.Kind, digits)
	case p.Kind != plans.TimestampTZ && strings.Contains(clocks[p.lastClock], "Z"):
		return t, fmt.Errorf("has a time zone, which %s would lose; declare timestamptz or text under types", p.Kind)
	}
	return t, nil
}

// appendClock writes a time of day with at least six fraction digits.
func (p *Parser) appendClock(b []byte, t time.Time) string {
	hour, minute, second := t.Clock()
	b = append(b, byte('0'+hour/10), byte('0'+hour%10), ':', byte('0'+minute/10), byte('0'+minute%10), ':', byte('0'+second/10), byte('0'+second%10))
	// The leading 1 keeps the fraction's zeros, and gives its place to the point.
	point := len(b)
	b = strconv.AppendInt(b, int64(1e9+t.Nanosecond()), 10)
	b[point] = '.'
	return p.intern(b[:max(point+7, len(bytes.TrimRight(b, "0")))])
}

func (p *Parser) timeOfDay(s string) (string, error) {
	t, err := p.clock(s)
	if err != nil {
		return "", err
	}
	var buf [32]byte
	return p.appendClock(buf[:0], t), nil
}

// cutClock splits s at the space or T that an hour follows.
func cutClock(s string) (date, clock string) {
	for i := len("1/2/25"); i < len(s); i++ {
		if s[i] != ' ' && s[i] != 'T' {
			continue
		}
		rest := s[i+1:]
		if n := Digits(rest); n > 0 && n+1 < len(rest) && (rest[n] == ':' || rest[n] == '.' && strings.Count(rest, ".") > 1) {
			return strings.TrimSuffix(strings.TrimSpace(s[:i]), ","), rest
		}
	}
	return s, ""
}

// dateTime reads a date with an optional time of day.
func (p *Parser) dateTime(s string) (_ string, err error) {
	if len(s) < 10 && slices.Contains([]string{"infinity", "+infinity", "-infinity"}, strings.ToLower(s)) {
		if !p.EndlessTime {
			return "", errors.New("is no time that the warehouse holds; list it under null_values, or declare text under types")
		}
		return strings.ToLower(strings.TrimPrefix(s, "+")), nil
	}
	// Most timestamps lack only their fraction, and package time would take longer than all else in a row.
	if len(s) == len(time.DateTime) && p.Kind != plans.Date && (s[10] == ' ' || s[10] == 'T') && s[13] == ':' && s[16] == ':' &&
		twoDigits(s, 11) < 24 && twoDigits(s, 14) < 60 && twoDigits(s, 17) < 60 {
		if date, err := p.date(s[:10]); err == nil {
			var buf [32]byte
			return p.intern(append(append(append(append(buf[:0], date...), ' '), s[11:]...), ".000000"...)), nil
		}
	}
	var t time.Time
	date, clock := cutClock(s)
	if clock != "" {
		if t, err = p.clock(clock); err != nil {
			return "", err
		}
	}
	if date, err = p.date(date); err != nil || p.Kind == plans.Date {
		return date, err
	}
	var buf [32]byte
	b := append(buf[:0], date...)
	if _, offset := t.Zone(); offset != 0 {
		year, month, day := twoDigits(date, 0)*100+twoDigits(date, 2), time.Month(twoDigits(date, 5)), twoDigits(date, 8)
		if t = time.Date(year, month, day, t.Hour(), t.Minute(), t.Second()-offset, t.Nanosecond(), time.UTC); t.Year() < 1 || t.Year() > 9999 {
			return "", errors.New("lies outside the years 1 to 9999 in UTC")
		}
		b = t.AppendFormat(buf[:0], time.DateOnly)
	}
	return p.appendClock(append(b, ' '), t), nil
}
